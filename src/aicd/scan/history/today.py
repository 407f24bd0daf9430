"""Count a project's current lines by who wrote them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from aicd.code.exclusions import exclusion_reason
from aicd.code.git import Repository
from aicd.code.length import filled_positions
from aicd.core.events import progress
from aicd.core.rows import Array
from aicd.scan.history.blame import Blamed
from aicd.scan.history.claims import AGENT, ASSISTED, Claim
from aicd.scan.history.declared import NO_CLAIM, LineRecords, claims_on
from aicd.scan.history.results import INFERRED, PERSON, UNKNOWN, CommitResult, Lines
from aicd.scan.read.entries import as_text, is_code
from aicd.scan.read.versions import Selection, Versions
from aicd.scan.values.documents import Exemptions


class File(NamedTuple):
    path: str
    blob: str
    positions: Array
    """The positions of its non-blank lines."""


def source_files(repository: Repository, tip: str, selection: Selection) -> list[File]:
    blobs = repository.files(tip)
    entries = {path: entry for path in blobs if is_code(path) and not (entry := selection.entry(path)).reason}
    versions, files = Versions.in_clone(repository, {blobs[path] for path in entries}, selection.encoding), []
    with progress("Reading today's files", len(entries)) as advance:
        for path, entry in entries.items():
            document = versions.document(path, blobs[path])
            is_own = document and (entry.exemptions is Exemptions.NONE or not exclusion_reason(path, document.text))
            if filled := filled_positions(document.lines if document and is_own else ()):
                files.append(File(as_text(path), blobs[path], np.array(filled, dtype=np.int32)))
            advance(1)
    return files


def count_lines(
    files: list[File],
    blamed: Iterable[Blamed],
    results: Mapping[str, CommitResult],
    records: LineRecords,
    *,
    inferred_authors: bool,
) -> Lines:
    """Count the blamed lines by origin. Those from a commit that is missing from `results` count as unknown."""
    lines, folders = Lines(), [_folders(file.path) for file in files]
    claims: tuple[str, list[Claim]] = "", []
    for part in blamed:
        result = results.get(part.commit.id) if part.commit else None
        if result and claims[0] != result.commit:
            claims = result.commit, records.claims(result.commit)
        for origin, agents, numbers in _origins(part, result, claims[1]):
            lines.total[origin] += len(numbers)
            for number, count in Counter(numbers.tolist()).items():
                for folder in folders[number]:
                    lines.by_folder.setdefault(folder, Counter())[origin] += count
            for agent in agents:
                lines.by_agent.setdefault(agent, Counter())[origin] += len(numbers)
            if result:
                lines.by_month.setdefault(f"{result.day:%Y-%m}", Counter())[origin] += len(numbers)
                shown = UNKNOWN if origin == INFERRED and not inferred_authors else origin
                lines.by_author.setdefault(result.author, Counter())[shown] += len(numbers)
    return lines


def _origins(
    part: Blamed, result: CommitResult | None, claims: list[Claim]
) -> Iterator[tuple[str, Sequence[str], Array]]:
    """Yield each origin among the lines, with its agents and file indexes. Line records override the commit's own."""
    if not result:
        yield UNKNOWN, (), part.files
        return
    holding = claims_on(claims, part.path, part.positions)
    for index in np.unique(holding).tolist():
        numbers = part.files[holding == index]
        if index != NO_CLAIM:
            claim = claims[index]
            origin = ASSISTED if claim.is_shared else AGENT
            yield (origin, [claim.agent], numbers) if claim.agent else (PERSON, (), numbers)
        elif not result.declaration:
            yield result.origin, (), numbers
        elif part.commit and part.commit.signatures:
            yield result.origin, result.declaration.agents, numbers
        else:
            yield UNKNOWN, (), numbers


def _folders(path: str) -> list[str]:
    names = path.split("/")[:-1]
    return ["/".join(names[: depth + 1]) for depth in range(len(names))] or ["."]
