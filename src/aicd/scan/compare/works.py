"""The judged code of each student, reference submission and model's answer."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import attrs

from aicd.core.errors import InputError
from aicd.scan.group.gathering import gather
from aicd.scan.local_features import part_comments
from aicd.scan.read.archives import Unpacker
from aicd.scan.read.documents import document_of
from aicd.scan.read.entries import Entry
from aicd.scan.read.roots import open_roots
from aicd.scan.results import FileResult
from aicd.scan.score.excerpts import Excerpt
from aicd.scan.score.judge import Judge
from aicd.scan.score.rollup import skip_counts
from aicd.scan.score.workers import judge_all


@attrs.frozen(eq=False, slots=False)
class Piece:
    """A judged file. Its code is read when it is first asked for, which must be while the scan's archives are open."""

    result: FileResult
    _entry: Entry
    _encoding: str | None

    @cached_property
    def excerpt(self) -> Excerpt:
        return Excerpt.at(document_of(self._entry, self._encoding), self.result.positions)

    @property
    def language(self) -> str:
        return str(self.result.language)

    @cached_property
    def bare_code(self) -> str:
        return part_comments(self.excerpt.code, self.language).code


@attrs.frozen(eq=False)
class Work:
    name: str
    pieces: list[Piece]


class Works(NamedTuple):
    students: list[Work]
    answers: list[Work]
    reference: list[Work]


def works_of(results: Iterable[FileResult], entries: Iterable[Entry], judge: Judge) -> list[Work]:
    pieces = defaultdict(list)
    for result, entry in zip(results, entries, strict=True):
        if result.submission and result.score is not None:
            pieces[result.submission].append(Piece(result, entry, judge.encoding))
    return [Work(name, own) for name, own in pieces.items()]


def gather_examples(
    option: str, paths: Sequence[str], unpacker: Unpacker, groups: Sequence[str], patterns: Sequence[str]
) -> list[Entry]:
    """The files of answers or of a reference. Each path is grouped by the first of `groups` that fits it."""
    entries: dict[str, Entry] = {}
    for number, path in enumerate(paths, 1):
        try:
            found = _grouped(path, unpacker, list(dict.fromkeys(groups)), patterns)
        except InputError as error:
            raise InputError(f"{option} {path}: {error}") from error
        for entry in found:
            if entry.submission and len(paths) > 1:
                entry.submission = f"{entry.submission} ({number})"
            entries.setdefault(entry.real_path or f"{number}/{entry.path}", entry)
    if paths and not entries:
        raise InputError(f"{option} holds no files.")
    return list(entries.values())


def _grouped(path: str, unpacker: Unpacker, groups: Sequence[str], patterns: Sequence[str]) -> list[Entry]:
    roots = open_roots([path], unpacker)
    try:
        return gather(
            roots, unpacker, group=groups[0], roster=None, handed_in=True, patterns=patterns, everything=False
        )
    except InputError:
        if len(groups) == 1:
            raise
    return _grouped(path, unpacker, groups[1:], patterns)


def judge_examples(option: str, entries: list[Entry], judge: Judge, students: list[Work]) -> list[Work]:
    """The answers or the reference, in the languages of the class."""
    results = judge_all(judge, entries)
    works = works_of(results, entries, judge)
    if not works:
        reasons = "; ".join(reason for reason, _ in skip_counts(results)) or "no files"
        raise InputError(f"{option} holds no code that can be judged ({reasons}).")
    languages = {piece.language for work in students for piece in work.pieces}
    kept = [Work(it.name, own) for it in works if (own := [one for one in it.pieces if one.language in languages])]
    if students and not kept:
        raise InputError(f"{option} holds no code in the language of the class ({', '.join(sorted(languages))}).")
    return kept
