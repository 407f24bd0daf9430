"""Give a second download, such as `NAME (1)`, to the student of the first."""

import re
from collections import Counter

from aicd.scan.group.owners import Claim
from aicd.scan.group.tree import Node
from aicd.scan.group.vocabulary import could_be_a_student
from aicd.scan.read.copies import COPY_SUFFIX


def join_downloads(claims: list[Claim]) -> list[Claim]:
    """Return the claims, with each copy owned by the owner of the original beside it.

    A copy must share most of its lines with the original, since namesakes' files are numbered too. A name that is not
    a student's, or that much of the class uses, is the task's name on different students' files.
    """
    originals = {_place(it.node): it for it in claims if it.owner}
    firsts = {(folder, stem): (folder, re.sub(f"(?:{COPY_SUFFIX})$", "", stem)) for folder, stem in originals}
    sizes = Counter(firsts.values())

    def joined(claim: Claim) -> Claim:
        place = firsts.get(_place(claim.node))
        if not (claim.owner and place and (first := originals.get(place))) or place == _place(claim.node):
            return claim
        is_copy = could_be_a_student(place[1]) and sizes[place] <= len(sizes) and _are_alike(first.node, claim.node)
        return Claim(claim.node, first.owner) if is_copy else claim

    return list(map(joined, claims))


def _place(node: Node) -> tuple[str, str]:
    return node.path.rpartition("/")[0], node.stem


def _are_alike(*nodes: Node) -> bool:
    first, second = (
        {line for it in node.walk() for one in it.entries if not one.reason for line in one.peek().splitlines()}
        for node in nodes
    )
    return 2 * len(first & second) >= min(len(first), len(second))
