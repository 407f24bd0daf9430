"""Decode a source file, a notebook or a page with embedded code into a `Document`."""

import math
import re
from collections import defaultdict
from contextlib import suppress

import attrs

from aicd.code.decoding import decode_source
from aicd.code.exclusions import exclusion_reason
from aicd.code.languages import EXTENSIONS, guess_language, language_of_path
from aicd.code.lexing import split_lines
from aicd.scan.read.embedded import Block, markdown_blocks, script_blocks
from aicd.scan.read.entries import (
    MARKDOWN_SUFFIXES,
    UNSUPPORTED,
    Entry,
    embeds_code,
    is_code,
    is_notebook,
    size_refusal,
    source_name,
    unreadable,
)
from aicd.scan.read.notebooks import is_command, notebook_blocks
from aicd.scan.read.videos import START_BYTES, is_video, may_be_video
from aicd.scan.values.documents import Document, Unjudged

_BYTES_PER_LINE = 35
# Programming languages that aicd doesn't read. Markup, styles, data and shell scripts don't count as code.
_OTHER_SOURCE = re.compile(
    r"\.(?:asm|clj|dart|elm|erl|ex|f90|fs|groovy|hs|jl|lisp|lua|m|ml|mm|pas|pl|rkt|s|scala|scm|sol|sv|v|vb|vhdl?|zig)$",
    re.IGNORECASE,
)
# Other formats share extensions with source code, as Qt's translations share TypeScript's. PHP may well print XML.
_XML = re.compile(r"\s*<(?:\?xml\s|!DOCTYPE\s|TS\s+\w+=)")


class NoCodeError(Exception):
    """A file holds no code to read, and the message is the reason."""

    @property
    def unjudged(self) -> bool:
        return isinstance(self.args[0], Unjudged)


def read_document(entry: Entry, *, as_text: bool = False) -> Document:
    """Decode a file. With `as_text`, one that is not source code still gets its lines."""
    reason = entry.reason
    document = Document(entry.language or language_of_path(source_name(entry.path)) or "")
    start = attrs.evolve(entry, size=min(entry.size, START_BYTES)) if may_be_video(entry.path) else None
    try:
        if start and entry.may_hold_code and is_video(start.peek()):
            document, reason = Document(), UNSUPPORTED
        elif not reason:
            document = decode(entry.path, entry.read(), entry.encoding, entry.language)
        elif as_text and reason == UNSUPPORTED and not size_refusal(entry.size):
            document = Document("", split_lines(decode_source(entry.peek(), entry.encoding) or ""))
    except NoCodeError as error:
        reason = error.args[0]
    except OSError as error:
        reason = unreadable(error)
    return attrs.evolve(
        document,
        path=entry.path,
        inner_path=entry.inner_path,
        own_path=entry.own_path,
        real_path=entry.real_path,
        submission=entry.submission,
        reason=reason,
        unread_lines=_unread_lines(entry, reason),
        exemptions=entry.exemptions,
        added_lines=entry.added_lines,
    )


def _unread_lines(entry: Entry, reason: str | None) -> float:
    """Estimate from its size how much code a skipped file holds. An archive or a folder could hold any amount."""
    if isinstance(reason, Unjudged):
        return math.ceil(entry.size / _BYTES_PER_LINE) if entry.size and is_code(entry.path) else math.inf
    is_other_source = reason == UNSUPPORTED and _OTHER_SOURCE.search(entry.path)
    return math.ceil(entry.size / _BYTES_PER_LINE) if is_other_source and not exclusion_reason(entry.inner_path) else 0


def decode(path: str, data: bytes, encoding: str | None = None, language: str | None = None) -> Document:
    """Return the code in a file's bytes. If it has several languages, return `language` or else the main one."""
    text = _text(data, encoding)
    is_piped_notebook = language == "" and text.lstrip().startswith("{") and '"nbformat"' in text
    if not (embeds_code(path) or is_piped_notebook):
        if _XML.match(text) and not path.lower().endswith(".php"):
            raise NoCodeError(UNSUPPORTED)
        return Document(language or language_of_path(source_name(path)) or guess_language(text), split_lines(text))
    parts = _parts(".ipynb" if is_piped_notebook else path, text)
    document = next((part for part in parts if part.language == language or not language), None)
    if not document:
        raise NoCodeError("a notebook without code" if is_notebook(path) else "a page without code")
    if document.language not in EXTENSIONS:
        raise NoCodeError(UNSUPPORTED)
    if problem := size_refusal(sum(len(line) + 1 for line in document.lines)):
        raise NoCodeError(problem)
    return document


def other_parts(entry: Entry) -> list[Entry]:
    """Return an entry such as `work.ipynb#cpp` for each of the file's languages other than its main one."""
    if entry.reason or not embeds_code(entry.path):
        return []
    data, parts = entry.peek(), []
    if b"%%" in data or b"\0" in data or not is_notebook(entry.path):
        # Any problem is reported through the file's main entry.
        with suppress(NoCodeError):
            parts = _parts(entry.path, _text(data, entry.encoding))[1:]
    return [
        attrs.evolve(
            entry,
            path=f"{entry.path}#{part.language}",
            own_path=f"{entry.own_path}#{part.language}",
            language=part.language,
            reason=None if part.language in EXTENSIONS else UNSUPPORTED,
        )
        for part in parts
    ]


def _text(data: bytes, encoding: str | None) -> str:
    if (text := decode_source(data, encoding)) is None:
        raise NoCodeError(Unjudged("binary, or in an unknown encoding: see --encoding"))
    return text


def _parts(path: str, text: str) -> list[Document]:
    """Return a document for each language in the file, the main one first."""
    own = None
    if not text.strip():
        raise NoCodeError("empty")
    if is_notebook(path):
        try:
            own, blocks = notebook_blocks(text)
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            raise NoCodeError(Unjudged("a damaged notebook")) from error
    else:
        find_blocks = markdown_blocks if source_name(path).endswith(MARKDOWN_SUFFIXES) else script_blocks
        blocks = list(find_blocks(split_lines(text)))
    by_language = defaultdict(list)
    for block in blocks:
        # The file names the language, and the name becomes part of a path.
        language = re.sub(r"\W", "", block.language)[:20] or "text"
        for number, line in _numbered_lines(block, has_commands=own is not None, is_own=block.language == own):
            by_language[language].append((line, (block.cell, number)))
    parts = [Document(name, [line for line, _ in it], [place for _, place in it]) for name, it in by_language.items()]
    return sorted(parts, key=lambda it: (it.language not in EXTENSIONS, it.language != own, -len(it.lines)))


def _numbered_lines(block: Block, *, has_commands: bool, is_own: bool) -> list[tuple[int, str]]:
    """Return a block's numbered lines, without notebook commands, and with a blank line at the end."""
    lines = list(enumerate([*split_lines(block.code.rstrip()), ""], block.first_line))
    if has_commands:
        lines = [(at, it) for at, it in lines if not (is_command(it) and (is_own or it.lstrip().startswith("%%")))]
    return lines if any(line.strip() for _, line in lines) else []
