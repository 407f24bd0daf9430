"""List and group the files of AI answers, a reference or known solutions, in the same way as a class's."""

from collections.abc import Sequence

import attrs

from aicd.code.decoding import decode_source
from aicd.core.errors import InputError
from aicd.scan.group.gathering import gather
from aicd.scan.group.vocabulary import is_teaching_material
from aicd.scan.read.archives import Unpacker
from aicd.scan.read.entries import Entry, size_refusal
from aicd.scan.read.roots import Root, open_roots

_NON_REPLY_NAMES = ("readme", "task", "prompt", "notes")


def gather_examples(
    what: str,
    paths: Sequence[str],
    unpacker: Unpacker,
    groups: Sequence[str],
    patterns: Sequence[str],
    *,
    are_replies: bool = False,
) -> list[Entry]:
    """Return the files of answers or of a reference. Each path is grouped by the first of `groups` that fits it.

    `what` names them in errors, which name no option, since a course and the app have none for them.
    """
    entries: dict[str, Entry] = {}
    for number, path in enumerate(paths, 1):
        try:
            roots = open_roots([path], unpacker)
            if are_replies:
                roots = [
                    root.holding(it for entry in root.entries for it in _code_in(entry, unpacker)) for root in roots
                ]
            found = _grouped(roots, unpacker, list(dict.fromkeys(groups)), patterns)
        except InputError as error:
            raise InputError(f"In {what}, {path}: {error}") from error
        for entry in found:
            name = entry.submission and entry.submission + f" ({number})" * (len(paths) > 1)
            entries.setdefault(entry.real_path or f"{number}/{entry.path}", attrs.evolve(entry, submission=name))
    if paths and not entries:
        raise InputError(f"There are no files in {what}.")
    return list(entries.values())


def is_saved_reply(name: str) -> bool:
    stem, _, ending = name.lower().rpartition(".")
    return "/" not in name and ending in ("md", "txt") and not (is_teaching_material(stem) or stem in _NON_REPLY_NAMES)


def _code_in(entry: Entry, unpacker: Unpacker) -> list[Entry]:
    """Return an entry for each source file in a saved chat reply, or the entry itself if it is not one."""
    if not is_saved_reply(entry.inner_path) or size_refusal(entry.size):
        return [entry]
    from aicd.code.replies.files import source_files

    files = source_files(decode_source(entry.peek(), entry.encoding) or "")
    return [entry.child(name).holding(code.encode(), unpacker.scratch) for name, code in files.items()] or [entry]


def _grouped(roots: list[Root], unpacker: Unpacker, groups: Sequence[str], patterns: Sequence[str]) -> list[Entry]:
    try:
        return gather(roots, unpacker, group=groups[0], handed_in=True, patterns=patterns).entries
    except InputError:
        if len(groups) == 1:
            raise
    return _grouped(roots, unpacker, groups[1:], patterns)
