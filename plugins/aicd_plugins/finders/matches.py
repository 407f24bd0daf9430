"""Code that a student shares with a classmate, an AI answer, the reference or a known solution."""

from collections import defaultdict
from collections.abc import Iterator
from typing import ClassVar

import attrs

import aicd
from aicd.scan import CLASSMATE, KNOWN_SOLUTION, MODEL_ANSWER, REFERENCE, Copy, Match, find_copies

_MAX_CLASSMATES = 3
_WHOSE = {
    CLASSMATE: "a classmate",
    MODEL_ANSWER: "an AI answer",
    REFERENCE: "a reference submission",
    KNOWN_SOLUTION: "a known solution",
}


@attrs.define(kw_only=True, slots=False)
class Matches(aicd.Finder):
    """Finds code that a file shares with a classmate, an AI answer or a known solution, despite renaming."""

    example: ClassVar = {"main.py": "".join(f"total = total * {n} + rows[{n}]\n" for n in range(9))}

    def find(self, assignment: aicd.Assignment) -> Iterator[Match]:
        """Yield each file's matches with its three closest classmates, and with the closest work of each other kind."""
        copies = defaultdict(list)
        for copy in find_copies(assignment):
            copies[copy.passages[0].own.document, copy.kind].append(copy)
        for (document, kind), own in copies.items():
            own.sort(key=lambda it: (it.in_file.is_identical, it.in_file.share, it.in_submission.share), reverse=True)
            yield from (_match(document, it) for it in own[: _MAX_CLASSMATES if kind == CLASSMATE else 1])


def _match(document: aicd.Document, copy: Copy) -> Match:
    whose, (share, other_share, is_identical) = _WHOSE[copy.kind], copy.in_file
    sentences = [
        f"This file is identical to {whose}'s."
        if is_identical
        else f"{share:.0%} of this file matches {other_share:.0%} of {whose}'s, "
        "ignoring names, comments, strings and layout."
    ]
    if also_in := max(copy.holders - 1 - (copy.kind == CLASSMATE), 0):
        sentences.append(f"{also_in:,} more {'submission has' if also_in == 1 else 'submissions have'} this code too.")
    return Match(
        kind=copy.kind,
        label=f"a match with {whose}",
        description=" ".join(sentences),
        place=aicd.Place(document),
        points_to_a_model=copy.kind == MODEL_ANSWER,
        other=copy.other,
        passages=copy.passages,
        in_file=copy.in_file,
        also_in=also_in,
        **copy.in_submission._asdict(),
    )
