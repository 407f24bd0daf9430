"""Keep the columns that people have added to a sheet when a new scan rewrites it."""

import csv
import io
import re
import shutil
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import TextIO

from aicd.core.errors import InputError
from aicd.core.events import note
from aicd.output.files import is_stream, replacing
from aicd.output.progress import showing_progress
from aicd.output.targets import is_sealed
from aicd.scan.group.roster_files import table_rows, words_of
from aicd.scan.reports.output import STANDARD_OUTPUT, writing

_GONE = "not in the latest scan"
_BOM = "\ufeff"

Table = list[list[str]]


def edited_sheet(path: Path | None, key: str) -> Table:
    """Return the rows of an aicd sheet that someone has edited, or no rows. `key` is its name column's header."""
    if path and path != STANDARD_OUTPUT and not is_stream(path) and path.is_file() and not is_sealed(path):
        with suppress(InputError):
            rows = [it for it in table_rows(path, None) if any(it) and not it[0].startswith("sep=")]
            # The headers come first, even if somebody put a title above them.
            rows.sort(key=lambda it: not _is_header(it, key))
            if rows and _is_header(rows[0], key):
                width = max(map(len, rows))
                return [it + [""] * (width - len(it)) for it in rows]
    return []


def _is_header(row: Sequence[str], key: str) -> bool:
    return key in row and len({"rank", "verdict", "reason"} & set(row)) > 1


@contextmanager
def writing_sheet(path: Path, *, overwrite: bool = False) -> Iterator[TextIO]:
    """Yield a file to write the new sheet to. Columns added to the old sheet are then merged in, by student."""
    yield (text := io.StringIO())
    lines = text.getvalue().removeprefix(_BOM).splitlines()
    new = list(csv.reader(lines))
    old = edited_sheet(path, new[0][0])
    headers = old[0] if old else []
    own = {headers.index(name): at for at, name in enumerate(new[0]) if name in headers}
    added = [at for at in range(len(headers)) if at not in own and any(row[at] for row in old)]
    if not added:
        with writing(path, overwrite=overwrite) as file:
            file.write(text.getvalue())
        return
    key = headers.index(new[0][0])
    pairs = {0: 0} | {a + 1: b + 1 for a, b in _paired([it[0] for it in new[1:]], [it[key] for it in old[1:]]).items()}
    merged = [
        f"{line},{_quoted([old[pairs[row]][at] if row in pairs else '' for at in added])}"
        for row, line in enumerate(lines)
    ]
    rest = [old[row] for row in sorted(set(range(len(old))) - set(pairs.values()))]
    for row in (it for it in rest if any(it[at] for at in added)):
        start = [row[key], *(_GONE if name == "reason" else "" for name in new[0][1:])]
        merged.append(_quoted([*start, *(row[at] for at in added)]))
    # A changed result looks the same as a cell that someone typed over, so either causes a backup.
    changed = any(old[b][was] not in ("", new[a][now]) for a, b in pairs.items() for was, now in own.items())
    unsaved = any(_GONE not in row for row in rest)
    _replace(path, "\n".join([*merged, ""]), len(added), keep_old=changed or unsaved)


def _replace(path: Path, text: str, added: int, *, keep_old: bool) -> None:
    """Write the merged sheet. It gets no seal, so that no command overwrites it as aicd's own output."""
    message = f"Kept the {'column that was' if added == 1 else f'{added} columns that were'} added to {path}."
    if keep_old:
        copy = next(it for number in count(1) if not (it := path.with_name(f"{path.name}.{number}.bak")).exists())
        shutil.copy2(path, copy)
        message += f" Other cells have changed, so the sheet as it was is in {copy.name}."
    with replacing(path) as draft:
        draft.write_text(text if text.isascii() else _BOM + text, encoding="utf-8", newline="")
        shutil.copymode(path, draft)
    with showing_progress():
        note(message)


def _paired(new: Sequence[str], old: Sequence[str]) -> dict[int, int]:
    """Return the old row of each new row, allowing for dropped leading zeros and for ids added to names."""

    def words(name: str) -> str:
        return " ".join(sorted(words_of(name))) if not re.search(r"\d", name) else name.lstrip("'0")

    def without_id(name: str) -> str:
        return words(re.sub(r" \([^()]*\)$", "", name))

    pairs: dict[int, int] = {}
    for new_key, old_key in ((str, str), (words, words), (without_id, words)):
        new_keys, taken = list(map(new_key, new)), set(pairs.values())
        rows = {old_key(it): at for at, it in reversed(list(enumerate(old))) if at not in taken}
        uses = Counter(new_keys)
        pairs |= {at: rows[it] for at, it in enumerate(new_keys) if at not in pairs and uses[it] == 1 and it in rows}
    return pairs


def _quoted(cells: Sequence[str]) -> str:
    """Return the cells as quoted CSV, with their text unchanged."""
    return ",".join('"' + it.replace('"', '""') + '"' for it in cells)
