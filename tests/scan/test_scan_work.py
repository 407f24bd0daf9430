"""How much work a scan does, counted and never timed."""

import io

import pytest

import aicd
from aicd.scan import scan_paths
from aicd.scan.case_file import case_of
from aicd.scan.read import documents
from aicd.scan.reports.page import write_scan_page
from aicd.scan.values.documents import Document


@pytest.mark.parametrize("options", [{"group": "none"}, {"group": "1"}, {"group": "1", "submission": "s001"}])
def test_each_file_is_decoded_once(write, assignment, detector, monkeypatch, options):
    decoded, decode = [], documents.decode_source
    monkeypatch.setattr(documents, "decode_source", lambda *given: decoded.append(given) or decode(*given))
    scan_paths(write(assignment.folder("s", 8, "person"), "class"), detector, listings=True, **options)
    assert len(decoded) == 8


def test_rows_are_explained_together_as_they_are_alone(code):
    fast, texts = aicd.load(), [code.machine(), "", "# Only a comment\n", code.human() + "# Add it up.\nx = 1\n"]
    together = fast.explain_rows(aicd.Rows({"code": texts}))
    for found, text in zip(together, texts, strict=True):
        alone = fast.explain(text)
        assert [(it.line, it.text, it.quote) for it in found] == [(it.line, it.text, it.quote) for it in alone]
        # The weights differ by rounding, in the last digit.
        assert [it.weight for it in found] == pytest.approx([it.weight for it in alone], rel=1e-14, abs=1e-15)
    assert [bool(it) for it in together] == [True, False, False, True]


def test_a_page_holds_copied_code_once(write, assignment, detector):
    copied = assignment.answer("person", 60) + "a_line_that_was_copied = 1\n" + assignment.answer("person", 60)
    copies = {f"c{number}/main.py": f"{copied}own = {number}\n" for number in range(4)}
    scan = scan_paths(write(assignment.folder("s", 20, "person") | copies, "class"), detector, listings=True)
    write_scan_page(scan, page := io.StringIO())
    assert page.getvalue().count("data-passage=") >= 4 * 3
    assert page.getvalue().count('"a_line_that_was_copied = 1"') == 1


def test_a_page_tells_of_a_match_once_for_each_file_that_it_spans(write, assignment, detector):
    texts = [assignment.answer("person", 40) for _ in range(3)]
    copies = {f"{name}/{at}.py": f"{text}{name} = 1\n" for name in ("one", "other") for at, text in enumerate(texts)}
    scan = scan_paths(write(assignment.folder("s", 9, "person") | copies, "class"), detector, listings=True)
    write_scan_page(scan, page := io.StringIO())
    assert [page.getvalue().count(f">{name}</a></b></summary>") for name in ("one", "other")] == [3, 3]


def test_a_case_file_reads_a_classmates_file_once_for_all_its_passages(write, assignment, detector, monkeypatch):
    parts, read, bare_lines = [assignment.answer("person", 30) for _ in range(5)], [], Document.bare_lines
    monkeypatch.setattr(Document, "bare_lines", lambda file: read.append(file) or bare_lines(file))
    copies = {"one/main.py": "".join(parts), "other/main.py": "".join(reversed(parts))}
    scan = scan_paths(write(assignment.folder("s", 9, "person") | copies, "class"), detector)
    read.clear()
    (file,) = case_of(scan, "one", {}, own_paths=False).files
    assert (len(file.findings[0].passages) >= 5, len(read)) == (True, 1)
