"""From the paths that a user names to the entries of a scan."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from aicd.code.exclusions import INSTALLED, exclusion_reason, installed_folder
from aicd.scan.group.grouping import claim_entries
from aicd.scan.group.hints import look_handed_in
from aicd.scan.group.naming import name_submissions
from aicd.scan.group.owners import AUTO, NONE
from aicd.scan.group.roster import Roster
from aicd.scan.group.vocabulary import is_collection
from aicd.scan.read.archives import Unpacker
from aicd.scan.read.copies import skip_autosaves, skip_duplicates
from aicd.scan.read.documents import other_parts
from aicd.scan.read.entries import EMPTY_FOLDER, FOREIGN_ARCHIVE, UNSUPPORTED, Entry, size_refusal
from aicd.scan.read.ignoring import RULE_FILES, ProjectRules, exclude
from aicd.scan.read.roots import Root, is_closed, open_archives
from aicd.scan.values.documents import Exemptions


def gather(
    roots: list[Root],
    unpacker: Unpacker,
    *,
    group: str,
    roster: Roster | None,
    handed_in: bool,
    patterns: Sequence[str],
    everything: bool,
) -> list[Entry]:
    """Every file once, each with its submission, and with the reason if it is not to be read."""
    _drop_repeats(roots)
    handed_in = group != NONE and (handed_in or group != AUTO or look_handed_in(roots))
    for root in roots:
        exclude(root.entries, patterns)
        if handed_in:
            open_archives(root, unpacker)
            exclude(root.entries, patterns)
        elif not everything:
            _apply_project_rules(root)
        if root.folder and not handed_in:
            _pass_over_archives(root)
    absent = name_submissions(claim_entries(roots, group, roster), roster) if handed_in else []
    entries = [entry for root in roots for entry in root.entries]
    if handed_in:
        exclude(entries, patterns)
    for entry in entries:
        entry.encoding = unpacker.encoding
        if everything:
            entry.exemptions = Exemptions.NONE
        elif handed_in:
            entry.exemptions = Exemptions.CHECKED
            if (not entry.reason or entry.unjudged) and installed_folder(entry.inner_path):
                entry.reason = INSTALLED
        elif entry.exemptions is Exemptions.TRUSTED and (entry.reason in (None, UNSUPPORTED) or entry.unjudged):
            entry.reason = exclusion_reason(entry.inner_path) or entry.reason
    skip_autosaves(entries)
    skip_duplicates(entries)
    return [part for it in _without_idle_folders(entries) for part in (it, *other_parts(it))] + absent


def _drop_repeats(roots: list[Root]) -> None:
    """A file that two of the paths lead to counts once."""
    seen: set[str] = set()
    for root in roots if len(roots) > 1 else ():
        root.entries = [entry for entry in root.entries if entry.real_path not in seen]
        seen.update(entry.real_path for entry in root.entries if entry.real_path)


def _pass_over_archives(root: Root) -> None:
    for entry in root.entries:
        if is_closed(entry):
            entry.reason = "an archive in a project: name it to have it scanned"
        elif entry.reason == FOREIGN_ARCHIVE:
            entry.reason = "an archive in a project: unpack it to have it scanned"


def _apply_project_rules(root: Root) -> None:
    rules, prefix = _inherited_rules(root)
    for entry in root.entries:
        if entry.inner_path.endswith(RULE_FILES) and not size_refusal(entry.size):
            # A course's repository may hold submissions, whose rules are not the teacher's.
            above = (prefix + entry.inner_path).split("/")[:-2]
            if not any(map(is_collection, above)):
                rules.add(prefix + entry.inner_path, entry.peek())
    for entry in root.entries:
        if not entry.reason or entry.unjudged:
            rules.apply(entry, prefix + entry.inner_path)


def _inherited_rules(root: Root) -> tuple[ProjectRules, str]:
    """The rules from above a folder within its repository, and its path from there."""
    rules, top = ProjectRules(), root.work_tree
    if not (root.folder and top) or top == root.folder:
        return rules, ""
    below = root.folder.relative_to(top)
    for relative in (folder / name for folder in below.parents for name in RULE_FILES):
        file = top / relative
        with suppress(OSError):
            if file.is_file() and not file.is_symlink() and not size_refusal(file.stat().st_size):
                rules.add(relative.as_posix(), file.read_bytes())
    prefix = f"{below.as_posix()}/"
    # To name an ignored folder is to ask for it.
    return (ProjectRules(), "") if rules.ignores(prefix) else (rules, prefix)


def _without_idle_folders(entries: list[Entry]) -> list[Entry]:
    """An empty folder is listed only where a student would otherwise go missing."""
    listed = Counter(entry.submission for entry in entries if entry.reason != EMPTY_FOLDER)
    kept = []
    for entry in entries:
        if entry.reason != EMPTY_FOLDER or (entry.submission and not listed[entry.submission]):
            listed[entry.submission] += 1
            kept.append(entry)
    return kept
