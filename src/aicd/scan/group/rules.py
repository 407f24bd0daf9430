"""Skip the files that the git rules of a project, or of the repository around a class, leave out."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from aicd.code.exclusions import exclusion_reason
from aicd.code.git import Repository
from aicd.core.errors import InputError
from aicd.scan.read.entries import FOREIGN_ARCHIVE, UNSUPPORTED, Entry, as_text, size_refusal
from aicd.scan.read.ignoring import IGNORED, RULE_FILES, ProjectRules
from aicd.scan.read.roots import Root, is_unopened_archive
from aicd.scan.values.documents import Exemptions


def rules_of(root: Root, entries: Iterable[Entry] = ()) -> tuple[ProjectRules, str | None]:
    """Return the rules in these entries and above the root, and the root's path within its work tree, if it has one."""
    rules, top, start = ProjectRules(), root.work_tree, None
    if root.folder and top:
        below = root.folder.relative_to(top)
        for relative in (folder / name for folder in below.parents for name in RULE_FILES):
            file = top / relative
            with suppress(OSError):
                if file.is_file() and not file.is_symlink() and not size_refusal(file.stat().st_size):
                    rules.add(relative.as_posix(), file.read_bytes())
        start = f"{below.as_posix()}/".removeprefix("./")
        # The user asked for this ignored folder by name, so it is scanned as if outside the work tree.
        if start and rules.ignores(start):
            rules, start = ProjectRules(), None
    for entry in entries:
        if entry.inner_path.endswith(RULE_FILES) and not size_refusal(entry.size):
            rules.add((start or "") + entry.inner_path, entry.peek())
    return rules, start


def project_entries(root: Root, *, everything: bool) -> list[Entry]:
    """Return a project's entries, with a skip reason on each ignored, vendored or generated file."""
    rules, start = rules_of(root, root.entries)

    def ruled(entry: Entry) -> Entry:
        if not everything and entry.may_hold_code:
            entry = rules.apply(entry, (start or "") + entry.inner_path)
        if root.folder and (is_unopened_archive(entry) or entry.reason == FOREIGN_ARCHIVE):
            return entry.skipped(
                f"an archive in a project: {'name' if is_unopened_archive(entry) else 'unpack'} it to have it scanned"
            )
        is_open = entry.exemptions is Exemptions.TRUSTED and (entry.may_hold_code or entry.reason == UNSUPPORTED)
        return entry.skipped(exclusion_reason(entry.inner_path)) if is_open and not everything else entry

    return list(map(ruled, root.entries))


def without_private_files(root: Root, placed: Sequence[Entry], *, is_alone: bool) -> list[Entry]:
    """Skip untracked files that git ignores, so that a project scanned as a class doesn't expose its local settings.

    A student's own rules count only if theirs is the only submission. `placed` has one item for each of the root's
    entries.
    """
    pairs = list(zip(root.entries, placed, strict=True))
    owners = {it.submission for it in placed if it.submission and it.may_hold_code}
    rules, start = rules_of(root, (listed for listed, it in pairs if not it.submission or is_alone))
    ignored = {
        it: listed for listed, it in pairs if it.may_hold_code and rules.ignores((start or "") + listed.inner_path)
    }
    if ignored and root.folder and start is not None:
        with suppress(InputError):
            names = Repository(root.folder, search_upwards=True).output("ls-files", "-z").split(b"\0")
            tracked = {as_text(name.decode(errors="surrogateescape")) for name in names}
            ignored = {it: listed for it, listed in ignored.items() if start + listed.inner_path not in tracked}
    # If the rules ignore most submissions entirely, they only serve to keep the class out of git.
    if 2 * len({it.submission for it in placed if it.may_hold_code and it not in ignored} & owners) < len(owners):
        return list(placed)
    return [it.skipped(IGNORED) if it in ignored else it for it in placed]
