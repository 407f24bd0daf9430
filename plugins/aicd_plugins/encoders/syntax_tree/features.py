"""The features of one flat tree, and their names."""

import numpy as np

from aicd import Array

from .categories import CATEGORIES, ID, NODE_COUNT, STRUCTURE_COUNT
from .flat_tree import FlatTree

_STATEMENTS = (
    "ifs", "for loops", "while loops", "switches", "try blocks", "throws", "returns", "jumps", "declarations",
    "expression statements",
)  # fmt: skip
_EXPRESSIONS = (
    "calls", "names", "strings", "numbers", "constants", "member accesses", "subscripts", "binary operations",
    "unary operations", "parentheses", "collections", "ternaries", "functions", "lambdas", "constructions",
)  # fmt: skip
_CHILDREN = {
    "files": (*_STATEMENTS, "functions", "classes", "comments"),
    "blocks": (*_STATEMENTS, "functions", "comments"),
    "class bodies": ("functions", "declarations", "comments", "classes"),
    "functions": ("types", "comments", "decorators"),
    "ifs": ("blocks", "ifs", "returns", "jumps", "expression statements", "unary operations", "comments"),
    "for loops": ("blocks", "for loops", "ifs", "expression statements", "declarations", "calls"),
    "while loops": ("blocks", "expression statements"),
    "expression statements": ("calls", "assignments", "strings", "unary operations", "binary operations"),
    "member accesses": ("calls", "member accesses", "subscripts"),
    "subscripts": ("subscripts", "numbers", "binary operations", "names"),
    "parameter lists": ("names", "of another kind"),
    **dict.fromkeys(
        ("returns", "assignments", "initializers", "argument lists", "binary operations", "parentheses"),
        _EXPRESSIONS,
    ),
}
_PAIRS = [(parent, child) for parent, children in _CHILDREN.items() for child in children]
_PAIR_PARENTS, _PAIR_CHILDREN = np.array([(ID[parent], ID[child]) for parent, child in _PAIRS]).T
_MEASURES = (
    "depth of a node", "children of a branching node", "nesting of control flow", "nesting of loops",
    "nesting of calls", "nodes in a function", "statements in a function", "branches in a function",
    "returns in a function", "comments in a function", "parameters in a list", "arguments in a call",
    "statements in a block", "nodes in a statement",
)  # fmt: skip

NAMES = [
    "log of the number of nodes",
    *(f"share of nodes that are {name}" for name in CATEGORIES[:NODE_COUNT]),
    *(f"share of tokens that are {name}" for name in CATEGORIES[NODE_COUNT:]),
    *(f"{child} directly in {parent}, on average" for parent, child in _PAIRS),
    *(f"{summary} {measure}" for measure in _MEASURES for summary in ("mean", "spread of", "greatest")),
    "share of statements outside any function",
    "variety of parent and child categories",
]


def _table(*names: str) -> Array:
    return np.isin(CATEGORIES, names)


_IS_STATEMENT = _table(*_STATEMENTS)
_IS_LOOP = _table("for loops", "while loops")
_IS_CONTROL = _IS_LOOP | _table("ifs", "switches", "try blocks")
_IS_BRANCH = _IS_LOOP | _table("ifs", "cases", "handlers", "ternaries")
_IS_SIMPLE_STATEMENT = _table("returns", "declarations", "expression statements")


def features(tree: FlatTree) -> Array:
    categories, parents, _ = tree
    width = len(CATEGORIES)
    counts = np.bincount(categories, minlength=width)
    nodes, symbols = counts[:NODE_COUNT], counts[NODE_COUNT:]
    pairs = np.bincount(categories[parents[1:]] * width + categories[1:], minlength=width**2).reshape(width, width)
    statements = _IS_STATEMENT[categories]
    outside = statements & (_nesting(tree, categories == ID["functions"]) == 0)
    return np.concatenate([
        [np.log1p(nodes.sum())],
        nodes / nodes.sum(),
        symbols / max(symbols.sum(), 1),
        np.log1p(pairs[_PAIR_PARENTS, _PAIR_CHILDREN] / np.maximum(counts[_PAIR_PARENTS], 1)),
        np.log1p([_summary(values) for values in _measures(tree)]).ravel(),
        [outside.sum() / max(statements.sum(), 1), _entropy(pairs[:STRUCTURE_COUNT, :NODE_COUNT])],
    ])  # fmt: skip


def _measures(tree: FlatTree) -> list[Array]:
    """Return an array for each of `_MEASURES`, with a value for every node that it applies to."""
    categories, parents, ends = tree
    named, statements = categories < NODE_COUNT, _IS_STATEMENT[categories]
    control, loops, calls = _IS_CONTROL[categories], _IS_LOOP[categories], categories == ID["calls"]
    comments = categories == ID["comments"]
    children = np.bincount(parents[1:][(named & ~comments)[1:]], minlength=len(parents))
    functions = np.flatnonzero(categories == ID["functions"])

    def within(roots: Array, counted: Array) -> Array:
        totals = counted.cumsum()
        return np.asarray(totals[ends[roots] - 1] - totals[roots])

    return [
        _nesting(tree, named)[named],
        children[children > 0],
        *(_nesting(tree, kind)[kind] for kind in (control, loops, calls)),
        *(
            within(functions, kind)
            for kind in (named, statements, _IS_BRANCH[categories], categories == ID["returns"], comments)
        ),
        *(children[categories == ID[name]] for name in ("parameter lists", "argument lists", "blocks")),
        within(np.flatnonzero(_IS_SIMPLE_STATEMENT[categories]), named),
    ]


def _nesting(tree: FlatTree, counted: Array) -> Array:
    """Return the number of `counted` nodes among each node's ancestors and itself."""
    closed = np.bincount(tree.ends[counted], minlength=len(counted) + 1)[:-1]
    return np.asarray((counted - closed).cumsum())


def _summary(values: Array) -> tuple[float, float, float]:
    if not len(values):
        return 0, 0, 0
    # `ndarray.mean` and `std` cost several times as much on arrays this small.
    mean = int(values.sum()) / len(values)
    return mean, max(int(values @ values) / len(values) - mean**2, 0) ** 0.5, int(values.max())


def _entropy(counts: Array) -> float:
    shares = counts[counts > 0] / max(counts.sum(), 1)
    return float(-shares @ np.log(shares))
