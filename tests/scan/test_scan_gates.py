"""What passes a gate, and what a verdict says of code that was never judged."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from aicd.scan import by_folder, by_language, by_submission, scan_paths

PROJECT = Path(__file__).parents[2]
HIDING_PLACES = {
    "a NUL byte": lambda text: {"new.py": f"{text}# \0\n"},
    "a video's packets": lambda text: {"new.ts": "G/*\0".ljust(188) * 6 + f"*/{text}"},
    "a large file with a video's extension": lambda text: {"new.ts": text + "\n" * 2**20},
    "padding": lambda text: {"new.py": text + "\n" * 2**20},
    "a damaged notebook": lambda text: {"new.ipynb": "{" + text},
    "one packed line": lambda text: {"new.js": text.replace("\n", ";") * 3},
    "a library's name": lambda text: {"vendor/new.min.js": text.replace("\n", ";") * 3},
}


@pytest.mark.parametrize("hide", HIDING_PLACES.values(), ids=HIDING_PLACES)
@pytest.mark.parametrize("fail_on", ["likely-machine", "any-file"])
def test_changed_source_that_cannot_be_judged_fails_the_gate(git, scan_command, code, hide, fail_on):
    git.commit({})
    (name,) = hidden = hide(code.machine())
    git.commit(hidden | {"fine.py": code.human()})
    gated = ("--diff", "HEAD~1", "--fail-on", fail_on)
    failed = scan_command(*gated)
    assert failed.status == 1
    assert name in failed.err.partition("could not be judged")[2]
    assert scan_command(*gated, "--exclude", name).status == scan_command("--diff", "HEAD~1").status == 0


def test_short_moved_exempt_and_other_files_fail_no_gate(git, scan_command, code):
    large = "x = 1\n" * 2**18
    git.commit({".gitattributes": "made/* linguist-generated\n", "old.py": large, "vendor/a.py": large + "y"})
    git("mv", "old.py", "moved.py")
    short = {f"{name}.py": code.machine(name, lines=9) for name in "abc"}
    others = {"made/a.py": large + "z", "vendor/a.py": large + "w", "logo.png": b"\0\1", "fine.py": code.human()}
    git.commit(short | others)
    assert scan_command("--diff", "HEAD~1", "--fail-on", "uncertain").status == 0


@pytest.mark.parametrize("packets", [20, 6000])
@pytest.mark.parametrize(("name", "stamp"), [("clip.ts", b""), ("CLIP.MTS", b"\0\1\2\3")])
def test_a_video_with_typescripts_extension_fails_no_gate(git, write, zipped, scan_command, name, stamp, packets):
    video = (stamp + b"G@\x11\x10" + bytes(range(184))) * packets
    git.commit({})
    git.commit({name: video})
    git.commit({name: video * 2})
    write({"all.zip": zipped({name: video})})
    for scanned in (["--diff", "HEAD~1"], ["--diff", "HEAD~2"], [name], ["all.zip"]):
        result = scan_command(*scanned, "--fail-on", "any-file", "--format", "jsonl")
        assert (result.status, json.loads(result.out)["reason"]) == (0, "not in a supported language")


def test_a_damaged_submission_fails_the_gate(write, scan_command, zipped, code):
    write({"class/first.zip": zipped({"a.py": code.human()}), "class/second.zip": b"PK\3\4 cut off"})
    assert scan_command("class", "--group", "1", "--fail-on", "likely-machine").status == 1


@pytest.mark.parametrize(
    ("others", "verdict"),
    [
        ({"b.py": "x = 1\n" * 2**18}, "uncertain"),
        ({"b.py": "value = 1 # \0\n" * 100}, "uncertain"),
        ({f"{name}.py": "x = 1\n" * 9 for name in "bcd"}, "uncertain"),
        ({"b.kt": "val x = 1\n" * 100}, "uncertain"),
        ({"b.scala": "val x = 1\n" * 100}, "uncertain"),
        ({"rest.zip": "cut off"}, "uncertain"),
        ({"b.py": "x = 1\n" * 9, "c.py": "\0\1"}, "likely-human"),
        ({"data.csv": "1,2\n" * 999, "jquery.min.js": "a();" * 999, "venv/b.py": "x = 1\n" * 2**18}, "likely-human"),
    ],
)
def test_a_submission_is_not_likely_human_while_most_of_its_code_went_unjudged(write, detector, code, others, verdict):
    write({"a.py": code.human()} | others, "class/first")
    scan = scan_paths("class", detector, group="1")
    (submission,) = by_submission(scan)
    assert [submission.verdict, by_folder(scan)[0].verdict] == [verdict] * 2
    assert ("not judged" in (submission.reason or "")) == (verdict == "uncertain")
    if "b.py" in others:
        assert by_language(scan)[0].verdict == verdict


def test_the_hook_judges_what_pre_commit_was_asked_about(git, write, code, tmp_path_factory):
    """Source with a NUL byte fails the gate whatever the detector thinks, and so shows which files were read."""
    (hook,) = yaml.safe_load((PROJECT / ".pre-commit-hooks.yaml").read_text())
    hook |= {"language": "system", "args": ["--fail-on", "any-file", "--exclude", "tests/"]}
    environment = os.environ | {
        "PRE_COMMIT_HOME": str(tmp_path_factory.mktemp("pre-commit")),
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    }

    def blamed(*arguments):
        command = [sys.executable, "-m", "pre_commit", "run", *arguments]
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        notice = done.stdout.partition("could not be judged")[2]
        assert done.returncode == bool(notice), done.stdout
        return [name for name in ("old.py", "vendor/lib.py", "t.py", "branch.py", "staged.py") if name in notice]

    config = yaml.safe_dump({"repos": [{"repo": "local", "hooks": [hook]}]})
    git.commit({".pre-commit-config.yaml": config, "old.py": "a\0", "vendor/lib.py": "b\0", "tests/a/t.py": "e\0"})
    git("switch", "--create", "work")
    git.commit({"branch.py": "c\0"})
    git("switch", "main")
    write({"staged.py": "d\0"})
    git("add", "staged.py")
    assert blamed() == ["staged.py"]
    assert blamed("--all-files") == ["old.py", "staged.py"]
    assert blamed("--from-ref", "main", "--to-ref", "work") == ["branch.py"]


def test_a_files_name_cannot_act_as_the_hooks_option(git, write, scan_command, code):
    write({"--help": "", "a.py": code.machine()})
    git("add", "--all")
    hook = ("--pre-commit", "--fail-on", "likely-machine")
    assert scan_command(*hook, "--help", "a.py").status == 2
    assert scan_command(*hook, "--", "--help", "a.py").status == 1
