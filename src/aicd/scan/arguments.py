"""Normalise the arguments that all the scan functions share."""

import os
from collections.abc import Iterable

from aicd.code.decoding import decode_source
from aicd.detector.saved import Detector, load

PathName = str | os.PathLike[str]
Paths = PathName | Iterable[PathName]


def names_of(paths: Paths) -> list[str]:
    several = [paths] if isinstance(paths, str | os.PathLike) else paths
    return list(dict.fromkeys(os.fspath(path) for path in several))


def as_detector(detector: Detector | PathName) -> Detector:
    return load(detector) if isinstance(detector, str | os.PathLike) else detector


def check_encoding(encoding: str | None) -> None:
    if encoding:
        decode_source(b"text", encoding)
