"""The `table` source."""

import difflib
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import compress
from pathlib import PurePosixPath

import attrs

from aicd import (
    CONFIDENCE,
    Classes,
    InMemory,
    InputError,
    Rows,
    SettingError,
    Source,
    language_name,
    note,
    transient,
    unknown,
)
from aicd_plugins.sources.table.locate import FORMATS, fetch, split_files
from aicd_plugins.sources.table.readers import Columns, as_text, missing_code, read_file
from aicd_plugins.sources.table.split_column import USUAL_NAMES, refuse_mixed, splits_in

ROLES = ("code", "label", "language", "generator", "group", "source", "domain", "owner", "id", "split", "line_labels")
# Components write these columns, so a data set's own columns of these names are dropped.
_RESERVED = {"key", "weight", "hard", "window", "rewritten", "parent", "augmenter", "mining_loss", "mined_with"}
_RESERVED |= {CONFIDENCE}
_LABEL_ROLES = ("label", "generator")


@attrs.define(kw_only=True, slots=False)
class TableSource(Source):
    """Reads a Hub data set, a Parquet, CSV or JSONL file, a folder with a file per split, or data in memory."""

    path: str | InMemory
    subset: str | None = None
    columns: dict[str, str] = attrs.field(factory=dict)
    labels: dict[str, str] = attrs.field(factory=dict)
    keep: dict[str, tuple[str, ...]] = attrs.field(factory=dict)
    encoding: str | None = None

    _files: dict[str, list[str]] | None = transient()
    _column_splits: list[str] | None = transient()

    def __attrs_post_init__(self) -> None:
        for role in self.columns:
            if role not in ROLES:
                raise SettingError(f"columns.{role}", unknown("role", role, ROLES))

    def check(self, classes: Classes) -> None:
        classes.require("labels", [name for name in self.labels.values() if not name.isdigit()])

    def splits(self) -> Sequence[str]:
        return self._splits_by_column() or self._stored_splits()

    def read_unlabelled(self, split: str) -> Iterator[Rows]:
        # The split may lack the labelled splits' columns, and filtering rows by their label would leak the label.
        label_columns = {name.lower() for role in _LABEL_ROLES for name in (role, self.columns.get(role, role))}
        for columns, file in self._batches(split):
            present = {name.strip().lower() for name in columns} - label_columns
            roles = {role: name for role, name in self.columns.items() if role == "code" or name.lower() in present}
            keep = {
                name: it for name, it in self.keep.items() if name.lower() in (present | roles.keys()) - label_columns
            }
            yield attrs.evolve(self, columns=roles, keep=keep, labels={})._mapped(columns, file)

    def read(self, split: str) -> Iterator[Rows]:
        found: dict[str, set[str]] = {name: set() for name in self.keep}
        for columns, file in self._batches(split):
            yield self._mapped(columns, file, found)
        if any(self._misspellings(found)):
            # The value is not a misspelling if another split has it.
            for other in (name for name in self.splits() if name != split):
                with suppress(InputError):  # An unlabelled split may lack the column.
                    for columns, file in self._batches(other):
                        self._mapped(columns, file, found)
            if problems := list(self._misspellings(found)):
                raise InputError("\n".join(problems))

    def _batches(self, split: str) -> Iterator[tuple[Columns, str]]:
        """Yield each batch of the split, with the name of its file."""
        by_column, met = self._splits_by_column(), set[str]()
        for columns, file in self._stored_batches(self._stored_splits()[0] if by_column else split):
            splits = splits_in(columns, self._split_column) or []
            if by_column:
                chosen = [it == split for it in splits]
                columns = {name: list(compress(values, chosen)) for name, values in columns.items()}
            else:
                refuse_mixed(met := met.union(splits), file, self._split_column)
            yield columns, file

    @property
    def _split_column(self) -> str:
        """The column that names each row's split, or "" if it is ignored, as it is when `keep` filters on it."""
        column = self.columns.get("split", "split")
        return "" if column.lower() in map(str.lower, self.keep) else column

    def _splits_by_column(self) -> list[str]:
        """Return the splits that the column names, if the data is stored as one table and has that column."""
        if self._column_splits is None:
            stored, counts = self._stored_splits(), Counter[str]()
            for columns, file in self._stored_batches(stored[0]) if len(stored) == 1 and self._split_column else ():
                if (splits := splits_in(columns, self._split_column)) is None:
                    if "split" in self.columns:
                        raise InputError(f"{file} has an {unknown('column', self._split_column, columns)}")
                    break
                counts.update(splits)
            # A column may be called `split` and mean something else.
            is_meant = "split" in self.columns or not USUAL_NAMES.isdisjoint(counts)
            if is_meant and counts[""]:
                note(f"{counts['']:,} rows have an empty `{self._split_column}`, and are left out.", warning=True)
            self._column_splits = [name for name in counts if name and is_meant]
        return self._column_splits

    def _stored_splits(self) -> list[str]:
        return list(self.path.splits if isinstance(self.path, InMemory) else self._split_files())

    def _stored_batches(self, split: str) -> Iterator[tuple[Columns, str]]:
        if isinstance(self.path, InMemory):
            yield from ((columns, "The data") for columns in as_text(self.path.batches(split)))
            return
        for file in self._split_files()[split]:
            suffix = PurePosixPath(file).suffix.lower()
            if suffix not in FORMATS:
                raise InputError(f"{file} has an {unknown('file type', suffix, FORMATS)}")
            for columns in read_file(fetch(file), FORMATS[suffix], self.columns.get("code", "code"), self.encoding):
                yield columns, file

    def _split_files(self) -> dict[str, list[str]]:
        if self.path == InMemory.NAME:
            raise InputError("This recipe ran on data in memory. Give it again as `data=`, or set data.path.")
        self._files = self._files or split_files(str(self.path), self.subset)
        return self._files

    def _mapped(self, columns: Columns, file: str, found: dict[str, set[str]] | None = None) -> Rows:
        """Return the rows to keep, with columns renamed to their roles.

        Add the values of `keep`'s columns to `found`.
        """
        names = {name.strip().lower(): name for name in reversed(columns)}

        def own_name(wanted: str) -> str:
            if wanted not in columns and wanted.lower() not in names:
                raise InputError(f"{file} has an {unknown('column', wanted, columns)}")
            return wanted if wanted in columns else names[wanted.lower()]

        if "code" not in self.columns and "code" not in names:
            raise missing_code(file, "code", f"it has {', '.join(columns)}")
        # An id column keeps its own header, which predictions repeat.
        roles = {role: names[role] for role in ROLES if role in names and role != "id"} | self.columns
        roles.pop("split", None)  # The split is already selected, so that column is passed on as it is.
        mapped = {role: columns[own_name(name)] for role, name in roles.items() if name}
        unused = {name: values for name, values in columns.items() if name.strip().lower() not in roles}
        mapped |= {name.strip(): values for name, values in unused.items() if name not in _RESERVED}
        for name, values in mapped.items():
            if name != "code" and name.lower() != "id":
                mapped[name] = [sys.intern(value.strip()) for value in values]
        if "language" in mapped:
            mapped["language"] = [language_name(name) for name in mapped["language"]]
        filtered = {name: name.lower() if name.lower() in mapped else name for name in self.keep}
        rows = Rows(mapped).where({column: self._wanted(name) for name, column in filtered.items()})
        for name, seen in (found or {}).items():
            seen.update(mapped.get(filtered[name], ()))
        if self.labels and "label" in rows:
            meaning = {old.lower(): new for old, new in self.labels.items()}
            rows = rows.with_columns(label=[meaning.get(old.lower().removesuffix(".0"), old) for old in rows["label"]])
        return rows

    def _wanted(self, column: str) -> list[str]:
        return [language_name(value) if column.lower() == "language" else value for value in self.keep[column]]

    def _misspellings(self, found: dict[str, set[str]]) -> Iterator[str]:
        """Yield a message for each value in `keep` that no row has, if a dropped row has a very similar one."""
        for name, seen in found.items():
            wanted = self._wanted(name)
            dropped = {value.lower(): value for value in seen.difference(wanted)}
            for value in (value for value in wanted if value not in seen and not value.isdigit()):
                for nearest in difflib.get_close_matches(value.lower(), dropped, n=1, cutoff=0.8):
                    yield f"keep: no row's `{name}` is {value!r}. Did you mean {dropped[nearest]!r}?"
