"""Read a patch file into its commit messages and the parts of each file that it shows before and after."""

import codecs
import re
import sys
from contextlib import nullcontext
from email.errors import MessageError
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import attrs
from unidiff.errors import UnidiffParseError
from unidiff.patch import PatchedFile, PatchSet

from aicd.code.decoding import decode_source
from aicd.core.errors import InputError
from aicd.scan.read import limits
from aicd.scan.read.entries import UNSUPPORTED, as_text, embeds_code, is_code, size_refusal
from aicd.scan.read.mails import Message, messages_in
from aicd.scan.read.revisions import NOT_FOLLOWED, Edit
from aicd.scan.read.roots import STANDARD_INPUT
from aicd.scan.values.documents import Unjudged

MAX_BYTES = 50 * limits.MEGABYTE

_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_BLOBS = re.compile(r"^index ([0-9a-f]{7})[0-9a-f]*\.\.([0-9a-f]{7})", re.MULTILINE)
_NO_FILE = "/dev/null"


_Line = list[str | None]
"""A one-item list with a line's text, or None until a hunk shows it. Both sides share the list of an unchanged line."""


@attrs.define
class PatchedText:
    """A file's lines before and after all of a patch's commits."""

    is_new: bool
    is_deleted: bool = False
    is_moved: bool = False
    problem: str | None = None
    blob: str | None = None
    """The start of the hash that git gave its latest text."""
    before: list[_Line] = attrs.field(factory=list)
    after: list[_Line] = attrs.field(factory=list)

    def texts(self) -> tuple[bytes, bytes]:
        """Return the text before and after. Placeholders fill the lines not shown, to keep the line numbers right."""
        for number, line in enumerate(self.before, 1):
            line[0] = f"\N{HORIZONTAL ELLIPSIS}{number}" if line[0] is None else line[0]
        before, after = ("".join(f"{line}\n" for (line,) in side) for side in (self.before, self.after))
        return before.encode("utf-8-sig"), after.encode("utf-8-sig")


class Patch(NamedTuple):
    edits: list[Edit]
    texts: dict[str, bytes]
    """The text of each blob that the edits name."""
    messages: list[tuple[Message, list[str]]]
    """Each commit's message, with the files that the commit changes."""


class _OutOfOrderError(Exception):
    """A commit doesn't apply on top of the commits before it."""

    def __str__(self) -> str:
        return f"its commits to {self.args[0]} don't apply on top of one another"


def read_patch(name: str, encoding: str | None) -> Patch:
    """Read what `git diff`, `git show`, `git log -p`, `git format-patch` or `diff -u` wrote. `-` is standard input."""
    with nullcontext(sys.stdin.buffer) if name == STANDARD_INPUT else Path(name).open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise InputError(f"The patch {as_text(name)} is too large: the limit is {limits.in_megabytes(MAX_BYTES)}.")
    try:
        text = decode_source(data, encoding) or decode_source(data.replace(b"\0", b""), encoding) or ""
        text = _COLOUR.sub("", text) if "\n\x1b[" in f"\n{text}" else text
        text = text if "\n" in text else text.replace("\r", "\n")
        commits = [(message, _files(message)) for message in messages_in(re.sub(r"\r+\n", "\n", text))]
        if data.strip() and not any(files or message.commit for message, files in commits):
            raise UnidiffParseError("it holds no unified diff")
        try:
            files = _applied([file for _, files in commits for file in files])
        except _OutOfOrderError:  # `git log` puts the newest commit first.
            files = _applied([file for _, files in commits for file in files][::-1])
    except (UnidiffParseError, _OutOfOrderError, ValueError, LookupError, MessageError) as error:
        raise InputError(f"Can't read {as_text(name)} as a patch: {str(error).strip()[:200]}.") from None
    edits, texts = [], dict[str, bytes]()
    for path, file in files.items():
        before, after = file.texts()
        old, new = (sha256(text).hexdigest() for text in (before, after))
        texts |= {old: before, new: after}
        blob, problem = (None, None) if file.is_deleted else (new, file.problem)
        edits.append(Edit(path, blob, () if file.is_new else (old,), file.is_moved, problem))
    return Patch(edits, texts, [(message, list(map(_path, files))) for message, files in commits])


def _files(message: Message) -> list[PatchedFile]:
    if re.search(r"^@@@", message.diff, re.MULTILINE):
        raise UnidiffParseError("it holds a merge's combined diff. Make it with `git diff BASE...BRANCH`")
    return list(PatchSet(message.diff))


def _applied(files: list[PatchedFile]) -> dict[str, PatchedText]:
    texts: dict[str, PatchedText] = {}
    for file in files:
        path, is_new = _path(file), file.source_file == _NO_FILE or _is_created_by_diff(file)
        is_copy, source = "\ncopy from " in str(file.patch_info), _moved(file, "from") or path
        text = (None if is_copy else texts.pop(source, None)) or PatchedText(is_new)
        if blobs := _BLOBS.search(str(file.patch_info)):
            if text.blob not in (None, blobs[1]):
                raise _OutOfOrderError(path)
            text.blob = blobs[2]
        text.is_deleted, text.is_moved = file.target_file == _NO_FILE, text.is_moved or source != path
        if file.is_symlink or file.is_submodule:
            text.problem = NOT_FOLLOWED
        elif file.is_binary_file:
            text.problem = Unjudged("binary, so the patch doesn't show its lines") if is_code(path) else UNSUPPORTED
        elif embeds_code(path) and len(file) and not text.is_new:
            text.problem = Unjudged("the patch shows only a part of it, and its code can't be found in that")
        else:
            _apply(file, text)
        texts[path] = text
    return texts


def _apply(file: PatchedFile, text: PatchedText) -> None:
    for hunk in file:
        at = hunk.target_start - bool(hunk.target_length)
        if problem := size_refusal(at + hunk.source_length):
            text.problem = problem if is_code(_path(file)) else UNSUPPORTED
            return
        unknown: list[_Line] = [[None] for _ in range(at + hunk.source_length - len(text.after))]
        text.before += unknown
        text.after += unknown
        old, new = iter(text.after[at : at + hunk.source_length]), list[_Line]()
        for line in hunk:
            value = line.value.removesuffix("\n")
            if line.is_added:
                new.append([value])
            elif line.is_context or line.is_removed:
                cell = next(old)
                if cell[0] not in (None, value):
                    raise _OutOfOrderError(_path(file))
                cell[0] = value
                new += [cell] * line.is_context
        text.after[at : at + hunk.source_length] = new


def _is_created_by_diff(file: PatchedFile) -> bool:
    """Return whether `diff -N` shows the file as new, which it does with one hunk from line 0."""
    return file.is_added_file and bool(file.source_timestamp)


def _path(file: PatchedFile) -> str:
    name = file.source_file if file.target_file == _NO_FILE else file.target_file
    return _moved(file, "to") or re.sub(r"^(?:[abciow]|\.)/", "", _unquoted(name.rstrip(" ")))


def _moved(file: PatchedFile, direction: str) -> str | None:
    """Return the path that a file was renamed or copied from or to. Git writes it without a prefix."""
    found = re.search(rf"^(?:rename|copy) {direction} (.*)", str(file.patch_info), re.MULTILINE)
    return _unquoted(found[1]) if found else None


def _unquoted(name: str) -> str:
    if not name.startswith('"'):
        return name
    return codecs.decode(name[1:-1].encode(), "unicode_escape").encode("latin-1").decode(errors="backslashreplace")
