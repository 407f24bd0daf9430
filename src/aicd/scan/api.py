"""The entry point for scanning files, folders and archives."""

from collections.abc import Iterable
from pathlib import Path

from aicd.code.languages import EXTENSIONS, language_name
from aicd.core.errors import InputError, unknown
from aicd.core.events import note
from aicd.detector.saved import DEFAULT, Detector
from aicd.scan.arguments import PathName, Paths, as_detector, check_encoding, names_of
from aicd.scan.case_file import case_of
from aicd.scan.class_scan import scan_class
from aicd.scan.decide.decision import decide
from aicd.scan.group.ambiguity import AUTO, FILES, NONE, some_of
from aicd.scan.group.examples import gather_examples
from aicd.scan.group.exports import is_read_by_a_platform
from aicd.scan.group.gathering import gather
from aicd.scan.group.naming import one_submission
from aicd.scan.group.roster import Roster
from aicd.scan.group.roster_files import read_students
from aicd.scan.group.sections import assignments_in
from aicd.scan.history.old_lines import without_old_lines
from aicd.scan.pipeline import examine_project, read_submissions
from aicd.scan.read.archives import Unpacker
from aicd.scan.read.entries import Entry
from aicd.scan.read.roots import STANDARD_INPUT, Root, open_roots
from aicd.scan.read.scratch import scratch_space
from aicd.scan.read.templates import starter_code
from aicd.scan.results import Scan, scan_of, with_reasons
from aicd.scan.values.documents import Assignment
from aicd.scan.values.known import KnownCode

_MAX_NAMED = 3


def scan_paths(
    paths: Paths,
    detector: Detector | PathName = DEFAULT,
    *,
    templates: Paths = (),
    model_answers: Paths = (),
    reference: Paths = (),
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
    """Scan files, folders and archives, and return their verdicts. "-" is standard input.

    `handed_in` says that they are submissions, and `roster` is a table of the students' ids and names.
    `model_answers` holds AI answers to the assignment, and `reference` submissions known to be human.
    `submission` narrows the result to one student, and `listings` keeps the code and the evidence, for a report.
    """
    names, templates, patterns = names_of(paths), names_of(templates), names_of(exclude)
    model_answers, reference = names_of(model_answers), names_of(reference)
    if not names:
        raise InputError("Name a file, folder or archive to scan, or - for standard input, or use --diff or --staged.")
    if language and (language := language_name(language)) not in EXTENSIONS:
        raise InputError(f"--language names an {unknown('language', language, EXTENSIONS)}")
    for option, is_given in {"roster": roster, "model-answers": model_answers, "reference": reference}.items():
        if is_given and group == NONE:
            raise InputError(f"--{option} needs submissions, and --group none says that there are none.")
    check_encoding(encoding)
    students = None if roster is None else Roster(read_students(Path(roster), encoding))
    with scratch_space() as scratch:
        unpacker = Unpacker(scratch, encoding, is_read_by_a_platform)
        starter = KnownCode(starter_code(templates, unpacker))
        roots = open_roots(names, unpacker, language)
        # Answers are seldom laid out as the class is, and last year's names need not fit this year's pattern.
        answers_groups = [FILES] if group == FILES else [AUTO, FILES]
        answers = gather_examples("the AI answers", model_answers, unpacker, answers_groups, patterns, are_replies=True)
        known_human = gather_examples("the reference", reference, unpacker, [group, AUTO], patterns)
        if group == AUTO:
            _refuse_courses(roots)
        roots = _without_examples(roots, answers, known_human)
        handed_in |= submission is not None or bool(roster or answers or known_human)
        entries, _ = gathered = gather(
            roots,
            unpacker,
            group=group,
            roster=students,
            handed_in=handed_in,
            has_starter=bool(templates),
            patterns=patterns,
            everything=everything,
        )
        own = [] if submission is None else one_submission(entries, submission)
        if group == AUTO and not own:
            _note_grouping(entries)
        subject, detector = _subject(names, roots), as_detector(detector)
        if not any(entry.submission for entry in entries):
            scored, findings = examine_project(entries, detector, starter, starter=starter, listings=listings)
            # A student can set a commit's date, so old lines are not exempt in submitted work.
            scored = scored if handed_in or starter else without_old_lines(scored, entries, detector)
            scan = scan_of(subject, decide(scored, findings, detector.false_positive_limit), detector)
            return with_reasons(scan) if listings else scan
        assignment = Assignment(
            read_submissions(entries), read_submissions(answers), read_submissions(known_human), starter=starter
        )
        only = own[0].submission if own else None
        scan, _ = scan_class(subject, assignment, gathered, detector, only=only, listings=True)
        # The student may see a case file, so it shows no folders of an absolute path.
        own_paths = any(Path(name).is_absolute() for name in names)
        return case_of(scan, only, {it.path: it.checksum() for it in own}, own_paths=own_paths) if only else scan


def _subject(names: list[str], roots: list[Root]) -> str:
    shown = ["standard input" if name == STANDARD_INPUT else root.name for name, root in zip(names, roots, strict=True)]
    return ", ".join(shown) if len(shown) <= _MAX_NAMED else f"{len(shown):,} paths"


def _without_examples(roots: list[Root], answers: list[Entry], reference: list[Entry]) -> list[Root]:
    """Return the roots without any AI answers or reference files that lie inside them."""
    of_answers, of_reference = ({entry.real_path for entry in it} - {""} for it in (answers, reference))
    if of_answers & of_reference:
        raise InputError("--model-answers and --reference name the same files. Code can't be both AI and human.")
    if not (examples := of_answers | of_reference):
        return roots
    roots = [root.holding(it for it in root.entries if it.real_path not in examples) for root in roots]
    if not any(root.entries for root in roots):
        raise InputError("Every scanned file is also in --model-answers or --reference, so no class is left to judge.")
    return roots


def _refuse_courses(roots: list[Root]) -> None:
    """Raise an error if a root is a whole course, whose assignments would be mistaken for students."""
    for root in roots:
        if not root.work_tree and (assignments := assignments_in(root)):
            raise InputError(
                f"{root.name} holds several assignments ({some_of(assignments)}). Judge them together with "
                "aicd course, or scan one of them. If they are sections of one class, name each one's submissions."
            )


def _note_grouping(entries: list[Entry]) -> None:
    handed_in = (entry for entry in entries if not entry.identity.is_absent)
    if names := list(dict.fromkeys(entry.submission for entry in handed_in if entry.submission)):
        note(f"Submissions found: {len(names):,} ({some_of(names)}). If that is wrong, see --group.")
