"""Submissions that have more in common with a classmate's, or with a model's answer, than chance explains."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import attrs
import numpy as np

from aicd.code.arrays import distinct
from aicd.code.exclusions import exclusion_reason
from aicd.core.events import progress
from aicd.core.rows import Array
from aicd.scan.find.alignment import Tile, align, passages, share_of
from aicd.scan.find.fingerprints import Work, works_of
from aicd.scan.find.index import Index
from aicd.scan.find.interface import Finder, is_searched
from aicd.scan.find.starter import FEWEST_IDENTICAL, most_of
from aicd.scan.values.documents import Assignment, Document, Submission
from aicd.scan.values.findings import CLASSMATE, MODEL_ANSWER, Match, Place

_CLASSMATES_TOLD, _CANDIDATES = 3, 4
# A match needs both figures of one pair: its part of either work's weight, and its own weight.
_ENOUGH = ((0.95, 40), (0.9, 60), (0.8, 120), (0.5, 300), (0.0, 450))
# One unbroken passage of this weight is enough too, in however much other code.
_ENOUGH_UNBROKEN = 150
# Two whole works of this many tokens match however common their parts are.
_SAME_TEXT_TOKENS, _SAME_SHAPE_TOKENS = 30, 150
# Project templates and build tools write these, so those who use the same tool have the same file.
_STOCK = re.compile(
    r"(?:^|/)(?:\w+\.gradle\.kts|[\w.]+\.conf(?:ig)?\.[cm]?[jt]s|\.eslintrc\.c?js|(?:manage|wsgi|asgi|settings)\.py"
    r"|(?:App|Scene)Delegate\.swift|(?:register)?[sS]erviceWorker\.[jt]s|(?:reportWebVitals|setupTests|polyfills)\.[jt]s"
    r"|(?:spec|rails)_helper\.rb|Example(?:Unit|Instrumented)?Test\.\w+|components/ui/[a-z-]+\.[jt]sx"
    r"|jasmine-[\d.]+/[\w-]+\.js|lcov-report/[\w-]+\.js)$"
)


class _Overlap(NamedTuple):
    tiles: list[Tile]
    fingerprints: Array
    share: float
    other_share: float


@attrs.define(kw_only=True, slots=False)
class Matches(Finder):
    """Finds code that a submission shares with a classmate or an AI answer, whatever its names and layout."""

    def find(self, assignment: Assignment) -> Iterator[Match]:
        if len(assignment.submissions) + len(assignment.answers) < 2:
            return
        groups = [assignment.submissions, assignment.answers, assignment.reference]
        works, answers, reference = works_of(list(map(_handwritten, groups)), assignment.starter)
        matcher = Matcher(works, answers, reference, sum(any(map(is_searched, it.documents)) for it in groups[0]))
        with progress("Comparing", len(works)) as advance:
            for name in works:
                for match in matcher.matches(name):
                    for document, own in groupby(match.passages, key=lambda it: it.own.document):
                        yield attrs.evolve(match, place=Place(document), passages=tuple(own))
                advance(1)


def _handwritten(submissions: Sequence[Submission]) -> dict[str, list[Document]]:
    """Return each submission's code, without the files that a tool made."""
    kept = {it.name: [one for one in it.documents if is_searched(one) and not _is_a_tools(one)] for it in submissions}
    return {name: documents for name, documents in kept.items() if documents}


def _is_a_tools(document: Document) -> bool:
    return bool(_STOCK.search(document.path) or exclusion_reason(document.path.rpartition("/")[2], document.text))


class Matcher:
    """`size` counts the class, with those who added no code of their own."""

    def __init__(self, works: dict[str, Work], answers: dict[str, Work], reference: dict[str, Work], size: int) -> None:
        self._works, self._answers, self._answer_names = works, answers, list(answers)
        self._by_text: dict[bytes, list[str]] = defaultdict(list)
        for name, work in works.items():
            self._by_text[work.text].append(name)
        # Identical submissions count once, or enough copies would make each other look common.
        self._versions = [names[0] for names in self._by_text.values()]
        self._numbers = {text: number for number, text in enumerate(self._by_text)}
        self._by_shape: dict[bytes, list[str]] = defaultdict(list)
        for name in self._versions:
            self._by_shape[works[name].shape].append(name)
        self._version_index = Index([works[name] for name in self._versions])
        self._class_index = Index(list(works.values()))
        self._answer_index, self._reference_index = Index(list(answers.values())), Index(list(reference.values()))
        self._size = size - len(works) + len(self._versions) + len(reference)

    def matches(self, name: str) -> list[Match]:
        """The closest answer and the closest classmates, if they are close enough."""
        fingerprints = self._works[name].fingerprints
        holders = self._version_index.counts(fingerprints) + self._reference_index.counts(fingerprints)
        answers = sorted(self._answer_matches(name, _weights(holders + 1, self._size + 1)), key=_closest_first)
        classmates = sorted(self._classmate_matches(name, _weights(holders, self._size)), key=_closest_first)
        return [*answers[:1], *classmates[:_CLASSMATES_TOLD]]

    def _classmate_matches(self, name: str, weights: Array) -> Iterator[Match]:
        work = self._works[name]
        same_shape = self._by_shape[work.shape]
        # Where most of a class arrives at one shape in its own words, the task leaves no choice.
        is_dictated = len(same_shape) >= max(most_of(self._size), FEWEST_IDENTICAL)
        others = self._by_text[work.text][: _CLASSMATES_TOLD + 1] + ([] if is_dictated else same_shape[:_CANDIDATES])
        if not is_dictated and len(set(others) - {name}) < _CLASSMATES_TOLD:
            numbers = self._version_index.likeliest(work.fingerprints, weights, _CANDIDATES, self._numbers[work.text])
            others += [self._versions[number] for number in numbers]
        for other in dict.fromkeys(others):
            if other != name and (overlap := _telling_overlap(work, self._works[other], weights)):
                yield self._match(CLASSMATE, name, other, overlap)

    def _answer_matches(self, name: str, weights: Array) -> Iterator[Match]:
        work = self._works[name]
        for number in self._answer_index.likeliest(work.fingerprints, weights, _CANDIDATES):
            other = self._answer_names[number]
            if overlap := _telling_overlap(work, self._answers[other], weights):
                yield self._match(MODEL_ANSWER, name, other, overlap)

    def _match(self, kind: str, name: str, other: str, overlap: _Overlap) -> Match:
        work, other_work = self._works[name], (self._works if kind == CLASSMATE else self._answers)[other]
        is_identical = work.text == other_work.text
        holders = np.quantile(self._class_index.counts(overlap.fingerprints), 0.25, method="lower")
        also_in = (len(self._by_text[work.text]) if is_identical else int(holders)) - 1 - (kind == CLASSMATE)
        whose = "an AI answer" if kind == MODEL_ANSWER else "a classmate's"
        sentence = (
            f"Its code is identical to {whose}."
            if is_identical
            else f"{overlap.share:.0%} of its code matches {overlap.other_share:.0%} of {whose}, "
            "if names, comments, strings and layout are set aside."
        )
        further = "submission has" if also_in == 1 else "submissions have"
        return Match(
            kind=kind,
            label="a match with an AI answer" if kind == MODEL_ANSWER else "a match with a classmate",
            description=f"{sentence} {also_in:,} more {further} this code too." if also_in else sentence,
            place=Place(work.files[0]),
            points_to_a_model=kind == MODEL_ANSWER,
            other=other,
            passages=passages(work, other_work, overlap.tiles),
            share=overlap.share,
            other_share=overlap.other_share,
            is_identical=is_identical,
            also_in=also_in,
        )


def _telling_overlap(work: Work, other: Work, weights: Array) -> _Overlap | None:
    """What `work` has in common with `other`, if that is enough. `weights` go with its fingerprints."""
    if not (tiles := align(work, other)):
        return None

    def weigh(fingerprints: Array) -> float:
        return float(weights[np.searchsorted(work.fingerprints, fingerprints)].sum())

    runs = [work.runs[tile.own : tile.own + tile.runs] for tile in tiles]
    matched = distinct(np.concatenate(runs))
    shares = share_of(work, tiles), share_of(other, [tile.mirrored for tile in tiles])
    weight = weigh(matched)
    # Honest answers to a narrow task agree in what is common, and differ in the rest. A copy agrees in both.
    unmatched = min((1 - share) * it.is_own.sum() for share, it in zip(shares, (work, other), strict=True))
    is_enough = (
        any(weight >= max(least, part * (weight + unmatched)) for part, least in _ENOUGH)
        or any(weigh(distinct(it)) >= _ENOUGH_UNBROKEN for it in runs if len(it) >= _ENOUGH_UNBROKEN)
        or (work.text == other.text and work.is_own.sum() >= _SAME_TEXT_TOKENS)
        or (work.shape == other.shape and len(matched) >= _SAME_SHAPE_TOKENS)
    )
    return _Overlap(tiles, matched, *shares) if is_enough else None


def _weights(holders: Array, size: int) -> Array:
    """A fingerprint counts 1 if only two hold it, less if more do, and nothing if most of the class does."""
    rarity = 1 - np.log(np.maximum(holders - 1, 1)) / np.log(max(size, 2))
    return np.where(holders >= most_of(size), 0.0, rarity)


def _closest_first(match: Match) -> tuple[bool, float]:
    return not match.is_identical, -match.share
