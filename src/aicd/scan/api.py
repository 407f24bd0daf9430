"""The two ways to scan: paths, and a change in a repository."""

import os
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

from aicd.code.decoding import decode_source
from aicd.code.languages import EXTENSIONS, language_name
from aicd.core.errors import InputError, unknown
from aicd.core.events import note
from aicd.detector.saved import DEFAULT, Detector, load
from aicd.scan.classes.ambiguity import some_of
from aicd.scan.classes.naming import ABSENT, one_submission
from aicd.scan.classes.owners import AUTO, NONE
from aicd.scan.classes.roster import Roster
from aicd.scan.classes.roster_files import read_students
from aicd.scan.judging.judge import Judge
from aicd.scan.judging.known import KnownCode
from aicd.scan.judging.workers import judge_all
from aicd.scan.reading.archives import Unpacker
from aicd.scan.reading.copies import skip_autosaves
from aicd.scan.reading.entries import Entry, as_text
from aicd.scan.reading.gathering import gather
from aicd.scan.reading.roots import STANDARD_INPUT, open_roots
from aicd.scan.reading.scratch import scratch_space
from aicd.scan.reading.templates import starter_code
from aicd.scan.results import Scan

PathName = str | os.PathLike[str]
Paths = PathName | Iterable[PathName]

_MAX_NAMED = 3


def scan_paths(
    paths: Paths,
    detector: Detector | PathName = DEFAULT,
    *,
    templates: Paths = (),
    exclude: Iterable[str] = (),
    group: str = AUTO,
    roster: PathName | None = None,
    handed_in: bool = False,
    submission: str | None = None,
    encoding: str | None = None,
    language: str | None = None,
    everything: bool = False,
    listings: bool = False,
) -> Scan:
    """Judge files, folders and archives; "-" is standard input.

    `handed_in` says that they are submissions, and `roster` is a table of the students' ids and names.
    `listings` keeps the code and the evidence, for a report.
    """
    names, templates = _names(paths), _names(templates)
    if not names:
        raise InputError("Name a file, folder or archive to scan, or - for standard input, or use --diff or --staged.")
    if language and (language := language_name(language)) not in EXTENSIONS:
        raise InputError(f"--language names an {unknown('language', language, EXTENSIONS)}")
    if roster is not None and group == NONE:
        raise InputError("--roster needs submissions, and --group none says that there are none.")
    _check_encoding(encoding)
    students = None if roster is None else Roster(read_students(Path(roster), encoding))
    with scratch_space() as scratch:
        unpacker = Unpacker(scratch, encoding)
        known = KnownCode(starter_code(templates, unpacker))
        roots = open_roots(names, unpacker, language)
        handed_in |= (
            submission is not None or roster is not None or bool(templates and not all(root.is_file for root in roots))
        )
        entries = gather(
            roots,
            unpacker,
            group=group,
            roster=students,
            handed_in=handed_in,
            patterns=_names(exclude),
            everything=everything,
        )
        shown = [
            "standard input" if name == STANDARD_INPUT else root.name for name, root in zip(names, roots, strict=True)
        ]
        subject = ", ".join(shown) if len(shown) <= _MAX_NAMED else f"{len(shown):,} paths"
        if submission is not None:
            entries = one_submission(entries, submission)
            if any(Path(name).is_absolute() for name in names):
                _hide_the_teachers_folders(entries)
            subject = str(entries[0].submission)
        elif group == AUTO:
            _note_grouping(entries)
        return _scan(subject, entries, Judge(_opened(detector), known, encoding, listings))


def scan_diff(
    base: str | None = None,
    detector: Detector | PathName = DEFAULT,
    *,
    staged: bool = False,
    paths: Paths = (),
    templates: Paths = (),
    exclude: Iterable[str] = (),
    encoding: str | None = None,
    everything: bool = False,
    listings: bool = False,
) -> Scan:
    """Judge what HEAD, or with `staged` the index, adds since its merge base with `base`, or else since HEAD."""
    from aicd.scan.reading.changes import ChangeReader

    if not base and (base is not None or not staged):
        raise InputError("--diff needs the branch that the change is to be merged into, such as main.")
    _check_encoding(encoding)
    with scratch_space() as scratch:
        reader = ChangeReader(scratch, encoding, _names(exclude), everything)
        removed = reader.read(_names(paths), base, staged=staged)
        known = KnownCode(chain(starter_code(_names(templates), Unpacker(scratch, encoding)), removed))
        skip_autosaves(reader.entries)
        subject = ("staged changes" if staged else "changes") + (f" since {as_text(base)}" if base else "")
        return _scan(subject, reader.entries, Judge(_opened(detector), known, encoding, listings), is_change=True)


def _scan(subject: str, entries: list[Entry], judge: Judge, *, is_change: bool = False) -> Scan:
    detector = judge.detector
    return Scan(
        subject=subject,
        files=judge_all(judge, entries),
        detector=Path(detector.name).name if Path(detector.name).is_absolute() else detector.name,
        false_positive_limit=detector.false_positive_limit,
        measured=detector.settings.measured,
        notice=detector.settings.notice,
        is_change=is_change,
    )


def _note_grouping(entries: list[Entry]) -> None:
    handed_in = (entry for entry in entries if not str(entry.reason).startswith(ABSENT))
    if names := list(dict.fromkeys(entry.submission for entry in handed_in if entry.submission)):
        note(f"Submissions found: {len(names):,} ({some_of(names)}). If that is wrong, see --group.")


def _hide_the_teachers_folders(entries: list[Entry]) -> None:
    """A report on one submission is for its student to see. Only a relative path that the user typed may stay."""
    for entry in entries:
        entry.path, entry.submission = entry.own_path, str(entry.submission).rpartition("/")[2]


def _names(paths: Paths) -> list[str]:
    several = [paths] if isinstance(paths, str | os.PathLike) else paths
    return list(dict.fromkeys(os.fspath(path) for path in several))


def _opened(detector: Detector | PathName) -> Detector:
    return load(detector) if isinstance(detector, str | os.PathLike) else detector


def _check_encoding(encoding: str | None) -> None:
    if encoding:
        decode_source(b"text", encoding)
