"""The files of AI answers, a reference or known solutions, grouped as a class's are."""

from collections.abc import Sequence

import attrs

from aicd.core.errors import InputError
from aicd.scan.group.gathering import gather
from aicd.scan.read.archives import Unpacker
from aicd.scan.read.entries import Entry
from aicd.scan.read.roots import open_roots


def gather_examples(
    option: str, paths: Sequence[str], unpacker: Unpacker, groups: Sequence[str], patterns: Sequence[str]
) -> list[Entry]:
    """Return the files of answers or of a reference. Each path is grouped by the first of `groups` that fits it."""
    entries: dict[str, Entry] = {}
    for number, path in enumerate(paths, 1):
        try:
            found = _grouped(path, unpacker, list(dict.fromkeys(groups)), patterns)
        except InputError as error:
            raise InputError(f"{option} {path}: {error}") from error
        for entry in found:
            name = entry.submission and entry.submission + f" ({number})" * (len(paths) > 1)
            entries.setdefault(entry.real_path or f"{number}/{entry.path}", attrs.evolve(entry, submission=name))
    if paths and not entries:
        raise InputError(f"{option} holds no files.")
    return list(entries.values())


def _grouped(path: str, unpacker: Unpacker, groups: Sequence[str], patterns: Sequence[str]) -> list[Entry]:
    roots = open_roots([path], unpacker)
    try:
        return gather(roots, unpacker, group=groups[0], handed_in=True, patterns=patterns).entries
    except InputError:
        if len(groups) == 1:
            raise
    return _grouped(path, unpacker, groups[1:], patterns)
