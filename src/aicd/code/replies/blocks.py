"""Find the code blocks in a reply, each with its language, file name and caption."""

import re
from collections.abc import Iterator
from textwrap import dedent
from typing import NamedTuple

from markdown_it import MarkdownIt

from aicd.code.languages import EXTENSIONS, language_name, language_of_path
from aicd.code.replies.thoughts import without_thoughts

# A folder's name can't contain a dot, so a reply can't write outside its folder with `..`.
_PATH = re.compile(r"(?<![\w.-])(?:\w[\w-]{0,40}/){0,6}[A-Za-z_][\w-]{0,60}\.\w{1,6}\b(?![.(]\w)", re.ASCII)
_NOT_FILES = re.compile(r"(?:Node|Vue|React|Next|Express)\.js")
_PLAIN_LABELS = ("", "text", "txt", "plain", "plaintext", "code")
_FENCE_AFTER_TEXT = re.compile(r"(?:(?<=[\w:;)}\]▷])|(?<=[a-z][.!>])|(?<=\|>))[ \t]*(`{3,}[\w+#]*)[ \t]*$", re.M)
# In text that was selected and copied from a chat, sentences and the labels of buttons lie between the blocks.
_PROSE = re.compile(
    r'(?s:""".*?"""|\'\'\'.*?\'\'\'|^(?:/\*|=begin).*?(?:\*/|^=end|\Z))'
    r"|^(?!\w++(?:, \w++)++ =)"
    r"(?P<prose>(?:[-•] |\d+\. )?[A-Z][\w'\u2019]*+(?:[,!.:]?(?: [\w'\u2019,.!:-]++){2}.*(?<![;{])|[\w' ,.]*[:!.])"
    # Headings, sentences that start with a name from the code, and prose in other scripts or after an emoji.
    r"|[A-Z][a-z]++(?: \w++)*(?: \([\w ]++\)(?!\s*\{))?"
    r"|(?:\*\*\w|[-*] [`*]|[^\x00-\x7f]).*(?<![;{)])|\w[^#\n/]*(?: [a-z]++){3}\."
    rf"|(?i:copy(?: code)?|edit|download|run|bash|c\+\+|{'|'.join(EXTENSIONS)}))$",
    re.M,
)
# Text that is copied from a web page may be indented with no-break spaces.
_INDENT = re.compile(r"^[ \xa0]+", re.M)
_LONGEST_CAPTION = 80


class Block(NamedTuple):
    language: str
    """The block's language, or "" if the reply doesn't give it."""
    path: str | None
    caption: str
    """The text between this block and the previous one."""
    code: str


def blocks_of(reply: str) -> list[Block]:
    text = _FENCE_AFTER_TEXT.sub(r"\n\1", "\n".join(re.split(r"\r\n?|\n", reply.removeprefix("\ufeff"))))
    text = _INDENT.sub(lambda it: " " * len(it[0]), without_thoughts(text))
    return [_block(*it) for it in list(_fenced(text)) or _between_prose(text) if it[2].strip()]


def _fenced(text: str) -> Iterator[tuple[str, str, str]]:
    caption = ""
    for token in MarkdownIt("commonmark").disable(["html_block", "code", "inline"]).parse(text):
        if token.type == "inline":
            caption += f"\n{token.content}"
        elif token.type == "fence":
            yield token.info, caption, token.content
            caption = ""


def _between_prose(text: str) -> Iterator[tuple[str, str, str]]:
    at, caption = 0, ""
    for line in (it for it in _PROSE.finditer(text) if it["prose"]):
        if (code := text[at : line.start()]).strip():
            yield "", caption, dedent(code)
            caption = ""
        at, caption = line.end(), f"{caption}\n{line[0]}"
    yield "", caption, dedent(text[at:]) if at else text


def _block(info: str, caption: str, code: str) -> Block:
    code = code.strip("\n").rstrip() + "\n"
    label, first_line = re.split(r"[\s:]", info.strip())[0], code.partition("\n")[0]
    language = "" if label.lower() in _PLAIN_LABELS else language_of_path(label) or language_name(label)
    is_comment = first_line.startswith(("#", "//", "/*")) and "include" not in first_line
    # A heading often names the file, and a sentence about it follows.
    lines = [it for it in caption.splitlines()[:-3:-1] if len(it) <= _LONGEST_CAPTION]
    headings = [it for it in lines[1:] if len(it.split()) <= 3]
    path = _path_in([info, first_line if is_comment else "", *headings, *lines[:1]], language)
    return Block(language or language_of_path(path or "") or "", path, caption, code)


def _path_in(hints: list[str], language: str) -> str | None:
    for path in _PATH.findall("\n".join(hints).replace("\\_", "_").replace("\\", "/")):
        named = None if _NOT_FILES.fullmatch(path) else language_of_path(path)
        # A C++ header ends in `.h` too.
        if named and (language in ("", named) or (language, named) == ("cpp", "c")):
            return str(path)
    return None
