"""Writing results so that a half-written one never looks complete."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from uuid import uuid4


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Give a path to write a file or folder to, which becomes `target` only if all goes well."""
    if target.exists() and not (target.is_file() or target.is_dir()):
        yield target  # A device or a pipe, such as /dev/stdout, can only be written in place.
        return
    target = target.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{target.name}.{uuid4().hex[:8]}.tmp")
    try:
        yield draft
        move_over(draft, target)
    finally:
        shutil.rmtree(draft) if draft.is_dir() else draft.unlink(missing_ok=True)


def move_over(source: Path, target: Path) -> None:
    """Rename `source` to `target`. An old folder goes only once the new one is in place."""
    old = target.with_name(f".{target.name}.{uuid4().hex[:8]}.old")
    if source.is_dir() and target.is_dir():
        target.rename(old)
    source.replace(target)
    shutil.rmtree(old, ignore_errors=True)


def write_json(path: Path, value: Any) -> None:
    with replacing(path) as draft:
        draft.write_text(json.dumps(value, indent=2, allow_nan=False) + "\n", encoding="utf-8")


def read_json(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


def spreadsheet_text(text: str) -> str:
    """Keep a cell from being run as a formula. A signed number stays as it is."""
    is_number = text.startswith(("+", "-")) and text[1:].replace(".", "", 1).isdigit()
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) and not is_number else text
