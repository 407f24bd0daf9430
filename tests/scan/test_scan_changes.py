import json
import subprocess
from pathlib import Path

import pytest

import aicd
from aicd.scan import Span, scan_diff


@pytest.fixture
def branch(git, code):
    """A branch off main, whose files a model wrote."""
    git.commit({"a.py": f"{code.machine('one')}\n{code.machine('two')}", "b.py": code.machine("three")})
    git("switch", "--create", "work")
    return git


@pytest.fixture
def changed(detector):
    return lambda base="main", **options: {file.path: file for file in scan_diff(base, detector, **options).files}


def test_only_code_added_since_the_merge_base_is_judged(branch, changed, code, detector):
    branch.commit({"a.py": f"{code.machine('one')}\n{code.human()}\n{code.machine('two')}"})
    branch("switch", "main")
    branch.commit({"b.py": code.human("later"), "c.py": code.machine("later")})
    branch("switch", "work")
    assert [(path, file.verdict, file.lines) for path, file in changed().items()] == [("a.py", "likely-human", 12)]
    assert detector.seen == [code.human()]


def test_spans_have_the_new_files_lines(branch, changed, code):
    branch.commit({"b.py": f"{code.machine('three')}\n{code.machine('new')}", 'odd "é"\n.py': code.machine("odd")})
    spans = {path: file.spans for path, file in changed().items()}
    assert spans == {"b.py": (Span(14, 25, 0.98),), 'odd "é"\n.py': (Span(1, 12, 0.98),)}


@pytest.mark.parametrize(
    "rewrite",
    [
        lambda text: text,
        lambda text: text.replace("    ", "\t").replace("\n", "\r\n"),
        lambda text: text.replace("'", '"').replace("(", "(\n        ").replace(")", ",\n    )"),
        lambda text: text.encode("utf-16"),
    ],
)
def test_moved_and_reformatted_code_is_not_judged(branch, changed, code, detector, rewrite):
    Path("b.py").unlink()
    one, two, three = map(code.machine, ("one", "two", "three"))
    branch.commit({"a.py": rewrite(one), "moved.py": rewrite(f"{three}\n{two}")})
    assert {file.reason for file in changed().values()} == {"no new code: only moved, reformatted or removed lines"}
    assert detector.seen == []


def test_a_stray_backtick_hides_no_new_code_and_half_a_comment_is_not_code(git, changed, code, detector):
    new = f"{code.human()}log(`done`);\n"
    git.commit({"a.js": "/* Old\n*/\nconst mark = /`/;\n"})
    git.commit({"a.js": f"/* Old\nand newer prose\n*/\nconst mark = /`/;\n{new}"})
    changed("HEAD~1")
    assert detector.seen == [new]


def test_a_notebooks_new_cell_is_judged(git, changed, code, notebook):
    git.commit({"n.ipynb": notebook(code.human())})
    git.commit({"n.ipynb": notebook(code.human(), code.machine())})
    assert changed("HEAD~1")["n.ipynb"].spans == (Span(1, 12, 0.98, cell=3),)


def test_each_language_of_a_notebook_is_compared_with_its_own_past(git, changed, code, notebook, scan_command):
    old = f"%%writefile a.js\n{code.human('old')}"
    git.commit({"n.ipynb": notebook(code.human(), old)})
    git.commit({"n.ipynb": notebook(code.human(), old + code.machine())})
    spans = {path: file.spans for path, file in changed("HEAD~1").items()}
    assert spans == {"n.ipynb": (), "n.ipynb#javascript": (Span(14, 25, 0.98, cell=3),)}
    assert '"uri": "n.ipynb"' in scan_command("--diff", "HEAD~1", "--format", "sarif").out


def test_a_span_leaves_out_the_prose_between_blocks(git, changed, code):
    git.commit({})
    git.commit({"a.qmd": "".join(f"```{{python}}\n{code.machine(name)}```\nSome\nprose.\n" for name in "ab")})
    assert [(span.start_line, span.end_line) for span in changed("HEAD~1")["a.qmd"].spans] == [(2, 13), (18, 29)]


def test_only_the_base_can_exempt_files(git, changed, code):
    header = "# @generated\n"
    git.commit({".gitattributes": "api/** linguist-generated\n", "tool.py": header, "a.py": "x = 1\n"})
    own = {".gitattributes": "* linguist-generated\n", ".gitignore": "*.py\n", "vendor/lib.py": code.human()}
    git.commit(
        own | {name: header + code.machine() for name in ("api/a.py", "tool.py", "a.py", "vendor/b.py", "old.py")}
    )
    files = changed("HEAD~1", exclude=["old.py"])
    assert [path for path, file in files.items() if file.verdict != "skipped"] == ["a.py", "vendor/b.py"]
    assert files["vendor/lib.py"].reason == "vendored code"


def test_staged_code_is_judged_even_before_the_first_commit(git, write, changed, code):
    write({"a.py": code.machine(), "untracked.py": code.machine()})
    git("add", "a.py")
    write({"a.py": code.human()})
    assert {path: file.verdict for path, file in changed(None, staged=True).items()} == {"a.py": "likely-machine"}


def test_paths_narrow_a_change_from_any_folder(branch, changed, code, monkeypatch):
    branch.commit({"src/new.py": code.human(), "src2/new.py": code.human()})
    monkeypatch.chdir("src")
    assert list(changed()) == ["src/new.py", "src2/new.py"]
    assert list(changed(paths=".")) == ["src/new.py"]


def test_a_shallow_clone_is_told_the_fix(branch, changed, code, tmp_path, monkeypatch):
    branch.commit({"c.py": code.human()})
    branch("clone", "--depth=1", "--no-single-branch", tmp_path.as_uri(), "clone")
    monkeypatch.chdir("clone")
    with pytest.raises(aicd.InputError, match=r"git fetch --unshallow.*fetch-depth: 0"):
        changed()
    branch("fetch", "--unshallow")
    assert list(changed()) == ["c.py"]


@pytest.mark.parametrize("base", ["mian", "--output=made", ""])
def test_a_wrong_base_is_bad_input(branch, changed, base):
    with pytest.raises(aicd.InputError, match="branch"):
        changed(base)


def test_a_folder_without_git_is_bad_input(changed):
    with pytest.raises(aicd.InputError, match="not a git repository"):
        changed()


def test_a_repositorys_settings_run_nothing(branch, write, changed, scan, code, tmp_path):
    branch.commit({".gitattributes": "* filter=own diff=own\n", "b.py": code.machine("new")})
    write({"a.py": code.machine("staged")})
    branch("add", "a.py")
    write({"hook": f"#!/bin/sh\ntouch '{tmp_path}/ran'\n", "b.py": code.machine("wen")})
    Path("hook").chmod(0o755)
    settings = (
        "core.fsmonitor core.pager diff.external diff.own.command diff.own.textconv filter.own.clean filter.own.smudge"
    )
    for setting in settings.split():
        branch("config", setting, tmp_path / "hook")
    assert changed()["b.py"].verdict == changed(None, staged=True)["a.py"].verdict == scan()["a.py"].verdict
    assert not Path("ran").exists()


def test_the_gate_is_opt_in_and_passes_a_change_with_nothing_to_score(branch, scan_command, code):
    gated = ("--diff", "main", "--fail-on", "likely-machine")
    assert scan_command(*gated).status == 0
    branch.commit({"README.md": "Words."})
    assert scan_command("--diff", "main", "--fail-on", "uncertain").status == 0
    branch.commit({"c.py": code.machine("new")})
    assert scan_command("--diff", "main").status == 0
    failed = scan_command(*gated, "--format", "jsonl")
    assert failed.status == 1
    assert [json.loads(line)["verdict"] for line in failed.out.splitlines()] == ["skipped", "likely-machine"]


@pytest.mark.parametrize("remote", ["origin", "upstream"])
def test_a_stale_copy_of_the_base_blames_nobody_elses_commits(branch, changed, code, remote):
    branch("update-ref", "refs/remotes/origin/main", "main")
    branch.commit({"theirs.py": code.machine("others")})
    branch("update-ref", f"refs/remotes/{remote}/main", "HEAD")
    branch.commit({"mine.py": code.human()})
    branch("update-ref", "refs/remotes/contributor/main", "HEAD")
    assert list(changed()) == ["mine.py"]
    branch("branch", "--force", "main", "HEAD~1")
    branch("update-ref", f"refs/remotes/{remote}/main", "HEAD~2")
    assert list(changed()) == ["mine.py"]


@pytest.mark.parametrize("bring", ["merge one", "merge one two", "cherry-pick one"])
@pytest.mark.parametrize("base", [None, "main"])
def test_staged_lines_that_another_branch_wrote_are_not_judged(git, changed, code, detector, write, bring, base):
    git.commit({"a.py": "first = 1\nsecond = 2\nthird = 3\n"})
    for name in ("one", "two"):
        git("switch", "--create", name, "main")
        git.commit({"a.py" if name == "one" else "b.py": Path("a.py").read_text() + code.machine(name)})
    git("switch", "--create", "work", "main")
    git.commit({"a.py": "start = 0\n" + Path("a.py").read_text() + "last = 4\n" * bring.startswith("cherry")})
    if bring.startswith("merge"):
        git(*bring.split(), "--no-commit")
    else:
        with pytest.raises(subprocess.CalledProcessError):
            git(*bring.split())
        with pytest.raises(aicd.InputError, match="conflict"):
            changed(base, staged=True)
    write({"a.py": git("show", "one:a.py").stdout + code.human()})
    git("add", "a.py")
    changed(base, staged=True)
    assert detector.seen == [code.human()]


def test_a_range_may_end_elsewhere_than_head(branch, changed, code):
    branch.commit({"c.py": code.human()})
    branch("switch", "main")
    assert list(changed("main...work")) == ["c.py"]


def test_a_repository_is_found_through_git_dir(branch, changed, code, monkeypatch, write):
    write({"c.py": code.human()})
    branch("add", "c.py")
    Path(".git").rename("elsewhere")
    monkeypatch.setenv("GIT_DIR", "elsewhere")
    assert list(changed(None, staged=True)) == ["c.py"]
