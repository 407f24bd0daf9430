"""Turn the paths that the user names into a scan's entries, grouped by submission."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import attrs

from aicd.code.exclusions import INSTALLED, installed_folder
from aicd.scan.group.ambiguity import AUTO, NONE
from aicd.scan.group.grouping import find_claims
from aicd.scan.group.naming import identify
from aicd.scan.group.owners import Claim, Owner
from aicd.scan.group.projects import looks_handed_in
from aicd.scan.group.roster import Roster
from aicd.scan.group.rules import project_entries, rules_of, without_private_files
from aicd.scan.group.tree import Node, tree_of
from aicd.scan.read.archives import Unpacker
from aicd.scan.read.clones import Clone
from aicd.scan.read.copies import skip_autosaves, skip_duplicates
from aicd.scan.read.documents import other_parts
from aicd.scan.read.entries import EMPTY_FOLDER, Entry, Identity
from aicd.scan.read.ignoring import exclude
from aicd.scan.read.roots import Root, open_archives
from aicd.scan.values.documents import Exemptions

REPLACED = "replaced by a later attempt"


class Gathered(NamedTuple):
    entries: list[Entry]
    """Every file once, each with its submission, and with the reason if it is not to be read."""
    clones: dict[str, Clone]
    """The history of each submission that is a git repository."""


def gather(
    roots: Sequence[Root],
    unpacker: Unpacker,
    *,
    group: str = AUTO,
    roster: Roster | None = None,
    handed_in: bool = False,
    has_starter: bool = False,
    patterns: Sequence[str] = (),
    everything: bool = False,
) -> Gathered:
    """List the files and group them by submission. Unless `handed_in` or `group` says, the layout decides how."""
    roots = list(_without_repeats(roots, patterns))
    in_class = _are_handed_in(roots, has_starter) if group == AUTO and not handed_in else [group != NONE] * len(roots)
    classes = {at: open_archives(root, unpacker) for at, root in enumerate(roots) if in_class[at]}
    classes = {at: attrs.evolve(root, entries=exclude(root.entries, patterns)) for at, root in classes.items()}
    claims = find_claims(list(map(tree_of, classes.values())), group, roster) if classes else []
    identities, absent = identify(claims, roster)
    placed, entries = _placed(claims, identities), []
    for at, root in enumerate(roots):
        if at not in classes:
            entries += project_entries(root, everything=everything)
            continue
        own = exclude((placed.get(it, it) for it in classes[at].entries), patterns)
        if not everything:
            own = without_private_files(classes[at], list(map(_checked, own)), is_alone=len(identities) == 1)
        entries += own
    if everything:
        entries = [attrs.evolve(it, exemptions=Exemptions.NONE) for it in entries]
    entries = _without_empty_folders(skip_duplicates(skip_autosaves(entries)))
    clones = {identities[it.owner][0]: it.node.history for it in claims[::-1] if it.owner and it.node.history}
    return Gathered([part for it in entries for part in (it, *other_parts(it))] + absent, clones)


def _without_repeats(roots: Sequence[Root], patterns: Sequence[str]) -> Iterator[Root]:
    """Yield the roots with exclusions applied, and without any file that an earlier root already has."""
    seen: set[str] = set()
    for root in roots:
        yield attrs.evolve(root, entries=exclude((it for it in root.entries if it.real_path not in seen), patterns))
        seen.update(entry.real_path for entry in root.entries if entry.real_path)


def _are_handed_in(roots: list[Root], has_starter: bool) -> list[bool]:
    """Return for each root whether it holds submissions. If one does, so do all that are outside a git work tree."""
    files = Node("", "", is_file=False, items={it.name: tree_of(it) for it in roots if it.is_file})
    in_work_tree = [rules_of(it)[1] is not None for it in roots]
    looks = [
        looks_handed_in(root, has_starter=has_starter, is_in_work_tree=inside, alone=len(roots) == 1)
        for root, inside in zip(roots, in_work_tree, strict=True)
    ]
    is_class = any(looks) or (len(files.items) > 1 and files.is_export)
    return [look or (is_class and not inside) for look, inside in zip(looks, in_work_tree, strict=True)]


def _placed(claims: list[Claim], identities: Mapping[Owner, tuple[str, Identity]]) -> dict[Entry, Entry]:
    """Return each claimed entry with its owner, and with its paths cut down to what lies within the submission."""
    placed: dict[Entry, Entry] = {}
    versions: dict[tuple[object, ...], dict[Entry, int]] = defaultdict(dict)
    for node, owner, upload, reason in claims:
        for entry in (entry for it in node.walk() for entry in it.entries):
            if not owner:
                placed[entry] = placed.get(entry, entry).skipped(reason)
                continue
            within = [] if node.is_file and not node.depth else entry.inner_path.rstrip("/").split("/")[node.depth :]
            placed[entry] = attrs.evolve(
                entry,
                submission=identities[owner][0],
                identity=identities[owner][1],
                inner_path="/".join(within) or node.name,
                own_path="/".join(filter(None, [node.name, *within])),
            )
            if upload and upload.attempt:
                versions[owner, owner.section, upload.file_name, *within][entry] = upload.attempt
    for attempts in versions.values():
        # A later attempt that can't be read replaces nothing.
        latest = max((number for it, number in attempts.items() if not it.reason), default=0)
        placed |= {it: placed[it].skipped(REPLACED) for it, number in attempts.items() if number < latest}
    return placed


def _checked(entry: Entry) -> Entry:
    reason = INSTALLED if entry.may_hold_code and installed_folder(entry.inner_path) else entry.reason
    return attrs.evolve(entry, exemptions=Exemptions.CHECKED, reason=reason)


def _without_empty_folders(entries: list[Entry]) -> list[Entry]:
    """Drop the entries of empty folders, unless that would leave a student with no entry."""
    listed = Counter(entry.submission for entry in entries if entry.reason != EMPTY_FOLDER)
    kept = []
    for entry in entries:
        if entry.reason != EMPTY_FOLDER or (entry.submission and not listed[entry.submission]):
            listed[entry.submission] += 1
            kept.append(entry)
    return kept
