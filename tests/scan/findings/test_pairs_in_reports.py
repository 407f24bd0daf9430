import csv
import io
from pathlib import Path
from random import Random

import pytest

from aicd import Document, Place
from aicd.scan import Grade, Pair, scan_paths
from aicd.scan.reports.page import write_scan_page
from aicd.scan.reports.pairs import short_list
from aicd.scan.reports.side_by_side import side_by_side
from aicd.scan.values.findings import Passage


@pytest.fixture
def folder(write, honest, program):
    copies = {"twin/main.py": program(0), "renamed/main.py": program(0, names="uvwxyz"), "idle/notes.txt": "none"}
    return write(honest(8) | copies, "class")


def test_the_table_and_the_sheet_name_the_closest_classmates(folder, command):
    out = command("scan", folder, "--sheet", "sheet.csv").out
    rows = [line.split() for line in out.partition("closest pairs")[2].splitlines()[2:7]]
    assert rows[0] == ["s0", "twin", "identical", "100%"]
    assert [row[2] for row in rows[1:]] == ["ordinary"] * 4
    assert "Matching code links renamed, s0, twin." in out
    closest = {it["submission"]: it["closest"] for it in csv.DictReader(io.StringIO(Path("sheet.csv").read_text()))}
    assert (closest.pop("s0"), closest.pop("twin"), closest.pop("idle")) == ("twin", "s0", "")
    assert all(other not in ("", name) for name, other in closest.items())


def test_the_page_links_both_ways_and_a_case_file_has_no_pairs(folder):
    write_scan_page(scan_paths(folder, listings=True), page := io.StringIO())
    for name in ("s0", "renamed"):
        assert f'name={name}">{name}</a></b></summary>' in page.getvalue()
    write_scan_page(case := scan_paths(folder, submission="renamed", listings=True), page := io.StringIO())
    assert not case.pairs
    assert "<mark>u_main</mark>" in page.getvalue()
    assert not any(text in page.getvalue() for text in ("twin", ">s0<", "s0/", "Closest"))


def test_a_long_list_is_cut_and_says_so():
    pairs = [Pair(f"a{n}", f"b{n}", 0.5, Grade.UNUSUAL) for n in range(12)] + [Pair("x", "y", 0.2, Grade.MATCHING)]
    shown, notes = short_list(pairs)
    assert shown == [pairs[-1], *pairs[:9]]
    assert notes[-1].startswith("Not listed: 3 more pairs")


def whole(*texts):
    return Passage(*(Place(Document("c", it.split("\n")), range(it.count("\n") + 1)) for it in texts))


def test_lines_are_aligned_across_comments_braces_and_an_added_statement():
    own = 'if (size > 0) {\n  total = size + 1;\n  puts("done");\n}'
    other = 'if (n>0)\n{\n  // add\n  log[2]++;\n  total = n + 1; // one more\n  puts("all done");\n}'
    alike = [tuple(row) for row in side_by_side(whole(own, other)) if row.renamed]
    assert alike == [(0, 0, (["size"], ["n"])), (1, 4, (["size"], ["n"])), (2, 5, ([], []))]


@pytest.mark.parametrize("seed", range(20))
def test_every_line_of_both_sides_is_shown_once_and_in_order(seed):
    random = Random(seed)
    lines = ["", "}", "a = b;", "f(x);", "// note", '"', "/*", "é += 2"]
    passage = whole(*("\n".join(random.choices(lines, k=random.randrange(1, 30))) for _ in range(2)))
    rows = side_by_side(passage)
    assert [row.own for row in rows if row.own is not None] == list(passage.own.lines)
    assert [row.other for row in rows if row.other is not None] == list(passage.other.lines)
