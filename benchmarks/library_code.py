"""Real code that every machine has: the functions of its Python's standard library."""

import ast
import random
import sysconfig
import textwrap
from functools import cache
from pathlib import Path

LINES = {"short": range(3, 16), "mixed": range(8, 200), "long": range(20, 200)}


@cache
def functions(kind="mixed"):
    found = []
    for path in sorted(Path(sysconfig.get_path("stdlib")).glob("*.py")):
        source = path.read_text(encoding="utf-8")
        lines = source.split("\n")
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.FunctionDef) and node.end_lineno - node.lineno + 1 in LINES[kind]:
                found.append(textwrap.dedent("\n".join(lines[node.lineno - 1 : node.end_lineno])))
    found = list(dict.fromkeys(found))
    random.Random(0).shuffle(found)
    return found
