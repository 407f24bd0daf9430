"""Choose among labelled files, and read the chosen ones."""

import hashlib
import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator

import attrs

from aicd import Repository, decode_source, exclusion_reason, language_of_path
from aicd_plugins.sources.git.candidates import Candidate
from aicd_plugins.sources.git.cleaning import without_collection_marks, without_credits
from aicd_plugins.sources.git.listing import Entry

MAX_BYTES = 100_000
MAX_TEST_SHARE = 0.3

_TEST_PATH = re.compile(
    r"(?i:(?:^|[/._-])(?:tests?|specs?|testing|testdata|unittests?|e2e|conftest)[/._-])|[a-z0-9]Tests?[./]"
)
_CPP_MARK = re.compile(r"^[ \t]*(?:class \w|namespace\b|template ?<)|\bstd::", re.MULTILINE)
# Project templates generate these files, so their committer didn't write them.
_SCAFFOLD = re.compile(
    r"(?:^|/)(?:components/ui/[a-z-]+\.[jt]sx|use-(?:toast|mobile)\.tsx?|(?:manage|wsgi|asgi)\.py|polyfills\.ts"
    r"|(?:register)?[sS]erviceWorker\.[jt]s|reportWebVitals\.[jt]s|(?:karma|protractor)\.conf\.js"
    r"|Example(?:Unit|Instrumented)?Test\.\w+|app/Http/(?:Controllers/Auth/\w+|Kernel)\.php"
    r"|config/(?:app|auth|broadcasting|cache|cors|database|filesystems|hashing|logging|mail|queue|sanctum|services"
    r"|session|view)\.php|lang/en/\w+\.php|migrations/(?:0001_01_01|2014_10_12|2019_08_19)_\w+\.php)$"
)


@attrs.frozen
class File:
    """A chosen file, with its cleaned text."""

    origin: Candidate
    code: str
    language: str
    is_test: bool


@attrs.frozen(kw_only=True)
class Rules:
    """How to choose the files of one side. `accept` is called last, on files that are otherwise usable."""

    cap: int
    cap_per_language: bool
    min_lines: int
    keep_credits: bool
    accept: Callable[[Candidate], bool]


def choose(repository: Repository, entry: Entry, candidates: Iterable[Candidate], rules: Rules) -> Iterator[File]:
    """Yield the usable files up to the cap, in a fixed pseudo-random order."""
    taken: Counter[str | None] = Counter()
    tests: Counter[str | None] = Counter()
    for candidate in sorted(candidates, key=lambda it: hashlib.sha256(os.fsencode(it.author + it.path)).digest()):
        quota = language_of_path(candidate.path) if rules.cap_per_language else None
        if taken[quota] >= rules.cap or not _is_wanted(candidate.path, entry):
            continue
        is_test = not entry.dataset and bool(_TEST_PATH.search(candidate.path))
        if is_test and tests[quota] >= MAX_TEST_SHARE * rules.cap:
            continue
        file = _read(repository, entry, candidate, is_test, rules.keep_credits)
        if file is None or sum(bool(line.strip()) for line in file.code.splitlines()) < rules.min_lines:
            continue
        if rules.accept(candidate):
            taken[quota] += 1
            tests[quota] += is_test
            yield file


def _is_wanted(path: str, entry: Entry) -> bool:
    if not language_of_path(path) or (entry.exclude and re.search(entry.exclude, path)):
        return False
    # A data set's pattern overrides the usual exclusions, since its folder may be named `generated`.
    return bool(entry.dataset) or not (exclusion_reason(path) or _SCAFFOLD.search(path))


def _read(repository: Repository, entry: Entry, candidate: Candidate, is_test: bool, keep_credits: bool) -> File | None:
    data = repository.blob(candidate.blob)
    code = decode_source(data) if data and len(data) <= MAX_BYTES else None
    if code is None or exclusion_reason(candidate.path.rpartition("/")[2], code):
        return None
    language = language_of_path(candidate.path) or ""
    if candidate.path.endswith(".h") and _CPP_MARK.search(code):
        language = "cpp"
    if not keep_credits:
        code = without_credits(code)
    if entry.dataset:
        code = without_collection_marks(code, candidate.path, language, entry.remove)
    return File(candidate, code, language, is_test)
