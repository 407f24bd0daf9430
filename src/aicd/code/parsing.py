"""Syntax trees from the official Tree-sitter grammars, each loaded on first use."""

import re
import time
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from typing import NamedTuple

from tree_sitter import Language, Node, Parser, Tree

from aicd.code.languages import LANGUAGES
from aicd.core.errors import InputError, unknown

# The time limit for parsing, since error recovery can be quadratic. Ordinary code needs a hundredth of it.
BASE_SECONDS = 1.0
SECONDS_PER_BYTE = 1e-5
_CHUNK_BYTES = 2048

# Grammars whose wheel and function aren't tree_sitter_<name>.language.
_GRAMMAR_MODULES = {
    "csharp": ("c_sharp", "language"),
    "php": ("php", "language_php_only"),
    "php_page": ("php", "language_php"),
    "typescript": ("typescript", "language_typescript"),
    "tsx": ("typescript", "language_tsx"),
}
# The grammar to try on code that the first one rejects, and a pattern that shows that it is worth trying.
_FALLBACK_GRAMMARS = {
    "c": ("cpp", re.compile(rb"::|\b(?:class|namespace|using) +\w|\btemplate *<|\b(?:public|private) *:")),
    "php": ("php_page", re.compile(rb"<\?(?:php|=)")),
    "typescript": ("tsx", re.compile(rb"</|/>")),
}
# The time limit can't stop two failures. The Python scanner overruns its buffer, and crashes the process, past some 380
# levels of indentation. An endless `a<b<c<...` takes quadratic memory in a single step.
_MAX_INDENT_LEVELS = 300
_MARGIN = re.compile(rb"\n(?:[ \t\f\r]|\\\r?\n)*+")
_ENDLESS_ANGLES = re.compile(rb"<(?:[^<>;{}]++<){300}")
_STARTS_WITH_TAG = re.compile(rb"(?:\xef\xbb\xbf)?\s*<")

FUNCTION_KINDS = frozenset({
    "function_definition", "function_declaration", "function_item", "function_expression", "arrow_function",
    "generator_function_declaration", "method_declaration", "method_definition", "constructor_declaration",
    "local_function_statement", "operator_declaration", "func_literal", "anonymous_function",
})  # fmt: skip
# Nodes that can wrap a function in a statement, as in `export const f = () => {}` or `test("name", () => {})`.
_FUNCTION_WRAPPERS = frozenset({
    "decorated_definition", "template_declaration", "export_statement", "global_statement", "arguments",
    "lexical_declaration", "variable_declaration", "variable_declarator", "expression_statement",
    "assignment_expression", "field_definition", "public_field_definition", "call_expression",
})  # fmt: skip
_BLOCK_KINDS = frozenset({
    "block", "compound_statement", "statement_block", "statement_list", "class_body", "declaration_list",
    "field_declaration_list", "enum_body_declarations", "interface_body", "preproc_if", "preproc_ifdef",
})  # fmt: skip
_PREAMBLE_KINDS = ("comment", "decorator", "attribute_item")
_INDENTATION = re.compile(rb"[ \t]*+")
_END_OF_LINE = re.compile(rb"[ \t;]*+(?:[\r\n#]|//|/\*[^\n]{0,200}\*/[ \t\r]*\n|\Z)")


def parse(source: bytes, language: str) -> Tree:
    """Parse UTF-8 code, whether or not it is valid.

    PHP may lack its opening tag, TypeScript may be TSX, and C may be a C++ header. The tree of pathological
    code, which would take unbounded time or memory, covers only its start: compare `root_node.end_byte`.
    """
    if language not in LANGUAGES:
        raise InputError(f"Can't parse an {unknown('language', language, LANGUAGES)}")
    grammar = "php_page" if language == "php" and _STARTS_WITH_TAG.match(source) else language
    tree = _parse_in_time(source, grammar)
    if tree.root_node.has_error and grammar in _FALLBACK_GRAMMARS:
        other_grammar, sign = _FALLBACK_GRAMMARS[grammar]
        if sign.search(source):
            return min(tree, _parse_in_time(source, other_grammar), key=_error_bytes)
    return tree


@cache
def _grammar(name: str) -> Language:
    wheel, function = _GRAMMAR_MODULES.get(name, (name, "language"))
    return Language(getattr(import_module(f"tree_sitter_{wheel}"), function)())


def _parse_in_time(source: bytes, grammar: str) -> Tree:
    parser = Parser(_grammar(grammar))
    if len(source) <= _CHUNK_BYTES:
        return parser.parse(source)
    source = source[: _safe_length(source, grammar)]
    deadline = time.thread_time() + BASE_SECONDS + SECONDS_PER_BYTE * len(source)

    def read(offset: int, _: object) -> bytes:
        # Ending the input leaves a tree of what was read, where cancelling would leave none.
        return source[offset : offset + _CHUNK_BYTES] if time.thread_time() < deadline else b""

    tree = parser.parse(read)
    deadline = float("inf")  # `Node.text` reads through the same function.
    return tree


def _safe_length(source: bytes, grammar: str) -> int:
    if grammar != "python":
        angles = _ENDLESS_ANGLES.search(source)
        return angles.start() if angles else len(source)
    margins = set()
    for margin in _MARGIN.finditer(source):
        margins.add(margin[0])
        if len(margins) > _MAX_INDENT_LEVELS:
            return margin.start()
    return len(source)


def _error_bytes(tree: Tree) -> int:
    """Return roughly how many bytes the grammar failed to parse."""
    damage, pending = 0, [tree.root_node]
    while pending:
        node = pending.pop()
        if node.is_error or node.is_missing:
            damage += 1 + node.end_byte - node.start_byte
        elif node.has_error:
            damage += 1
            pending += node.children
    return damage


class Statement(NamedTuple):
    """A statement or declaration that shares no line with other code."""

    kind: str
    is_function: bool
    # Indices into `code.split("\n")`, including the comments and decorators directly above the statement.
    lines: range


class Block(NamedTuple):
    """A file, the body of a class or any other run of statements."""

    kind: str
    statements: list[Statement]


def find_blocks(code: str, language: str) -> list[Block]:
    """Return the code's blocks and the whole lines of their statements, except statements with syntax errors."""
    source = code.removeprefix("\ufeff").encode(errors="surrogatepass")
    root = parse(source, language).root_node
    preambles: dict[int, int] = {}  # Maps the line below a comment or decorator to its first line.
    bodies, pending = [], [root]
    while pending:
        node = pending.pop()
        statements = []
        for child in node.named_children:
            if child.end_point[0] > child.start_point[0] or child.type in _BLOCK_KINDS:
                pending.append(child)
            if child.type.endswith(_PREAMBLE_KINDS):
                if lines := _own_lines(child, source):
                    preambles[lines.stop] = lines.start
            elif node is root or node.type in _BLOCK_KINDS:
                statements.append(child)
        bodies.append((node.type, statements))
    blocks = (Block(kind, list(_statements(nodes, source, preambles))) for kind, nodes in bodies)
    return [block for block in blocks if block.statements]


def _statements(nodes: list[Node], source: bytes, preambles: dict[int, int]) -> Iterator[Statement]:
    previous_stop = 0
    for node in nodes:
        if not node.has_error and (lines := _own_lines(node, source)):
            first = lines.start
            while first > previous_stop and first in preambles:
                first = preambles[first]
            yield Statement(node.type, _is_function(node), range(first, lines.stop))
            previous_stop = lines.stop


def _own_lines(node: Node, source: bytes) -> range | None:
    (first, column), (last, end_column) = node.start_point, node.end_point
    if not _INDENTATION.fullmatch(source, node.start_byte - column, node.start_byte):
        return None
    if end_column == 0:
        return range(first, last)
    return range(first, last + 1) if _END_OF_LINE.match(source, node.end_byte) else None


def _is_function(node: Node) -> bool:
    while node.type in _FUNCTION_WRAPPERS and node.named_child_count:
        node = node.named_children[-1]
    return node.type in FUNCTION_KINDS
