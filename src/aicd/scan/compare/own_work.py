"""Compare each student's submissions with each other, over a term."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from aicd.core.parallel import batches_of
from aicd.core.rows import Array
from aicd.scan.compare.results import FEWEST_IN_A_CLASS
from aicd.scan.compare.styles import DIMENSIONS

# This many students are enough to measure how similar two different students' submissions are.
_BASELINE_STUDENTS = 64
_STUDENTS_AT_ONCE = 64
# The standard deviations that averaging doesn't remove: absolute for the similarity between different students, and
# relative for the similarity within one student's work.
_SPREAD_OF_STRANGERS, _SPREAD_OF_OWN = 0.2, 0.3
# A short submission shows less of its author's style. Size stops mattering at this multiple of the median.
_AMPLE_SIZE = 1.5


class Term(NamedTuple):
    vectors: Sequence[Array]
    """The style vectors of each assignment's submissions."""
    rows: Array
    """Students x assignments: the row of each student's own submission, or -1 if they have none to compare."""
    sizes: Array
    """Students x assignments: the length of that submission's code."""

    def styles(self, students: Sequence[int]) -> Array:
        """Return an array of students x assignments x dimensions, with zeros for missing work."""
        styles = np.zeros((len(students), len(self.vectors), DIMENSIONS), dtype=np.float32)
        for assignment, (vectors, rows) in enumerate(zip(self.vectors, self.rows[students].T, strict=True)):
            styles[rows >= 0, assignment] = vectors[rows[rows >= 0]]
        return styles


class OwnWork:
    """The similarity between each student's own submissions, in standard deviations above that between students.

    The usual similarity is measured for each pair of assignments. If students pair up, use a formatter or change
    language, it is close to 0, and that pair of assignments carries no weight.
    """

    def __init__(self, term: Term) -> None:
        self._term, has = term, term.rows >= 0
        self._first, self._second = np.triu_indices(has.shape[1], 1)
        self._mean, self._spread, is_measured = self._between_students()
        batches = (term.styles(it) for it in batches_of(range(len(has)), _STUDENTS_AT_ONCE))
        cosines = np.concatenate([it @ it.transpose(0, 2, 1) for it in batches])
        known = (has[:, :, None] & has[:, None] & is_measured)[:, self._first, self._second]
        known &= known.sum(axis=0) >= FEWEST_IN_A_CLASS
        self._likeness = known * ((cosines - self._mean) / self._spread)[:, self._first, self._second]
        usual = np.maximum(self._likeness.sum(axis=0) / np.maximum(known.sum(axis=0), 1), 0)
        medians = [np.median(sizes[own]) if own.any() else 1 for sizes, own in zip(term.sizes.T, has.T, strict=True)]
        shown = np.sqrt(np.minimum(term.sizes / np.maximum(medians, 1), _AMPLE_SIZE))
        self._usual = known * usual * shown[:, self._first] * shown[:, self._second]

    @property
    def usual_likeness(self) -> float:
        """How recognisable the students' styles are in this course: 0 for not at all, and 2 or more for clearly."""
        return float(np.mean(self._usual, where=self._usual > 0)) if self._usual.any() else 0.0

    def log_odds_of_another_author(self, students: Sequence[int], sets: Array) -> Array:
        """Return the log-odds, as students x sets, that someone else wrote exactly the assignments in each set.

        A set's mean similarity to the student's other work is near 0 if someone else wrote it, and otherwise near the
        usual.
        """
        is_across = (sets[:, self._first] != sets[:, self._second]).T
        likeness, usual, has = self._likeness[students], self._usual[students], self._term.rows[students] >= 0
        # Each pair of submissions across the split is weighted by its usual similarity.
        weight, squares = np.maximum(usual @ is_across, 1e-9), usual**2 @ is_across
        seen, expected = (likeness * usual) @ is_across / weight, squares / weight
        inside, outside = (np.maximum(has @ it.T, 1) for it in (sets, 1 - sets))
        if_another = _SPREAD_OF_STRANGERS**2 + squares / weight**2
        if_own = if_another + (_SPREAD_OF_OWN * expected) ** 2 * (1 / inside + 1 / outside)
        return np.asarray(((seen - expected) ** 2 / if_own - seen**2 / if_another + np.log(if_own / if_another)) / 2)

    def authorship(self, first: int, second: int, assignment: int, others: Sequence[int]) -> float:
        """Return how much more two students' shared code is like the first's work on `others` than like the second's.

        The result is in standard deviations of the similarity between unrelated students.
        """
        styles = self._term.styles([first, second])
        shared = styles[:, assignment].sum(axis=0)
        likeness = styles[:, others] @ shared / max(np.linalg.norm(shared), 1e-9) / self._spread[assignment, others]
        counts = (self._term.rows[[first, second]][:, others] >= 0).sum(axis=1)
        if not counts.all():
            return 0.0
        means = likeness.sum(axis=1) / counts
        return float((means[0] - means[1]) / np.sqrt((1 / counts).sum()))

    def _between_students(self) -> tuple[Array, Array, Array]:
        """Return the mean and standard deviation of the cosines between different students, by pair of assignments.

        The third result says whether there were enough students to measure them.
        """
        has = self._term.rows >= 0
        students = np.argsort(-has.sum(axis=1), kind="stable")[:_BASELINE_STUDENTS].tolist()
        flat = self._term.styles(students).reshape(-1, DIMENSIONS)
        cosines = (flat @ flat.T).reshape(2 * (len(students), has.shape[1]))
        counted = has[students][:, :, None, None] & has[students] & ~np.eye(len(students), dtype=bool)[:, None, :, None]
        counts = np.maximum(counted.sum(axis=(0, 2)), 1)
        mean = cosines.sum(axis=(0, 2), where=counted) / counts
        variance = (cosines**2).sum(axis=(0, 2), where=counted) / counts - mean**2
        # Hashing alone gives a variance of 1 / DIMENSIONS.
        return (
            mean,
            np.sqrt(np.maximum(variance, 1 / DIMENSIONS)),
            counts >= FEWEST_IN_A_CLASS * (FEWEST_IN_A_CLASS - 1),
        )
