"""The interface of format plugins, and the look-up of installed ones."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import ClassVar, TextIO, cast

import attrs

from aicd.core import registry
from aicd.core.component import Component
from aicd.core.errors import InputError
from aicd.core.plugin_calls import blaming, fault
from aicd.scan.results import Scan


@attrs.define(kw_only=True, slots=False)
class Format(Component, ABC):
    """Writes a finished scan as text. `--format NAME` chooses one, and so does the suffix of `-o`."""

    kind: ClassVar[str] = "format"
    suffixes: ClassVar[tuple[str, ...]] = ()
    """The endings of the file names that choose it, such as ".xml"."""
    needs_code: ClassVar[bool] = False
    """Whether the scan must keep each file's text and work out its reasons, which takes time and memory."""
    is_for_terminal: ClassVar[bool] = False
    """Whether people read it on standard output. It then gets the terminal's encoding, and no summary follows it."""

    @abstractmethod
    def write(self, scan: Scan, out: TextIO) -> None:
        """Write the whole report to `out`."""


def open_format(name: str) -> Format:
    """Return the installed format of this name, or raise an `InputError` that says what is wrong with it."""
    with blaming():
        opened = cast(Format, registry.find("format", name)())
    if problem := suffix_problem(opened):
        raise fault(opened, problem)
    return opened


def suffix_problem(output_format: Format) -> str | None:
    suffixes = output_format.suffixes
    if isinstance(suffixes, tuple | list) and all(isinstance(it, str) and it.startswith(".") for it in suffixes):
        return None
    return f'has the suffixes {suffixes!r}, where a tuple such as (".xml",) is needed.'


def format_of(out: Path | None) -> str:
    """Return the name of the format that has the longest suffix of this file, or else of the default format."""
    fitting: dict[int, list[str]] = {}
    faults = []
    for entry in registry.entry_points("format") if out and out.suffix else ():
        try:
            for suffix in set(map(str.lower, open_format(entry.name).suffixes)):
                if str(out).lower().endswith(suffix):
                    fitting.setdefault(len(suffix), []).append(entry.name)
        except InputError as error:
            faults.append(error)
    if not fitting:
        # A faulty format may be the one that was meant, so it is reported, but only if no other fits.
        if faults:
            raise faults[0]
        return registry.entry_point_of(registry.default("format")).name
    if len(names := fitting[max(fitting)]) > 1:
        raise InputError(f"The name {out} fits the formats {' and '.join(names)}. Choose one with --format.")
    return names[0]
