"""VAR_0, FUNC_1, TYPE_0: one replacement for each name, numbered by first appearance within its role."""

from collections import Counter
from collections.abc import Mapping
from enum import IntEnum
from itertools import pairwise

from .tokens import BREAK, COMMENT, FUNCTION, NAME, NAMES, TYPE, Token


class Role(IntEnum):
    VAR = 0
    FUNC = 1
    TYPE = 2


_PREFIXES = [role.name.encode() for role in Role]
_RANKS = {FUNCTION: Role.FUNC, TYPE: Role.TYPE}


def roles_of_names(source: bytes, tokens: list[Token]) -> dict[bytes, int]:
    """Return each name's role, in order of appearance.

    With several, type wins over function, and that over variable.
    """
    roles: dict[bytes, int] = {}
    code = [token for token in tokens if token[2] is not COMMENT and token[2] is not BREAK]
    for (start, end, form), following in pairwise([*code, (0, 0, BREAK)]):
        if form in NAMES:
            rank = following[2] == "(" if form is NAME else _RANKS.get(form, Role.VAR)
            name = source[start:end]
            if rank > roles.get(name, -1):
                roles[name] = rank
    return roles


def numbered(roles: Mapping[bytes, int]) -> dict[bytes, bytes]:
    counts: Counter[int] = Counter()
    names = {}
    for name, role in roles.items():
        names[name] = b"%s_%d" % (_PREFIXES[role], counts[role])
        counts[role] += 1
    return names
