"""The `git` source: files of local or listed repositories, as labelled rows."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from pathlib import Path
from typing import Any

import attrs

from aicd import (
    InputError,
    Repository,
    Rows,
    SettingError,
    Source,
    clone_repository,
    note,
    positive,
    progress,
    recipe_file,
    unknown,
)
from aicd_plugins.sources.git import candidates
from aicd_plugins.sources.git.listing import Entry, read_list
from aicd_plugins.sources.git.novelty import Novelty
from aicd_plugins.sources.git.selection import File, Rules, choose
from aicd_plugins.sources.git.students import Course

Record = dict[str, Any]


def _is_date(_: object, field: "attrs.Attribute[str]", value: str) -> None:
    try:
        date.fromisoformat(value)
    except ValueError:
        raise SettingError(field.name, f"must be a date such as 2021-06-01, not {value!r}.") from None


@attrs.define(kw_only=True, slots=False)
class GitSource(Source):
    """Labels files from git history: human if they predate a cut-off, and machine if a coding agent signed them."""

    paths: tuple[str, ...] = ()
    repositories: str | None = None
    clones: str = "~/.cache/aicd/clones"
    url_base: str = "https://github.com"
    human_before: str = attrs.field(default="2021-06-01", validator=_is_date)
    max_human_files: int = attrs.field(default=80, validator=positive)
    max_machine_files: int = attrs.field(default=150, validator=positive)
    max_dataset_files: int = attrs.field(default=600, validator=positive)
    max_student_files: int = attrs.field(default=400, validator=positive)
    min_lines: int = attrs.field(default=8, validator=positive)
    keep_credits: bool = False

    def __attrs_post_init__(self) -> None:
        if not self.paths and not self.repositories:
            raise SettingError("paths", "name local repositories here, or a CSV list in `repositories`.")

    def splits(self) -> Sequence[str]:
        return list(dict.fromkeys(entry.split for entry, _ in self._entries()))

    def read(self, split: str) -> Iterator[Rows]:
        entries = [(entry, folder) for entry, folder in self._entries() if entry.split == split]
        if not entries:
            raise InputError(f"The repositories have an {unknown('split', split, self.splits())}")
        records = []
        with progress(f"Labelling repositories ({split})", len(entries)) as advance:
            for entry, folder in entries:
                records += self._label(entry, folder)
                advance(1)
        records = _without_copies(records)
        if not records:
            raise InputError(
                f"The split {split!r} has no usable file from before {self.human_before}, and none that a "
                "coding agent signed."
            )
        yield Rows({column: [record[column] for record in records] for column in records[0]})

    def _entries(self) -> list[tuple[Entry, Path]]:
        folders = [Path(path).expanduser().resolve() for path in self.paths]
        listed = read_list(recipe_file(self.repositories)) if self.repositories else []
        return [
            *((Entry(repository=folder.name), folder) for folder in folders),
            *((entry, Path(self.clones).expanduser() / entry.repository) for entry in listed),
        ]

    def _label(self, entry: Entry, folder: Path) -> list[Record]:
        is_listed = "/" in entry.repository
        if is_listed and not folder.exists():
            note(f"Cloning {entry.repository} into {folder}.")
            clone_repository(f"{self.url_base.rstrip('/')}/{entry.repository}", folder)
        with Repository(folder) as repository:
            if repository.is_shallow:
                raise InputError(f"{folder} is a shallow clone. Get its history with `git fetch --unshallow`.")
            return [_record(entry, side, file) for side in entry.sides for file in self._files(repository, entry, side)]

    def _files(self, repository: Repository, entry: Entry, side: str) -> Iterator[File]:
        cut_off = date.fromisoformat(entry.human_before or self.human_before)
        if side == "students":
            return self._students_files(repository, entry, Course(repository, entry, cut_off))
        if side == "drafts":
            return self._drafts(repository, entry, cut_off)
        if entry.dataset:
            found, cap = candidates.dataset_files(repository, entry), self.max_dataset_files
        elif side == "machine":
            found, cap = candidates.machine_files(repository, entry), self.max_machine_files
        elif side == "recent":
            found, cap = candidates.recent_files(repository, entry), self.max_human_files
        else:
            found, cap = candidates.human_files(repository, entry, cut_off), self.max_human_files
        return choose(repository, entry, found, self._rules(entry, cap, Novelty(repository).accept))

    def _drafts(self, repository: Repository, entry: Entry, cut_off: date) -> Iterator[File]:
        """Yield the drafts of each era, with a separate cap for each."""
        for found in candidates.drafts_by_era(repository, entry, cut_off):
            rules = self._rules(entry, self.max_human_files, Novelty(repository).accept)
            yield from choose(repository, entry, found, rules)

    def _students_files(self, repository: Repository, entry: Entry, course: Course) -> Iterator[File]:
        rules = self._rules(entry, self.max_student_files, course.accept)
        for file in choose(repository, entry, course.answers(), rules):
            origin = attrs.evolve(file.origin, path=course.anonymous_path(file.origin))
            yield attrs.evolve(file, origin=origin, code=course.anonymous_code(file.origin, file.code))

    def _rules(self, entry: Entry, cap: int, accept: Callable[[candidates.Candidate], bool]) -> Rules:
        return Rules(
            cap=int(entry.max_files or cap),
            cap_per_language=bool(entry.dataset or entry.max_files),
            min_lines=self.min_lines,
            keep_credits=self.keep_credits,
            accept=accept,
        )


def _record(entry: Entry, side: str, file: File) -> Record:
    return {
        "code": file.code,
        "label": "machine" if side == "machine" else "human",
        "language": file.language,
        "group": f"{entry.dataset}/{file.origin.task}" if entry.dataset else entry.owner,
        "owner": entry.dataset or entry.owner,
        "source": entry.source or entry.dataset or ("students" if side == "students" else "repositories"),
        "repository": entry.repository,
        "path": file.origin.path,
        "commit": file.origin.commit,
        "author": file.origin.author,
        "generator": file.origin.generator,
        "domain": entry.domain,
        "is_test": file.is_test,
        "era": file.origin.era,
    }


def _without_copies(records: list[Record]) -> list[Record]:
    """Drop duplicate texts. If copies differ in group or label, drop them all, since the author is unknown."""
    copies = defaultdict(list)
    for record in records:
        copies["".join(record["code"].split())].append(record)
    return [same[0] for same in copies.values() if len({(it["group"], it["label"]) for it in same}) == 1]
