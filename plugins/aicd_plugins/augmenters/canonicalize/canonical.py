"""The canonical form of one piece of code."""

from codecs import BOM_UTF8
from collections.abc import Mapping
from typing import Literal

import attrs
from tree_sitter import Tree

from aicd import parse

from .broken import lexical_tokens
from .dialects import Dialect
from .in_place import edit_in_place
from .layout import lay_out
from .numbering import Role, numbered, roles_of_names
from .plausible import plausible
from .tokens import Token
from .tree_reader import TreeReader

# Removing a comment or a space can change how broken code is tokenized, so it is rewritten until it is stable.
MAX_LEXER_PASSES = 8


@attrs.frozen(kw_only=True)
class Canonicalizer:
    dialect: Dialect
    names: Literal["numbered", "plausible", "kept"] = "numbered"
    strip_comments: bool = True
    normalize_layout: bool = True

    def __call__(self, code: str) -> str:
        source = code.encode(errors="surrogatepass")
        mark = BOM_UTF8 if source.startswith(BOM_UTF8) and not self.normalize_layout else b""
        source = source.removeprefix(BOM_UTF8)
        if self.names == "plausible":
            source = self._with_plausible_names(source)
            if not (self.strip_comments or self.normalize_layout):
                return (mark + source).decode(errors="surrogatepass")
        if self.normalize_layout:
            source = source.replace(b"\r\n", b"\n").replace(b"\r", b"\n").removesuffix(b"\n") + b"\n"
        tokens = self._valid_tokens(source, parse(source, self.dialect.language), self.strip_comments)
        result = self._from_broken(source) if tokens is None else self._from_tree(source, tokens)
        return (mark + result).decode(errors="surrogatepass")

    def _with_plausible_names(self, source: bytes) -> bytes:
        tree = parse(source, self.dialect.language)
        tokens = self._valid_tokens(source, tree, find_docstrings=False)
        if tokens is None:
            tokens = lexical_tokens(source, self.dialect, find_docstrings=False)
        names = plausible(source, tree, roles_of_names(source, tokens), self.dialect.language)
        return edit_in_place(source, tokens, names, strip_comments=False)

    def _from_tree(self, source: bytes, tokens: list[Token]) -> bytes:
        names = numbered(roles_of_names(source, tokens)) if self.names == "numbered" else {}
        return self._write(source, tokens, names)

    def _from_broken(self, source: bytes) -> bytes:
        """Canonicalize code that doesn't parse: rename every name as a variable, then get the roles from Tree-sitter.

        All variants of the code have the same draft, and so the same result. A second pass changes nothing.
        """
        for _ in range(MAX_LEXER_PASSES):
            draft = source
            tokens = lexical_tokens(draft, self.dialect, find_docstrings=self.strip_comments)
            names = dict.fromkeys(roles_of_names(draft, tokens) if self.names == "numbered" else (), Role.VAR)
            source = self._write(draft, tokens, numbered(names))
            if source == draft:
                break
        tree = parse(draft, self.dialect.language)
        if (valid_tokens := self._valid_tokens(draft, tree, self.strip_comments)) is not None:
            return self._from_tree(draft, valid_tokens)
        roles = roles_of_names(draft, TreeReader(draft, tree, self.dialect, find_docstrings=False).read())
        final_names = numbered({name: roles.get(name, Role.VAR) for name in names})
        return edit_in_place(draft, tokens, final_names, strip_comments=False)

    def _valid_tokens(self, source: bytes, tree: Tree, find_docstrings: bool) -> list[Token] | None:
        """Return the tree's tokens, or None if it has errors, is incomplete or misreads the code."""
        root = tree.root_node
        if root.has_error or source[root.end_byte :].strip():
            return None
        reader = TreeReader(source, tree, self.dialect, find_docstrings=find_docstrings)
        tokens = reader.read()
        return None if reader.is_misread else tokens

    def _write(self, source: bytes, tokens: list[Token], names: Mapping[bytes, bytes]) -> bytes:
        write = lay_out if self.normalize_layout else edit_in_place
        return write(source, tokens, names, strip_comments=self.strip_comments)
