"""Decode the names of a zip file's members, which are often in the code page of the machine that zipped them."""

import codecs
import struct
import zlib
from zipfile import ZipInfo

from aicd.code.decoding import text_encoding

_UTF8_FLAG = 0x800
_UNICODE_PATH_FIELD = 0x7075
# Windows zips in its console's code page, which outside East Asia is not the one that its editors use.
_CONSOLE_PAGES = {"cp1252": "cp850", "cp1250": "cp852", "cp1251": "cp866", "cp1253": "cp737", "cp1254": "cp857"}
_CODE_PAGES = ("cp850", "cp852", "cp866", "cp857", "cp1252", "cp1251", "cp932", "gb18030", "cp949", "big5")


def member_names(members: list[ZipInfo], encoding: str | None) -> list[str]:
    """Return the members' decoded names. `encoding` is the user's choice for text that is not Unicode."""
    names = [_unicode_name(member) for member in members]
    unknown = [_stored_name(member) for member, name in zip(members, names, strict=True) if name is None]
    if not unknown:
        return [name or "" for name in names]
    pages = [_CONSOLE_PAGES.get(codecs.lookup(encoding).name, encoding), encoding] if encoding else _CODE_PAGES
    # A folder's name is evidence once, however many files it holds.
    parts = dict.fromkeys(part for name in unknown for part in name.split(b"/") if not part.isascii())
    found = text_encoding(b"\n".join(parts), pages) or pages[0]
    decoded = (name.decode(found, errors="backslashreplace") for name in unknown)
    return [next(decoded) if name is None else name for name in names]


def _stored_name(member: ZipInfo) -> bytes:
    return member.orig_filename.encode("utf-8" if member.flag_bits & _UTF8_FLAG else "cp437")


def _unicode_name(member: ZipInfo) -> str | None:
    """Return the member's name, or None if the archive doesn't say how it is encoded."""
    extra, start = member.extra, 0
    while start + 4 <= len(extra):
        kind, size = struct.unpack_from("<HH", extra, start)
        field, start = extra[start + 4 : start + 4 + size], start + 4 + size
        # After its version comes a checksum, which shows that the member was not renamed since.
        if kind == _UNICODE_PATH_FIELD and field[:5] == struct.pack("<BL", 1, zlib.crc32(_stored_name(member))):
            return field[5:].decode(errors="backslashreplace") or member.filename
    return member.filename if member.flag_bits & _UTF8_FLAG or member.orig_filename.isascii() else None
