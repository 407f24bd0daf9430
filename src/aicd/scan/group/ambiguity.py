"""The error raised when files could be grouped into submissions in more than one way."""

import shlex
from collections.abc import Iterable, Mapping

from aicd.core.errors import InputError
from aicd.output.text import counted

AUTO, NONE, FILES = "auto", "none", "files"
_MAX_NAMED = 3


class AmbiguousLayoutError(InputError):
    readings: Mapping[str, list[str]]
    """For each value of --group, the submissions that it would find."""


def some_of(names: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(names))
    return ", ".join(map(repr, distinct[:_MAX_NAMED])) + ", ..." * (len(distinct) > _MAX_NAMED)


def ambiguous(readings: Mapping[str, Iterable[str]]) -> InputError:
    """Return the error that shows the choices. `readings` has the submissions that each value of --group would find."""
    lines = ["It is not clear which student each file belongs to. Add a roster, or use one of these options:"]
    distinct = {option: list(dict.fromkeys(names)) for option, names in readings.items()}
    for option, names in distinct.items():
        lines.append(f"  --group {shlex.quote(option)} finds {counted(len(names), 'submission')}: {some_of(names)}")
    error = AmbiguousLayoutError("\n".join(lines))
    error.readings = distinct
    return error
