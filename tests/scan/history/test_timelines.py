import time
from datetime import UTC, datetime
from pathlib import Path

import pytest

from aicd.scan.history.reports.timeline import timeline_html
from aicd.scan.history.timeline import Step, Timeline, read_timelines
from aicd.scan.read.archives import Unpacker
from aicd.scan.read.roots import open_roots

COMMENTS = [f"# A polished remark about step {at}.\n" for at in range(30)]


def clones_in(folder, names):
    return {it.name: it.clones[""] for it in open_roots([str(folder / name) for name in names], Unpacker(None))}


@pytest.fixture
def timelines(git, commit, code, detector, monkeypatch):
    """Gives each student a clone of one assignment, which an agent helped to write, and makes their commits."""
    commit({"task.py": "".join(COMMENTS).replace("remark", "hint") + code.human("given")}, agent=True)
    top = Path.cwd()

    def make(**students):
        for name, commits in (students | {"idle": []}).items():
            git("clone", top, top / name)
            monkeypatch.chdir(top / name)
            for files, details in commits:
                commit(files, **details)
        return read_timelines(clones_in(top, [*students, "idle"]), detector)

    return make


def test_a_timeline_has_sizes_and_agents_whatever_the_dates_say(timelines, code):
    commits = [({"a.py": code.human("a", 40)}, {"day": "2015-01-01", "agent": True, "message": "<b>Solve"})]
    found = timelines(first=commits)
    assert set(found) == {"first", "idle"}
    assert [(it.lines, it.is_starter) for it in found["first"].steps] == [(42, True), (40, False)]
    assert [it["kind"] for it in found["first"].findings()] == ["declared-agent"]
    assert found["idle"].findings() == []
    html = timeline_html(found["first"])
    assert "&lt;b&gt;Solve" in html
    assert "developer@" not in html


def test_comments_deleted_step_by_step_are_found_across_a_rename(timelines, code):
    body = code.human("solve")
    steps = [{"a.py": "".join(COMMENTS) + body}, {"a.py": "".join(COMMENTS[:16]) + body}, {"a.py": None, "b.py": body}]
    timeline = timelines(first=[(files, {"day": "2015-01-01"}) for files in steps])["first"]
    (version,) = timeline.stripped
    assert (version.path, version.commit, version.deleted_comments) == ("b.py", timeline.steps[1].commit, 30)
    assert version.score > 0.6 > version.score_now
    assert "A polished remark about step 0." in timeline_html(timeline)


def test_ordinary_tidying_is_no_finding(timelines, code):
    given, remarks = Path("task.py").read_text(), "".join(COMMENTS)
    found = timelines(
        hints=[({"task.py": given + code.human("x")}, {}), ({"task.py": code.human("given") + code.human("x")}, {})],
        own=[({"a.py": remarks.replace("polished", "rough") + code.human()}, {}), ({"a.py": code.human()}, {})],
        rewrote=[({"a.py": remarks + code.human("a")}, {}), ({"a.py": code.human("b")}, {})],
    )
    assert [timeline.findings() for timeline in found.values()] == [[]] * 4


def test_a_damaged_clone_spoils_only_its_own_timeline(write, detector):
    write({"first/.git/HEAD": "damaged", "second/.git": "gitdir: ../elsewhere"})
    found = read_timelines(clones_in(Path(), ["first", "second"]), detector)
    assert list(found) == ["first"]
    assert "can't read" in timeline_html(found["first"]).unescape()


def test_times_are_local(monkeypatch):
    step = Step(
        commit="a" * 40,
        time=datetime(2026, 3, 2, 2, 30, tzinfo=UTC),
        subject="Solve",
        lines=3,
        is_starter=False,
        declaration=None,
    )
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "EST5")
        time.tzset()
        html = timeline_html(Timeline(steps=(step,)))
    time.tzset()
    assert "2026-03-01</span> 21:30 EST" in html
