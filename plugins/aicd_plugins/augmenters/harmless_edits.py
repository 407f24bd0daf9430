"""Small edits that don't change who wrote the code."""

import re
from collections.abc import Callable, Sequence
from random import Random
from typing import Literal, get_args

import attrs
import numpy as np

from aicd import Rewriter, Rows, is_comment, multiline_regions, split_lines, split_regions

Edit = Literal["comment", "header", "licence", "comment_case", "no_blank_lines", "double_blank_lines"]

# A model wrote these, to be as unlike a person's quick comment as possible.
_COMMENTS = (
    "Initialize the variables that are used to store the result.",
    "Helper function to check whether the given input is valid",
    "Iterate through each element and update the running total",
    "Example usage: replace this with your actual implementation",
    "Handle the edge case \u2014 an empty input must never reach this point.",
    "Fall back to the default \u2192 callers can rely on a stable \u201cbest-effort\u201d result\u2026",
    "\u2705 Step 2: Validate the input and ensure that errors are handled gracefully",
    "Verify that the existing behavior is preserved (e.g., when the value is missing).",
    "\u8fd4\u56de\u8ba1\u7b97\u7ed3\u679c\uff0c\u5e76\u5904\u7406\u8fb9\u754c\u60c5\u51b5",
    "\u041f\u0440\u043e\u0432\u0435\u0440\u044f\u0435\u043c \u0432\u0432\u043e\u0434 \u2014 input",
    "Funci\u00f3n para calcular el resultado y comprobar si es v\u00e1lido",
)
_HEADER = ("Assignment 3, problem 2", "Course: Introduction to Programming, section B", "Due on Friday, 12 March")
_LICENCE = (
    "Copyright (c) The project's contributors. All rights reserved.",
    "",
    "This file is free software. You may use, change and share it under the terms",
    "of the licence that came with it. It is provided as it is, without warranty of",
    "any kind, and its authors are not liable for any damage that it may cause.",
)
_FIRST_LETTER = re.compile(r"^(\W*)(\w)", re.MULTILINE)


@attrs.define(kw_only=True, slots=False)
class HarmlessEdits(Rewriter):
    """Makes one of `edits` at random in each row, such as adding a comment or a licence, or deleting blank lines."""

    edits: tuple[Edit, ...] = attrs.field(default=get_args(Edit), validator=attrs.validators.min_len(1))

    def rewrite(self, rows: Rows, rng: np.random.Generator) -> Sequence[str | None]:
        random, rows = Random(int(rng.integers(1 << 62))), rows.with_languages()
        return [
            "\n".join(_EDITS[random.choice(self.edits)](split_lines(code.removeprefix("\ufeff")), language, random))
            + "\n"
            for code, language in zip(rows.code, rows.languages, strict=True)
        ]


def _as_comment(text: str, language: str) -> str:
    return f"{'#' if language in ('python', 'ruby', 'r') else '//'} {text}".rstrip()


def _add_comment(lines: list[str], language: str, random: Random) -> list[str]:
    inside = {at for region in multiline_regions(lines, language) for at in region[1:]}
    places = [at for at, line in enumerate(lines) if line.strip() and at not in inside][1:]
    at = random.choice(places or [0])
    margin = lines[at].removesuffix(lines[at].lstrip())
    return [*lines[:at], margin + _as_comment(random.choice(_COMMENTS), language), *lines[at:]]


def _add_at_top(text: Sequence[str]) -> Callable[[list[str], str, Random], list[str]]:
    def add(lines: list[str], language: str, _: Random) -> list[str]:
        at = lines[0].startswith(("#!", "<?php"))
        return [*lines[:at], *(_as_comment(line, language) for line in text), "", *lines[at:]]

    return add


def _lower_comments(lines: list[str], language: str, _: Random) -> list[str]:
    pieces = split_regions("\n".join(lines), language)
    for at in range(1, len(pieces), 2):
        if is_comment(pieces[at - 1], pieces[at]):
            pieces[at] = _FIRST_LETTER.sub(lambda match: match[1] + match[2].lower(), pieces[at])
    return "".join(pieces).split("\n")


_EDITS: dict[Edit, Callable[[list[str], str, Random], list[str]]] = {
    "comment": _add_comment,
    "header": _add_at_top(_HEADER),
    "licence": _add_at_top(_LICENCE),
    "comment_case": _lower_comments,
    "no_blank_lines": lambda lines, *_: [line for line in lines if line.strip()],
    "double_blank_lines": lambda lines, *_: [it for line in lines for it in [line] * (1 if line.strip() else 2)],
}

AUDIT_REWRITES = {
    "one comment added": HarmlessEdits(edits=("comment",)),
    "header added": HarmlessEdits(edits=("header",)),
    "licence added": HarmlessEdits(edits=("licence",)),
    "comments in lower case": HarmlessEdits(edits=("comment_case",)),
    "blank lines deleted": HarmlessEdits(edits=("no_blank_lines",)),
    "blank lines doubled": HarmlessEdits(edits=("double_blank_lines",)),
}
