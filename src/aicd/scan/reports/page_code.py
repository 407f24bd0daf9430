"""Store the code for a scan's page. Each distinct line and file is stored once, since a class repeats itself."""

from collections.abc import Iterator
from typing import Any

from aicd.code.lexing import is_comment, split_regions
from aicd.core.parallel import batches_of
from aicd.scan.values.documents import Document

LINES_IN_PART = 2000


class CodeStore:
    def __init__(self) -> None:
        self._numbers: dict[tuple[object, ...], int] = {}
        self._documents: list[Document] = []

    def number(self, document: Document) -> int:
        """Store the document, and return the index by which the page's script finds it."""
        number = self._numbers.setdefault(
            (document.language, *document.lines, *(document.places or ())), len(self._documents)
        )
        if number == len(self._documents):
            self._documents.append(document)
        return number

    def parts(self) -> Iterator[tuple[str, Any]]:
        """Yield the name and JSON value of each part, to be parsed on demand.

        Call this after storing every document.
        """
        lines: dict[str, int] = {}
        for number, document in enumerate(self._documents):
            pieces = split_regions("\n".join(document.lines), document.language)
            record = {
                "lines": [lines.setdefault(line, len(lines)) for line in document.lines],
                "lengths": list(map(len, pieces)),
                "comments": list(map(int, map(is_comment, pieces[::2], pieces[1::2]))),
                "places": document.places,
            }
            yield f"source-{number}", record
        for number, part in enumerate(batches_of(list(lines), LINES_IN_PART)):
            yield f"lines-{number}", part
