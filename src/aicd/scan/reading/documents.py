"""A source file or a notebook as lines of code."""

import json
import re
from collections.abc import Iterator
from typing import Any

import attrs

from aicd.code.decoding import decode_source
from aicd.code.languages import LANGUAGES, guess_language, language_name, language_of_path
from aicd.scan.reading.entries import UNSUPPORTED, Unjudged, is_notebook, size_refusal, source_name

_LINE_END = re.compile(r"\r{0,2}\n|\r")
_MAGIC = re.compile(r"\s*(?:%[a-z]|![\w./])")
_OTHER_LANGUAGE_CELL = re.compile(r"\s*%%(?!time|capture|prun|writefile \S+\.py)")


class NoCodeError(Exception):
    """A file holds no code to read, and the message is the reason."""

    @property
    def unjudged(self) -> bool:
        return isinstance(self.args[0], Unjudged)


@attrs.frozen
class Document:
    language: str
    lines: list[str]
    places: list[tuple[int, int]] | None = None
    """In a notebook: each line's cell, and its line in that cell, both from 1."""

    def place(self, index: int) -> tuple[int | None, int]:
        return self.places[index] if self.places else (None, index + 1)


def read_document(path: str, data: bytes, encoding: str | None = None, language: str | None = None) -> Document:
    # A notebook is JSON, whatever the encoding of the source files around it.
    text = decode_source(data, None if is_notebook(path) else encoding)
    if text is None:
        raise NoCodeError(Unjudged("binary, or in an unknown encoding: see --encoding"))
    if is_notebook(path) or (language == "" and text.lstrip().startswith("{") and '"nbformat"' in text):
        return _notebook(text)
    return Document(language or language_of_path(source_name(path)) or guess_language(text), split_lines(text))


def split_lines(text: str) -> list[str]:
    """Lines as an editor numbers them, where a form feed ends none."""
    return (_LINE_END.sub("\n", text) if "\r" in text else text).removesuffix("\n").split("\n")


def _notebook(text: str) -> Document:
    if not text.strip():
        raise NoCodeError("empty")
    try:
        notebook = json.loads(text)
        metadata = notebook.get("metadata") or {}
        named = (metadata.get("kernelspec") or {}).get("language") or (metadata.get("language_info") or {}).get("name")
        language = language_name(re.sub(r"(?<=\+\+)\d+$", "", named or "python"))
        cells = notebook["cells"] if "cells" in notebook else notebook["worksheets"][0]["cells"]
        found = [(number, *line) for number, cell in enumerate(cells, 1) for line in _code_lines(cell)]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise NoCodeError(Unjudged("a damaged notebook")) from error
    if language not in LANGUAGES:
        raise NoCodeError(UNSUPPORTED)
    if not found:
        raise NoCodeError("a notebook without code")
    if problem := size_refusal(sum(len(code) + 1 for _, _, code in found)):
        raise NoCodeError(problem)
    return Document(language, [code for _, _, code in found], [(cell, line) for cell, line, _ in found])


def _code_lines(cell: dict[str, Any]) -> Iterator[tuple[int, str]]:
    """Without the commands that are the notebook's and not the language's. A blank line parts it from the next."""
    source = "".join(cell.get("source") or cell.get("input") or "") if cell.get("cell_type") == "code" else ""
    if source.strip() and not _OTHER_LANGUAGE_CELL.match(source):
        lines = [*split_lines(source.rstrip().encode(errors="replace").decode()), ""]
        yield from ((at, it) for at, it in enumerate(lines, 1) if not _MAGIC.match(it.replace("%%", "%", 1)))
