"""Remove comments from code, either all of them or those that say nothing about its author's style."""

import re

from aicd.code.lexing import is_comment, split_regions

_OTHER_SCRIPT = re.compile(r"[^\W\x00-\u024f]")


def without_comments(code: str, language: str) -> str:
    return _strip_comments(code, language, keep_plain=False)[0]


def without_stray_comments(code: str, language: str) -> str:
    """Return the code without its header comment, comments in non-Latin scripts, and a lone comment."""
    bare, count = _strip_comments(code, language, keep_plain=False)
    return _strip_comments(code, language, keep_plain=True)[0] if count > 1 else bare


def _strip_comments(code: str, language: str, *, keep_plain: bool) -> tuple[str, int]:
    """Return the code without comments and comment-only lines, and the number of comments after the header.

    Comments with no code between them count as one. `keep_plain` keeps the Latin-script comments after the header.
    """
    pieces = split_regions(code, language)
    kept, count, follows_code = [pieces[0]], 0, bool(pieces[0].strip())
    for before, piece, after in zip(pieces[::2], pieces[1::2], pieces[2::2], strict=False):
        stays = keep_plain and not _OTHER_SCRIPT.search(piece) and any(map(str.strip, kept))
        if stays or not is_comment(before, piece):
            kept += [piece, after]
            follows_code = True
            continue
        count += follows_code
        kept[-1] = kept[-1].rstrip(" \t")
        opens_line = next((text for text in reversed(kept) if text), "\n").endswith("\n")
        if rest := after.lstrip(" \t").removeprefix("\n") if opens_line else after:
            kept.append(rest)
        follows_code = bool(after.strip())
    return "".join(kept), count
