"""The records of a JSON Lines file, or of a JSON list, with each value as it is written there."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

# Numbers stay text: an id such as 9007199254740993 or 1.10 would change as a float.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None)
_NOT_SPACE = re.compile(r"[^\s\ufeff]")
_CHUNK_CHARACTERS = 2**20


def json_records(path: Path, encoding: str) -> Iterator[dict[str, Any]]:
    for value in _values(path, encoding):
        for record in value if isinstance(value, list) else [value]:
            if not isinstance(record, dict):
                raise ValueError(f'each record must be an object such as {{"code": "..."}}, not {record!r:.40}')
            yield record


def _values(path: Path, encoding: str) -> Iterator[Any]:
    """Yield each top-level JSON value. One may span several lines, as in an indented file."""
    text, lines_done = "", 0
    with path.open(encoding=encoding) as file:
        # Chunks end at a line's end, and double while a value is incomplete.
        while chunk := file.read(max(len(text), _CHUNK_CHARACTERS)) + file.readline():
            text, end = text + chunk, 0
            try:
                while start := _NOT_SPACE.search(text, end):
                    value, end = _DECODER.raw_decode(text, start.start())
                    yield value
            except json.JSONDecodeError as error:
                if error.pos < len(text):
                    raise ValueError(f"line {lines_done + error.lineno}: {error.msg}") from error
            text, lines_done = text[end:], lines_done + text.count("\n", 0, end)
    if _NOT_SPACE.search(text):
        raise ValueError("it ends in the middle of a record")
