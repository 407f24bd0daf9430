"""A work tree is a project, and a class's clones give the same result whether they are zipped or not."""

import json
import shutil
import tempfile
from pathlib import Path

import pytest

from aicd.scan import scan_paths
from aicd.scan.read import limits

SIGNED = "Add it\n\nCo-Authored-By: Claude <noreply@anthropic.com>"


@pytest.fixture
def repository(git, write, code):
    """Makes a repository that is laid out like a class, with a password in a file that git ignores."""

    def make(folder="", rules=".gitignore"):
        git("init", "repo")
        write({f"{folder}{it}/main.py": code.human(it) for it in ("api", "worker")} | {rules: "local.py"}, "repo")
        write({f"{folder}api/local.py": f"PASSWORD = 'hunter2'\n{code.machine()}"}, "repo")
        git("-C", "repo", "add", "--all")
        git("-C", "repo", "commit", "--message", "Start")
        shutil.rmtree(".git")
        write({"starter.py": code.human("given")})

    return make


@pytest.mark.parametrize("options", [{}, {"templates": "starter.py"}])
@pytest.mark.parametrize(
    ("folder", "scanned"),
    [("", "repo"), ("", "repo.zip"), ("", "repo.tar"), ("jobs/", "repo/jobs"), ("jobs/", "repo")],
)
def test_a_work_tree_is_a_project(repository, scan, folder, scanned, options):
    repository(folder, rules=f"{folder}api/.gitignore")
    if "." in scanned[1:]:
        shutil.make_archive("repo", scanned[-3:], base_dir="repo")
    files = scan(scanned, **options)
    assert {it.submission for it in files.values()} == {None}
    assert [it.reason for path, it in files.items() if "local" in path] == ["ignored by .gitignore"]


@pytest.mark.parametrize("options", [("--sheet", "a.csv"), ("--group", "1"), ("--group", "0"), ("other.zip",)])
@pytest.mark.parametrize("scanned", ["repo", "repo.zip"])
def test_no_option_puts_a_projects_ignored_file_in_the_page(repository, scan_command, write, zipped, options, scanned):
    repository()
    shutil.make_archive("repo", "zip", "repo")
    write({"other.zip": zipped({"s1/a.py": "", "s2/a.py": ""})})
    assert scan_command(scanned, *options, "-o", "page.html").status == 0
    assert "hunter2" not in Path("page.html").read_text()


@pytest.mark.parametrize("suffix", ["zip", "tar.gz"])
def test_a_repositorys_download_is_a_project(repository, git, scan, suffix):
    repository()
    git("-C", "repo", "archive", "--prefix=repo-main/", "-o", f"../download.{suffix}", "HEAD")
    assert {it.submission for it in scan(f"download.{suffix}").values()} == {None}


def test_a_student_cannot_ignore_a_committed_file(git, scan, code):
    git.commit({".gitignore": "a.py", "a.py": code.machine(), "main.py": f"import a\n{code.human()}"})
    assert scan(handed_in=True)["a.py"].lines == 12


def test_an_export_or_an_ignored_folder_in_a_work_tree_is_a_class(git, write, scan):
    write(
        {
            ".gitignore": "private/",
            "hw/aa_1_assignsubmission_file/a.py": "",
            "hw/bb_2_assignsubmission_file/a.py": "",
            "private/aa/a.py": "",
            "private/bb/a.py": "",
        }
    )
    assert [it.submission for it in scan("hw").values()] == ["aa_1", "bb_2"]
    assert [it.submission for it in scan("private").values()] == ["aa", "bb"]


@pytest.fixture
def clones(git, write, code):
    """Makes a class of clones inside a repository. The first is packed, with SHA-256, and names an agent."""
    for name, message in (("s1", SIGNED), ("s2", "Add it")):
        folder = write({"a.py": code.human(name)}, f"class/{name}")
        git("init", f"--object-format={'sha256' if name == 's1' else 'sha1'}", folder)
        git("-C", f"class/{name}", "add", "--all")
        git("-C", f"class/{name}", "commit", "--message", message)
    git("-C", "class/s1", "gc")


def test_zipped_clones_give_what_the_folder_gives(clones, detector, write, tmp_path, monkeypatch):
    def result(path):
        scan = scan_paths(path, detector)
        return scan.timelines, [(it.submission, it.verdict, it.reason, len(it.findings)) for it in scan.files]

    for name in ("s1", "s2"):
        shutil.make_archive(f"each/{name}", "zip", "class", name)
    archives = [
        shutil.make_archive(*it) for it in (("a", "zip", "class"), ("b", "gztar", "class"), ("c", "zip", "each"))
    ]
    write({"temporary/": ""})
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))
    timelines, records = result("class")
    assert {name: len(it.declared) for name, it in timelines.items()} == {"s1": 1, "s2": 0}
    for path in archives:
        assert result(path) == (timelines, records)
    assert not list(Path("temporary").iterdir())


@pytest.mark.parametrize("group", ["files", "1", r"(s\d)"])
def test_each_way_to_group_keeps_the_histories(clones, detector, group):
    timelines = scan_paths("class", detector, group=group).timelines
    assert {name: len(it.declared) for name, it in timelines.items()} == {"s1": 1, "s2": 0}


@pytest.mark.parametrize("scanned", ["class", "a.zip"])
def test_a_clones_settings_alternates_and_links_have_no_effect(clones, detector, write, scanned):
    write({"s1/.git/config": "[not a valid config"}, "class")
    shutil.move("class/s2/.git/objects", "elsewhere")
    write({"s2/.git/objects/info/alternates": str(Path("elsewhere").resolve())}, "class")
    shutil.make_archive("a", "zip", "class")
    for folder in Path("elsewhere").glob("??"):
        Path("class/s2/.git/objects", folder.name).symlink_to(folder.resolve())
    timelines = scan_paths(scanned, detector).timelines
    assert (len(timelines["s1"].declared), timelines["s2"].steps) == (1, ())
    assert "can't read" in timelines["s2"].limitation


@pytest.mark.parametrize("scanned", ["class", "a.zip"])
def test_an_agents_uncommitted_records_come_with_the_clone(clones, detector, git, write, scanned):
    edit = {"contributor": {"type": "ai"}, "ranges": [{"start_line": 1, "end_line": 12}]}
    revision = git("-C", "class/s2", "rev-parse", "HEAD").stdout.strip()
    record = {"vcs": {"revision": revision}, "files": [{"path": "a.py", "conversations": [edit]}]}
    write({"class/s2/.agent-trace/traces.jsonl": json.dumps(record | {"tool": {"name": "cursor"}})})
    shutil.make_archive("a", "zip", "class")
    assert [it.agent for it in scan_paths(scanned, detector).timelines["s2"].declared] == ["cursor"]


def test_a_history_past_the_limits_is_named_and_costs_no_code(clones, detector, write, monkeypatch):
    write({"class/s2/.git/objects/pack/pack-00.pack": "x" * 20_000})
    monkeypatch.setattr(limits, "INNER_ARCHIVE_BYTES", 10_000)
    scan = scan_paths(shutil.make_archive("a", "zip", "class"), detector)
    assert [it.lines for it in scan.files] == [12, 12]
    assert len(scan.timelines["s1"].steps) == 1
    assert "past the limits" in scan.timelines["s2"].limitation
