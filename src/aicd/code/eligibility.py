"""Which code gets a verdict."""

from collections.abc import Container

from aicd.code.languages import EXTENSIONS
from aicd.code.length import filled_lines

MIN_LINES = 10


def skip_reason(code: str, language: str | None, judged: Container[str] = EXTENSIONS) -> str | None:
    """Return the reason why this code gets no verdict, or None. An empty `language` means that it is unknown."""
    if language is None or (language and language not in judged):
        return "not in a supported language"
    lines = filled_lines(code)
    if not lines:
        return "empty"
    return f"too short to judge: {lines} of the {MIN_LINES} lines needed" if lines < MIN_LINES else None
