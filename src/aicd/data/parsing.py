"""Syntax trees from the official Tree-sitter grammars, each loaded on first use."""

import re
import time
from functools import cache
from importlib import import_module

from tree_sitter import Language, Parser, Tree

from aicd.data.languages import LANGUAGES
from aicd.errors import InputError, unknown

# Error recovery can be quadratic. Ordinary code needs a hundredth of this allowance.
BASE_SECONDS = 1.0
SECONDS_PER_BYTE = 1e-5
_CHUNK_BYTES = 2048

# Grammars whose wheel and function aren't tree_sitter_<name>.language.
_WHEELS = {
    "csharp": ("c_sharp", "language"),
    "php": ("php", "language_php_only"),
    "php_page": ("php", "language_php"),
    "typescript": ("typescript", "language_typescript"),
    "tsx": ("typescript", "language_tsx"),
}
# The grammar to try on code that the first one rejects, and the sign that it is worth trying.
_SECOND_CHOICES = {
    "c": ("cpp", re.compile(rb"::|\b(?:class|namespace|using) +\w|\btemplate *<|\b(?:public|private) *:")),
    "php": ("php_page", re.compile(rb"<\?(?:php|=)")),
    "typescript": ("tsx", re.compile(rb"</|/>")),
}
_STARTS_WITH_TAG = re.compile(rb"(?:\xef\xbb\xbf)?\s*<")


def parse(source: bytes, language: str) -> Tree:
    """Parse UTF-8 code, whether or not it is valid.

    PHP may lack its opening tag, TypeScript may be TSX, and C may be a C++ header. If parsing takes far too
    long for the size of the code, the tree covers only its start: compare `root_node.end_byte`.
    """
    if language not in LANGUAGES:
        raise InputError(f"Can't parse an {unknown('language', language, LANGUAGES)}")
    grammar = "php_page" if language == "php" and _STARTS_WITH_TAG.match(source) else language
    tree = _parse_in_time(source, grammar)
    if tree.root_node.has_error and grammar in _SECOND_CHOICES:
        other_grammar, sign = _SECOND_CHOICES[grammar]
        if sign.search(source):
            return min(tree, _parse_in_time(source, other_grammar), key=_damage)
    return tree


@cache
def _grammar(name: str) -> Language:
    wheel, function = _WHEELS.get(name, (name, "language"))
    return Language(getattr(import_module(f"tree_sitter_{wheel}"), function)())


def _parse_in_time(source: bytes, grammar: str) -> Tree:
    parser = Parser(_grammar(grammar))
    if len(source) <= _CHUNK_BYTES:
        return parser.parse(source)
    deadline = time.thread_time() + BASE_SECONDS + SECONDS_PER_BYTE * len(source)

    def read(offset: int, _: object) -> bytes:
        # Ending the input leaves a tree of what was read, where cancelling would leave none.
        return source[offset : offset + _CHUNK_BYTES] if time.thread_time() < deadline else b""

    tree = parser.parse(read)
    deadline = float("inf")  # `Node.text` reads through the same function.
    return tree


def _damage(tree: Tree) -> int:
    """Roughly, how many bytes the grammar couldn't place."""
    damage, pending = 0, [tree.root_node]
    while pending:
        node = pending.pop()
        if node.is_error or node.is_missing:
            damage += 1 + node.end_byte - node.start_byte
        elif node.has_error:
            damage += 1
            pending += node.children
    return damage
