"""The way to scan files, folders and archives."""

from collections.abc import Iterable
from pathlib import Path

import attrs

from aicd.code.languages import EXTENSIONS, language_name
from aicd.core.errors import InputError, unknown
from aicd.core.events import note
from aicd.detector.saved import DEFAULT, Detector
from aicd.scan.arguments import PathName, Paths, check_encoding, names_of, opened, scan_entries
from aicd.scan.classes.ambiguity import some_of
from aicd.scan.classes.naming import ABSENT, one_submission
from aicd.scan.classes.owners import AUTO, NONE
from aicd.scan.classes.roster import Roster
from aicd.scan.classes.roster_files import read_students
from aicd.scan.history.old_lines import without_old_lines
from aicd.scan.judging.judge import Judge
from aicd.scan.judging.known import KnownCode
from aicd.scan.reading.archives import Unpacker
from aicd.scan.reading.entries import Entry
from aicd.scan.reading.gathering import gather
from aicd.scan.reading.roots import STANDARD_INPUT, open_roots
from aicd.scan.reading.scratch import scratch_space
from aicd.scan.reading.templates import starter_code
from aicd.scan.results import Scan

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
    names, templates = names_of(paths), names_of(templates)
    if not names:
        raise InputError("Name a file, folder or archive to scan, or - for standard input, or use --diff or --staged.")
    if language and (language := language_name(language)) not in EXTENSIONS:
        raise InputError(f"--language names an {unknown('language', language, EXTENSIONS)}")
    if roster is not None and group == NONE:
        raise InputError("--roster needs submissions, and --group none says that there are none.")
    check_encoding(encoding)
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
            patterns=names_of(exclude),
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
        judge = Judge(opened(detector), known, encoding, listings)
        scan = scan_entries(subject, entries, judge)
        # A student can set a commit's date, so an old one clears nothing in handed-in work.
        return scan if handed_in else attrs.evolve(scan, files=without_old_lines(scan.files, entries, judge))


def _note_grouping(entries: list[Entry]) -> None:
    handed_in = (entry for entry in entries if not str(entry.reason).startswith(ABSENT))
    if names := list(dict.fromkeys(entry.submission for entry in handed_in if entry.submission)):
        note(f"Submissions found: {len(names):,} ({some_of(names)}). If that is wrong, see --group.")


def _hide_the_teachers_folders(entries: list[Entry]) -> None:
    """A report on one submission is for its student to see. Only a relative path that the user typed may stay."""
    for entry in entries:
        entry.path, entry.submission = entry.own_path, str(entry.submission).rpartition("/")[2]
