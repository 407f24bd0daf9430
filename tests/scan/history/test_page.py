import json
import random
from collections import Counter
from pathlib import Path

import pytest

from aicd.scan.history.reports.page import charted

MARKUP = "</script><img src=x onerror=alert(1)>"


@pytest.fixture
def commits(git, commit, write, code):
    """Ninety-six lines: 12 old, 24 flagged, 48 with a note and 12 with a trace."""
    made = {"old": commit({"src/old.py": code.human("old")}, day="2012-01-01")}
    made["noted"] = commit({"src/deep/er/noted.py": code.human("noted", 48)}, "Add with a note")
    metadata = {"schema_version": "authorship/3.0.0", "prompts": {"abcd": {"agent_id": {"tool": "cursor"}}}}
    git("notes", "--ref=ai", "add", "--message", f"src/deep/er/noted.py\n  abcd 1-18\n---\n{json.dumps(metadata)}")
    made["traced"] = commit({"lib/traced.py": code.human("traced")}, "Add with a trace")
    conversation = {"contributor": {"type": "ai"}, "ranges": [{"start_line": 1, "end_line": 6}]}
    record = {"vcs": {"type": "git", "revision": made["traced"]}, "tool": {"name": "codex"}}
    record["files"] = [{"path": "lib/traced.py", "conversations": [conversation]}]
    flagged = code.machine("flagged", 22) + "def _helper(): pass\n" + f"# {MARKUP} {'x' * 200}\n"
    made["flagged"] = commit({"lib/flagged.py": flagged}, f"{MARKUP}\n\nThe reason why.", day="2021-05-01")
    write({".agent-trace/traces.jsonl": json.dumps(record)})
    return made


@pytest.fixture
def report(commits, history_command, open_page):
    def open_report(*options):
        assert history_command("-o", "page.html", *options).status == 0
        return open_page("page.html")

    return open_report


def folders(page):
    return page.locator("#folders tbody td:first-child").all_inner_texts()


def opened(page, subject):
    page.get_by_role("link", name=subject).click()
    page.locator("#commit h2", has_text=subject).wait_for()
    return page.inner_text("#commit")


def test_the_page_opens_with_the_answer_and_a_tree_that_sorts(report):
    page = report()
    assert page.inner_text("#answer").startswith("25.0% of today's code is declared")
    assert "25.0% more is inferred" in page.inner_text("#answer")
    assert folders(page) == ["src", "lib"]
    for name in ("src", "deep", "inferred"):
        page.locator("#folders").get_by_role("button", name=name).click()
    assert folders(page) == ["lib", "src", "deep", "er"]
    assert page.locator("#folders tbody tr").last.inner_text().split() == ["er", "48", "38%", "-"]
    assert page.locator(".period").first.get_attribute("title") == "2012 Q1\nolder than the models: 12"


def test_a_commit_leads_to_its_message_lines_and_reasons_on_a_phone(report):
    page = report()
    page.set_viewport_size({"width": 375, "height": 700})
    assert "rebased" in page.inner_text("#commits")
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    text = opened(page, MARKUP)
    assert all(it in text for it in ("The reason why.", "helper functions", "rebased onto later work"))
    assert ("Developer" in text, page.locator(".line.flagged").count()) == (False, 24)
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    page.get_by_role("button", name="line 23").first.click()
    assert page.inner_text(".pointed").startswith("def _helper")
    page.go_back()
    page.select_option("#kind", "declared")
    assert "git-ai note: 18 lines by cursor" in opened(page, "Add with a note")
    page.get_by_role("link", name="Back").click()
    page.fill("#search", "codex")
    assert page.inner_text("#shown") == "Showing 1 of 1 commit."
    assert "Agent Trace: 6 lines by codex" in opened(page, "Add with a trace")


def test_a_range_is_told_from_the_whole_tree_and_code_can_be_left_out(report):
    page = report("--range", "main~1..main", "--no-code")
    assert "Today's lines are those of the whole project" in page.inner_text(".warning >> nth=0")
    assert "aicd scan --diff" in opened(page, MARKUP)
    assert '"listing": "' not in Path("page.html").read_text()


def test_a_chart_holds_every_month():
    rng = random.Random(0)
    for years in (1, 7, 30, 8000):
        months = {f"{1970 + rng.randrange(years)}-{rng.randint(1, 12):02}": Counter(older=1) for _ in range(50)}
        bars = charted(months)[1]
        assert (sum(it.total() for it in bars.values()), len(bars) <= 81) == (len(months), True)
