"""Which encoding some bytes are in."""

# Left to choose among all encodings, charset-normalizer misreads much of Windows-1252.
_LIKELY_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "gb18030", "cp1252"]


def text_encoding(data: bytes) -> str | None:
    from charset_normalizer import from_bytes

    match = from_bytes(data, cp_isolation=_LIKELY_ENCODINGS).best()
    return match.encoding if match else None
