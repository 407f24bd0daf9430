"""Read files with line-level labels, from a table or from a repository's git-ai notes."""

import ast
import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from aicd.code.decoding import decode_source
from aicd.code.git import Repository
from aicd.code.languages import language_column, language_of_path
from aicd.code.lexing import split_lines
from aicd.core.errors import InputError, unknown
from aicd.core.events import note
from aicd.core.interfaces import Source
from aicd.core.rows import Array
from aicd.scan.history.claims import Claim
from aicd.scan.history.notes import Notes
from aicd.training.labels import batches_of

HUMAN, MACHINE, UNKNOWN = 0, 1, -1
COLUMN = "line_labels"

_LABELS = {"human": HUMAN, "0": HUMAN, "machine": MACHINE, "ai": MACHINE, "1": MACHINE, "unknown": UNKNOWN, "": UNKNOWN}


class LabelledFile(NamedTuple):
    lines: list[str]
    labels: Array
    """`HUMAN`, `MACHINE` or `UNKNOWN` for each line."""
    language: str
    group: str
    """Files in one group are correlated, so confidence intervals count them as one sample."""


def from_table(source: Source, split: str) -> Iterator[LabelledFile]:
    """Yield a file for each row whose `line_labels` column has a label for each of its lines."""
    count = mismatched = 0
    for batch in batches_of(source, split):
        if COLUMN not in batch:
            columns = ", ".join(batch.columns)
            raise InputError(f"The data has no `{COLUMN}` column; it has {columns}. Name it: --column {COLUMN}=NAME")
        batch = batch.with_columns(language=language_column(batch.languages)).with_languages()
        for code, listed, language, group in zip(
            batch.code, batch[COLUMN], batch.languages, batch.get("group", ""), strict=True
        ):
            count, lines, labels = count + 1, split_lines(code), _parsed(listed, count + 1)
            # Some data sets label the blank lines at the end, and some don't.
            if len(split_lines(code.rstrip())) <= len(labels) <= code.count("\n") + 1:
                yield LabelledFile(
                    lines, np.array([*labels, *[UNKNOWN] * len(lines)][: len(lines)]), language, group or f"#{count}"
                )
            else:
                mismatched += 1
    if mismatched:
        note(f"{mismatched:,} of {count:,} rows don't have one label for each line, and are left out.", warning=True)


def from_notes(folder: Path) -> Iterator[LabelledFile]:
    """Yield each source file at each commit with a git-ai note. Lines that the note doesn't claim are unknown."""
    with Repository(folder) as repository:
        notes = Notes(repository)
        for commit in repository.output("rev-list", "--branches", "--tags", "--remotes", "HEAD").decode().split():
            by_path: dict[str, list[Claim]] = defaultdict(list)
            for claim in notes.claims(commit):
                by_path[claim.path].append(claim)
            blobs = repository.files(commit) if by_path else {}
            for path, claims in by_path.items():
                language = language_of_path(path)
                if language and path in blobs and (text := decode_source(repository.blob(blobs[path]) or b"")):
                    lines = split_lines(text)
                    labels = np.full(len(lines), UNKNOWN)
                    for claim in claims:
                        labels[max(claim.start, 0) : claim.stop] = HUMAN if claim.agent is None else MACHINE
                    yield LabelledFile(lines, labels, language, path)
        if notes.unreadable:
            note(f"{len(notes.unreadable):,} notes are damaged or in another format, and are left out.", warning=True)


def _parsed(listed: object, row: int) -> list[int]:
    """Return the labels in a list, or in a string that holds a JSON or Python list."""
    for parse in (json.loads, ast.literal_eval):
        try:
            listed = parse(listed or "[]") if isinstance(listed, str) else listed
        except (ValueError, SyntaxError, RecursionError):
            continue
    if not isinstance(listed, list):
        raise InputError(f"Row {row:,}: `{COLUMN}` must be a list such as ['human', 'ai'], not {str(listed)[:40]!r}.")
    names = ["" if it is None else str(int(it) if isinstance(it, bool) else it).strip().lower() for it in listed]
    if strays := [name for name in names if name not in _LABELS]:
        raise InputError(f"Row {row:,} has an {unknown('line label', strays[0], filter(None, _LABELS))}")
    return [_LABELS[name] for name in names]
