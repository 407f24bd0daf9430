"""Extract the code from a Jupyter notebook, by language."""

import ast
import json
import re
import warnings
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any

from aicd.code.languages import EXTENSIONS, language_name
from aicd.scan.read.embedded import Block

_CELL_MAGIC = re.compile(r"(?:[ \t]*(?:#.*)?\n)*+[ \t]*%%(\w+)(.*)")
_LINE_MAGIC = re.compile(r"\s*(?:%{1,2}[a-z]|![\w./])")
# These only time, record or move a cell that is in the notebook's own language.
_WRAPPERS = frozenset({"time", "timeit", "capture", "prun", "memit", "mprun", "lprun", "debug", "px"})
_PYTHONS = re.compile(r"(?:i?python|pypy)[\d.]*")
# A cell of these can be valid Python by chance.
_OTHERS = frozenset(
    {"bash", "sh", "shell", "cmd", "sql", "html", "markdown", "latex", "svg", "perl", "cython", "script"}
)


def notebook_blocks(text: str) -> tuple[str, list[Block]]:
    """Return the notebook's language and its code cells."""
    notebook = json.loads(text)
    metadata = notebook.get("metadata") or {}
    named = (metadata.get("kernelspec") or {}).get("language") or (metadata.get("language_info") or {}).get("name")
    language = language_name(re.sub(r"(?<=\+\+)\d+$", "", named or "python"))
    cells = notebook["cells"] if "cells" in notebook else notebook["worksheets"][0]["cells"]
    return language, [block for number, cell in enumerate(cells, 1) for block in _blocks(cell, number, language)]


def is_command(line: str) -> bool:
    """Return whether the line is a notebook command, such as `%matplotlib` or `!pip`."""
    return bool(_LINE_MAGIC.match(line))


def _blocks(cell: dict[str, Any], number: int, language: str) -> Iterator[Block]:
    source = "".join(cell.get("source") or cell.get("input") or "") if cell.get("cell_type") == "code" else ""
    source = source.rstrip().encode(errors="replace").decode()
    if magic := _CELL_MAGIC.match(source):
        language = _language_under(magic[1].lower(), magic[2].split(), source[magic.end() :], language)
    if source:
        yield Block(language, source, cell=number)


def _language_under(magic: str, arguments: list[str], body: str, own: str) -> str:
    names = [argument.strip("'\"") for argument in arguments if not argument.startswith("-")]
    if magic in ("file", "writefile") and names:
        return language_name(PurePosixPath(names[-1]).suffix[1:] or "text")
    if magic == "script" and names:
        magic = PurePosixPath(names[0]).name
    if _PYTHONS.fullmatch(magic):
        return "python"
    is_other = magic in _OTHERS or language_name(magic) in EXTENSIONS
    if magic in _WRAPPERS or (not is_other and (own != "python" or _is_python(body))):
        return own
    return language_name(magic)


def _is_python(code: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse("\n".join(line for line in code.split("\n") if not is_command(line)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True
