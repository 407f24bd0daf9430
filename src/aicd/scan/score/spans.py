"""Find the lines of a file that look machine-written."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from aicd.code.sections import find_sections
from aicd.code.windows import cut_windows
from aicd.core.decisions import LIKELY_MACHINE
from aicd.detector.saved import Detector
from aicd.scan.score.scoring import Score, Scorer
from aicd.scan.values.documents import Document

# Neighbouring windows with p-values up to this are joined, and scored again as one run.
SUSPICIOUS_TAIL = 0.05
# In a flagged file, two runs are also joined if every window between them has a p-value up to this.
_BRIDGING_P_VALUE = 0.3
# The share of the false-positive limit that sections get. It was tuned on the development folds, so that just under
# `limit` of human files get a span without a flag.
_SECTIONS_SHARE = 0.6
# Ordinary code stands out in a file with an unusual style, so a section's p-value on its own must be at most this.
_MAX_P_VALUE_ALONE = 0.1
# Up to this length, a file's section scores are strongly correlated. A longer file has more chances of a false
# positive, so its threshold is tightened in proportion.
_LINES_OF_ONE_STYLE = 300

ScoredRanges = list[tuple[range, float]]
_Scored = dict[range, Score]


def score_with_spans(detector: Detector, documents: Sequence[Document]) -> list[tuple[Score, ScoredRanges]]:
    """Return each document's score, and the ranges of its judged lines to shade with their scores."""
    if not documents:
        return []
    limit = detector.false_positive_limit
    scorer = Scorer(detector, [(it.code, it.language) for it in documents])
    wholes, sizes = scorer.wholes(), [len(it.judged_lines) for it in documents]
    if limit is None:
        return [(whole, []) for whole in wholes]

    def scored(ranges: dict[int, list[range]], *, against_rest: bool = False) -> dict[int, _Scored]:
        parts = [(at, part) for at, own in ranges.items() for part in own if len(part) < sizes[at]]
        scores = dict(zip(parts, scorer.parts(parts, against_rest=against_rest), strict=True))
        return {at: {part: scores.get((at, part), wholes[at]) for part in own} for at, own in ranges.items()}

    texts = {at: (it.judged_lines, it.language) for at, it in enumerate(documents)}
    found: dict[int, ScoredRanges] = {}
    if scorer.is_by_line:
        # With per-line scores a part is cheap to score, so every section is tried.
        sections = scored({at: find_sections(*it) for at, it in texts.items()}, against_rest=True)
        alone = scored({at: _sections_above_threshold(own, sizes[at], limit) for at, own in sections.items()})
        found = {at: _strongest_sections(own, alone[at]) for at, own in sections.items()}
        texts = {at: it for at, it in texts.items() if wholes[at].verdict == LIKELY_MACHINE}
    windows = scored({at: cut_windows(*it) for at, it in texts.items()})
    windows = {at: own for at, own in windows.items() if not _sections_explain_flag(found.get(at, []), own, limit)}
    runs = scored({at: list(_suspicious_runs(own, wholes[at])) for at, own in windows.items()})
    found |= {at: _chosen_runs(sizes[at], wholes[at], windows[at], own, limit) for at, own in runs.items()}
    return [(whole, found[at]) for at, whole in enumerate(wholes)]


def _sections_above_threshold(sections: _Scored, size: int, limit: float) -> list[range]:
    threshold = _SECTIONS_SHARE * limit * min(1, _LINES_OF_ONE_STYLE / size)
    return [it for it, score in sections.items() if _passes(score, threshold * (len(it) / size) ** 0.25)]


def _strongest_sections(sections: _Scored, alone: _Scored) -> ScoredRanges:
    """Return the sections that are also suspicious on their own, in order. Of overlapping ones, the highest wins."""
    suspicious = [it for it, score in alone.items() if score.human_tail <= _MAX_P_VALUE_ALONE]
    shaded: set[int] = set()
    found = []
    for section in sorted(suspicious, key=lambda it: -sections[it].value):
        if shaded.isdisjoint(section):
            shaded.update(section)
            found.append((section, sections[section].value))
    return sorted(found, key=lambda it: it[0].start)


def _sections_explain_flag(sections: ScoredRanges, windows: _Scored, limit: float) -> bool:
    """Return whether these sections account for a file's flag, because no window outside them would be flagged."""
    shaded = {line for section, _ in sections for line in section}
    return bool(shaded) and not any(_passes(score, limit) and shaded.isdisjoint(it) for it, score in windows.items())


def _chosen_runs(size: int, whole: Score, windows: _Scored, runs: _Scored, limit: float) -> ScoredRanges:
    if whole.verdict == LIKELY_MACHINE:
        # The file is flagged already, and its spans only say where to look.
        return [(run, score.value) for run, score in runs.items()] or [(range(size), whole.value)]
    # The parts share the false-positive limit, so a long file is no likelier to get a span than a short one.
    significant = [
        it for it, score in (windows | runs).items() if len(it) < size and _passes(score, limit * len(it) / size)
    ]
    return [(run, score.value) for run, score in runs.items() if any(part.start in run for part in significant)]


def _passes(score: Score, max_p_value: float) -> bool:
    return score.value > 0.5 and score.human_tail <= max_p_value


def _suspicious_runs(windows: _Scored, whole: Score) -> Iterator[range]:
    widest = _BRIDGING_P_VALUE if whole.verdict == LIKELY_MACHINE else SUSPICIOUS_TAIL
    for _, neighbours in groupby(windows, key=lambda window: windows[window].human_tail <= widest):
        if run := [window for window in neighbours if windows[window].human_tail <= SUSPICIOUS_TAIL]:
            yield range(run[0].start, run[-1].stop)
