"""Which of a file's windows are joined into a span."""

import pytest

from aicd.scan.judging.scoring import Score
from aicd.scan.judging.spans import _suspicious_runs


@pytest.mark.parametrize(
    ("verdict", "expected"),
    [("likely-machine", [range(10, 40), range(50, 60)]), ("uncertain", [range(10, 20), range(30, 40), range(50, 60)])],
)
def test_only_a_flagged_file_has_spans_across_doubtful_windows(verdict, expected):
    tails = [0.2, 0.01, 0.2, 0.04, 0.8, 0.01, 0.2]
    windows = {range(10 * at, 10 * at + 10): Score(0.5, "uncertain", tail) for at, tail in enumerate(tails)}
    assert list(_suspicious_runs(windows, Score(0.9, verdict, 0.01))) == expected
