"""Whether a reference is too unlike the class to judge it by. A fit would then flag honest work for the difference."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from aicd.core.rows import Array
from aicd.scan.compare.comments import without_comments
from aicd.scan.values.documents import Assignment, Submission

_NAME = re.compile(r"[A-Za-z_]\w{2,}")
_FEWEST_TASK_NAMES = 3
_FEWEST_TO_COMPARE = 8
_LEAST_ORDINARY_SHARE = 0.1
"""Half of an honest class scores below the reference's median. With less than this, the two are not alike."""


def misfit(judged: Assignment, scores: Array, reference_scores: Array) -> str | None:
    """The reason not to use the reference, if there is one."""
    ordinary = int((scores <= np.median(reference_scores)).sum())
    if len(scores) >= _FEWEST_TO_COMPARE and ordinary < _LEAST_ORDINARY_SHARE * len(scores):
        return (
            f"{len(scores) - ordinary:,} of {len(scores):,} submissions score above its middle, where about half "
            "should. Either the assignment or the teaching has changed, or nearly everyone used a model"
        )
    if missing := _missing_task_names(judged):
        return (
            "it seems to answer another assignment: the class and the AI answers use names that it lacks, "
            f"such as {', '.join(missing[:_FEWEST_TASK_NAMES])}"
        )
    return None


def _missing_task_names(judged: Assignment) -> list[str]:
    """The names that nearly every answer and most students use, if the reference lacks a good part of them."""
    if len(judged.answers) < _FEWEST_TASK_NAMES:
        return []
    students, answers, reference = map(_name_counts, (judged.submissions, judged.answers, judged.reference))
    of_task = [
        name
        for name, count in answers.items()
        if count >= 0.8 * len(judged.answers) and 2 * students[name] > len(judged.submissions)
    ]
    missing = [name for name in of_task if reference[name] <= 0.02 * len(judged.reference)]
    is_telling = len(missing) >= max(_FEWEST_TASK_NAMES, len(of_task) / 5)
    return sorted(missing, key=lambda name: (-students[name], -len(name), name)) if is_telling else []


def _name_counts(works: Sequence[Submission]) -> Counter[str]:
    return Counter(
        name
        for work in works
        for name in {it for one in work.documents for it in _NAME.findall(without_comments(one.code, one.language))}
    )
