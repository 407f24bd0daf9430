"""A file's bytes as text."""

from aicd.core.errors import InputError

# Left to choose among all encodings, charset-normalizer misreads much of Windows-1252.
_LIKELY_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "gb18030", "cp1252"]


def text_encoding(data: bytes) -> str | None:
    # charset-normalizer can rank Windows-1252 above valid UTF-8. A zero byte is a sign of UTF-16.
    if b"\0" not in data and data.decode(errors="ignore").encode() == data:
        return "utf_8"
    from charset_normalizer import from_bytes

    match = from_bytes(data, cp_isolation=_LIKELY_ENCODINGS).best()
    return match.encoding if match else None


def decode_source(data: bytes, encoding: str | None = None) -> str | None:
    """The text without its byte-order mark, or None if the bytes are binary or not in the given encoding."""
    encoding = encoding or text_encoding(data)
    try:
        text = data.decode(encoding) if encoding else None
    except UnicodeError:
        return None
    except LookupError:
        raise InputError(f"Unknown text encoding {encoding!r}.") from None
    return None if text is None or "\0" in text else text.removeprefix("\ufeff")
