"""The entry point for analysing a repository's history."""

import os
from collections.abc import Iterable
from datetime import date
from pathlib import Path

from aicd.code.git import Repository
from aicd.core.errors import InputError
from aicd.detector.saved import DEFAULT, Detector
from aicd.output.text import counted
from aicd.scan.arguments import PathName, as_detector, check_encoding, names_of
from aicd.scan.history.blame import blame, ignored_commits
from aicd.scan.history.inference import commit_result
from aicd.scan.history.log import CHATGPT_RELEASE, commit_ids, resolve_range
from aicd.scan.history.project import Project, open_project
from aicd.scan.history.results import CommitResult, History, Lines
from aicd.scan.history.today import count_lines, source_files
from aicd.scan.read.entries import as_text


def read_history(
    repository: PathName = ".",
    detector: Detector | PathName = DEFAULT,
    *,
    revisions: str = "HEAD",
    since: date | None = None,
    until: date | None = None,
    human_before: date = CHATGPT_RELEASE,
    exclude: Iterable[str] = (),
    encoding: str | None = None,
    lines: bool = True,
    inferred_authors: bool = False,
    cache: bool = True,
    listings: bool = False,
) -> History:
    """Return what each commit in `revisions` (`B` or `A..B`) declares, and the verdict on its code.

    `since` and `until` are inclusive author dates. `lines` also traces every line in B to its commit. `listings` keeps
    each commit's message and new lines, for the HTML page.
    """
    if since and until and since > until:
        raise InputError(f"--since {since} is after --until {until}.")
    check_encoding(encoding)
    detector = as_detector(detector)
    with Repository(Path(repository), search_upwards=True) as git:
        tip, wanted_revisions = resolve_range(git, revisions)
        wanted = set(commit_ids(git, *wanted_revisions))
        patterns = tuple(names_of(exclude))
        with open_project(
            git, tip, detector, human_before=human_before, patterns=patterns, encoding=encoding, cache=cache
        ) as project:
            listed = [
                commit
                for commit in reversed(project.commits)
                if commit.id in wanted and (since or date.min) <= commit.day <= (until or date.max)
            ]
            ignored = ignored_commits(git, tip)
            project.read(needed := project.commits if lines else listed[::-1])
            results = {it.id: commit_result(project, it, is_ignored=it.id in ignored) for it in needed}
            for commit in listed if listings else ():
                results[commit.id].listing = project.cache.listing(commit)
            return History(
                name=as_text(_name(Path(repository), git.top)),
                scope=as_text(revisions) + f" from {since}" * bool(since) + f" to {until}" * bool(until),
                is_whole=len(listed) == len(project.commits),
                tip=tip,
                commits=[results[commit.id] for commit in listed],
                lines=_lines(project, tip, results, ignored, inferred_authors) if lines else None,
                human_before=human_before,
                detector=Path(detector.name).name,
                false_positive_limit=detector.false_positive_limit,
                measured=detector.settings.measured,
                hidden=_hidden(project),
                inferred_authors=inferred_authors,
            )


def _name(given: Path, top: Path) -> str:
    """Return the repository's name. If the user gave a link, that is the link's name."""
    folder = Path(os.path.abspath(given)) if given.resolve() == top else top  # noqa: PTH100
    return (folder.parent if folder.name == ".git" else folder).name


def _lines(
    project: Project, tip: str, results: dict[str, CommitResult], ignored: set[str], inferred_authors: bool
) -> Lines:
    files = source_files(project.repository, tip, project.reader.selection)
    blamed = blame([(it.blob, it.positions) for it in files], project.commits, project.cache.files, ignored)
    # Lines from before a shallow clone's boundary can't be traced, unless that commit is itself older than the models.
    traceable = {name: it for name, it in results.items() if name not in project.cut_off or it.is_old}
    return count_lines(files, blamed, traceable, project.records, inferred_authors=inferred_authors)


def _hidden(project: Project) -> str | None:
    sentences = []
    if days := [commit.day for commit in project.commits if commit.id in project.cut_off]:
        sentences.append(
            f"This is a shallow clone. It hides the commits before {max(days)}, with all that they declare, and it "
            "can't show who wrote the lines that come from them. `git fetch --unshallow` gets the rest."
        )
    if project.partly_read:
        sentences.append(
            f"This clone lacks some files of {counted(project.partly_read, 'commit')}. Those files were not scored, "
            "and the lines that come from them count as unknown. A clone without --filter has them."
        )
    return " ".join(sentences) or None
