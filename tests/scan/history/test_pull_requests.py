import difflib
import io
import json
import random
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from aicd.scan import scan_diff


@pytest.fixture
def branch(git, commit, code):
    """Makes the branch `topic` of one commit, while `main` goes on."""

    def make(files, **details):
        commit({"kept.py": code.machine("kept"), "gone.py": code.machine("gone")})
        git("checkout", "-b", "topic")
        made = commit(files, **details)
        git("checkout", "main")
        commit({"gone.py": None}, agent=True)
        git("checkout", "topic")
        return made

    return make


def outline(scan):
    return {it.path: (it.verdict, it.lines, it.spans) for it in scan.files}


def test_a_range_is_the_work_of_its_own_commits(branch, git, code, detector):
    branch({"new.py": code.human()})
    expected = outline(scan_diff("main", detector))
    git("checkout", "main")
    for revisions in ("main..topic", "main...topic", "..topic", "topic~1..topic"):
        scan = scan_diff(revisions, detector)
        assert (outline(scan), scan.declared) == (expected, ())
    assert list(expected) == ["new.py"]


@pytest.mark.parametrize(
    ("is_machines", "is_signed", "undisclosed", "declared"), [(1, 0, 1, 0), (1, 1, 0, 1), (0, 1, 0, 1), (0, 0, 0, 0)]
)
def test_gates_on_what_is_declared(is_machines, is_signed, undisclosed, declared, branch, code, scan_command):
    branch({"new.py": code.machine() if is_machines else code.human()}, agent=is_signed)
    assert scan_command("--diff", "main", "--fail-on", "undisclosed").status == undisclosed
    assert scan_command("--diff", "main", "--fail-on", "declared").status == declared


def test_those_gates_need_commits(branch, code, scan_command):
    branch({"new.py": code.machine()})
    for arguments in (["."], ["--staged"], ["--pre-commit"]):
        done = scan_command("--fail-on", "declared", *arguments)
        assert (done.status, "needs --diff" in done.err) == (2, True)


def test_every_format_shows_the_declaration(branch, code, scan_command):
    made = branch({"new.py": code.human()}, agent=True)
    for output_format in ("table", "html", "sarif", "markdown"):
        out = scan_command("--diff", "main", "--format", output_format).out
        assert made[:10] in out
        assert "Co-authored-by: Claude" in out
    assert json.loads(scan_command("--diff", "main", "--format", "jsonl").out)["declared"] == "claude"


def test_names_stay_text_in_markdown(branch, code, scan_command):
    name = "`` @team ![x](y) <img src=x>\n# `.py"
    branch({name: code.machine()}, message="Add\n\nAssisted-by: Claude `</code><script> [a](b) #1")
    html = MarkdownIt().render(scan_command("--diff", "main", "--format", "markdown").out)
    assert "<code>`` @team ![x](y) &lt;img src=x&gt;\\n# `.py</code>" in html
    assert not any(tag in html for tag in ("<img", "<script", "<a ", "<h1"))


@pytest.mark.parametrize(
    ("maker", "encoding", "is_signed"),
    [
        ("diff main...topic", "utf-8", False),
        ("diff -U0 main...topic", "utf-16", False),
        ("format-patch --stdout main", "utf-8", True),
        ("log -p main..topic", "utf-8-sig", True),
    ],
)
def test_a_patch_gives_what_its_commits_do(maker, encoding, is_signed, git, commit, code, detector):
    long, moved = code.human("long", 60), code.machine("moved")
    commit({"a.py": long, "old name.py": moved, "from.py": code.machine("piece") + code.human("rest")})
    git("checkout", "-b", "topic")
    commit({"a.py": long + code.machine("first"), "old name.py": None, "né w.py": moved}, agent=True)
    commit({"a.py": code.human("top") + long + code.machine("first", 20), "notes.txt": "text"})
    commit({"from.py": code.human("rest"), "to.py": code.machine("piece").replace("    ", "\t")})
    text = git(*maker.split()).stdout
    Path("change.patch").write_text(text, encoding=encoding, newline="\n" if encoding == "utf-8" else "\r\n")
    patch, commits = scan_diff("change.patch", detector), scan_diff("main", detector)
    assert outline(patch) == outline(commits)
    assert outline(patch)["a.py"][1] == 32
    assert patch.declared == commits.declared * is_signed


def test_random_series_of_patches_leave_the_new_lines_in_their_places(detector, monkeypatch):
    rng = random.Random(0)
    for _ in range(15):
        lines, patch = [f"old_{at} = rough({at})\n" for at in range(80)], ""
        for step in range(4):
            at, before = rng.randrange(len(lines)), list(lines)
            added = [f"w{rng.getrandbits(40)} = polished\n" for _ in range(10)]
            lines[at : at + rng.randrange(3)] = added
            patch += "".join(difflib.unified_diff(before, lines, "a/a.py", "b/a.py", n=step))
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(patch.encode())))
        (file,) = scan_diff("-", detector, listings=True).files
        shown = file.listing.document.lines
        assert [at for at in file.listing.judged if shown[at]] == [at for at, it in enumerate(lines) if "polish" in it]


@pytest.mark.parametrize(
    ("text", "status", "message"),
    [
        ("just some words\n", 2, "holds no unified diff"),
        ("--- a/a.py\n+++ b/a.py\n@@ -1,5 +1,9 @@\n+cut = 1\n", 2, "shorter than expected"),
        ("--- a/a.py\n+++ b/a.py\n@@ -999999999,0 +999999999 @@\n+far = 1\n", 1, "too large"),
        ("diff --git a/a.py b/a.py\nindex 1..2 100644\nBinary files a/a.py and b/a.py differ\n", 1, "binary"),
        ("", 0, "nothing to score"),
    ],
)
def test_a_patch_that_hides_its_code_passes_no_gate(text, status, message, write, scan_command):
    write({"change.diff": text})
    done = scan_command("--diff", "change.diff", "--fail-on", "likely-machine")
    assert (done.status, message in done.err) == (status, True)


def test_a_file_in_the_change_cant_stand_in_for_the_base(branch, code, scan_command):
    branch({"new.py": code.machine(), "main": "", "origin/release": ""})
    assert scan_command("--diff", "main", "--fail-on", "undisclosed").status == 1
    assert "no branch or commit" in scan_command("--diff", "origin/release").err
    assert "no patch file" in scan_command("--diff", "missing.patch").err


def test_a_plain_scan_shades_no_line_that_predates_the_models(commit, write, code, scan):
    old, moved = code.machine("old", 40), code.machine("moved", 30)
    commit({"old.py": old, "grown.py": code.machine("grown", 30), "source.py": moved}, day="2021-01-01")
    commit({"source.py": None, "moved.py": moved, "late.py": code.machine("late")})
    commit({"backdated.py": code.machine("backdated")}, day="2019-01-01")
    write({"grown.py": code.machine("grown", 30) + code.machine("added", 15)})
    found = scan(group="none")
    assert {path: file.flagged_lines for path, file in found.items()} == {
        **{"old.py": 0, "moved.py": 0},
        **{"grown.py": 15, "late.py": 12, "backdated.py": 12},
    }
    assert (found["grown.py"].spans[0].start_line, found["old.py"].verdict) == (31, "likely-human")
    assert "older than the models" in found["old.py"].reason
    assert scan(handed_in=True, group="none")["old.py"].flagged_lines == 40
