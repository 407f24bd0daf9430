"""The source files in a model's reply."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from markdown_it import MarkdownIt

from aicd.code.languages import EXTENSIONS, guess_language, language_name, language_of_path

_THOUGHTS = re.compile(r"\A.*</think>|<think>.*", re.DOTALL)
# No folder and no leading dot, so a reply can't choose where a file is written.
_FILE_NAME = re.compile(r"(?<![\w.-])[A-Za-z_][\w-]{0,60}\.\w{1,6}\b(?![.(]\w)", re.ASCII)
_CODE_LINE = re.compile(
    r"[;{}\])]$|\w ?[-+*<]?= ?\S|<-|^\s*(?:def|class|import|from|return|if|else|for|while|end|#|//)\b"
)
_LONGEST_CAPTION = 80


class _Block(NamedTuple):
    language: str
    name: str | None
    code: str


def source_files(reply: str, language: str | None = None) -> dict[str, str]:
    """The code by file name, without prose, commands or sample output. `language` is for blocks that name none."""
    blocks = list(_blocks(_THOUGHTS.sub("", reply)))
    chosen = [block for block in blocks if block.language in EXTENSIONS] or [
        block._replace(language=language or guess_language(block.code))
        for block in blocks
        if not block.language and _is_code(block.code)
    ]
    files: dict[str, str] = {}
    for block in _without_repeats(chosen):
        name = block.name or f"main{EXTENSIONS[block.language][0]}"
        name = next((it for it in files if it.lower() == name.lower()), name)
        files[name] = f"{files[name]}\n{block.code}" if name in files else block.code
    return files


def _blocks(reply: str) -> Iterator[_Block]:
    tokens = MarkdownIt("commonmark").disable("html_block").parse(reply)
    if not any(token.type == "fence" for token in tokens):
        yield _Block("", None, reply.strip("\r\n") + "\n")
    caption = ""
    for token in tokens:
        if token.type == "inline":
            caption = token.content.rpartition("\n")[2]
        elif token.type == "fence" and token.content.strip():
            label, first_line = re.split(r"[\s:]", token.info.strip())[0], token.content.partition("\n")[0]
            language = label and (language_of_path(label) or language_name(label))
            hints = [
                token.info,
                first_line if first_line.startswith(("#", "//")) and "include" not in first_line else "",
            ]
            name = _name_in([*hints, caption if len(caption) <= _LONGEST_CAPTION else ""], language)
            yield _Block(language or language_of_path(name or "") or "", name, token.content.rstrip() + "\n")
            caption = ""


def _name_in(hints: list[str], language: str) -> str | None:
    for name in _FILE_NAME.findall("\n".join(hints)):
        # A C++ header ends in `.h` too.
        if (named := language_of_path(name)) and (language in ("", named) or (language, named) == ("cpp", "c")):
            return str(name)
    return None


def _is_code(text: str) -> bool:
    lines = [line.rstrip() for line in text.splitlines() if line.strip()]
    return 2 * sum(bool(_CODE_LINE.search(line)) for line in lines) > len(lines)


def _without_repeats(blocks: list[_Block]) -> list[_Block]:
    """A reply often explains its program piece by piece, or gives a draft first."""
    kept: list[_Block] = []
    seen: set[str] = set()
    for block in sorted(blocks, key=lambda it: -len(it.code)):
        lines = {line.strip() for line in block.code.splitlines()} - {""}
        is_new_file = block.name and all(block.name != it.name for it in kept)
        if is_new_file or 2 * len(lines & seen) <= len(lines):
            kept.append(block)
            seen |= lines
    return sorted(kept, key=blocks.index)
