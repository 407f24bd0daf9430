"""Which lines of a file look machine-written."""

from collections.abc import Sequence
from itertools import groupby

from aicd.decisions import LIKELY_MACHINE
from aicd.detector import Detector
from aicd.scan.excerpts import Excerpt
from aicd.scan.scoring import Score, score_all
from aicd.scan.windows import cut_windows, window_code

# Neighbouring windows that only this share of human code would match are joined, and scored again as one.
SUSPICIOUS_TAIL = 0.05
# The share of the false-positive limit that the spans of a file which isn't flagged may use, all together.
SPAN_SHARE = 0.5

Found = list[tuple[range, float]]


def find_spans(detector: Detector, excerpts: Sequence[Excerpt], wholes: Sequence[Score]) -> list[Found]:
    """For each excerpt, the ranges of its lines to shade, with their scores."""
    limit = detector.false_positive_limit
    if limit is None:
        return [[] for _ in excerpts]
    windows = [cut_windows(it.lines, it.document.language) for it in excerpts]
    scores = _score_ranges(detector, excerpts, wholes, windows)
    runs = [_suspicious_runs(*pair) for pair in zip(windows, scores, strict=True)]
    run_scores = _score_ranges(detector, excerpts, wholes, [list(it) for it in runs])
    found = []
    for at, whole in enumerate(wholes):
        # A flagged file has used its allowance already, and its spans only say where to look.
        is_flagged = whole.verdict == LIKELY_MACHINE
        allowed = 1.0 if is_flagged else SPAN_SHARE * limit / len(windows[at])
        chosen = [
            (run, score.value)
            for (run, best_window), score in zip(runs[at].items(), run_scores[at], strict=True)
            if is_flagged
            or any(it.verdict == LIKELY_MACHINE and it.human_tail <= allowed for it in (best_window, score))
        ]
        found.append(chosen or [(range(len(excerpts[at].lines)), whole.value)] * is_flagged)
    return found


def _suspicious_runs(windows: list[range], scores: list[Score]) -> dict[range, Score]:
    """Each run of suspicious windows, with the score of its strongest."""
    runs = {}
    pairs = zip(windows, scores, strict=True)
    for is_suspicious, group in groupby(pairs, key=lambda pair: pair[1].human_tail <= SUSPICIOUS_TAIL):
        if is_suspicious:
            ranges, strengths = zip(*group, strict=True)
            runs[range(ranges[0].start, ranges[-1].stop)] = max(strengths)
    return runs


def _score_ranges(
    detector: Detector, excerpts: Sequence[Excerpt], wholes: Sequence[Score], ranges: list[list[range]]
) -> list[list[Score]]:
    pieces = [
        (window_code(excerpt.lines, part), excerpt.document.language)
        for excerpt, parts in zip(excerpts, ranges, strict=True)
        for part in parts
        if len(part) < len(excerpt.lines)
    ]
    scores = iter(score_all(detector, pieces))
    return [
        [next(scores) if len(part) < len(excerpt.lines) else whole for part in parts]
        for excerpt, whole, parts in zip(excerpts, wholes, ranges, strict=True)
    ]
