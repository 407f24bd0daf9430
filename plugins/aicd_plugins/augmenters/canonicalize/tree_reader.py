"""Tokens from a syntax tree, in one walk of a cursor."""

import re
from functools import cache

from tree_sitter import Language, Node, Tree, TreeCursor

from . import node_forms as actions
from . import tokens as forms
from .broken import with_braced_blocks
from .dialects import Dialect, keywords, reserved_words
from .lexer import Lexer
from .tokens import BREAK, NAMES, WORD, Token

_SEMICOLON = re.compile(rb"[ \t]*;[ \t]*")
_CALLERS = ("invocation_expression", "member_access_expression")
_LOCAL_DECLARATION = ["compound_statement", "declaration", "function_declarator"]


class _Rules(dict[int, tuple[bool, bool, str]]):
    """A cache from a parent's and a node's kind ids, packed into one number, to how the node is read.

    A value holds whether the node starts a line, whether it is simply a token, and its form.
    """

    def __init__(self, language: str, grammar: Language) -> None:
        self.language = language
        self.grammar = grammar

    def kind(self, kind_id: int) -> str:
        return self.grammar.node_kind_for_id(kind_id) or ""

    def __missing__(self, key: int) -> tuple[bool, bool, str]:
        parent_id, kind_id = divmod(key, 1 << 16)
        parent, kind, is_named = (
            self.kind(parent_id),
            self.kind(kind_id),
            self.grammar.node_kind_is_named(kind_id),
        )
        form = actions.node_form(self.language, parent, kind, is_named)
        starts_line = actions.starts_line(self.language, parent, kind, is_named)
        self[key] = rule = starts_line, form not in actions.ACTIONS, form
        return rule


_rules = cache(_Rules)


class TreeReader:
    def __init__(self, source: bytes, tree: Tree, dialect: Dialect, *, find_docstrings: bool) -> None:
        self.source = source
        self.tree = tree
        self.find_docstrings = find_docstrings
        self.rules = _rules(dialect.language, tree.language)
        self.lexer = Lexer(source, dialect, keywords(dialect, tree.language))
        self.reserved = self.lexer.keywords if dialect.has_macros else reserved_words(dialect)
        self.tokens: list[Token] = []
        # The kinds of the cursor's ancestors, shifted to make keys for the rules.
        self.ancestors: list[int] = []
        # For each open string or Python block: its depth, the count of tokens before it, and its node.
        self.open_nodes: list[tuple[int, int, str, Node]] = []
        self.in_template = False
        self.is_misread = False
        # The lexer has read up to here, so the tree's own tokens before it are dropped.
        self.lexed_until = 0

    def read(self) -> list[Token]:
        """Return every token, in order. This loop takes most of the canonicalizer's time, so it avoids calls."""
        cursor = self.tree.walk()
        descend, advance, ascend = cursor.goto_first_child, cursor.goto_next_sibling, cursor.goto_parent
        rules, ancestors, open_nodes, add = self.rules, self.ancestors, self.open_nodes, self.tokens.append
        ordinary, parent, lexed_until = actions.LEAF_OR_DESCEND, 0, 0
        while True:
            node = cursor.node
            assert node is not None
            kind = node.kind_id
            starts_line, is_token, form = rules[parent | kind]
            if lexed_until:
                if node.start_byte >= lexed_until:
                    lexed_until = 0
                else:
                    starts_line = is_token = False
                    form = ordinary if node.end_byte > lexed_until and node.child_count else actions.SKIP
            if starts_line:
                add((0, 0, BREAK))
            if is_token:
                add((node.start_byte, node.end_byte, form))
            elif form is ordinary or self._enter(node, form, cursor, parent):
                if descend():
                    ancestors.append(parent)
                    parent = kind << 16
                    continue
                add((node.start_byte, node.end_byte, WORD))
            elif form is not actions.SKIP:
                lexed_until = self.lexed_until
            while not advance():
                if not ascend():
                    return self._finished()
                parent = ancestors.pop()
                if open_nodes and open_nodes[-1][0] == len(ancestors):
                    self._leave()

    def _enter(self, node: Node, action: str, cursor: TreeCursor, parent: int) -> bool:
        """Handle a node whose action needs code, and return whether to walk its children."""
        start, end, tokens = node.start_byte, node.end_byte, self.tokens
        match action:
            case actions.NAME_OR_TYPE:
                tokens.append((start, end, forms.TYPE if cursor.field_name in ("type", "returns") else forms.NAME))
            case actions.DOCSTRING:
                if not (self.find_docstrings and self._is_docstring(node)):
                    return True
                self._add_docstring(start, end)
            case actions.TEMPLATE:
                if self.source[start] in b"\"'" and self.rules.language == "python":
                    tokens.append((start, end, forms.STRING))
                    return False
                if not self.in_template:
                    self.in_template = True
                    self.open_nodes.append((len(self.ancestors), len(tokens), action, node))
                return True
            case actions.SUITE if node.child_count:
                tokens.append((start, start, forms.INDENT))
                self.open_nodes.append((len(self.ancestors), len(tokens), action, node))
                return True
            case actions.REPETITION:
                self.open_nodes.append((len(self.ancestors), len(tokens), action, node))
                return True
            case actions.GROUPED:
                if tokens and tokens[-1][2] not in ("const", "type"):
                    tokens.append((start, start, BREAK))
                return True
            case actions.DECLARATOR:
                is_variable = self._is_local_declaration([*self.ancestors[-2:], parent])
                tokens.append((start, end, forms.VARIABLE if is_variable else forms.FUNCTION))
            case actions.PARAMETER_TYPE:
                is_variable = self._is_local_declaration(self.ancestors[-4:-1])
                tokens.append((start, end, forms.VARIABLE if is_variable else forms.TYPE))
            case actions.GENERIC:
                is_called = self.rules.kind(self.ancestors[-1] >> 16) in _CALLERS
                tokens.append((start, end, forms.FUNCTION if is_called else forms.TYPE))
            case actions.MISREAD:
                self.is_misread = True
            case actions.UNPARSED:
                tokens += with_braced_blocks(self.lexer.tokens(start, end), self.lexer.dialect)
            case actions.SIGIL:
                tokens += (start, start + 1, forms.PREFIX), (start + 1, end, forms.NAME)
            case actions.FORMAT_STRING:
                tokens += self.lexer.string(start, end, has_holes=True)
            case forms.DIRECTIVE if self.source.startswith(b"#", start):
                tokens += self.lexer.directive(start)
                self.lexed_until = tokens[-1][1]
        return False

    def _is_local_declaration(self, ancestors: list[int]) -> bool:
        """Return whether a prototype is inside a function, where `vector<int> counts(n);` declares a variable."""
        return [self.rules.kind(kind >> 16) for kind in ancestors] == _LOCAL_DECLARATION

    def _leave(self) -> None:
        _, first, action, node = self.open_nodes.pop()
        tokens = self.tokens
        if action is actions.TEMPLATE:
            self.in_template = False
            tokens[first:] = list(forms.string_pieces(node.start_byte, node.end_byte, tokens[first:]))
            return
        if action is actions.REPETITION:
            # The tree hides the separator in Rust's `$(...),*`.
            tokens[-1:-1] = list(self.lexer.tokens(tokens[-2][1], tokens[-1][0], in_directive=True))
            return
        if all(tokens[index][2] in (BREAK, forms.COMMENT, actions.DOCSTRING) for index in range(first, len(tokens))):
            for index in range(first, len(tokens)):
                if tokens[index][2] is actions.DOCSTRING:
                    tokens[index] = (*tokens[index][:2], forms.ONLY_DOCSTRING)
                    break
        tokens.append((0, 0, forms.DEDENT))

    def _is_docstring(self, statement: Node) -> bool:
        """Return whether it is a bare string. All count, since removing one would make the next a docstring."""
        start = statement.start_byte
        if not self.source[start : start + 3].lstrip(b"rRuUbB").startswith((b'"', b"'")):
            return False
        return [child.type for child in statement.children] in (["string"], ["concatenated_string"])

    def _add_docstring(self, start: int, end: int) -> None:
        semicolon = _SEMICOLON.match(self.source, end)
        self.tokens.append((start, semicolon.end() if semicolon else end, actions.DOCSTRING))

    def _finished(self) -> list[Token]:
        source, reserved, tokens = self.source, self.reserved, self.tokens
        for index, (start, end, form) in enumerate(tokens):
            if form in NAMES:
                if source[start:end] in reserved or start == end:
                    tokens[index] = start, end, WORD
            elif form is actions.DOCSTRING:
                tokens[index] = start, end, forms.COMMENT
        return tokens
