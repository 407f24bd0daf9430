"""Which lines of a file look machine-written."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import groupby

from aicd.code.windows import cut_windows
from aicd.core.decisions import LIKELY_MACHINE
from aicd.detector.saved import Detector
from aicd.scan.judging.excerpts import Excerpt
from aicd.scan.judging.scoring import Score, Scorer

# Neighbouring windows that only this share of human code would match are joined, and scored again as one.
SUSPICIOUS_TAIL = 0.05
# In a flagged file, two such runs are joined too if every window between them is within this share.
_BRIDGING_TAIL = 0.3

Found = list[tuple[range, float]]
_Scored = dict[range, Score]


def score_with_spans(detector: Detector, excerpts: Sequence[Excerpt]) -> list[tuple[Score, Found]]:
    """For each excerpt, its score, and the ranges of its lines to shade with their scores."""
    if not excerpts:
        return []
    limit = detector.false_positive_limit
    scorer = Scorer(detector, [(it.code, it.document.language) for it in excerpts])
    wholes, sizes = scorer.wholes(), [len(it.lines) for it in excerpts]
    if limit is None:
        return [(whole, []) for whole in wholes]

    def scored(ranges: list[list[range]]) -> list[_Scored]:
        parts = [(at, part) for at, own in enumerate(ranges) for part in own if len(part) < sizes[at]]
        scores = dict(zip(parts, scorer.parts(parts), strict=True))
        return [{part: scores.get((at, part), wholes[at]) for part in own} for at, own in enumerate(ranges)]

    windows = scored([cut_windows(it.lines, it.document.language) for it in excerpts])
    runs = scored([list(_suspicious_runs(*it)) for it in zip(windows, wholes, strict=True)])
    bar = partial(_largest_telling_tail, limit, scorer.is_by_line)
    return [(whole, _chosen(sizes[at], whole, windows[at], runs[at], bar)) for at, whole in enumerate(wholes)]


def _largest_telling_tail(limit: float, is_by_line: bool, share: float) -> float:
    """How rare in human code a part's score must be, for a part with this share of the lines, to be a span."""
    if is_by_line:
        # Within its file a part scores lower than alone, as what it repeats is no new evidence. On development
        # folds, this bar gave a span to just under `limit` of the human files.
        return float(2.5 * limit * share**0.25)
    # The parts divide the limit among them, so a long file has no more chances than a short one.
    return limit * share


def _chosen(size: int, whole: Score, windows: _Scored, runs: _Scored, bar: Callable[[float], float]) -> Found:
    if whole.verdict == LIKELY_MACHINE:
        # The file is flagged already, and its spans only say where to look.
        return [(run, score.value) for run, score in runs.items()] or [(range(size), whole.value)]
    telling = [
        part
        for part, score in (windows | runs).items()
        if len(part) < size and score.value > 0.5 and score.human_tail <= bar(len(part) / size)
    ]
    return [(run, score.value) for run, score in runs.items() if any(part.start in run for part in telling)]


def _suspicious_runs(windows: _Scored, whole: Score) -> Iterator[range]:
    widest = _BRIDGING_TAIL if whole.verdict == LIKELY_MACHINE else SUSPICIOUS_TAIL
    for _, neighbours in groupby(windows, key=lambda window: windows[window].human_tail <= widest):
        if run := [window for window in neighbours if windows[window].human_tail <= SUSPICIOUS_TAIL]:
            yield range(run[0].start, run[-1].stop)
