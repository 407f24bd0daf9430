"""Format numbers, and escape untrusted text, for display."""

from collections.abc import Mapping, Sequence


def printable(text: str, *, lines: bool = False) -> str:
    """Return the text with control characters escaped, so that it is safe to print. `lines` keeps newlines."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() or (lines and char == "\n") else ascii(char)[1:-1] for char in text)


def figure(value: float | None) -> str:
    return "-" if value is None else f"{value:.3f}"


def percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def named_values(values: Mapping[str, object]) -> str:
    """Return named values as a phrase, such as "threshold 0.6, not flipped"."""
    return ", ".join(
        f"{'' if value else 'not '}{name}" if isinstance(value, bool) else f"{name} {value}"
        for name, value in values.items()
    )


def estimate(it: Mapping[str, float | None], style: str) -> str:
    if it["value"] is None:
        return "-"
    interval = "" if it["low"] is None else f" [{it['low']:{style}}, {it['high']:{style}}]".replace("%", "")
    return f"{it['value']:{style}}{interval}"
