"""What every way to scan does with its arguments, and with the files that it has found."""

import os
from collections.abc import Iterable
from pathlib import Path

from aicd.code.decoding import decode_source
from aicd.detector.saved import Detector, load
from aicd.scan.find.api import Findings, find_evidence
from aicd.scan.found import with_findings
from aicd.scan.read.entries import Entry
from aicd.scan.reasons.explaining import explain
from aicd.scan.results import FileResult, Scan
from aicd.scan.score.judge import Judge
from aicd.scan.score.rollup import strongest_files
from aicd.scan.score.workers import judge_all

PathName = str | os.PathLike[str]
Paths = PathName | Iterable[PathName]


def names_of(paths: Paths) -> list[str]:
    several = [paths] if isinstance(paths, str | os.PathLike) else paths
    return list(dict.fromkeys(os.fspath(path) for path in several))


def opened(detector: Detector | PathName) -> Detector:
    return load(detector) if isinstance(detector, str | os.PathLike) else detector


def check_encoding(encoding: str | None) -> None:
    if encoding:
        decode_source(b"text", encoding)


def scan_entries(subject: str, entries: list[Entry], judge: Judge) -> Scan:
    """Judge files that are nobody's submission."""
    scan = scan_of(subject, judge_all(judge, entries), judge.detector)
    return with_evidence(scan, find_evidence(entries, encoding=judge.encoding), judge.detector)


def with_evidence(scan: Scan, findings: Findings, detector: Detector) -> Scan:
    """Add what was found, and the detector's reasons for the listings."""
    scan = with_findings(scan, findings)
    explain(strongest_files(scan), detector)
    return scan


def scan_of(subject: str, files: list[FileResult], detector: Detector) -> Scan:
    return Scan(
        subject=subject,
        files=files,
        detector=Path(detector.name).name if Path(detector.name).is_absolute() else detector.name,
        false_positive_limit=detector.false_positive_limit,
        measured=detector.settings.measured,
        notice=detector.settings.notice,
    )
