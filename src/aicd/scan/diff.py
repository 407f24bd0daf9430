"""The way to scan a change: a branch, a range of commits, what is staged, or a patch file."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from itertools import chain
from pathlib import Path

import attrs

from aicd.code.git import Repository
from aicd.core.errors import InputError
from aicd.detector.saved import DEFAULT, Detector
from aicd.scan.arguments import PathName, Paths, check_encoding, names_of, opened
from aicd.scan.decide.decision import decide
from aicd.scan.history.change import Declared, declared_in_commits, declared_in_patch
from aicd.scan.pipeline import examine_project
from aicd.scan.read.archives import Unpacker
from aicd.scan.read.changes import ChangeReader
from aicd.scan.read.copies import skip_autosaves
from aicd.scan.read.entries import as_text
from aicd.scan.read.revisions import comparison
from aicd.scan.read.roots import STANDARD_INPUT
from aicd.scan.read.scratch import scratch_space
from aicd.scan.read.templates import starter_code
from aicd.scan.results import Scan, scan_of, with_reasons
from aicd.scan.values.known import KnownCode

_PATCH_SUFFIXES = (".patch", ".diff")


def scan_diff(
    base: str | None = None,
    detector: Detector | PathName = DEFAULT,
    *,
    staged: bool = False,
    paths: Paths = (),
    templates: Paths = (),
    exclude: Iterable[str] = (),
    encoding: str | None = None,
    everything: bool = False,
    listings: bool = False,
) -> Scan:
    """Judge what a change adds, and say what its commits declare.

    `base` is a branch to compare HEAD with, a range `A..B` or `A...B`, or a patch file, where "-" is standard input.
    With `staged`, the index takes the place of HEAD, and HEAD is the default base.
    """
    if not base and (base is not None or not staged):
        raise InputError("--diff needs the branch that the change is to be merged into, a range, or a patch file.")
    check_encoding(encoding)
    with scratch_space() as scratch, ExitStack() as closing:
        reader = ChangeReader(scratch, encoding, names_of(exclude), everything)
        if base and not staged and _is_patch(base):
            subject = "the patch " + ("on standard input" if base == STANDARD_INPUT else as_text(Path(base).name))
            removed, declared = _from_patch(reader, base, names_of(paths))
        else:
            relation = "in" if ".." in (base or "") else "since"
            subject = ("staged changes" if staged else "changes") + (f" {relation} {as_text(base)}" if base else "")
            first = Path(next(iter(names_of(paths)), "."))
            repository = closing.enter_context(Repository.around(first if first.is_dir() else first.parent))
            bases, head = compared = comparison(repository, base, staged=staged)
            removed = reader.read(repository, compared, names_of(paths))
            declared = declared_in_commits(repository, bases, head or "HEAD") if base else None
        known = KnownCode(chain(starter_code(names_of(templates), Unpacker(scratch, encoding)), removed))
        detector = opened(detector)
        scored, findings = examine_project(skip_autosaves(reader.entries), detector, known, listings=listings)
    scan = scan_of(subject, decide(scored, findings, detector.false_positive_limit), detector, is_change=True)
    agents = {path: declaration.agent for declaration, named in (declared or {}).items() for path in named}
    files = [
        attrs.evolve(it, declared=agents.get(it.path) or agents.get(it.path.rpartition("#")[0])) for it in scan.files
    ]
    scan = attrs.evolve(scan, files=files, declared=None if declared is None else tuple(declared))
    return with_reasons(scan, detector) if listings else scan


def _from_patch(reader: ChangeReader, name: str, paths: list[str]) -> tuple[Iterator[list[str]], Declared | None]:
    from aicd.scan.read.patches import read_patch

    patch = read_patch(name, reader.encoding)
    return reader.read_patch(patch.files, paths), declared_in_patch(patch.messages)


def _is_patch(name: str) -> bool:
    """A revision comes first, or a change could add a file called `main` and have that judged in its place."""
    path = Path(name)
    if name == STANDARD_INPUT:
        return True
    is_named_so = path.suffix.lower() in _PATCH_SUFFIXES
    with suppress(InputError), Repository.around(Path()) as repository:
        if repository.commit(name) or repository.commit(f"refs/remotes/origin/{name}"):
            return False
        if not is_named_so and repository.answer("cat-file", "-t", f"HEAD:./{name}"):
            return False
    if is_named_so and not path.exists():
        raise InputError(f"There is no patch file {as_text(name)!r}.")
    return path.exists() and not path.is_dir()
