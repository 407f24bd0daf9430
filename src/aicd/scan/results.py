"""A finished scan, and its results by submission, folder and language."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Any

import attrs

from aicd.core.decisions import LIKELY_MACHINE, UNCERTAIN
from aicd.detector.saved import Detector, Measured
from aicd.scan.compare.results import Comparison
from aicd.scan.decide.decision import Decision
from aicd.scan.decide.results import FileResult, Rollup, strength
from aicd.scan.decide.rollup import roll_up
from aicd.scan.explain.reasons import Reason, explain
from aicd.scan.history.claims import Declaration
from aicd.scan.policy.contributions import Contribution, Outcome
from aicd.scan.values.documents import Assignment
from aicd.scan.values.findings import Pair, SharedCode

if TYPE_CHECKING:
    from aicd.scan.history.timeline import Timeline

# In a large project, only this many of the most suspicious files get reasons, since few are ever opened.
_MAX_EXPLAINED = 200


@attrs.frozen(kw_only=True)
class Scan:
    subject: str
    """What was scanned, in words."""
    files: list[FileResult]
    submissions: Sequence[Rollup] = ()
    """The submissions, the most suspicious first."""
    detector: str
    false_positive_limit: float | None
    measured: Measured | None
    notice: str = ""
    is_change: bool = False
    declared: tuple[Declaration, ...] | None = None
    """What a change's commits declare. It is None if no commits or patch were scanned."""
    contribution: Contribution | None = None
    """For a change, its project's policy and its author."""
    outcome: Outcome | None = None
    """Whether it fails the gate, if one was asked for."""
    comparison: Comparison | None = None
    """For a class, each submission's standing and what it was compared with."""
    high_class: str | None = None
    """The evidence that much of the class scores high, if any."""
    shared: Sequence[SharedCode] = ()
    """The code that most of the class shares, which was left out as starter code."""
    pairs: Sequence[Pair] = ()
    """The classmates whose code is most alike, closest first. A case file has none."""
    timelines: Mapping[str, "Timeline"] = attrs.Factory(dict)
    """The commits of each submission that is a git repository."""
    reasons: Mapping[str, Sequence[Reason]] = attrs.Factory(dict)
    """For the most suspicious files, by path, the reasons that point to an AI or a human author."""
    checksums: Mapping[str, str | None] = attrs.Factory(dict)
    """In a case file, the SHA-256 of each file, by path."""
    is_case: bool = False
    """Whether it is a case file: one submission, picked from the class that `comparison` describes."""


def scan_of(subject: str, decision: Decision, detector: Detector, **fields: Any) -> Scan:
    return Scan(
        subject=subject,
        files=decision.files,
        submissions=decision.submissions,
        high_class=decision.high_class,
        detector=Path(detector.name).name if Path(detector.name).is_absolute() else detector.name,
        false_positive_limit=detector.false_positive_limit,
        measured=detector.settings.measured,
        notice=detector.settings.notice,
        **fields,
    )


def with_reasons(scan: Scan, judged: Assignment | None = None, only: str | None = None) -> Scan:
    """Return the scan with reasons for its flagged and uncertain files, or for every file of submission `only`."""
    leads = (LIKELY_MACHINE, UNCERTAIN)
    files = [it for it in strongest_files(scan) if (it.submission == only if only else it.verdict in leads)]
    documents = [it.document for it in files if it.lines and it.document.lines]
    return attrs.evolve(scan, reasons=explain(documents if judged else documents[:_MAX_EXPLAINED], judged))


def overall(scan: Scan) -> Rollup:
    if len(scan.submissions) == 1:
        return scan.submissions[0]
    return roll_up(scan.subject, scan.files, scan.false_positive_limit)


def by_submission(scan: Scan) -> list[Rollup]:
    """Return each submission's result, in the order of their names."""
    return sorted(scan.submissions, key=lambda it: it.name.casefold())


def by_language(scan: Scan) -> list[Rollup]:
    return _roll_up_by(scan, _with_code(scan), lambda file: [file.language])


def by_folder(scan: Scan, depth: int | None = None) -> list[Rollup]:
    """Return a result for each folder, including its subfolders, down to `depth` levels below the common one."""
    files = _with_code(scan)
    levels = zip(*{tuple(file.path.split("/")[:-1]) for file in files}, strict=False)
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    stop = None if depth is None else shared + depth

    def folders(file: FileResult) -> list[str]:
        names = file.path.split("/")[:-1][:stop]
        return ["/".join(names[:level]) or "." for level in range(shared, len(names) + 1)]

    return _roll_up_by(scan, files, folders)


def strongest_files(scan: Scan) -> list[FileResult]:
    """Return the files, the most suspicious first. In a class, that is by the rank of their submissions."""
    places = {it.name: place for place, it in enumerate(scan.submissions)}
    return sorted(scan.files, key=lambda it: (not it.lines, places.get(str(it.submission), 0), strength(it)))


def _with_code(scan: Scan) -> list[FileResult]:
    return [file for file in scan.files if file.lines or file.skipped_lines]


def _roll_up_by(
    scan: Scan, files: Iterable[FileResult], names: Callable[[FileResult], Sequence[str | None]]
) -> list[Rollup]:
    groups: dict[str, list[FileResult]] = defaultdict(list)
    for file in files:
        for name in filter(None, names(file)):
            groups[name].append(file)
    rollups = (roll_up(name, groups[name], scan.false_positive_limit) for name in sorted(groups, key=str.casefold))
    return [it for it in rollups if it.lines]
