"""The refusal to guess, when a layout can be read in more than one way."""

from collections.abc import Iterable, Mapping

from aicd.core.errors import InputError

AUTO, NONE, FILES = "auto", "none", "files"
_MAX_NAMED = 3


def some_of(names: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(names))
    return ", ".join(map(repr, distinct[:_MAX_NAMED])) + ", ..." * (len(distinct) > _MAX_NAMED)


def ambiguous(readings: Mapping[str, Iterable[str]]) -> InputError:
    """Return the error that shows the choices. `readings` has the submissions that each value of --group would find."""
    lines = ["It is not clear whose these files are. Choose one of these readings, or give --roster:"]
    for option, names in readings.items():
        distinct = list(dict.fromkeys(names))
        lines.append(
            f"  --group {option} finds {len(distinct):,} submission{'s' * (len(distinct) != 1)}: {some_of(distinct)}"
        )
    return InputError("\n".join(lines))
