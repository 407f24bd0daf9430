"""A repository's commits, each read once and only when it is needed."""

import json
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from datetime import date
from importlib.metadata import version

import attrs
import numpy as np

from aicd.code.git import Repository
from aicd.core.errors import InputError
from aicd.core.events import note, progress
from aicd.core.parallel import batches_of, map_in_workers
from aicd.detector.saved import Detector
from aicd.scan.history.cache import Cache, open_cache
from aicd.scan.history.claims import Declaration
from aicd.scan.history.declared import LineRecords, declaration, with_lines
from aicd.scan.history.log import Commit, old_commits, read_commits, shallow_boundary
from aicd.scan.history.reader import Reader
from aicd.scan.policy.rules import stored_policy
from aicd.scan.read.versions import Selection, attribute_rules
from aicd.scan.score.scoring import score_all
from aicd.scan.score.workers import MAX_WORKERS, can_be_copied

# A file's text is decoded once within a batch, so a larger one is quicker.
_COMMITS_AT_ONCE = 300
# Fewer commits than this are read sooner than the workers can start.
_MIN_PARALLEL_COMMITS = 400
_PROBE = "".join(f"// Add item {at} to the total.\ntotal = add(total, items[{at}]);\n" for at in range(8))


@attrs.define(kw_only=True)
class Project:
    repository: Repository
    reader: Reader
    cache: Cache
    records: LineRecords
    commits: list[Commit]
    """All the commits that lead to the tip, parents first."""
    old: set[str]
    cut_off: set[str]
    """The commits whose parents a shallow clone lacks."""
    newly_read: set[str] = attrs.field(factory=set)
    partly_read: int = 0
    """How many commits have files that the clone lacks."""

    def read(self, commits: Iterable[Commit]) -> None:
        """Read those of the commits that are not in the cache, and add them to it."""
        missing = [commit for commit in commits if commit.id not in self.newly_read and commit not in self.cache]
        batches = list(batches_of(missing, _COMMITS_AT_ONCE))
        is_large = len(missing) >= _MIN_PARALLEL_COMMITS and can_be_copied(self.reader.detector)
        readings = map_in_workers(self.reader.read, batches, MAX_WORKERS if is_large else 1)
        with progress("Reading commits", len(missing)) as advance, closing(readings):
            for batch, found in zip(batches, readings, strict=True):
                self.cache.add(batch, found)
                self.newly_read.update(commit.id for commit in batch)
                self.partly_read += sum(it.summary.is_partial for it in found)
                advance(len(batch))

    def declaration(self, commit: Commit) -> Declaration | None:
        """Return a commit's declaration, if it has one. The commit must have been read."""
        claims = self.records.claims(commit.id)
        declared = declaration(commit, claims)
        if not (declared and claims):
            return declared
        new = [
            (file.path, np.array([at for run in file.new for at in range(*run)], dtype=int))
            for file in self.cache.files(commit)
        ]
        return with_lines(declared, claims, new)


@contextmanager
def open_project(
    repository: Repository,
    tip: str,
    detector: Detector,
    *,
    human_before: date,
    patterns: tuple[str, ...] = (),
    encoding: str | None = None,
    cache: bool = True,
) -> Iterator[Project]:
    try:
        policy = stored_policy(repository, tip)
    except InputError as error:
        policy = None
        note(f"{error} Its `agents` and `exclude` were not applied.", warning=True)
    patterns += policy.exclude if policy else ()
    attributes = sorted(it for it in repository.files(tip).items() if it[0].endswith(".gitattributes"))
    settings = json.dumps([version("aicd-detect"), _behaviour(detector), attributes, patterns, encoding])
    with open_cache(repository.top, settings, keep=cache) as opened:
        project = Project(
            repository=repository,
            reader=Reader(repository.top, Selection(attribute_rules(repository, tip), patterns, encoding), detector),
            cache=opened,
            records=LineRecords(repository, tip),
            commits=list(read_commits(repository, tip, agents=policy.agents if policy else ())),
            old=set(old_commits(repository, tip, human_before)),
            cut_off=shallow_boundary(repository),
        )
        yield project
    project.records.warn_of_unreadable()
    note(f"Commits read: {len(project.newly_read):,}. Any others that were needed came from the cache.")


def _behaviour(detector: Detector) -> object:
    """Return a cache key for the detector. The probe's score reveals the numeric precision that it runs in."""
    return detector.fingerprint(), score_all(detector, [(_PROBE, detector.settings.languages[0])])
