"""Scores for a class's files and submissions, with a fit to the assignment where one holds."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice

import attrs
import numpy as np

from aicd.code.length import count_filled
from aicd.code.lexing import unspaced
from aicd.core.parallel import batches_of
from aicd.core.rows import Array
from aicd.detector.saved import Detector
from aicd.scan.compare.features import bare_code, features_of, without_stray_comments
from aicd.scan.compare.ridge import MAX_EXAMPLES, LocalFit, fit_locally, log_odds
from aicd.scan.score.scoring import score_all
from aicd.scan.values.documents import Assignment, Document, Submission, documents_of

_FEWEST_PEOPLE = 5
_SUSPECT_SHARE = 0.2
"""So much of a class, from the top, is left off the people's side when the class stands in for a reference."""
_FILES_AT_ONCE = 500
_SIDE_LOG_ODDS = 3
"""After a fit, the average person is shown this far below even odds, and the average answer this far above."""


@attrs.frozen(eq=False)
class Scores:
    """In log-odds."""

    files: dict[Document, float]
    auroc: float | None = None
    _middle: float = 0
    _scale: float = 1

    def of(self, works: Iterable[Submission]) -> Array:
        """The files' odds, averaged by their lines, so that one file by a model counts among several by a person."""
        return np.array([self._of_work(work) for work in works])

    def of_files(self, pieces: Iterable[Document]) -> Array:
        return np.array([self.files[piece] for piece in pieces])

    def shown(self, scores: Array) -> list[float]:
        """On the scale from 0 to 1."""
        return list((0.5 + 0.5 * np.tanh((scores - self._middle) * self._scale / 2)).round(6).tolist())

    def _of_work(self, work: Submission) -> float:
        lines = np.array([count_filled(piece.judged_lines) for piece in work.documents])
        scores = self.of_files(work.documents)
        # Identical files must tie, whichever rounding errors the fit made for each.
        return round(float(np.logaddexp.reduce(scores + np.log(lines / lines.sum()))), 5)


def of_detector(
    judged: Assignment, alone: Mapping[Document, float], detector: Detector, *, is_sensitive: bool
) -> Scores:
    """A comparison is far more sensitive than the detector's own threshold, so stray comments are kept from it."""
    scores = {it: alone[it] for it in documents_of([*judged.submissions, *judged.answers, *judged.reference])}
    if is_sensitive:
        texts = {piece: without_stray_comments(piece.code, piece.language) for piece in scores}
        for batch in batches_of([piece for piece, text in texts.items() if text != piece.code], _FILES_AT_ONCE):
            rescored = score_all(detector, [(texts[piece], piece.language) for piece in batch])
            scores |= {piece: it.value for piece, it in zip(batch, rescored, strict=True)}
    return Scores(dict(zip(scores, log_odds(np.array(list(scores.values()), dtype=float)).tolist(), strict=True)))


def against_reference(judged: Assignment, plain: Scores) -> Scores:
    """`plain` holds the detector's scores."""
    return _fitted(judged, plain, judged.reference, {})


def against_class(judged: Assignment, plain: Scores, copies: Iterable[tuple[str, str]]) -> Scores:
    """The class is the people's side, though it may hold models' answers.

    `copies` are pairs of submissions with the same code. They are left out together, or each would clear the other.
    """
    if not judged.answers:
        return plain
    groups = _joined(judged.submissions, copies)
    first = _fitted(judged, plain, judged.submissions, groups)
    if first.auroc is None:
        return first
    scores = first.of(judged.submissions)
    is_ordinary = scores <= np.quantile(scores, 1 - _SUSPECT_SHARE)
    ordinary = [work for work, keep in zip(judged.submissions, is_ordinary, strict=True) if keep]
    second = _fitted(judged, plain, ordinary, groups)
    # The second fit's own check would flatter it, as the hardest cases are gone.
    return first if second.auroc is None else attrs.evolve(second, auroc=first.auroc)


def _fitted(judged: Assignment, plain: Scores, people: Sequence[Submission], groups: dict[Submission, int]) -> Scores:
    if not judged.answers or len(people) < _FEWEST_PEOPLE:
        return plain
    sides = _first_files(people, MAX_EXAMPLES // 2), _first_files(judged.answers, MAX_EXAMPLES // 4)
    fit, files = _fit(*sides, plain, groups)
    if not fit.weight:
        return plain
    for batch in batches_of([piece for piece in plain.files if piece not in files], _FILES_AT_ONCE):
        scores = fit.scores(features_of([(it.code, it.language) for it in batch]), plain.of_files(batch))
        files |= zip(batch, scores.tolist(), strict=True)
    low, high = (float(Scores(files).of(side).mean()) for side in (people, judged.answers))
    return Scores(files, fit.auroc, (low + high) / 2, 2 * _SIDE_LOG_ODDS / (high - low)) if high > low else plain


def _fit(
    people: dict[Document, Submission],
    answers: dict[Document, Submission],
    plain: Scores,
    groups: dict[Submission, int],
) -> tuple[LocalFit, dict[Document, float]]:
    """The fit, and the left-out score of each of its files. Each answer also counts without its comments."""
    owners = people | answers
    texts = [(it.code, it.language) for it in owners] + [(bare_code(it), it.language) for it in answers]
    pieces, order = [*owners, *answers], np.arange(len(texts))
    keys = {work: groups.get(work, _wording(work)) for work in set(owners.values())}
    fit = fit_locally(
        features_of(texts),
        order >= len(people),
        plain.of_files(pieces),
        groups=[keys[owners[piece]] for piece in pieces],
        checked=order < len(owners),
    )
    return fit, dict(zip(owners, fit.held_out.tolist(), strict=False))


def _first_files(works: Sequence[Submission], most: int) -> dict[Document, Submission]:
    """The files that a fit has room for. One large submission gets no more than its share of that."""
    share = max(most // len(works), 5)
    pairs = (
        (piece, work) for work in works for piece in sorted(work.documents, key=lambda it: -len(it.judged))[:share]
    )
    return dict(islice(pairs, most))


def _wording(work: Submission) -> str:
    """Works with the same code are one example to leave out."""
    return "".join(sorted(unspaced(bare_code(piece)) for piece in work.documents))


def _joined(students: Sequence[Submission], copies: Iterable[tuple[str, str]]) -> dict[Submission, int]:
    """A number for each student who has a copy, which is the same throughout a chain of copies."""
    from scipy.cluster.hierarchy import DisjointSet

    by_name, sets = {work.name: work for work in students}, DisjointSet(students)
    for one, other in copies:
        if one in by_name and other in by_name:
            sets.merge(by_name[one], by_name[other])
    return {work: number for number, together in enumerate(sets.subsets()) if len(together) > 1 for work in together}
