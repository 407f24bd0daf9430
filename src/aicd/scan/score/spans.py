"""Which lines of a file look machine-written."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from aicd.code.sections import find_sections
from aicd.code.windows import cut_windows
from aicd.core.decisions import LIKELY_MACHINE
from aicd.detector.saved import Detector
from aicd.scan.score.scoring import Score, Scorer
from aicd.scan.values.documents import Document

# Neighbouring windows that only this share of human code would match are joined, and scored again as one.
SUSPICIOUS_TAIL = 0.05
# In a flagged file, two such runs are joined too if every window between them is within this share.
_BRIDGING_TAIL = 0.3
# With this share of the limit, just under `limit` of the human files in the development folds got a span but no flag.
_SECTIONS_SHARE = 0.6
# Ordinary code stands out in a very personal file, so a section's own score must also be within this share.
_ALONE_TAIL = 0.1
# Up to this length a file's sections rise and fall together. A longer one has more chances, so they divide the limit.
_LINES_OF_ONE_STYLE = 300

Found = list[tuple[range, float]]
_Scored = dict[range, Score]


def score_with_spans(detector: Detector, documents: Sequence[Document]) -> list[tuple[Score, Found]]:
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
    found: dict[int, Found] = {}
    if scorer.is_by_line:
        # Where each line has evidence, a part costs little to score, so every section is tried.
        sections = scored({at: find_sections(*it) for at, it in texts.items()}, against_rest=True)
        alone = scored({at: _standing_out(own, sizes[at], limit) for at, own in sections.items()})
        found = {at: _strongest(own, alone[at]) for at, own in sections.items()}
        texts = {at: it for at, it in texts.items() if wholes[at].verdict == LIKELY_MACHINE}
    windows = scored({at: cut_windows(*it) for at, it in texts.items()})
    windows = {at: own for at, own in windows.items() if not _explains(found.get(at, []), own, limit)}
    runs = scored({at: list(_suspicious_runs(own, wholes[at])) for at, own in windows.items()})
    found |= {at: _chosen_runs(sizes[at], wholes[at], windows[at], own, limit) for at, own in runs.items()}
    return [(whole, found[at]) for at, whole in enumerate(wholes)]


def _standing_out(sections: _Scored, size: int, limit: float) -> list[range]:
    bar = _SECTIONS_SHARE * limit * min(1, _LINES_OF_ONE_STYLE / size)
    return [it for it, score in sections.items() if _passes(score, bar * (len(it) / size) ** 0.25)]


def _strongest(sections: _Scored, alone: _Scored) -> Found:
    """Those that are suspicious alone too, in the order of the text. Of nested ones, the highest score counts."""
    telling = [it for it, score in alone.items() if score.human_tail <= _ALONE_TAIL]
    shaded: set[int] = set()
    found = []
    for section in sorted(telling, key=lambda it: -sections[it].value):
        if shaded.isdisjoint(section):
            shaded.update(section)
            found.append((section, sections[section].value))
    return sorted(found, key=lambda it: it[0].start)


def _explains(sections: Found, windows: _Scored, limit: float) -> bool:
    """Whether these sections account for a file's flag, since no window outside them would be flagged too."""
    shaded = {line for section, _ in sections for line in section}
    return bool(shaded) and not any(_passes(score, limit) and shaded.isdisjoint(it) for it, score in windows.items())


def _chosen_runs(size: int, whole: Score, windows: _Scored, runs: _Scored, limit: float) -> Found:
    if whole.verdict == LIKELY_MACHINE:
        # The file is flagged already, and its spans only say where to look.
        return [(run, score.value) for run, score in runs.items()] or [(range(size), whole.value)]
    # The parts divide the limit among them, so a long file has no more chances than a short one.
    telling = [
        it for it, score in (windows | runs).items() if len(it) < size and _passes(score, limit * len(it) / size)
    ]
    return [(run, score.value) for run, score in runs.items() if any(part.start in run for part in telling)]


def _passes(score: Score, largest_tail: float) -> bool:
    return score.value > 0.5 and score.human_tail <= largest_tail


def _suspicious_runs(windows: _Scored, whole: Score) -> Iterator[range]:
    widest = _BRIDGING_TAIL if whole.verdict == LIKELY_MACHINE else SUSPICIOUS_TAIL
    for _, neighbours in groupby(windows, key=lambda window: windows[window].human_tail <= widest):
        if run := [window for window in neighbours if windows[window].human_tail <= SUSPICIOUS_TAIL]:
            yield range(run[0].start, run[-1].stop)
