"""Ignore rules give what git gives, and their number doesn't multiply the work."""

import subprocess
from itertools import product
from random import Random

import pytest
from pathspec import GitIgnoreSpec, RegexPattern

from aicd.scan import scan_paths
from aicd.scan.read.entries import Entry
from aicd.scan.read.ignoring import ProjectRules, exclude

FOLDERS = ["", "a/", "a/a/", "a/lib.d/", "build/", "build/a/", "build/a/lib.d/", "my docs/"]
PATHS = [folder + name for folder, name in product(FOLDERS, ["a.py", "main.py", "lib.c", "b[1].c", "#x.py"])]
PARTS = ["a", "build", "lib.d", "lib.*", "*.py", "*", "**", "?", "[a-b]*", "[!a]*", "ma*.py", r"b\[1].c", r"\#x.py"]
PARTS += ["[l]ib.[cd]", "[]m]ain.py"]
KINDS = [
    "name{}.py",
    "*.e{}",
    "/src/d{}/x.py",
    "out{}/",
    "**/gen{}/**",
    "*t{}t*",
    "p{}*",
    "[ab]c{}[xy]",
    "!k{}",
    "/{}/*",
]


def random_pattern(random):
    body = "/".join(random.choices(PARTS, k=random.choice([1, 1, 1, 2, 2, 3])))
    return random.choice(["", "", "/"]) + body + random.choice(["", "", "", "/"])


def answer(*arguments):
    paths = "\0".join(PATHS)
    return subprocess.run(["git", *arguments, "-z", "--stdin"], input=paths, capture_output=True, text=True).stdout


@pytest.mark.parametrize("seed", range(25))
def test_rules_skip_just_what_git_says(git, write, detector, seed):
    random = Random(seed)
    write(dict.fromkeys(PATHS, "x = 1"))
    for folder in ("", "a/", "build/"):
        ignores = [random.choice(["", "!"]) + random_pattern(random) + random.choice(["", " "]) for _ in range(3)]
        marks = [f"{random_pattern(random)} {random.choice(['', '-'])}linguist-vendored" for _ in range(3)]
        write({".gitignore": "\n".join(ignores), ".gitattributes": "\n".join(marks)}, folder or ".")
    ignored = set(answer("check-ignore").split("\0")) - {""}
    fields = answer("check-attr", "linguist-vendored").split("\0")
    marked = {path for path, value in zip(fields[::3], fields[2::3], strict=False) if value == "set"}
    reasons = {it.path: it.reason for it in scan_paths(".", detector, group="none").files if it.path in PATHS}
    assert {path for path in PATHS if reasons[path].startswith("ignored")} == ignored
    assert {path for path in PATHS if reasons[path].startswith("marked")} == marked - ignored


def test_exclusions_give_what_trying_every_pattern_gives():
    random = Random(0)
    for _ in range(100):
        patterns = [random.choice(["", "", "!"]) + random_pattern(random) for _ in range(4)]
        entries = exclude([Entry(path, path) for path in PATHS], patterns)
        assert [it.path for it in entries if it.reason] == list(GitIgnoreSpec.from_lines(patterns).match_files(PATHS))


@pytest.mark.parametrize("place", [".gitignore", ".gitattributes", "--exclude"])
def test_a_file_is_tried_against_few_of_many_rules(monkeypatch, place):
    tried, match = [], RegexPattern.match_file
    monkeypatch.setattr(RegexPattern, "match_file", lambda *arguments: tried.append(1) or match(*arguments))
    patterns = [kind.format(number) for kind in KINDS for number in range(100, 200)]
    entries = [Entry(path, path) for path in (f"src/d{number}/name{number * 2}.py" for number in range(200))]
    if place == "--exclude":
        entries = exclude(entries, patterns)
    else:
        rules, end = ProjectRules(), " linguist-vendored" * (place == ".gitattributes")
        rules.add(place, "".join(f"{pattern}{end}\n" for pattern in patterns).encode())
        entries = [rules.apply(entry, entry.path) for entry in entries]
    assert sum(bool(entry.reason) for entry in entries) == 50
    assert 50 <= len(tried) <= 5 * len(entries)
