"""From the paths that a user names to the entries of a scan."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from aicd.code.exclusions import INSTALLED, exclusion_reason, installed_folder
from aicd.scan.classes.grouping import AUTO, NONE, assign_submissions, look_handed_in
from aicd.scan.reading.archives import Unpacker
from aicd.scan.reading.entries import EMPTY_FOLDER, UNSUPPORTED, Entry, Exemptions, size_refusal
from aicd.scan.reading.ignoring import RULE_FILES, ProjectRules, exclude
from aicd.scan.reading.roots import Root, is_closed, open_archives


def gather(
    roots: list[Root], unpacker: Unpacker, *, group: str, handed_in: bool, patterns: Sequence[str], everything: bool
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
        root.set_real_paths()
    if handed_in:
        assign_submissions(roots, group)
    entries = [entry for root in roots for entry in root.entries]
    if handed_in:
        exclude(entries, patterns)
    for entry in entries:
        if is_closed(entry):
            entry.reason = "an archive in a project: name it to have it scanned"
        elif everything:
            entry.exemptions = Exemptions.NONE
        elif handed_in:
            entry.exemptions = Exemptions.CHECKED
            if not entry.reason and installed_folder(entry.inner_path):
                entry.reason = INSTALLED
        elif entry.exemptions is Exemptions.TRUSTED and entry.reason in (None, UNSUPPORTED):
            entry.reason = exclusion_reason(entry.inner_path) or entry.reason
    return _without_idle_folders(entries)


def _drop_repeats(roots: list[Root]) -> None:
    """A file that two of the paths lead to counts once."""
    seen: set[str] = set()
    for root in roots if len(roots) > 1 else ():
        root.set_real_paths()
        root.entries = [entry for entry in root.entries if entry.real_path not in seen]
        seen.update(entry.real_path for entry in root.entries if entry.real_path)


def _apply_project_rules(root: Root) -> None:
    rules, prefix = _inherited_rules(root)
    for entry in root.entries:
        if entry.inner_path.endswith(RULE_FILES) and entry.location and not size_refusal(entry.size):
            with suppress(OSError):
                rules.add(prefix + entry.inner_path, entry.read())
    for entry in root.entries:
        if not entry.reason:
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
