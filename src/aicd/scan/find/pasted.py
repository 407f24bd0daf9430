"""Files that hold an AI answer. They are recognised first, since enough of them would look like starter code."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

import numpy as np

from aicd.core.rows import Array
from aicd.scan.find.fingerprints import RUN_TOKENS, Work
from aicd.scan.values.documents import Document

# A paste holds this share of a solution's fingerprints, and so many more, since short solutions agree by chance.
_SHARE, _MARGIN = 0.7, 20


def pasted_files(students: Sequence[Work], answers: Sequence[Work]) -> dict[Document, list[Work]]:
    """Return the answers whose solution each student's file holds. It doesn't matter how many others hold it too."""
    if not (students and answers):
        return {}
    files = [(work, document, code.fingerprints) for work in students for document, code in work.files.items()]
    hashes = np.concatenate([own for *_, own in files])
    order = np.argsort(hashes)
    hashes, holders = hashes[order], np.repeat(np.arange(len(files)), [len(own) for *_, own in files])[order]
    surpluses: dict[tuple[Work, Work], dict[Document, float]] = defaultdict(lambda: defaultdict(float))
    for answer, solution, size in _solutions(students, answers):
        spans = zip(*_bounds(hashes, solution), strict=True)
        shares = np.bincount(np.concatenate([holders[start:stop] for start, stop in spans])) / len(solution)
        for number in np.flatnonzero(shares >= _SHARE):
            work, document, _ = files[number]
            surpluses[work, answer][document] += (shares[number] - _SHARE) * size
    pasted = defaultdict(list)
    for (_, answer), own in surpluses.items():
        for document in own if sum(own.values()) >= _MARGIN else ():
            pasted[document].append(answer)
    return pasted


def _solutions(students: Sequence[Work], answers: Sequence[Work]) -> Iterator[tuple[Work, Array, int]]:
    """Yield the fingerprints of each answer's files without those that the AI was given, and how much they count for.

    Starter code, and lines that the task dictates, are in most answers' files of the same name. They are also in most
    of those submissions that don't hold the whole answer.
    """
    in_class = np.sort(np.concatenate([work.fingerprints for work in students]))
    namesakes = defaultdict(list)
    for answer in answers:
        for document, code in answer.files.items():
            namesakes[PurePosixPath(document.path).name].append(code.fingerprints)
    in_namesakes = {name: np.sort(np.concatenate(sets)) for name, sets in namesakes.items()}
    for answer in answers:
        # This many hold all of it, but for an edit or two.
        pasters = np.sort(_counts(in_class, answer.fingerprints))[: 2 * RUN_TOKENS].max()
        for document, code in answer.files.items():
            name, own = PurePosixPath(document.path).name, code.fingerprints
            is_given = 2 * _counts(in_namesakes[name], own) > len(namesakes[name])
            is_given &= 2 * (_counts(in_class, own) - pasters) > len(students) - pasters
            # Where most have pasted it, the few others can't show that the rest of it was given.
            if len(solution := own[~is_given]):
                yield answer, solution, len(own if 2 * pasters > len(students) else solution)


def _bounds(ordered: Array, values: Array) -> tuple[Array, Array]:
    return np.searchsorted(ordered, values), np.searchsorted(ordered, values, side="right")


def _counts(ordered: Array, values: Array) -> Array:
    starts, stops = _bounds(ordered, values)
    return np.asarray(stops - starts)
