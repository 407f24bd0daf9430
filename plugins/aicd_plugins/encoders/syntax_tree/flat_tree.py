"""A syntax tree as arrays, so that NumPy can do the counting."""

from typing import NamedTuple

import numpy as np

from aicd import LANGUAGES, Array, guess_language, parse

from .categories import categories_of_kinds


class FlatTree(NamedTuple):
    """Nodes in document order. Node i's subtree is `i:ends[i]`, and the root is its own parent."""

    categories: Array
    parents: Array
    ends: Array


def flatten(code: str, language: str) -> FlatTree:
    tree = parse(*_without_layout(code, language))
    cursor = tree.walk()
    descend, advance, ascend = cursor.goto_first_child, cursor.goto_next_sibling, cursor.goto_parent
    count = tree.root_node.descendant_count
    kinds, parents, ends = [0] * count, [0] * count, list(range(1, count + 1))
    parent = 0
    for index in range(count):
        kinds[index] = cursor.node.kind_id  # type: ignore[union-attr]
        parents[index] = parent
        if descend():
            parent = index
            continue
        while not advance() and ascend():
            ends[parent] = index + 1
            parent = parents[parent]
    return FlatTree(categories_of_kinds(tree.language)[kinds], np.array(parents), np.array(ends))


def _without_layout(code: str, language: str) -> tuple[bytes, str]:
    """Return the code with its white space normalized, and its language. White space affects error recovery."""
    lines = code.removeprefix("\ufeff").encode(errors="replace").rstrip().splitlines()
    flat = [b" ".join(line.split()) for line in lines]
    if language not in LANGUAGES:
        language = guess_language(b"\n".join(flat).decode())
    if language == "python":
        widths = [len(line[: -len(line.lstrip())].expandtabs(4)) if line.strip() else 0 for line in lines]
        margins = {width: b" " * rank for rank, width in enumerate(sorted({0, *widths}))}
        flat = [margins[width] + line for width, line in zip(widths, flat, strict=True)]
    return b"\n".join(flat) + b"\n", language
