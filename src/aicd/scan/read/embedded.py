"""Extract the code from R Markdown, Quarto, Vue and Svelte files."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from aicd.code.languages import language_name

_FENCE = re.compile(r"([ \t>]*)(`{3,}|~{3,})[ \t]*(.*)")
_CHUNK_HEADER = re.compile(r"\{[ \t]*(\w+)")
_CHUNK_OPTION = re.compile(r"\s*(?:#|//)\|")
# A script may be commented out, and an attribute such as `generic="T extends A<B>"` may hold a `>`.
_SCRIPT = re.compile(
    r"""<!--.*?(?:-->|\Z)|<script(?=[\s>])((?:"[^"]*+"|'[^']*+'|[^>])*+)(?:(?<=/)>|>(.*?)(?:</script\s*>|\Z)|\Z)""",
    re.DOTALL,
)
_SCRIPT_LANGUAGE = re.compile(r"""\blang\s*=\s*["']?(\w+)|\btype\s*=\s*["']?[\w/+]*(json|typescript)""")


class Block(NamedTuple):
    """A piece of code in a larger file."""

    language: str
    code: str
    first_line: int = 1
    cell: int | None = None


def markdown_blocks(lines: list[str]) -> Iterator[Block]:
    """Yield the executable chunks. A fence without braces only displays code, so it is skipped."""
    numbered = enumerate(lines, 1)
    for number, line in numbered:
        if not (opening := _FENCE.match(line)) or "```" in opening[3]:
            continue
        indent, fence, header = opening.groups()
        code = []
        for _, inner in numbered:
            if (closing := _FENCE.match(inner)) and closing[2].startswith(fence) and not closing[3]:
                break
            code.append(inner.removeprefix(indent) if inner.strip(" \t>") else "")
        options = next((at for at, it in enumerate(code) if not _CHUNK_OPTION.match(it)), len(code))
        if engine := _CHUNK_HEADER.match(header):
            language = "cpp" if engine[1] == "Rcpp" else language_name(engine[1])
            yield Block(language, "\n".join(code[options:]), number + 1 + options)


def script_blocks(lines: list[str]) -> Iterator[Block]:
    text, line, position = "\n".join(lines), 1, 0
    for script in _SCRIPT.finditer(text):
        if script[2]:
            start = script.start(2) + script[2].startswith("\n")
            line, position = line + text.count("\n", position, start), start
            named = _SCRIPT_LANGUAGE.search(script[1])
            yield Block(
                language_name(named[1] or named[2]) if named else "javascript", text[start : script.end(2)], line
            )
