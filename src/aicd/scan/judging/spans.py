"""Which lines of a file look machine-written."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from aicd.code.windows import cut_windows, window_code
from aicd.core.decisions import LIKELY_MACHINE
from aicd.detector.saved import Detector
from aicd.scan.judging.excerpts import Excerpt
from aicd.scan.judging.scoring import Score, score_all

# Neighbouring windows that only this share of human code would match are joined, and scored again as one.
SUSPICIOUS_TAIL = 0.1

Found = list[tuple[range, float]]
_Scored = dict[range, Score]


def find_spans(detector: Detector, excerpts: Sequence[Excerpt], wholes: Sequence[Score]) -> list[Found]:
    """For each excerpt, the ranges of its lines to shade, with their scores."""
    limit = detector.false_positive_limit
    if limit is None:
        return [[] for _ in excerpts]
    windows = _scored(detector, excerpts, wholes, [cut_windows(it.lines, it.document.language) for it in excerpts])
    runs = _scored(detector, excerpts, wholes, [list(_suspicious_runs(it)) for it in windows])
    return [_chosen(len(it.lines), wholes[at], windows[at], runs[at], limit) for at, it in enumerate(excerpts)]


def _chosen(size: int, whole: Score, windows: _Scored, runs: _Scored, limit: float) -> Found:
    if whole.verdict == LIKELY_MACHINE:
        # The file is flagged already, and its spans only say where to look.
        return [(run, score.value) for run, score in runs.items()] or [(range(size), whole.value)]
    # A part gets the share of the limit that it has of the lines, so a long file has no more chances than a short one.
    telling = [
        part
        for part, score in (windows | runs).items()
        if score.verdict == LIKELY_MACHINE and score.human_tail <= limit * len(part) / size
    ]
    return [(run, score.value) for run, score in runs.items() if any(part.start in run for part in telling)]


def _suspicious_runs(windows: _Scored) -> Iterator[range]:
    for is_suspicious, group in groupby(windows, key=lambda window: windows[window].human_tail <= SUSPICIOUS_TAIL):
        if is_suspicious:
            run = list(group)
            yield range(run[0].start, run[-1].stop)


def _scored(
    detector: Detector, excerpts: Sequence[Excerpt], wholes: Sequence[Score], ranges: list[list[range]]
) -> list[_Scored]:
    pieces = [
        (window_code(excerpt.lines, part), excerpt.document.language)
        for excerpt, parts in zip(excerpts, ranges, strict=True)
        for part in parts
        if len(part) < len(excerpt.lines)
    ]
    scores = iter(score_all(detector, pieces))
    return [
        {part: next(scores) if len(part) < len(excerpt.lines) else whole for part in parts}
        for excerpt, whole, parts in zip(excerpts, wholes, ranges, strict=True)
    ]
