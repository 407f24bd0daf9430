"""Submissions that have more in common with a classmate's, or with a model's answer, than chance explains."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from aicd.code.arrays import distinct
from aicd.core.rows import Array
from aicd.scan.findings.alignment import Tile, align, covered, passages
from aicd.scan.findings.fingerprints import Work
from aicd.scan.findings.index import Index
from aicd.scan.findings.results import CLASSMATE, MODEL_ANSWER, Match
from aicd.scan.findings.starter import most_of

_CLASSMATES_TOLD, _CANDIDATES = 3, 4
# A match needs both figures of one of these pairs: a share of the work, and a weight of fingerprints.
_ENOUGH = ((0.9, 40), (0.7, 80), (0.5, 200), (0.0, 500))
_IDENTICAL_TOKENS = 40
_SAME_SHAPE_TOKENS = 150


class _Overlap(NamedTuple):
    tiles: list[Tile]
    share: float
    weight: float
    holders: int
    """How many submissions of the class hold a typical one of its fingerprints."""

    @property
    def is_enough(self) -> bool:
        return any(self.share >= share and self.weight >= weight for share, weight in _ENOUGH)


def find_matches(
    works: dict[str, Work], answers: dict[str, Work], reference: dict[str, Work], size: int
) -> list[Match]:
    """Each submission's matches, the largest first. `size` counts the class, with those who added no code."""
    matcher = _Matcher(works, answers, reference, size)
    return [match for name in works for match in sorted(matcher.matches(name), key=lambda it: -it.share)]


class _Matcher:
    """Works with the same fingerprints form a family, and count once, so that copies don't make each other common."""

    def __init__(self, works: dict[str, Work], answers: dict[str, Work], reference: dict[str, Work], size: int) -> None:
        self._works, self._answers, self._answer_names = works, answers, list(answers)
        by_shape: dict[bytes, list[str]] = defaultdict(list)
        self._twins: dict[bytes, list[str]] = defaultdict(list)
        for name, work in works.items():
            by_shape[work.fingerprints.tobytes()].append(name)
            self._twins[work.text].append(name)
        self._families = list(by_shape.values())
        self._family_of = {name: number for number, family in enumerate(self._families) for name in family}
        self._versions = [len({works[name].text for name in family}) for family in self._families]
        self._class = Index(list(works.values()))
        self._family_index = Index([works[family[0]] for family in self._families])
        self._answer_index, self._reference = Index(list(answers.values())), Index(list(reference.values()))
        self._size = size - len(works) + len(self._families) + len(reference)

    def matches(self, name: str) -> Iterator[Match]:
        work, family = self._works[name], self._family_of[name]
        holders = self._family_index.counts(work.fingerprints) + self._reference.counts(work.fingerprints)
        weights = _weights(holders, self._size)
        found = list(self._relatives(name, holders))
        if len(found) < _CLASSMATES_TOLD:
            for number in self._family_index.likeliest(work.fingerprints, weights, _CANDIDATES, family):
                other = self._families[number][0]
                if (overlap := self._overlap(work, self._works[other], weights)).is_enough:
                    found.append(self._match(CLASSMATE, name, other, overlap))
        yield from sorted(found, key=lambda it: -it.share)[:_CLASSMATES_TOLD]
        yield from self._best_answer(name, holders)

    def _relatives(self, name: str, holders: Array) -> Iterator[Match]:
        """Members of its own family, those with the same text first."""
        work, family = self._works[name], self._family_of[name]
        nearest = self._twins[work.text][: _CLASSMATES_TOLD + 1] + self._families[family][: _CLASSMATES_TOLD + 1]
        # Answers to a short task can have the same shape by chance, so here each differently worded one counts.
        others = self._versions[family] - 1
        weights = _weights(holders + others, self._size + others)
        for other in [it for it in dict.fromkeys(nearest) if it != name][:_CLASSMATES_TOLD]:
            overlap = self._overlap(work, self._works[other], weights)
            match = self._match(CLASSMATE, name, other, overlap)
            if overlap.is_enough or len(work) >= (_IDENTICAL_TOKENS if match.is_identical else _SAME_SHAPE_TOKENS):
                yield match

    def _best_answer(self, name: str, holders: Array) -> Iterator[Match]:
        work, weights = self._works[name], _weights(holders + 1, self._size + 1)
        found = []
        for number in self._answer_index.likeliest(work.fingerprints, weights, _CANDIDATES):
            other = self._answer_names[number]
            overlap = self._overlap(work, self._answers[other], weights)
            match = self._match(MODEL_ANSWER, name, other, overlap)
            if overlap.is_enough or (match.is_identical and len(work) >= _IDENTICAL_TOKENS):
                found.append(match)
        yield from sorted(found, key=lambda it: (-it.share, not it.is_identical))[:1]

    def _overlap(self, work: Work, other: Work, weights: Array) -> _Overlap:
        tiles = align(work, other)
        if not tiles:
            return _Overlap(tiles, 0.0, 0.0, 0)
        matched = distinct(np.concatenate([work.runs[tile.own : tile.own + tile.runs] for tile in tiles]))
        weight = weights[np.searchsorted(work.fingerprints, matched)].sum()
        holders = np.quantile(self._class.counts(matched), 0.25, method="lower")
        return _Overlap(tiles, float(covered(work, tiles).mean()), float(weight), int(holders))

    def _match(self, kind: str, name: str, other: str, overlap: _Overlap) -> Match:
        work, other_work = self._works[name], (self._works if kind == CLASSMATE else self._answers)[other]
        return Match(
            kind=kind,
            submission=name,
            other=other,
            passages=passages(work, other_work, overlap.tiles),
            share=overlap.share,
            is_identical=work.text == other_work.text,
            also_in=overlap.holders - (2 if kind == CLASSMATE else 1),
        )


def _weights(holders: Array, size: int) -> Array:
    """A fingerprint counts 1 if only two hold it, less if more do, and nothing if most of the class does."""
    rarity = 1 - np.log(np.maximum(holders - 1, 1)) / np.log(max(size, 2))
    return np.where(holders >= most_of(size), 0.0, rarity)
