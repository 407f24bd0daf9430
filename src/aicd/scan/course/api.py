"""Open a course folder, scan its assignments and judge the term."""

from collections.abc import Iterable, Sequence
from contextlib import closing
from contextvars import Context
from functools import partial
from pathlib import Path

import attrs
import numpy as np

from aicd.core import registry
from aicd.core.decisions import LIKELY_MACHINE
from aicd.core.errors import InputError
from aicd.core.events import note, progress
from aicd.core.parallel import map_in_workers
from aicd.detector.saved import DEFAULT, Detector
from aicd.scan.arguments import PathName, as_detector, check_encoding, names_of
from aicd.scan.case_file import case_of, without_group
from aicd.scan.compare.own_work import OwnWork, Term
from aicd.scan.compare.terms import compare_term, log_odds_of_a_model
from aicd.scan.course.assignments import HandIn, ScannedAssignment, Settings, scan_assignment, scan_folder
from aicd.scan.course.cache import Cache, key_of, listing_of
from aicd.scan.course.copies import pairs_of
from aicd.scan.course.layout import AssignmentFolder, Layout, read_layout
from aicd.scan.course.results import Course, Student
from aicd.scan.course.strays import refuse_folders_of_students, stray_folders
from aicd.scan.course.students import TrackedStudent, follow_students
from aicd.scan.decide.terms import StudentTerm, decide_term
from aicd.scan.group.ambiguity import AUTO, NONE, some_of
from aicd.scan.group.roster import Roster
from aicd.scan.group.roster_files import read_students
from aicd.scan.read.entries import as_text
from aicd.scan.results import Scan
from aicd.scan.score.workers import MAX_WORKERS, MIN_PARALLEL_BYTES, can_be_copied


@attrs.frozen
class CourseFolder:
    """A course folder, with the options for reading and judging it."""

    layout: Layout
    detector: Detector
    common: Settings

    def settings(self, assignment: AssignmentFolder) -> Settings:
        return attrs.evolve(self.common, group=self.layout.choices.groups.get(assignment.name, self.common.group))

    def judge(self, *, cache: bool = True) -> Course:
        """Scan each assignment that has changed since the last run, and judge the term."""
        scanned = [it for it in self._scanned(cache) if any(not one.is_absent for one in it.hand_ins)]
        if not scanned:
            raise InputError(
                f"{self.layout.folder} holds no submissions. A course has a folder or a zip for each assignment, "
                "and each of those holds the students' work."
            )
        term = {it.name: it.hand_ins for it in scanned}
        followed = follow_students(term, self.layout.choices.students)
        refuse_folders_of_students(self.layout, scanned, followed)
        if strays := stray_folders(self.layout, term, followed):
            note(
                f"These folders are skipped, since they seem to contain no student code: {some_of(strays)}. "
                "If one does, put that code in a folder called submissions within it. "
                "Starter code and AI answers belong in each assignment's own folder."
            )
            scanned = [it for it in scanned if it.name not in strays]
            followed = follow_students({it.name: it.hand_ins for it in scanned}, self.layout.choices.students)
        name = as_text(self.layout.folder.resolve().name)
        return judge_term(name, scanned, followed, self.detector)

    def case(self, student: Student, also: Iterable[str] = ()) -> dict[str, Scan]:
        """Return the student's case, by assignment, for those that their verdict is about and those in `also`."""
        cases, names = {}, {*student.concerns, *also}
        for folder in (it for it in self.layout.assignments if it.name in names):
            only = student.hand_ins[folder.name].name
            (scan, _), _, checksums = scan_folder(folder, self.settings(folder), self.detector, only)
            case = case_of(scan, only, checksums, own_paths=True, is_group=folder.name in student.in_groups)
            # The term's verdict overrides the single scan's, so that scan's shaded lines are dropped.
            cases[folder.name] = attrs.evolve(case, files=[attrs.evolve(it, spans=()) for it in case.files])
        return cases

    def _scanned(self, keep: bool) -> list[ScannedAssignment]:
        folders, cache = [it for it in self.layout.assignments if it.handed_in], Cache(self.layout.folder)
        listings = [[file for path in it.paths for file in listing_of(path)] for it in folders]
        plugins = [it for kind in ("platform", "finder") for it in registry.entry_points(kind)]
        roster = self.common.roster.students if self.common.roster else None
        common = (
            registry.versions(plugins),
            self.detector.fingerprint(),
            roster,
            self.common.exclude,
            self.common.encoding,
        )
        keys = [
            key_of(common, it.name, self.settings(it).group, own) for it, own in zip(folders, listings, strict=True)
        ]
        scanned = {key: it for key in keys if keep and (it := cache.get(key))}
        missing = [at for at, key in enumerate(keys) if key not in scanned]
        sizes = [sum(size for name, size, _, _ in listings[at] if "." in name[-6:]) for at in missing]
        # A large assignment uses every core by itself, and two at once would double the memory.
        is_parallel = max(sizes, default=0) < MIN_PARALLEL_BYTES <= sum(sizes) and can_be_copied(self.detector)
        jobs = [(folders[at], self.settings(folders[at])) for at in missing]
        results = map_in_workers(partial(_scan_quietly, self.detector), jobs, MAX_WORKERS if is_parallel else 1)
        with progress("Scanning assignments", len(missing)) as advance, closing(results):
            for at, result in zip(missing, results, strict=True):
                scanned[keys[at]] = result
                if keep:
                    cache.put(keys[at], result)
                advance(1)
        cache.keep_only(keys)
        return [scanned[key] for key in keys]


def open_course(
    folder: PathName,
    detector: Detector | PathName = DEFAULT,
    *,
    group: str = AUTO,
    exclude: Iterable[str] = (),
    encoding: str | None = None,
) -> CourseFolder:
    """Read a course folder's layout and roster. No code is read until it is judged."""
    check_encoding(encoding)
    layout = read_layout(Path(folder))
    if NONE in (group, *layout.choices.groups.values()):
        raise InputError("A course needs submissions, and the group `none` says that there are none.")
    roster = Roster(read_students(layout.roster, encoding)) if layout.roster else None
    return CourseFolder(layout, as_detector(detector), Settings(group, roster, tuple(names_of(exclude)), encoding))


def judge_term(
    name: str, scanned: Sequence[ScannedAssignment], followed: Sequence[TrackedStudent], detector: Detector
) -> Course:
    by_name = {(it.name, one.name): one for it in scanned for one in it.hand_ins if not one.is_absent}
    names = [it.name for it in scanned]

    for key in {pair for it in followed for pair in it.in_groups.items()} & by_name.keys():
        by_name[key] = attrs.evolve(by_name[key], found=tuple(without_group(it, key[1]) for it in by_name[key].found))

    def hand_ins(submissions: dict[str, str]) -> dict[str, HandIn]:
        return {name: it for name in names if (it := by_name.get((name, submissions.get(name, ""))))}

    own, shared = [hand_ins(it.own) for it in followed], [hand_ins(it.in_groups) for it in followed]
    rows = np.array([[it[name].row if name in it else -1 for name in names] for it in own])
    sizes = np.array([[it[name].size if name in it else 0 for name in names] for it in own])
    own_work = OwnWork(Term([it.vectors for it in scanned], rows, sizes))
    standings = compare_term(np.array([[_ai_log_odds(it.get(name)) for name in names] for it in own]), own_work)
    records = [
        StudentTerm(
            own={name: it.outcome for name, it in alone.items()},
            in_groups={name: it.outcome for name, it in together.items()},
            standing=standing,
        )
        for alone, together, standing in zip(own, shared, standings, strict=True)
    ]
    students = [
        Student(
            name=it.name,
            ids=tuple(it.ids),
            log_odds=standings[at].log_odds,
            hand_ins=hand_ins(it.in_groups | it.own),
            in_groups=frozenset(shared[at].keys() - own[at].keys()),
            **attrs.asdict(decision, recurse=False),
        )
        for at, (it, decision) in enumerate(zip(followed, decide_term(records, names), strict=True))
    ]
    return Course(
        name=name,
        assignments=scanned,
        students=sorted(students, key=lambda it: it.rank or len(students) + 1),
        pairs=pairs_of(scanned, followed, own_work),
        usual_likeness=own_work.usual_likeness,
        detector=Path(detector.name).name,
        notice=detector.settings.notice,
    )


def _scan_quietly(detector: Detector, job: tuple[AssignmentFolder, Settings]) -> ScannedAssignment:
    # An empty context has no listeners, so each assignment shows no progress bars of its own.
    return Context().run(scan_assignment, *job, detector)


def _ai_log_odds(hand_in: HandIn | None) -> float:
    if not hand_in or hand_in.lead is None:
        return np.nan
    outcome = hand_in.outcome
    return log_odds_of_a_model(
        hand_in.lead, uses_answers=outcome.uses_answers, is_flagged=outcome.verdict == LIKELY_MACHINE
    )
