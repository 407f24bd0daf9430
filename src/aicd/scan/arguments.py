"""What every way to scan does with its arguments, and with the files that it has found."""

import os
from collections.abc import Iterable
from pathlib import Path

from aicd.code.decoding import decode_source
from aicd.detector.saved import Detector, load
from aicd.scan.judging.judge import Judge
from aicd.scan.judging.workers import judge_all
from aicd.scan.reading.entries import Entry
from aicd.scan.results import Scan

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
    detector = judge.detector
    return Scan(
        subject=subject,
        files=judge_all(judge, entries),
        detector=Path(detector.name).name if Path(detector.name).is_absolute() else detector.name,
        false_positive_limit=detector.false_positive_limit,
        measured=detector.settings.measured,
        notice=detector.settings.notice,
    )
