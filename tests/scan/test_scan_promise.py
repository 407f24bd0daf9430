from itertools import pairwise
from random import Random
from statistics import NormalDist

import numpy as np
import pytest

from aicd.code.windows import MAX_WINDOWS, cut_windows
from aicd.scan import FileResult, Span, by_folder, by_language, roll_up, scan_paths
from aicd.scan.values.documents import Document


def files_with(tails):
    return [
        FileResult(
            document=Document(), verdict="likely-machine" if it <= 0.01 else "likely-human", lines=10, human_tail=it
        )
        for it in tails
    ]


@pytest.mark.parametrize("size", [1, 5, 50])
@pytest.mark.parametrize("likeness", [0, 0.7])
def test_human_submissions_of_any_size_stay_within_the_limit(size, likeness):
    rng, trials = np.random.default_rng(0), 3000
    scores = likeness**0.5 * rng.normal(size=(trials, 1)) + (1 - likeness) ** 0.5 * rng.normal(size=(trials, size))
    verdicts = [roll_up("", files_with(map(NormalDist().cdf, row)), 0.01).verdict for row in scores.tolist()]
    assert 0 < verdicts.count("likely-machine") / trials < 0.014


@pytest.mark.parametrize(
    ("tails", "verdict"),
    [
        ([0.002, 0.5, 0.9], "likely-machine"),
        ([0.004] * 25 + [0.5] * 25, "likely-machine"),
        ([0.004] + [0.5] * 49, "uncertain"),
        ([0.5] * 50, "likely-human"),
    ],
)
def test_a_rollup_weighs_flags_against_their_number(tails, verdict):
    assert roll_up("", files_with(tails), 0.01).verdict == verdict


def test_a_chance_flag_among_many_files_fails_only_the_strict_gate(write, scan_command, code):
    write({f"{number}.py": code.human() for number in range(30)} | {"close.py": code.borderline()})
    statuses = {gate: scan_command(".", "--fail-on", gate).status for gate in ("likely-machine", "any-file")}
    assert statuses == {"likely-machine": 0, "any-file": 1}


def test_a_machine_function_in_a_human_file_is_a_span(write, scan, code):
    write({"a.py": "\n".join([code.human("a", 20), code.human("b", 20), code.machine(), code.human("c", 20)])})
    file = scan()["a.py"]
    assert (file.verdict, file.spans, file.flagged_lines) == ("uncertain", (Span(43, 54, 0.98),), 12)


def test_a_window_must_pass_a_higher_bar_in_a_longer_file(write, scan, code, detector, monkeypatch):
    decide = detector.decide

    def diluted(rows):
        return decide(
            rows.with_columns(code=[it.replace("borderline", "") if len(it) > 900 else it for it in rows.code])
        )

    monkeypatch.setattr(detector, "decide", diluted)
    write({"short.py": code.borderline(), "long.py": "\n".join([code.borderline(), *[code.human()] * 20])})
    assert {path: len(file.spans) for path, file in scan().items()} == {"short.py": 1, "long.py": 0}


def test_shares_count_judged_lines(write, detector, code):
    write({"src/a.py": code.machine(lines=10), "src/b.js": code.human(lines=30), "lib/c.py": code.human(lines=10)})
    result = scan_paths(".", detector)
    assert {it.name: it.share for it in by_folder(result)} == {".": 0.2, "lib": 0, "src": 0.25}
    assert {it.name: it.share for it in by_language(result)} == {"javascript": 0, "python": 0.5}


def test_windows_cover_any_code_and_are_few_and_long_enough():
    random = Random(0)
    for _ in range(200):
        size = random.choice([12, 25, 100, 3000])
        lines = random.choices(["", "a", "  b", "\t\tc", "}", "/*", "*/"], [9, 9, 9, 9, 5, 1, 1], k=size)
        windows = cut_windows(lines, "c")
        assert (windows[0].start, windows[-1].stop) == (0, size)
        assert all(first.stop == second.start for first, second in pairwise(windows))
        assert len(windows) <= MAX_WINDOWS
        assert len(windows) == 1 or all(sum(map(bool, lines[it.start : it.stop])) >= 10 for it in windows)
