"""The entry point for scanning a change: a branch, a range of commits, what is staged, or a patch file."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

import attrs

from aicd.code.git import Repository
from aicd.core.errors import InputError
from aicd.detector.saved import DEFAULT, Detector
from aicd.scan.arguments import PathName, Paths, as_detector, check_encoding, names_of
from aicd.scan.decide.decision import decide_change
from aicd.scan.history.change import Declared, declared_in_commits, declared_in_patch, declared_in_text
from aicd.scan.history.log import read_commits
from aicd.scan.pipeline import examine_change
from aicd.scan.policy.contributions import Contribution
from aicd.scan.policy.pull_requests import read_pull_request
from aicd.scan.policy.rules import POLICY_FILE, Policy, read_policy, stored_policy
from aicd.scan.read.archives import Unpacker
from aicd.scan.read.changes import Change
from aicd.scan.read.entries import as_text, is_code
from aicd.scan.read.ignoring import ProjectRules
from aicd.scan.read.revisions import blob_sizes, commits_to_compare, own_edits
from aicd.scan.read.roots import STANDARD_INPUT
from aicd.scan.read.scratch import scratch_space
from aicd.scan.read.sources import CopySources
from aicd.scan.read.templates import starter_code
from aicd.scan.read.versions import Selection, Versions, attribute_rules
from aicd.scan.results import Scan, scan_of, with_reasons
from aicd.scan.values.documents import Document, Exemptions
from aicd.scan.values.known import KnownCode

_PATCH_SUFFIXES = (".patch", ".diff")


class _Proposal(NamedTuple):
    """A change as it was read from a repository or from a patch."""

    subject: str
    change: Change
    paths: list[Path]
    """The files and folders to judge, from the top of the repository."""
    rules: ProjectRules
    contribution: Contribution
    declared: Declared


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
    policy: PathName | None = None,
    pull_request: PathName | None = None,
    pending: tuple[str, str] | None = None,
) -> Scan:
    """Judge what a change adds, and say what its commits declare.

    `base` is a branch to compare HEAD with, a range `A..B` or `A...B`, or a patch file, where "-" is standard input.
    With `staged`, the index takes the place of HEAD, and HEAD is the default base. `pending` is then the author and
    the message that it is about to be committed with. `policy` is a file to use in place of the base's own.
    """
    if not base and (base is not None or not staged):
        raise InputError("--diff needs the branch that the change is to be merged into, a range, or a patch file.")
    check_encoding(encoding)
    given, request = policy and read_policy(Path(policy)), pull_request and read_pull_request(Path(pull_request))
    with scratch_space() as scratch, ExitStack() as closing:
        if base and not staged and _is_patch(base):
            read = _from_patch(base, names_of(paths), encoding, given or None)
        else:
            first = Path(next(iter(names_of(paths)), "."))
            repository = closing.enter_context(Repository.around(first if first.is_dir() else first.parent))
            read = _from_repository(repository, base, names_of(paths), encoding, given or None, staged=staged)
        contribution, declared = attrs.evolve(read.contribution, pull_request=request or None), read.declared
        selection = Selection(
            ProjectRules() if everything else read.rules,
            (*names_of(exclude), *contribution.terms.exclude),
            exemptions=Exemptions.NONE if everything else Exemptions.CHECKED,
        )
        starter, detector = (
            KnownCode(starter_code(names_of(templates), Unpacker(scratch, encoding))),
            as_detector(detector),
        )
        scored, findings = examine_change(_documents(read, selection), detector, starter, listings=listings)
    if pending:
        contribution = attrs.evolve(contribution, messages=[*contribution.messages, pending])
        declared |= declared_in_text("message", *pending, contribution.terms.agents)
    if request:
        declared |= declared_in_text(
            "description", request.account or "", request.description, contribution.terms.agents
        )
    decision = decide_change(scored, findings, detector.false_positive_limit)
    agents = {path: declaration.agent for declaration, named in declared.items() for path in named}
    files = [
        attrs.evolve(it, declared=agents.get(it.path) or agents.get(it.path.rpartition("#")[0]))
        for it in decision.files
    ]
    has_messages = base or pending or request
    scan = scan_of(read.subject, attrs.evolve(decision, files=files), detector, is_change=True)
    scan = attrs.evolve(scan, declared=tuple(declared) if has_messages else None, contribution=contribution)
    return with_reasons(scan) if listings else scan


def _documents(read: _Proposal, selection: Selection) -> Iterator[Document]:
    for edit in read.change.edits:
        if (edit.blob or edit.reason) and (not read.paths or any(map(Path(edit.path).is_relative_to, read.paths))):
            yield from (it.document for it in read.change.additions(edit, selection.entry(edit.path)))


def _from_repository(
    repository: Repository,
    base: str | None,
    paths: Sequence[str],
    encoding: str | None,
    policy: Policy | None,
    *,
    staged: bool,
) -> _Proposal:
    for path in map(Path, paths):
        if not path.exists() or not path.resolve().is_relative_to(repository.top):
            raise InputError(f"There is no file or folder {as_text(str(path))!r} in the repository {repository.top}.")
    relation = "in" if ".." in (base or "") else "since"
    bases, head, target = compared = commits_to_compare(repository, base, staged=staged)
    edits = CopySources(repository).with_sources(own_edits(repository, compared), bases[0])
    # A partial clone that lacks source code is refused here, before that code could pass as unreadable.
    blob_sizes(repository, {blob for edit in edits if is_code(edit.path) for blob in edit.blobs})
    if any(edit.path == POLICY_FILE for edit in edits):
        stored_policy(repository, head or "")  # Once merged, a faulty policy would stop every later change.
    # The policy is read from the target's tip, since a branch's merge base can be older than the policy.
    contribution = Contribution(policy=policy or stored_policy(repository, target))
    revisions = [head or "HEAD", *(f"^{it}" for it in bases)]
    commits = list(read_commits(repository, *revisions, agents=contribution.terms.agents)) if base else []
    return _Proposal(
        ("staged changes" if staged else "changes") + (f" {relation} {as_text(base)}" if base else ""),
        Change(Versions.in_clone(repository, {blob for edit in edits for blob in edit.blobs}, encoding), edits),
        [Path(path).resolve().relative_to(repository.top) for path in paths],
        attribute_rules(repository, bases[0]),
        # A change's own `.mailmap` must not make its author a trusted one.
        attrs.evolve(contribution, messages=[(it.stated_author, it.message) for it in commits]),
        declared_in_commits(repository, commits),
    )


def _from_patch(name: str, paths: Sequence[str], encoding: str | None, policy: Policy | None) -> _Proposal:
    from aicd.scan.read.patches import read_patch

    edits, texts, messages = read_patch(name, encoding)
    contribution = Contribution(policy=policy, messages=[(it.author, it.text) for it, _ in messages], is_patch=True)
    return _Proposal(
        "the patch " + ("on standard input" if name == STANDARD_INPUT else as_text(Path(name).name)),
        Change(Versions(texts.get, {blob: len(text) for blob, text in texts.items()}, encoding), edits),
        list(map(Path, paths)),
        ProjectRules(),
        contribution,
        declared_in_patch(messages, contribution.terms.agents),
    )


def _is_patch(name: str) -> bool:
    """Return whether the name is a patch file. A revision wins, or a change could add a decoy file called `main`."""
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
