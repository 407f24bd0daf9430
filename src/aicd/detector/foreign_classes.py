"""Map another detector's classes to a task's classes."""

import re
from collections.abc import Sequence

import numpy as np

from aicd.core.errors import InputError, unknown
from aicd.core.rows import Array, Classes

# Only whole names count, since "humanized" and "non-human" mean the opposite, and "human-edited" something else.
_HUMAN = re.compile(
    r"(label|class|is|writtenby|by)?\d?(fully|pure|only)?(human|person|real|no[nt]ai)"
    r"(written|authored|generated|made|created|only)?(code|text)?"
)
_MACHINE = re.compile(
    r"(label|class|is|writtenby|by)?\d?(ai|machine|llm|model|(chat)?gpt\d?|fake|generated|synthetic|no[nt]human)"
    r"(written|authored|generated|made|created)?(code|text)?"
)
_REST = "other"


class HumanClassUnknown(InputError):
    """The names of a classifier's labels don't say which is human code."""

    def __init__(self, model: str, labels: Sequence[str]) -> None:
        super().__init__(model, labels)
        self.model, self.labels = model, labels

    def __str__(self) -> str:
        return (
            f"Which label of {self.model} means human code? It has {', '.join(self.labels)}. Its model card should "
            f"say. Name it as in hf:{self.model},human=LABEL or, in a recipe, with the encoder's setting `human`."
        )


def classes_of_labels(model: str, labels: Sequence[str], human: str | None) -> tuple[Classes, list[int]]:
    """Return a classifier's classes, and the position of each among its labels.

    The human class comes first, so that the id 0 means human as it does in most data sets. Two classes are renamed
    `human` and `machine`. A classifier with one label gets a second, `other`, for everything else.
    """
    labels = [*labels, _REST] if len(labels) == 1 else list(labels)
    if human is not None and human not in labels:
        raise InputError(f"{model} has an {unknown('label', human, labels)}")
    named = [human] if human is not None else _matching(_HUMAN, labels)
    if not named and len(labels) == 2 and _REST in labels and _matching(_MACHINE, labels):
        named = [_REST]
    if len(named) != 1:
        raise HumanClassUnknown(model, labels)
    others = [label for label in labels if label not in named]
    if len(others) > 1 and "human" in map(str.lower, others):
        raise InputError(f"{model} has a label called human, so {human} can't be its human class.")
    names = ["human", *(others if len(others) > 1 else ["machine"])]
    return Classes(names), [labels.index(label) for label in (*named, *others)]


def in_classes(probabilities: Array, own: Classes, wanted: Classes) -> Array:
    """Convert another detector's probabilities to log-probabilities of the wanted classes.

    Classes match by name. A task with two classes accepts any detector, as human against all the rest.
    """
    is_human = np.arange(len(own)) == own.human_id
    if len(wanted) == 2:
        members = [is_human if name == wanted.human else ~is_human for name in wanted.names]
    else:
        names = np.array([name.lower() for name in own.names])
        members = [is_human if name == wanted.human else (names == name.lower()) & ~is_human for name in wanted.names]
        if len(own) != len(wanted) or not all(it.any() for it in members):
            raise InputError(
                f"The detector's classes are {', '.join(own.names)}, and the recipe's are {', '.join(wanted.names)}. "
                "Give the recipe the same classes, or only two: human and one other."
            )
    return np.asarray(np.log(np.maximum(probabilities @ np.array(members).T, np.finfo(np.float32).tiny)))


def _matching(pattern: re.Pattern[str], labels: Sequence[str]) -> list[str]:
    return [label for label in labels if pattern.fullmatch(re.sub(r"[\W_]", "", label.lower()))]
