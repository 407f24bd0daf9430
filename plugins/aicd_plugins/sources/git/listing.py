"""The list of repositories: a CSV file with a row for each, or for each labelled part of a data set."""

import csv
import re
from datetime import date
from pathlib import Path

import attrs

from aicd import InputError, unknown

SIDES = ("human", "machine", "recent", "drafts", "students")

_OWNER_AND_NAME = re.compile(r"\w[\w-]*/(?!\.\.?$)[\w.-]+")
_COMMIT = re.compile(r"(?:[0-9a-f]{7,64})?")


@attrs.frozen(kw_only=True)
class Entry:
    """A row of the list. Its fields are the columns that the source reads."""

    repository: str
    split: str = "train"
    domain: str = ""
    take: str = "human machine"
    head_commit: str = ""
    human_commit: str = ""
    human_before: str = ""
    until: str = ""
    exclude: str = ""
    max_files: str = ""
    source: str = ""
    dataset: str = ""
    pattern: str = ""
    generator: str = ""
    subject: str = ""
    remove: str = ""

    @property
    def sides(self) -> list[str]:
        return self.take.split()

    @property
    def tip(self) -> str:
        return self.head_commit or "HEAD"

    @property
    def owner(self) -> str:
        return self.repository.partition("/")[0].lower()


def read_list(path: Path) -> list[Entry]:
    """Return the list's validated rows. Other columns, such as `licence`, are ignored."""
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            records = list(csv.DictReader(file))
    except (OSError, UnicodeError, csv.Error) as error:
        raise InputError(f"Can't read the repository list {path}: {error}") from None
    if not records or "repository" not in records[0]:
        raise InputError(f"{path} needs a `repository` column and at least one row.")
    entries = []
    for number, record in enumerate(records, start=2):
        cells = {name: cell for name in attrs.fields_dict(Entry) if (cell := (record.get(name) or "").strip())}
        entry = Entry(**{"repository": ""} | cells)
        if problem := "it has more cells than the header." if None in record else _problem(entry):
            raise InputError(f"{path}, row {number}: {problem}")
        entries.append(entry)
    return entries


def _problem(entry: Entry) -> str | None:
    if not _OWNER_AND_NAME.fullmatch(entry.repository):
        return f"`repository` must be owner/name, not {entry.repository!r}."
    for side in entry.sides:
        if side not in SIDES:
            return f"`take` has an {unknown('side', side, SIDES)}"
    for column in ("head_commit", "human_commit"):
        if not _COMMIT.fullmatch(getattr(entry, column)):
            return f"`{column}` must be a commit's hash."
    for column in ("exclude", "pattern", "subject", "remove"):
        try:
            re.compile(getattr(entry, column))
        except re.error as error:
            return f"`{column}` is not a valid regular expression: {error}."
    for column in ("human_before", "until"):
        try:
            date.fromisoformat(getattr(entry, column) or "2000-01-01")
        except ValueError:
            return f"`{column}` must be a date such as 2026-01-31, not {getattr(entry, column)!r}."
    if not re.fullmatch(r"(?:[1-9][0-9]*)?", entry.max_files):
        return f"`max_files` must be a whole number above 0, not {entry.max_files!r}."
    if (entry.subject or entry.remove) and not entry.dataset:
        return "`subject` and `remove` need a `dataset`."
    if bool(entry.dataset) != bool(entry.pattern):
        return "`dataset` and `pattern` must both be set, or neither."
    if entry.dataset and entry.take not in ("human", "machine"):
        return "a data set's `take` must be either human or machine."
    return None
