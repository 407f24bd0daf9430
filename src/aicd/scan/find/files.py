"""The files that evidence is looked for in."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from aicd.code.exclusions import exclusion_reason
from aicd.scan.find.results import SourceFile
from aicd.scan.read.documents import NoCodeError, document_of
from aicd.scan.read.entries import Entry, Exemptions

Authors = dict[str, list[SourceFile]]

# Project templates and build tools write these, so those who use the same tool have the same file.
_STOCK = re.compile(
    r"(?:^|/)(?:\w+\.gradle\.kts|[\w.]+\.conf(?:ig)?\.[cm]?[jt]s|\.eslintrc\.c?js|(?:manage|wsgi|asgi|settings)\.py"
    r"|(?:App|Scene)Delegate\.swift|(?:register)?[sS]erviceWorker\.[jt]s|(?:reportWebVitals|setupTests|polyfills)\.[jt]s"
    r"|(?:spec|rails)_helper\.rb|Example(?:Unit|Instrumented)?Test\.\w+|components/ui/[a-z-]+\.[jt]sx"
    r"|jasmine-[\d.]+/[\w-]+\.js|lcov-report/[\w-]+\.js)$"
)


def is_library(entry: Entry) -> bool:
    """Whether its name says so. No evidence is looked for in a library."""
    return entry.exemptions is not Exemptions.NONE and bool(exclusion_reason(entry.inner_path))


def read_files(entries: Iterable[Entry], encoding: str | None) -> Iterator[SourceFile]:
    """All but libraries. Each entry keeps its document. Whoever judges the files will say why one can't be read."""
    for entry in entries:
        if not (entry.reason or is_library(entry)):
            try:
                entry.document = document_of(entry, encoding)
            except (NoCodeError, OSError):
                continue
            yield SourceFile(entry.submission, entry.path, entry.document)


def by_author(files: Iterable[SourceFile]) -> Authors:
    authors = defaultdict(list)
    for file in files:
        authors[file.submission or file.path].append(file)
    return authors


def handwritten(authors: Authors) -> Authors:
    """Without the files that a tool made."""
    kept = {name: [file for file in files if not _is_a_tools(file)] for name, files in authors.items()}
    return {name: files for name, files in kept.items() if files}


def _is_a_tools(file: SourceFile) -> bool:
    name = file.path.rpartition("/")[2]
    return bool(_STOCK.search(file.path) or exclusion_reason(name, "\n".join(file.document.lines)))
