"""Turn a file's bytes into text."""

import codecs

from aicd.errors import InputError

# Left to choose among all encodings, charset-normalizer misreads much of Windows-1252.
_LIKELY_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "gb18030", "cp1252"]


def decode_source(data: bytes, encoding: str | None = None) -> str | None:
    """The text without its byte-order mark, or None if the bytes are binary or not in the given encoding."""
    try:
        text = _decode(data, encoding) if encoding else _detect(data)
    except LookupError:
        raise InputError(f"Unknown text encoding {encoding!r}.") from None
    return None if text is None or "\0" in text else text.removeprefix("\ufeff")


def _decode(data: bytes, encoding: str) -> str | None:
    try:
        return data.decode(encoding)
    except UnicodeError:
        return None


def _detect(data: bytes) -> str | None:
    # Valid UTF-8 needs no guess, unless its zero bytes show it to be UTF-16 without a mark.
    if b"\0" not in data and (text := _decode(data, "utf_8")) is not None:
        return text
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return _decode(data, "utf_16")
    from charset_normalizer import from_bytes

    match = from_bytes(data, cp_isolation=_LIKELY_ENCODINGS).best()
    # Almost any bytes are valid UTF-16, but source code has a line end or a space.
    return None if match is None or not {"\n", " "} & set(str(match)) else str(match)
