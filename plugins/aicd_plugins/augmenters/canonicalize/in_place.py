"""Replace names and remove comments, and leave every other byte as it is."""

import re
from collections.abc import Mapping

from . import tokens as forms
from .tokens import Token

_REST_OF_LINE = re.compile(rb"[ \t]*(\r?\n|\Z)?")


def edit_in_place(source: bytes, tokens: list[Token], names: Mapping[bytes, bytes], *, strip_comments: bool) -> bytes:
    edited = bytearray()
    position = 0
    for start, end, form in tokens:
        if form in forms.RENAMED or form is forms.ONLY_DOCSTRING:
            text = source[start:end]
            edited += source[position:start] + (b"pass" if form is forms.ONLY_DOCSTRING else names.get(text, text))
            position = end
        elif form is forms.COMMENT and strip_comments:
            edited += source[position:start]
            position = _drop_comment(source, start, end, edited)
    return bytes(edited + source[position:])


def _drop_comment(source: bytes, start: int, end: int, edited: bytearray) -> int:
    """Skip a comment, tidy the end of `edited`, and return the position to copy from next.

    A line that held only a comment is removed.
    """
    comment = source[start:end].rstrip(b"\r\n")  # Some grammars count the line's end as part of the comment.
    rest = _REST_OF_LINE.match(source, start + len(comment))
    assert rest
    if rest[1] is not None:
        while edited.endswith((b" ", b"\t")):
            edited.pop()
        return rest.end() if not edited or edited.endswith(b"\n") else rest.start(1)
    if edited and not edited[-1:].isspace():
        edited += b" "
    if (
        b"\n" in comment
        and comment.startswith(b"/*")
        and edited.endswith((b" ", b"\t"))
        and _follows_code(source, start)
    ):
        edited += b"\n"  # The comment's newline may end a statement.
    return rest.end()


def _follows_code(source: bytes, start: int) -> bool:
    return bool(source[source.rfind(b"\n", 0, start) + 1 : start].strip())
