"""The `demo` source."""

import ast
import sysconfig
import textwrap
from collections.abc import Iterator, Sequence
from importlib.resources import files
from pathlib import Path

import attrs

from aicd import InputError, Rows, Source

_MODULES = """
base64 bisect calendar cmd codecs colorsys configparser copy csv difflib filecmp fnmatch fractions ftplib getopt
gettext glob gzip heapq hmac inspect linecache mimetypes netrc pprint quopri random sched shlex shutil statistics
string tarfile tempfile textwrap timeit tokenize uuid wave
"""
_FUNCTIONS_PER_MODULE = 3
_LINES = range(6, 26)


@attrs.define(kw_only=True, slots=False)
class DemoSource(Source):
    """A demonstration set: functions from this Python's standard library, and a few that a model wrote."""

    def splits(self) -> Sequence[str]:
        return ["train"]

    def read(self, split: str) -> Iterator[Rows]:
        library = Path(sysconfig.get_path("stdlib"))
        paths = [path for name in _MODULES.split() if (path := library / f"{name}.py").is_file()]
        if not paths:
            raise InputError(f"The quickstart reads the standard library's source, and {library} has none.")
        human = [(code, path.stem) for path in paths for code in _functions(path.read_bytes())[:_FUNCTIONS_PER_MODULE]]
        machine = [(code, "") for code in _functions((files(__package__) / "model_written.txt").read_bytes())]
        for label, generator, found in (("human", "human", human), ("machine", "claude", machine)):
            code, groups = zip(*found, strict=True)
            constant = {"label": label, "generator": generator, "language": "python"}
            yield Rows(
                {"code": code, "group": groups} | {name: [value] * len(code) for name, value in constant.items()}
            )


def _functions(source: bytes) -> list[str]:
    lines = source.decode().split("\n")
    nodes = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.FunctionDef)]
    spans = [lines[node.lineno - 1 : node.end_lineno] for node in nodes]
    return [textwrap.dedent("\n".join(span)) + "\n" for span in spans if len(span) in _LINES]
