"""Put found evidence on a scan's files. It changes no score and flags nothing, but it withholds `likely-human`."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import attrs

from aicd.core.decisions import LIKELY_HUMAN, UNCERTAIN
from aicd.scan.find.api import Findings
from aicd.scan.read.entries import Entry
from aicd.scan.results import CommitFinding, FileResult, Scan
from aicd.scan.score.found_kinds import found_in, points_to_a_model
from aicd.scan.score.judge import Judge


def with_findings(scan: Scan, findings: Findings) -> Scan:
    for file in scan.files:
        file.findings = (*file.findings, *findings.of_file(file.path), *findings.shared_in(file.path))
        if file.verdict == LIKELY_HUMAN and (telling := list(filter(points_to_a_model, file.findings))):
            file.verdict, file.reason = UNCERTAIN, f"it scores as people's code does, but has {found_in(telling)}"
    return attrs.evolve(scan, shared=tuple(findings.shared))


def with_timelines(scan: Scan, entries: Sequence[Entry], judge: Judge, only: str | None) -> Scan:
    """Add the commits of each submission that is a clone, or with `only` of that one."""
    if not (clones := _clones(entries)):
        return scan
    from aicd.scan.history.timeline import read_timelines

    timelines = read_timelines(clones, judge.detector, known=judge.known, encoding=judge.encoding, only=only)
    files: dict[str | None, list[FileResult]] = defaultdict(list)
    for file in scan.files:
        files[file.submission].append(file)
    for name, timeline in timelines.items():
        # What is about no one file goes to the largest.
        largest = max(files[name], key=lambda it: it.lines)
        for record in timeline.findings():
            file = next((it for it in files[name] if it.path.endswith(f"/{record.get('path')}")), largest)
            file.findings += (CommitFinding(record["kind"], record["commit"], record["text"]),)
    return attrs.evolve(scan, timelines=timelines)


def _clones(entries: Sequence[Entry]) -> dict[str, Path]:
    """Each submission's own folder, or the one just below it, if that is the top of a repository."""
    folders: dict[str, dict[Path, None]] = defaultdict(dict)
    for entry in entries:
        if entry.submission and isinstance(entry.location, str) and (depth := entry.own_path.count("/")):
            above = list(Path(entry.location).parents)[:depth]
            folders[entry.submission] |= dict.fromkeys(above[:-3:-1])
    tops = {name: next((it for it in own if (it / ".git").is_dir()), None) for name, own in folders.items()}
    return {name: top for name, top in tops.items() if top}
