"""Scan one assignment of a course, and keep only what judging the term needs."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

import attrs
import numpy as np

from aicd.core.errors import InputError
from aicd.core.rows import Array
from aicd.detector.saved import Detector
from aicd.scan.class_scan import ClassScan, scan_class
from aicd.scan.compare.standings import styles_of
from aicd.scan.compare.styles import DIMENSIONS
from aicd.scan.course import layout
from aicd.scan.course.layout import AssignmentFolder
from aicd.scan.course.updates import merge_update
from aicd.scan.decide.classes import is_short_match, pasted_files
from aicd.scan.decide.decision import evidence_in
from aicd.scan.decide.results import Rollup
from aicd.scan.decide.terms import Outcome
from aicd.scan.group.ambiguity import AUTO, FILES, some_of
from aicd.scan.group.examples import gather_examples, is_saved_reply
from aicd.scan.group.exports import is_read_by_a_platform
from aicd.scan.group.gathering import Gathered, gather
from aicd.scan.group.roster import Roster
from aicd.scan.group.sections import assignments_in
from aicd.scan.pipeline import read_submissions
from aicd.scan.read.archives import Unpacker
from aicd.scan.read.entries import Entry, as_text, is_archive, is_code
from aicd.scan.read.roots import Root, open_archives, open_root
from aicd.scan.read.scratch import scratch_space
from aicd.scan.read.templates import starter_code
from aicd.scan.results import Scan
from aicd.scan.values.documents import Assignment, Submission
from aicd.scan.values.findings import CLASSMATE, Pair
from aicd.scan.values.known import KnownCode

_MAX_QUOTED_FINDINGS = 5


@attrs.frozen
class Settings:
    """How to read an assignment's files."""

    group: str = AUTO
    roster: Roster | None = None
    exclude: tuple[str, ...] = ()
    encoding: str | None = None


class FileCode(NamedTuple):
    """A file without its starter code."""

    language: str
    text: str


@attrs.frozen(kw_only=True, eq=False)
class HandIn:
    """What judging the term needs to know about one submission."""

    name: str
    ids: tuple[str, ...]
    people: tuple[str, ...]
    is_absent: bool
    outcome: Outcome
    lead: float | None
    """Its log-odds minus its class's median, if it could be compared."""
    row: int
    """Its row in the assignment's `vectors`, or -1 if its style can't be compared with its classmates'."""
    code: tuple[FileCode, ...] = attrs.field(repr=False)
    checksum: str
    """A hash of the submission's source code."""
    found: tuple[str, ...]
    """A sentence for each of the first few findings, other than matches with classmates."""

    @property
    def has_code(self) -> bool:
        return bool(self.code)

    @property
    def size(self) -> int:
        return sum(len(it.text) for it in self.code)


@attrs.frozen(kw_only=True, eq=False)
class ScannedAssignment:
    name: str
    hand_ins: tuple[HandIn, ...] = attrs.field(repr=False)
    answers: tuple[tuple[FileCode, ...], ...] = attrs.field(repr=False)
    pairs: tuple[Pair, ...] = attrs.field(repr=False)
    """The closest pairs, by their submissions' names and without their passages."""
    high_class: str | None
    misfit: str | None
    """Why its reference was not used."""
    vectors: Array = attrs.field(repr=False)


@contextmanager
def gathered_files(assignment: AssignmentFolder, settings: Settings) -> Iterator[tuple[Gathered, Unpacker]]:
    """List and group an assignment's submitted files, without reading any code. Errors name the assignment."""
    items = assignment.handed_in
    exports = assignment.parts(layout.SUBMISSIONS) or [it for it in items if len(items) == 1 and is_archive(it.name)]
    others = {as_text(it.name) for it in items if it not in exports[:1]}
    with scratch_space() as scratch, _errors_naming(assignment):
        unpacker = Unpacker(scratch, settings.encoding, is_read_by_a_platform)
        # The paths start within the export, so that a submission's name doesn't depend on where the course lies.
        root = open_root(str(exports[0] if exports else assignment.path), ".", unpacker)
        _refuse_a_whole_course(root)
        later = assignment.updates
        if others:
            # Items beside the export, such as a folder of late work, are treated as part of it.
            whole = open_root(str(assignment.path), ".", unpacker) if exports else root
            beside = whole.holding(it for it in whole.entries if it.inner_path.partition("/")[0] in others)
            beside = open_archives(beside, unpacker)
            if exports:
                root = open_archives(root, unpacker)
                again = [
                    it for it in items if it != exports[0] and (it in exports or _duplicates_export(root, beside, it))
                ]
                later, names = [*again, *later], {as_text(it.name) for it in again}
                rest = [it for it in beside.entries if it.inner_path.partition("/")[0] not in names]
                root = attrs.evolve(root, entries=[*root.entries, *rest], clones={**beside.clones, **root.clones})
            else:
                root = beside
        grouped = partial(gather, unpacker=unpacker, roster=settings.roster, handed_in=True, patterns=settings.exclude)
        gathered = grouped([root], group=settings.group)
        for path in later:
            update = open_root(str(path), as_text(path.relative_to(assignment.path).as_posix()), unpacker)
            is_one_student = path.is_dir() and [it.is_dir() for it in path.glob("[!.]*")] == [True]
            gathered = merge_update(gathered, grouped([update], group="1" if is_one_student else settings.group))
        yield gathered, unpacker


def _duplicates_export(export: Root, beside: Root, item: Path) -> bool:
    """Return whether an item beside an export duplicates most of its files, as the export's own archive does."""

    def files(entries: Iterable[Entry]) -> Counter[tuple[str, int]]:
        return Counter((it.inner_path.rpartition("/")[2], it.size) for it in entries if not it.reason)

    own = files(export.entries)
    again = own & files(it for it in beside.entries if it.inner_path.startswith(f"{as_text(item.name)}/"))
    return 2 * again.total() > max(own.total(), 4)


def _refuse_a_whole_course(root: Root) -> None:
    if names := assignments_in(root):
        raise InputError(
            f"it holds several assignments itself ({some_of(names)}). If it is the course, give aicd course its path. "
            "If they are sections, move each one's students into one folder called submissions."
        )


def scan_folder(
    folder: AssignmentFolder, settings: Settings, detector: Detector, only: str | None = None
) -> tuple[ClassScan, Assignment, dict[str, str | None]]:
    """Scan an assignment as `aicd scan` would. With `only`, also explain and hash that submission's files."""
    with gathered_files(folder, settings) as (gathered, unpacker):

        def examples(name: str) -> tuple[Submission, ...]:
            paths, are_replies = part_paths(folder, name), name == layout.ANSWERS
            what = f"its part `{name}`"
            return read_submissions(
                gather_examples(what, paths, unpacker, [AUTO, FILES], settings.exclude, are_replies=are_replies)
            )

        assignment = Assignment(
            read_submissions(gathered.entries),
            answers=examples(layout.ANSWERS),
            reference=examples(layout.REFERENCE),
            known=examples(layout.KNOWN),
            starter=KnownCode(starter_code(part_paths(folder, layout.STARTER), unpacker)),
        )
        scanned = scan_class(folder.name, assignment, gathered, detector, only=only, listings=bool(only))
        return (
            scanned,
            assignment,
            {it.path: it.checksum() for it in gathered.entries if only and it.submission == only},
        )


def scan_assignment(folder: AssignmentFolder, settings: Settings, detector: Detector) -> ScannedAssignment:
    (scan, judged), assignment, _ = scan_folder(folder, settings, detector)
    comparison, own_code = scan.comparison, {it.name: _code_of(it) for it in judged.submissions}
    languages = {name: _main_language(code) for name, code in own_code.items()}
    usual = Counter(languages.values()).most_common(1)[0][0] if languages else ""
    # Code in a different language from the class's is unlike everyone's, so its style isn't compared.
    rows = {name: row for row, (name, language) in enumerate(languages.items()) if language == usual}
    vectors = np.empty((0, DIMENSIONS))
    if judged.submissions:
        vectors = ((comparison and comparison.styles) or styles_of(judged)).vectors[: len(own_code)]
    results, standings = {it.name: it for it in scan.submissions}, comparison.standings if comparison else {}
    hand_ins = tuple(
        HandIn(
            name=it.name,
            ids=it.ids,
            people=it.people,
            is_absent=it.is_absent,
            outcome=_outcome(results[it.name], scan),
            lead=standings[it.name].lead if it.name in standings else 0.0 if it.name in own_code else None,
            row=rows.get(it.name, -1),
            code=own_code.get(it.name, ()),
            checksum=hashlib.sha256(
                "\0".join(sorted(one.text for one in it.documents if one.lines)).encode(errors="replace")
            ).hexdigest(),
            found=tuple(_found(results[it.name]))[:_MAX_QUOTED_FINDINGS],
        )
        for it in assignment.submissions
    )
    return ScannedAssignment(
        name=folder.name,
        hand_ins=hand_ins,
        answers=tuple(map(_code_of, judged.answers)),
        pairs=tuple(attrs.evolve(it, passages=()) for it in scan.pairs),
        high_class=scan.high_class,
        misfit=comparison.misfit if comparison else None,
        vectors=vectors.astype(np.float16),
    )


@contextmanager
def _errors_naming(assignment: AssignmentFolder) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        # The same exception is re-raised, since a caller may catch its type.
        choice = f"\nTo choose for this assignment alone, write in {layout.CHOICES_FILE}:"
        choice += f'\n  [groups]\n  "{assignment.name}" = "CHOICE"'
        error.args = (
            f"In the assignment {assignment.name}: {error}{choice * ('--group' in str(error))}",
            *error.args[1:],
        )
        raise


def part_paths(folder: AssignmentFolder, name: str) -> list[str]:
    """Return the paths of an optional part, such as `starter`, leaving out those that contain no code."""

    def has_code(path: Path) -> bool:
        if name == layout.ANSWERS and any(is_saved_reply(it.name) for it in path.glob("*")):
            return True
        return any(is_code(it.name) or is_archive(it.name) for it in (path, *path.rglob("*")))

    return [str(it.absolute()) for it in folder.parts(name) if has_code(it)]


def _code_of(submission: Submission) -> tuple[FileCode, ...]:
    return tuple(FileCode(it.language, it.code) for it in submission.documents)


def _main_language(code: Sequence[FileCode]) -> str:
    return max(code, key=lambda it: sum(len(one.text) for one in code if one.language == it.language)).language


def _outcome(result: Rollup, scan: Scan) -> Outcome:
    standing = scan.comparison.standings.get(result.name) if scan.comparison else None
    return Outcome(
        verdict=result.verdict,
        reason=result.reason,
        evidence=evidence_in(result.members),
        is_pasted_answer=bool(standing and pasted_files(result.members)),
        is_short_match=is_short_match(result.members),
        is_unsettled=bool(scan.high_class and standing),
        uses_answers=bool(scan.comparison and scan.comparison.uses_answers),
    )


def _found(result: Rollup) -> Iterator[str]:
    for it in (it for file in result.members for it in file.findings if it.label and it.kind != CLASSMATE):
        where = it.place.document.inner_path + (f", {it.place.where}" if it.place.lines else "")
        yield f"{where}: {it.description}" + (f" `{it.quote}`" if it.quote else "")
