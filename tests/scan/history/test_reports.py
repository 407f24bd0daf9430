import csv
import io
import json
from pathlib import Path

import pytest

from aicd.detector.saved import Measured

HOSTILE = "=1+1 <img src=x> \x1b[31m"


@pytest.fixture
def commits(commit, code):
    return [
        commit({"a.py": code.human("a")}, day="2020-01-01"),
        commit({"<b>/b.py": code.human("b")}, HOSTILE, agent=True),
        commit({"c.py": code.machine("c")}, HOSTILE, author="Flagged <flagged@example.org>"),
    ]


def test_records_have_one_row_for_each_commit(commits, history_command):
    records = [json.loads(line) for line in history_command("--format", "jsonl").out.splitlines()]
    assert [(it["commit"], it["declared"], it["verdict"], it["score"]) for it in records] == [
        (commits[2], None, "likely-machine", 0.98),
        (commits[1], "claude", "likely-human", 0.02),
        (commits[0], None, "likely-human", 0.02),
    ]
    rows = list(csv.DictReader(io.StringIO(history_command("--format", "csv").out)))
    assert [list(row) for row in rows] == [list(record) for record in records]
    assert rows[0]["subject"].startswith("'=1+1")


def test_the_table_gives_an_authors_inferred_share_only_on_request(commits, history_command):
    def author_table(*options):
        out = history_command(*options).out
        assert "\x1b" not in out
        assert "at most 1% of people's commits, and it flagged 0.80%" in " ".join(out.split())
        assert "declared in 1 of 3 commits, and inferred in 1 more" in out
        return out.partition("by author")[2].partition("\n\n")[0]

    for options in ([], ["--no-lines"]):
        assert "Flagged" in author_table(*options)
        assert "inferred" not in author_table(*options)
        assert "inferred" in author_table("--inferred-authors", *options)


def test_the_page_escapes_text_and_replaces_only_its_own_file(commits, history_command):
    assert history_command("-o", "page.html").status == history_command("-o", "page.html").status == 0
    page = Path("page.html").read_text()
    assert "<img" not in page
    Path("page.html").write_text("my notes")
    assert (history_command("-o", "page.html").status, Path("page.html").read_text()) == (2, "my notes")


def test_a_range_without_commits_is_no_error(commits, history_command):
    for output_format in ("table", "html", "csv", "jsonl"):
        assert history_command("--since", "2030-01-01", "--format", output_format).status == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing"], "no git repository"),
        (["--range", "nowhere..main"], "no branch or commit 'nowhere'"),
        (["--range=--all"], "no branch or commit '--all'"),
        (["main~1..main"], "give --range main~1..main"),
        (["--since", "2025-02-01", "--until", "2025-01-01"], "is after"),
        (["-o", "out.sarif"], "can't be written as sarif"),
        (["--encoding", "nonsense"], "Unknown text encoding"),
    ],
)
def test_bad_input_is_explained(arguments, message, commit, history_command):
    commit({})
    done = history_command(*arguments)
    assert (done.status, message in done.err) == (2, True)


def test_a_repository_without_commits_is_explained(git, history_command):
    assert "has no commits" in history_command().err


def test_false_flags_are_counted_in_words(commit, code, detector, history_command):
    commit({"a.py": code.human("a")}, agent=True)
    assert "0.80% of their files in a test. There is no recent commit without a" in history_command().out
    commit({"b.py": code.human("b")})
    detector.settings.measured = Measured(human_rows=3, false_positive_rate=0, other_rows=3, recall=1)
    out = history_command().out
    assert "at most 1% of people's commits. It judged 1 recent commit" in out
    assert "expect up to one false flag in 100 such scans." in out
