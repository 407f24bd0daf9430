"""Check that a reference is similar enough to the class. If it isn't, honest work would be flagged for differing."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from aicd.core.rows import Array
from aicd.scan.compare.comments import without_comments
from aicd.scan.values.documents import Assignment, Submission

_NAME = re.compile(r"[A-Za-z_]\w{2,}")
_MIN_TASK_NAMES = 3
_MIN_CLASS_SIZE = 8
_MIN_SHARE_BELOW_MEDIAN = 0.1
"""About half of an honest class scores below the reference's median. A share under this means a poor fit."""


def misfit(judged: Assignment, scores: Array, reference_scores: Array) -> str | None:
    """Return the reason not to use the reference, or None if it fits the class."""
    ordinary = int((scores <= np.median(reference_scores)).sum())
    if len(scores) >= _MIN_CLASS_SIZE and ordinary < _MIN_SHARE_BELOW_MEDIAN * len(scores):
        return (
            f"{len(scores) - ordinary:,} of {len(scores):,} submissions score above its middle score, but only half "
            "should. Either the assignment or the teaching has changed, or nearly everyone used AI"
        )
    if missing := _missing_task_names(judged):
        return (
            "it seems to answer another assignment: the class and the AI answers use names that it lacks, "
            f"such as {', '.join(missing[:_MIN_TASK_NAMES])}"
        )
    return None


def _missing_task_names(judged: Assignment) -> list[str]:
    """Return the task's identifiers that the reference lacks, if there are many.

    The task's identifiers are those that nearly every AI answer and most students use.
    """
    if len(judged.answers) < _MIN_TASK_NAMES:
        return []
    students, answers, reference = map(_name_counts, (judged.submissions, judged.answers, judged.reference))
    of_task = [
        name
        for name, count in answers.items()
        if count >= 0.8 * len(judged.answers) and 2 * students[name] > len(judged.submissions)
    ]
    missing = [name for name in of_task if reference[name] <= 0.02 * len(judged.reference)]
    are_many = len(missing) >= max(_MIN_TASK_NAMES, len(of_task) / 5)
    return sorted(missing, key=lambda name: (-students[name], -len(name), name)) if are_many else []


def _name_counts(works: Sequence[Submission]) -> Counter[str]:
    return Counter(
        name
        for work in works
        for name in {it for one in work.documents for it in _NAME.findall(without_comments(one.code, one.language))}
    )
