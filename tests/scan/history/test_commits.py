import json
import random
import zlib
from datetime import date
from pathlib import Path

import pytest

import aicd
from aicd.detector.saved import BUNDLED
from aicd.scan import scan_diff
from aicd.scan.history.api import read_history
from aicd.scan.history.reports import figures
from aicd.scan.results import overall


def outline(record):
    return record["declared"], record["role"], record["verdict"], record["lines"]


def test_declared_and_inferred_evidence_stay_apart(commit, records, code):
    old = commit({"a.py": code.machine("a")}, day="2020-01-01")
    person = commit({"b.py": code.human("b")})
    silent = commit({"c.py": code.machine("c")})
    shared = commit({"d.py": code.human("d")}, agent=True)
    alone = commit({"notes.md": "text"}, author="Claude <noreply@anthropic.com>")
    found = records()
    assert list(found) == [alone, shared, silent, person, old]
    assert outline(found[old]) == outline(found[person]) == (None, None, "likely-human", 12)
    assert (found[old]["reason"], found[old]["score"]) == ("older than the models", 0.98)
    assert outline(found[silent]) == (None, None, "likely-machine", 12)
    assert outline(found[shared]) == ("claude", "assisted", "likely-human", 12)
    assert found[shared]["evidence"] == ["Co-authored-by: Claude <noreply@anthropic.com>"]
    assert outline(found[alone]) == ("claude", "agent", "skipped", 0)


def test_a_backdated_commit_is_not_old_and_a_wrong_clock_makes_none_recent(commit, records, code):
    commit({"a.py": code.human()}, day="2090-01-01")
    old = commit({"b.py": code.machine("b")}, day="2019-01-01")
    commit({}, day="2024-01-01")
    backdated = commit({"c.py": code.machine("c")}, day="2019-01-02")
    assert [records()[it]["verdict"] for it in (old, backdated)] == ["likely-human", "likely-machine"]
    assert records(human_before=date(2018, 1, 1))[old]["verdict"] == "likely-machine"


def test_moved_reformatted_and_vendored_lines_are_not_new(commit, records, code):
    first, second = code.machine("first"), code.machine("second")
    commit({"a.py": first + second, ".gitattributes": "made.py linguist-generated"})
    changes = [
        {"a.py": first, "b.py": second},
        {"b.py": None, "c d/é.py": second},
        {"a.py": first.replace("    ", "\t").replace("\n", "\r\n")},
        {"a.py": first.replace(", '", ',\n        "').replace("')", '")')},
        {"vendor/x.py": code.machine("x"), "made.py": code.machine("y"), "skip.py": code.machine("z")},
    ]
    names = [commit(files) for files in changes]
    found = records(exclude=["skip.py"])
    assert [outline(found[name]) for name in names] == [(None, None, "skipped", 0)] * 5
    assert found[names[0]]["moved_lines"] == 12


@pytest.mark.parametrize("form", ["utf-16", "carriage returns", "notebook", "marked binary"])
def test_only_the_added_lines_count_however_the_file_is_saved(form, commit, records, code, notebook):
    name, save = {
        "utf-16": ("a.py", lambda text: text.encode("utf-16")),
        "carriage returns": ("a.py", lambda text: text.replace("\n", "\r")),
        "notebook": ("a.ipynb", notebook),
        "marked binary": ("a.py", str),
    }[form]
    commit({name: save(code.human(lines=40)), ".gitattributes": "*.py -diff" * (form == "marked binary")})
    added = commit({name: save(code.machine() + code.human(lines=40))})
    assert outline(records()[added]) == (None, None, "likely-machine", 12)


def test_a_merge_has_only_the_lines_that_no_parent_has(git, commit, history, code):
    middle = code.human("middle", 20)
    commit({"a.py": middle}, day="2020-01-01")
    git("checkout", "-b", "topic")
    commit({"a.py": middle + code.human("end")}, agent=True)
    git("checkout", "main")
    commit({"a.py": None, "b.py": code.machine("start") + middle})
    git("merge", "--no-commit", "topic")
    merge = commit({"b.py": Path("b.py").read_text() + "slipped_in = True\n"})
    found = history()
    assert (found.commits[0].commit, found.commits[0].is_merge, found.commits[0].lines) == (merge, True, 1)
    assert found.lines.total == {"older": 20, "assisted": 12, "inferred": 12, "unknown": 1}


def test_ranges_and_dates_choose_commits(git, commit, records):
    first, second, third = (commit({}, day=f"2025-0{month}-15") for month in (1, 2, 3))
    assert list(records(revisions=f"{first}..")) == list(records(revisions=f"{first}...main")) == [third, second]
    assert list(records(revisions="main~1")) == [second, first]
    assert list(records(since=date(2025, 2, 15), until=date(2025, 2, 15))) == [second]


def test_a_second_run_reads_only_new_commits(commit, records, code, detector, uncalibrated):
    first = commit({"a.py": code.machine("a")})
    before = records()
    commit({"b.py": code.human("b")})
    detector.seen.clear()
    after = records()
    assert [it for it in detector.seen if it.startswith("def")] == [code.human("b")]
    assert after[first] == before[first]
    assert after == records(cache=False)
    assert read_history(".", uncalibrated).commits[1].verdict == "uncertain"


@pytest.mark.parametrize("damage", ["text", "cut off", "a page", "a row"])
def test_a_damaged_cache_is_rebuilt(damage, commit, records, code, cache_folder, detector):
    commit({"a.py": code.machine()})
    before, path = records(), next(cache_folder.rglob("*.sqlite"))
    data = path.read_bytes()
    damaged = {
        "text": b"damaged " * 200,
        "cut off": data[:5000],
        "a page": data[:4096] + b"x" * 4096 + data[8192:],
        "a row": data[:8180] + b"xx" + data[8182:],
    }
    path.write_bytes(damaged[damage])
    assert records() == before
    detector.seen.clear()
    assert records() == before
    assert code.machine() not in detector.seen


def test_detectors_that_agree_on_short_code_share_no_cache(commit, records, code, detector):
    commit({"a.py": code.machine()})
    records()
    detector.seen.clear()
    detector.fingerprint = lambda: "another"
    records()
    assert code.machine() in detector.seen


def test_a_fingerprint_depends_on_settings_and_not_on_the_folder():
    fast = aicd.load("fast")
    assert aicd.load(BUNDLED / "fast").fingerprint() == fast.fingerprint() != fast.with_measured(None).fingerprint()


def test_every_agent_of_a_commit_counts(commit, history):
    commit({}, "Add\n\nAssisted-by: Codex", agent=True)
    assert history().commits[0].record()["agents"] == ["claude", "codex"]
    assert list(figures.commits_by_agent(history())) == ["claude", "codex"]


def test_a_shallow_clone_says_what_it_hides_until_it_is_deepened(git, commit, history, code):
    commit({"a.py": code.machine("a", 30)}, day="2020-01-01")
    commit({"b.py": code.human("b")}, agent=True)
    commit({"c.py": code.machine("c")})
    git("clone", "--depth=2", Path.cwd().as_uri(), "copy")
    shallow = history("copy")
    assert "shallow clone" in shallow.hidden
    assert outline(shallow.commits[1].record()) == ("claude", "assisted", "skipped", 0)
    assert shallow.lines.total == {"unknown": 42, "inferred": 12}
    git("-C", "copy", "fetch", "--unshallow")
    assert (history("copy").hidden, history("copy").lines.total) == (None, history().lines.total)


def test_a_partial_clone_still_shows_what_is_declared(git, commit, history, code):
    commit({"a.py": code.human("a", 30)}, agent=True)
    commit({"a.py": None, "b.py": code.human("a", 31)})
    commit({"c.py": code.machine("c")})
    git("config", "uploadpack.allowFilter", "true")
    git("clone", "--filter=blob:none", Path.cwd().as_uri(), "copy")
    partial = history("copy")
    assert [it.origin for it in partial.commits] == ["inferred", "unknown", "assisted"]
    assert "lacks some files of 2 commits" in partial.hidden


def test_nothing_that_the_repository_configures_is_run(git, commit, history, code):
    commit({"a.py": code.human(), ".gitattributes": "* diff=own filter=own"})
    commit({"a.py": code.human(lines=30)})
    settings = "diff.own.textconv diff.own.command diff.external filter.own.clean core.fsmonitor core.pager gpg.program"
    for setting in settings.split():
        git("config", setting, f"touch {Path('ran').resolve()}; cat")
    git("config", "log.showSignature", "true")
    assert history().lines.total == {"unknown": 30}
    assert not Path("ran").exists()


@pytest.mark.parametrize(("others", "copy"), [(0, "copies/changed.py"), (300, "copies/a.py"), (300, "changed.py")])
def test_a_copied_file_is_new_only_where_it_was_changed(others, copy, commit, history, code, detector):
    original = code.machine("original", 40)
    commit({"a.py": original} | {f"others/{at}.py": "" for at in range(others)}, day="2020-01-01")
    commit({"copies/same.py": original, copy: original + code.human()})
    found = history()
    assert outline(found.commits[0].record()) == (None, None, "likely-human", 12)
    assert found.lines.total == {"older": 120, "unknown": 12}
    assert [it.lines for it in scan_diff("HEAD~1", detector).files] == [12, 0]


def test_a_commit_gets_the_verdict_that_a_scan_of_it_gets(commit, history, code, detector):
    rng, files = random.Random(0), {}
    commit({})
    for step in range(14):
        for name in rng.sample(["a.py", "b.py", "c.js", "d.py"], rng.randint(1, 3)):
            write = rng.choice([code.human, code.human, code.machine, code.borderline])
            moved = files.pop(rng.choice(list(files))) if files and rng.random() < 0.3 else ""
            files[name] = files.get(name, "") + moved + write(f"f{rng.getrandbits(30)}", rng.choice([4, 12, 30]))
        commit({str(it): None for it in Path().glob("?.*")} | files, f"Step {step}")
    results = history().commits[:-1]
    scans = [overall(scan_diff(f"{it.commit}~..{it.commit}", detector)) for it in results]
    assert [(it.verdict, it.score) for it in results] == [(it.verdict, it.score) for it in scans]
    assert {it.verdict for it in results} >= {"likely-machine", "uncertain", "likely-human"}


def test_the_bundled_detector_judges_alike_by_name_and_by_path(commit):
    answer = Path(__file__).parents[3] / "examples/class/answers/answer-1/words.js"
    commit({answer.name: answer.read_text(encoding="utf-8")})
    by_name, by_path = (read_history(".", it, cache=False, listings=True).commits for it in ("fast", BUNDLED / "fast"))
    assert by_name == by_path
    assert json.loads(zlib.decompress(by_name[0].listing))["files"][0]["reasons"]
