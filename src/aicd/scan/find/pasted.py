"""Find the files that contain an AI answer. This runs first, since many such files would look like starter code."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from aicd.code.arrays import among
from aicd.core.rows import Array
from aicd.scan.find.fingerprints import RUN_TOKENS, SubmissionFingerprints
from aicd.scan.values.documents import Document

# A pasted file contains this share of an answer's fingerprints, plus a margin, since short solutions agree by chance.
_PASTED_SHARE, _MARGIN = 0.7, 20


def pasted_files(
    students: Sequence[SubmissionFingerprints], answers: Sequence[SubmissionFingerprints]
) -> dict[Document, list[SubmissionFingerprints]]:
    """Return the AI answers that each student's file contains, however many classmates have them too."""
    if not (students and answers):
        return {}
    files = [(work, document, code.fingerprints) for work in students for document, code in work.files.items()]
    hashes = np.concatenate([own for *_, own in files])
    order = np.argsort(hashes)
    hashes, holders = hashes[order], np.repeat(np.arange(len(files)), [len(own) for *_, own in files])[order]
    surpluses: dict[tuple[SubmissionFingerprints, SubmissionFingerprints], dict[Document, float]] = defaultdict(
        lambda: defaultdict(float)
    )
    for answer, solution, size in _solutions(students, answers):
        spans = zip(*_bounds(hashes, solution), strict=True)
        shares = np.bincount(np.concatenate([holders[start:stop] for start, stop in spans])) / len(solution)
        for number in np.flatnonzero(shares >= _PASTED_SHARE):
            work, document, _ = files[number]
            surpluses[work, answer][document] += (shares[number] - _PASTED_SHARE) * size
    pasted = defaultdict(list)
    for (_, answer), own in surpluses.items():
        for document in own if sum(own.values()) >= _MARGIN else ():
            pasted[document].append(answer)
    return pasted


def reworked_answers(
    students: Sequence[SubmissionFingerprints], answers: Sequence[SubmissionFingerprints]
) -> dict[SubmissionFingerprints, SubmissionFingerprints]:
    """Return the AI answer that each student seems to have edited, judging by that answer's distinctive traits."""
    in_answers = np.sort(np.concatenate([np.zeros(0, np.uint64), *(it.traits for it in answers)]))
    reworked: dict[SubmissionFingerprints, SubmissionFingerprints] = {}
    for answer in answers:
        own = answer.traits[2 * _counts(in_answers, answer.traits) < len(answers)]
        reworked |= {it: answer for it in students if among(own, it.traits).sum() >= len(own) / 2 + _MARGIN}
    return reworked


def _solutions(
    students: Sequence[SubmissionFingerprints], answers: Sequence[SubmissionFingerprints]
) -> Iterator[tuple[SubmissionFingerprints, Array, int]]:
    """Yield each AI answer with the fingerprints of one of its files, without starter code, and their weight.

    Starter code, and lines that the task dictates, are recognised by being in most of the submissions that didn't paste
    the answer.
    """
    in_class = np.sort(np.concatenate([work.fingerprints for work in students]))
    namesakes, is_one_file = defaultdict(list), all(len(it.files) == 1 for it in answers)
    for answer in answers:
        # The number of students who have the whole answer, apart from an edit or two.
        pasters = np.sort(_counts(in_class, answer.fingerprints))[: 2 * RUN_TOKENS].max()
        for document, code in answer.files.items():
            is_rare = 2 * (_counts(in_class, code.fingerprints) - pasters) <= len(students) - pasters
            file = answer, code.fingerprints, code.fingerprints[is_rare], 2 * pasters > len(students)
            namesakes["" if is_one_file else document.path.rpartition("/")[2]].append(file)
    for files in namesakes.values():
        in_files = np.sort(np.concatenate([it[1] for it in files]))
        usual_size = np.median([len(it[2]) for it in files])
        for answer, own, solution, is_pasted_by_most in files:
            # If this answer has far less rare code than the other answers, most of the class has pasted it.
            if 2 * len(solution) < usual_size:
                solution = own[2 * _counts(in_files, own) <= len(files)]
            if len(solution):
                yield answer, solution, len(own if is_pasted_by_most else solution)


def _bounds(ordered: Array, values: Array) -> tuple[Array, Array]:
    return np.searchsorted(ordered, values), np.searchsorted(ordered, values, side="right")


def _counts(ordered: Array, values: Array) -> Array:
    starts, stops = _bounds(ordered, values)
    return np.asarray(stops - starts)
