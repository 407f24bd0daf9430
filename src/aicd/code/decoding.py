"""Detect a file's encoding, and decode it."""

from collections.abc import Sequence

from aicd.core.errors import InputError

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# The default encodings of editors on Windows. Each further candidate would make a wrong guess more likely.
_CODE_PAGES = (
    "cp1252",
    "cp1250",
    "cp1251",
    "cp1253",
    "cp1254",
    "cp1255",
    "cp1256",
    "cp932",
    "gb18030",
    "cp949",
    "big5",
)


def text_encoding(data: bytes, code_pages: Sequence[str] = _CODE_PAGES) -> str | None:
    """Return the likeliest Unicode encoding or code page, the first code page if none fits, or None if binary."""
    from chardet import detect

    candidates = [*_UNICODE, *code_pages]
    found = detect(
        data,
        max_bytes=len(data) or 1,
        include_encodings=candidates,
        no_match_encoding=code_pages[0],
        compat_names=False,
    )["encoding"]
    # The data may be only the start of a file that has non-ASCII characters later.
    return "utf-8" if found == "ascii" else found


def decode_source(data: bytes, encoding: str | None = None) -> str | None:
    """Return the text without its byte-order mark, or None if it is binary. `encoding` is for non-Unicode data."""
    try:
        found = text_encoding(data, [encoding] if encoding else _CODE_PAGES)
        text = data.decode(found or encoding or "utf-8", errors="replace")
    except (LookupError, ValueError):
        raise InputError(f"Unknown text encoding {encoding!r}. Use a name such as utf-8 or cp1252.") from None
    return None if "\0" in text or 2 * text.count("\ufffd") > len(text) else text.removeprefix("\ufeff")
