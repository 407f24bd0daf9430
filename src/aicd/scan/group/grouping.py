"""Find the folders that have one item per student, and assign each file to its student."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

import attrs

from aicd.core.errors import InputError
from aicd.scan.group.ambiguity import AUTO, FILES, NONE
from aicd.scan.group.downloads import join_downloads
from aicd.scan.group.exports import Export, platform_named, platform_names, read_export
from aicd.scan.group.owners import (
    Claim,
    Owner,
    export_claims,
    is_named_like,
    plain_claims,
    refuse_doubtful_names,
    shape_of,
)
from aicd.scan.group.projects import is_one_project
from aicd.scan.group.roster import Roster
from aicd.scan.group.sections import holds_late_work, refuse_a_class_in_a_project, refuse_sections
from aicd.scan.group.tree import STUDENTS_PER_SIGN, Node
from aicd.scan.group.vocabulary import is_collection, is_for_late_work, is_table_or_page

# A teacher may keep a few folders, such as the starter code, beside the one with the submissions.
_MAX_BESIDE_A_COLLECTION = 4


def find_claims(trees: list[Node], group: str, roster: Roster | None) -> list[Claim]:
    """Return the files and folders that each submission consists of. `group` is the value of `--group`."""
    if not (group in (AUTO, FILES, *platform_names()) or group.isdecimal()):
        return _claims_by_pattern(trees, group)
    grouper, claims = _Grouper(group, roster), list[Claim]()
    # The paths that are one submission each may be an export's files, which the shell has listed.
    siblings: dict[str, dict[str, Node]] = defaultdict(dict)
    for tree in trees:
        if grouper.is_one_submission(tree, alone=len(trees) == 1):
            siblings[tree.path.rpartition("/")[0]][tree.name] = tree
        else:
            claims += grouper.within(tree, tree.path)
    for path, items in siblings.items():
        claims += grouper.of_items(Node("", path, is_file=False, items=items), list(items.values()), path)
    if group in platform_names() and not any(it.upload for it in claims):
        example = f" One of them is {claims[0].node.name!r}." if claims else ""
        raise InputError(f"--group {group} matches none of the file names.{example}")
    return claims if group == FILES else join_downloads(claims)


@attrs.frozen
class _Grouper:
    group: str
    roster: Roster | None

    def is_one_submission(self, node: Node, *, alone: bool = True) -> bool:
        """Return whether a path is one submission. Among several paths, it is unless it clearly holds many."""
        if self.group.isdecimal():
            return not (int(self.group) and node.items)
        if self._leads_to_students(node) or self._export(node):
            return False
        if not (alone or _plainly_holds_many(node)) or [it.is_file for it in node.items.values()] in ([], [True]):
            return True
        if self.group != AUTO or any(is_collection(it.stem) for it in self._classes(node)):
            return False
        if any(map(self._leads_to_students, node.folders)) or not is_one_project(node):
            return False
        refuse_a_class_in_a_project(node)
        return True

    def within(self, node: Node, section: str) -> Iterator[Claim]:
        """Yield the claims in a folder that holds several submissions, or sections that do."""
        inner = self._inner_classes(node)
        beside_a_class = any(map(_plainly_holds_many, inner))
        students = [it for it in node.parts if it not in inner and (it.holds_code or not beside_a_class)]
        for folder, grouper in inner.items():
            # Late work is part of the class beside it.
            if students and is_for_late_work(folder.name):
                yield from grouper.within(folder, section)
            elif not self.group.isdecimal() and grouper.is_one_submission(folder):
                students.append(folder)
            else:
                yield from grouper.within(folder, folder.path)
        if students or not inner:
            students += self._without_code(node, students)
        yield from self.of_items(node, students, section)

    def of_items(self, folder: Node, nodes: list[Node], section: str) -> Iterator[Claim]:
        if not (export := self._export(folder)):
            if self.group == AUTO and not self._lists_students(folder):
                refuse_doubtful_names(folder, nodes)
            yield from plain_claims(nodes, section)
            return
        yield from export_claims(folder, export, section)
        # Exports of two platforms may have been put into one folder.
        rest = {it.name: it for it in nodes if it.name not in export.names}
        if len(rest) > 1 and self.group == AUTO:
            yield from self.of_items(attrs.evolve(folder, items=rest), list(rest.values()), section)
        else:
            yield from plain_claims(list(rest.values()), section)

    def _export(self, folder: Node) -> Export | None:
        if self.group in platform_names():
            export = read_export(self.group, platform_named(self.group), folder)
            return export if export.uploads else None
        found = None if self.group == FILES else folder.export
        if not (found and self.roster) or found.platform.is_distinctive:
            return found
        # If the names only resemble a platform's, prefer a roster that fits them better.
        is_listed = any(not it.people or self.roster.find(*it.people[0]) for it in found.uploads)
        return found if is_listed or not self._lists_students(folder) else None

    def _inner_classes(self, node: Node) -> "dict[Node, _Grouper]":
        """Return the subfolders that contain several students' work, each with the grouper to use for it."""
        if self.group.isdecimal():
            return {it: self for it in node.parts if it.items and it.depth < int(self.group)}
        own = self._export(node)
        if own and not (node.wrapped and node.wrapped.export):
            strays = [it for it in node.folders if it.name not in own.names]
            return self._continuations(strays, own) | {it: self for it in strays if _holds_a_class_export(it)}
        inner = dict.fromkeys(self._classes(node), self)
        inner |= {it: self for it in node.folders if holds_late_work(it, node) and not self._is_listed(it)}
        for export in {it.unwrapped.export.option: it.unwrapped.export for it in inner if it.unwrapped.export}.values():
            inner |= self._continuations([it for it in node.folders if not it.unwrapped.export], export)
        if self.group == AUTO and not (inner or self._lists_students(node) or is_for_late_work(node.name)):
            refuse_sections(node)
        return inner

    def _continuations(self, folders: list[Node], export: Export) -> "dict[Node, _Grouper]":
        """Return the folders with more files from the export's platform, even if too few to recognise on their own."""
        readings = {it: read_export(export.option, export.platform, it.unwrapped) for it in folders}
        return {
            folder: self if self.group == FILES else attrs.evolve(self, group=export.option)
            for folder, it in readings.items()
            if 2 * len(it.names) > len(folder.unwrapped.parts)
            if it.is_sure or is_for_late_work(folder.name) or it.submissions & export.submissions
        }

    def _classes(self, node: Node) -> list[Node]:
        """Return the subfolders that contain a class: a single wrapper folder, or the sections of a course."""
        if node.wrapped and not self._is_listed(node.wrapped):
            return [node.wrapped]
        uses = Counter(name for it in node.folders for name in it.unwrapped.work_names)
        named = [it for it in node.folders if is_collection(it.stem) and _has_students(it.unwrapped, uses)]
        others = [] if self._lists_students(node) else [it for it in node.folders if it not in named]
        known = [it for it in others if _holds_a_class_export(it) or self._leads_to_students(it)]
        # A student whose files happen to be named like a class's is still one student.
        if 2 * len(named + known) > sum(not is_for_late_work(it.name) for it in node.folders):
            return named + known
        return named if len(node.folders) - len(named) <= _MAX_BESIDE_A_COLLECTION else []

    def _without_code(self, folder: Node, students: list[Node]) -> list[Node]:
        """Return the loose files that have no code but are still named like students' submissions."""
        names = {it.stem for it in students}
        shapes = set(map(shape_of, names))
        return [
            it
            for it in folder.items.values()
            if it.is_file and not it.holds_code
            if it.stem in names
            or (self._is_listed(it) and it.name[0].isalnum() and not is_table_or_page(it.name))
            or (not self.roster and is_named_like(it, shapes))
        ]

    def _is_listed(self, node: Node) -> bool:
        """Return whether the item names a student on the roster. A folder of several other students doesn't count."""
        if not (self.roster and (mention := self.roster.find(node.stem))):
            return False
        inside = (self.roster.find(it.stem) for it in node.unwrapped.parts)
        return len({it.row for it in inside if it} - {mention.row}) < 2

    def _lists_students(self, node: Node) -> bool:
        return sum(map(self._is_listed, node.parts)) >= max(1, min(len(node.parts) / 2, STUDENTS_PER_SIGN))

    def _leads_to_students(self, node: Node) -> bool:
        return bool(self.roster) and any(map(self._lists_students, node.layers))


def _has_students(folder: Node, uses: Counter[str]) -> bool:
    """Return whether a folder seems to have several students in it.

    `uses` counts each name in this folder and its siblings. Exercises' file names repeat, and students' don't.
    """
    own = sum(uses[name] == 1 for name in folder.possible_students)
    return folder.holds_many or own > 1 or (own == 1 and len(folder.possible_students) == 2)


def _plainly_holds_many(node: Node) -> bool:
    return node.unwrapped.holds_many and not node.unwrapped.is_by_task


def _holds_a_class_export(node: Node) -> bool:
    return any(it.export and len(it.export.submissions) > 1 for it in node.layers)


def _claims_by_pattern(trees: list[Node], pattern: str) -> list[Claim]:
    advice = (
        f"--group takes {AUTO}, {NONE}, {FILES}, a folder depth, a platform ({', '.join(platform_names())}), "
        "or a regular expression with the name in parentheses"
    )
    try:
        compiled = re.compile(pattern)
    except re.error as error:
        raise InputError(f"{advice}: {error}.") from error
    if not compiled.groups:
        raise InputError(f"{advice}, not {pattern!r}.")
    claims, paths = [], []
    for tree in trees:
        for node in (it for it in tree.walk() if it.entries):
            paths.append(path := node.entries[0].inner_path)
            match = compiled.search(path)
            # A source file that doesn't match stands alone, so that its student isn't lost.
            if match or node.holds_code:
                name = (match and "_".join(filter(None, match.groups()))) or path
                # The submission starts at the file or folder in whose name the match ends.
                depth = min(path.count("/", 0, match.end()) + 1, node.depth) if match else node.depth
                top = tree.at("/".join(path.split("/")[:depth])) if depth else tree
                top = attrs.evolve(top, items={}, entries=node.entries, clone=top.history)
                claims.append(Claim(top, Owner(name, "", "")))
    if paths and not any(map(compiled.search, paths)):
        raise InputError(f"--group {pattern!r} matches no path. One of them is {paths[0]!r}.")
    return claims
