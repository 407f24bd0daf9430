"""Turn code into fingerprints: hashes that renaming and reformatting don't change."""

import re
from collections.abc import Sequence
from functools import cached_property
from hashlib import sha256

import numpy as np

from aicd.code.arrays import among, distinct
from aicd.code.exclusions import exclusion_reason
from aicd.code.lexing import unspaced
from aicd.core.parallel import batches_of
from aicd.core.rows import Array
from aicd.scan.find.interface import is_searched
from aicd.scan.find.tokens import Tokens, tokens_of
from aicd.scan.values.documents import Document, Submission
from aicd.scan.values.known import KnownCode

RUN_TOKENS = 16
"""The number of consecutive tokens that one fingerprint covers."""

_TRAIT_TOKENS = 4
_FILES_AT_ONCE = 50
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
# Project templates and build tools write these, so those who use the same tool have the same file.
_BOILERPLATE_PATH = re.compile(
    r"(?:^|/)(?:\w+\.gradle\.kts|[\w.]+\.conf(?:ig)?\.[cm]?[jt]s|\.eslintrc\.c?js|(?:manage|wsgi|asgi|settings)\.py"
    r"|(?:App|Scene)Delegate\.swift|(?:register)?[sS]erviceWorker\.[jt]s|(?:reportWebVitals|setupTests|polyfills)\.[jt]s"
    r"|(?:spec|rails)_helper\.rb|Example(?:Unit|Instrumented)?Test\.\w+|components/ui/[a-z-]+\.[jt]sx"
    r"|jasmine-[\d.]+/[\w-]+\.js|lcov-report/[\w-]+\.js)$"
)


class FileFingerprints:
    """The tokens and fingerprints of one text, shared by every file with that text."""

    def __init__(self, document: Document, tokens: Tokens, starter: KnownCode) -> None:
        known_lines = np.array(sorted(starter.find(document.lines, document.language)) if starter else [])
        self.lines = tokens.lines
        self.is_own = ~among(tokens.lines, known_lines)
        """Whether each token is the author's own, and not starter code."""
        self.runs = np.zeros(len(tokens.lines), dtype=np.uint64)
        """The fingerprint that starts at each token. It is 0 if the file ends first, or if it is starter code."""
        self.runs[: 1 - RUN_TOKENS] = _hash_runs(*_shapes(tokens.hashes, tokens.is_name), RUN_TOKENS)
        self.text = sha256(unspaced(document.text).encode(errors="replace")).digest()
        self.tokens, self._words = tokens, tokens.words[~among(tokens.word_lines, known_lines)]

    def starter_runs(self) -> Array:
        """Return the fingerprints that are mostly starter code."""
        own_before = np.append(0, np.cumsum(self.is_own))
        counts = own_before[RUN_TOKENS:] - own_before[:-RUN_TOKENS]
        return np.asarray(self.runs[: len(counts)][2 * counts < RUN_TOKENS])

    def leave_out(self, fingerprints: Array) -> None:
        """Treat these fingerprints as starter code, whatever names it has here."""
        self.runs[among(self.runs, fingerprints)] = 0
        self.is_own &= _covered(self.runs != 0)

    @cached_property
    def size(self) -> int:
        return int(self.is_own.sum())

    @cached_property
    def fingerprints(self) -> Array:
        return distinct(self.runs[self.runs != 0])

    @cached_property
    def traits(self) -> Array:
        """Hashes of small features that survive edits: short token runs, each name's uses, and words in strings."""
        shapes, distances = _shapes(self.tokens.hashes[self.is_own], self.tokens.is_name[self.is_own])
        padded = np.pad(shapes, 1)
        surroundings, uses = padded[:-2] * _MULTIPLIER + padded[2:], np.flatnonzero(distances)
        steps = _mixed(surroundings[uses]) + surroundings[uses - distances[uses].astype(np.int64)]
        traits = np.sort(np.append(_hash_runs(shapes, distances, _TRAIT_TOKENS), _mixed(steps)))
        # Each repeat gets its own hash, so that the number of occurrences counts.
        traits += (np.arange(len(traits)) - np.searchsorted(traits, traits)).astype(np.uint64)
        return distinct(np.append(traits, _mixed(self._words[:-1] * _MULTIPLIER + self._words[1:])))


class SubmissionFingerprints:
    """The fingerprinted files of one submission that contain its author's own code."""

    def __init__(self, name: str, files: dict[Document, FileFingerprints]) -> None:
        self.name, self.files = name, files
        self.texts = {code.text for code in files.values()}
        self.size = sum(code.size for code in files.values())

    @cached_property
    def fingerprints(self) -> Array:
        return distinct(np.concatenate([code.fingerprints for code in self.files.values()]))

    @cached_property
    def traits(self) -> Array:
        return distinct(np.concatenate([code.traits for code in self.files.values()]))

    @cached_property
    def shape(self) -> bytes:
        """A hash of its structure, which renaming doesn't change."""
        return sha256(self.fingerprints.tobytes()).digest()

    @property
    def spelling(self) -> frozenset[bytes]:
        """Hashes of its files' exact tokens, which changes to comments and layout don't affect."""
        tokens = (code.tokens for code in self.files.values())
        return frozenset(sha256(it.hashes.tobytes() + it.words.tobytes()).digest() for it in tokens)


def fingerprint_submissions(
    groups: Sequence[Sequence[Submission]], starter: KnownCode
) -> list[list[SubmissionFingerprints]]:
    """Return the fingerprints of each submission in each group, except for those with no code of their own."""
    texts = {
        it: (it.language, it.text) for group in groups for one in group for it in one.documents if _is_authored(it)
    }
    codes: dict[tuple[str, str], FileFingerprints] = {}
    for batch in batches_of(list({text: it for it, text in texts.items()}.values()), _FILES_AT_ONCE):
        codes |= {
            texts[it]: FileFingerprints(it, tokens, starter) for it, tokens in zip(batch, tokens_of(batch), strict=True)
        }
    starter_runs = distinct(np.concatenate([np.zeros(1, np.uint64), *(it.starter_runs() for it in codes.values())]))
    for code in codes.values():
        code.leave_out(starter_runs)
    own = {document: codes[text] for document, text in texts.items() if codes[text].size}
    works = [
        [SubmissionFingerprints(one.name, {it: own[it] for it in one.documents if it in own}) for one in group]
        for group in groups
    ]
    return [[work for work in group if work.files] for group in works]


def _covered(starts: Array) -> Array:
    """Return whether each token lies in a run that begins at one of these starts."""
    begun = np.cumsum(starts)
    return np.asarray(begun > np.append(np.zeros(RUN_TOKENS), begun)[: len(begun)])


def _is_authored(document: Document) -> bool:
    """Return whether a document is source code that no tool made."""
    name = document.path.rpartition("/")[2]
    return is_searched(document) and not (
        _BOILERPLATE_PATH.search(document.path) or exclusion_reason(name, document.text)
    )


def _shapes(hashes: Array, is_name: Array) -> tuple[Array, Array]:
    """Return the token hashes with each name set to 0, and each name's distance from its previous use, or 0."""
    order = np.argsort(hashes, kind="stable")
    distances = np.zeros(len(hashes), dtype=np.uint64)
    distances[order[1:]] = np.diff(order) * (np.diff(hashes[order]) == 0)
    return (hashes * ~is_name).astype(np.uint64), distances * is_name


def _hash_runs(shapes: Array, distances: Array, length: int) -> Array:
    """Return a hash of each run of `length` tokens, by Baker's parameterized matching.

    A name counts only by where it last occurred in the run, so `a = a + b` equals `x = x + y` but not `x = y + y`.
    """
    count = max(len(shapes) - length + 1, 0)
    hashes = np.ones(count, dtype=np.uint64)
    for offset in range(length):
        back = distances[offset : offset + count]
        hashes = _mixed(hashes + shapes[offset : offset + count] + 2 * back * (back <= offset))
    return hashes


def _mixed(values: Array) -> Array:
    values = values * _MULTIPLIER
    return np.asarray(values ^ values >> 29)
