"""Trace each line of a changed file to an earlier version, another file, or the commit itself."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from aicd.code.lexing import unspaced
from aicd.scan.read.hunks import Hunks, with_context
from aicd.scan.values.known import KnownCode

# A shorter line, such as a lone bracket, is too common to show where it came from.
MIN_DISTINCTIVE_LENGTH = 8


class Link(NamedTuple):
    """The lines from `start` up to `stop` were those from `old_start` up to `old_stop` of a blob. All count from 0."""

    start: int
    stop: int
    blob: str
    old_start: int
    old_stop: int


class Removal(NamedTuple):
    """Lines that a commit took out of a blob, whose whole text is `lines`."""

    blob: str
    lines: list[str]
    removed: list[range]


class RemovedCode:
    """The code that a commit removed from any file, used to recognise its moved and reformatted lines."""

    def __init__(self, removals: Iterable[Removal]) -> None:
        self._places: dict[int, tuple[str, int]] = {}
        self._known = KnownCode(self._pieces(removals))

    def links(self, lines: list[str], added: range, replaced: Link | None) -> Iterator[Link]:
        """Yield a link for each added line that was moved or reformatted.

        A re-wrapped line links like the one before.
        """
        if not self._known:
            return
        window = with_context(added)
        found = [window.start + at for at in sorted(self._known.find(lines[window]))]
        places = {at: self._places.get(line_key(lines[at])) for at in found if at in added}
        place = next(filter(None, places.values()), None)
        place = place or ((replaced.blob, replaced.old_start) if replaced else next(iter(self._places.values()), None))
        for at, exact in places.items():
            if place := exact or place:
                yield Link(at, at + 1, place[0], place[1], place[1] + 1)

    def _pieces(self, removals: Iterable[Removal]) -> Iterator[list[str]]:
        for blob, lines, removed in removals:
            for run in removed:
                if filled := [at for at in run if lines[at].strip()]:
                    self._places.update((key, (blob, at)) for at in filled if (key := line_key(lines[at])))
                    yield lines[with_context(run)]


def kept_links(blob: str, hunks: Hunks, length: int) -> Iterator[Link]:
    """Yield a link for each run of unchanged lines between the hunks."""
    start = old_start = 0
    for removed, added in [*hunks, (range(0), range(length, length))]:
        if added.start > start:
            yield Link(start, added.start, blob, old_start, old_start + added.start - start)
        start, old_start = added.stop, removed.stop


def joined(links: Iterable[Link]) -> list[Link]:
    """Return the links with consecutive ones merged."""
    merged: list[Link] = []
    for link in links:
        last = merged[-1] if merged else None
        if last and (last.stop, last.blob, last.old_stop) == (link.start, link.blob, link.old_start):
            merged[-1] = last._replace(stop=link.stop, old_stop=link.old_stop)
        else:
            merged.append(link)
    return merged


def line_key(line: str) -> int:
    """Return a hash of the line without its white space, or 0 if the line is too short to be distinctive."""
    squeezed = unspaced(line)
    return hash(squeezed) if len(squeezed) >= MIN_DISTINCTIVE_LENGTH else 0
