"""A patch file, as the parts of each file that it shows before and after, and the messages of its commits."""

import codecs
import re
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from email import message_from_string, policy
from pathlib import Path
from textwrap import dedent
from typing import NamedTuple

import attrs
from unidiff.errors import UnidiffParseError
from unidiff.patch import PatchedFile, PatchSet

from aicd.code.decoding import decode_source
from aicd.core.errors import InputError
from aicd.scan.read import limits
from aicd.scan.read.entries import as_text, embeds_code, is_code, size_refusal
from aicd.scan.read.roots import STANDARD_INPUT
from aicd.scan.values.documents import Unjudged

MAX_BYTES = 50 * limits.MEGABYTE

_COMMIT_START = re.compile(r"^(?:From (?=[0-9a-f]{40,64} Mon )|commit )([0-9a-f]{7,64})\b.*\n", re.MULTILINE)
_DIFF_START = re.compile(r"^(?:diff -|--- .*\n\+\+\+ )", re.MULTILINE)
_BLOBS = re.compile(r"^index ([0-9a-f]{7})[0-9a-f]*\.\.([0-9a-f]{7})", re.MULTILINE)
_NO_FILE = "/dev/null"


_Line = list[str | None]
"""A box for a line's text, which both sides share if the line is kept. It holds None until a hunk shows the line."""


class Message(NamedTuple):
    """What a patch says of one commit, and the files that it changes."""

    commit: str
    author: str
    text: str
    paths: list[str]


@attrs.define
class PatchedText:
    """A file's lines before and after all of a patch's commits."""

    is_new: bool
    is_deleted: bool = False
    is_regular: bool = True
    problem: str | None = None
    blob: str | None = None
    """The start of the hash that git gave its latest text."""
    before: list[_Line] = attrs.field(factory=list)
    after: list[_Line] = attrs.field(factory=list)

    def texts(self) -> tuple[bytes, bytes]:
        """Both sides. A mark stands for each line that isn't shown, so that the others have their true numbers."""
        for number, line in enumerate(self.before, 1):
            line[0] = f"\N{HORIZONTAL ELLIPSIS}{number}" if line[0] is None else line[0]
        before, after = ("".join(f"{line}\n" for (line,) in side) for side in (self.before, self.after))
        return before.encode("utf-8-sig"), after.encode("utf-8-sig")


class Patch(NamedTuple):
    files: dict[str, PatchedText]
    messages: list[Message]


class _OutOfOrderError(Exception):
    """A commit doesn't apply to what the ones before it left."""

    def __str__(self) -> str:
        return f"its changes to {self.args[0]} don't follow one another"


def read_patch(name: str, encoding: str | None) -> Patch:
    """Read what `git diff`, `git show`, `git log -p`, `git format-patch` or `diff -u` wrote. `-` is standard input."""
    with nullcontext(sys.stdin.buffer) if name == STANDARD_INPUT else Path(name).open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise InputError(f"The patch {as_text(name)} is too large: the limit is {limits.in_megabytes(MAX_BYTES)}.")
    try:
        if (text := decode_source(data, encoding)) is None:
            raise UnidiffParseError("it is binary")
        commits = list(_commits(re.sub(r"\r+\n", "\n", text)))
        if text.strip() and not any(files or message.commit for message, files in commits):
            raise UnidiffParseError("it holds no unified diff")
        try:
            files = _applied(commits)
        except _OutOfOrderError:  # `git log` puts the newest commit first.
            files = _applied(commits[::-1])
    except (UnidiffParseError, _OutOfOrderError, ValueError) as error:
        raise InputError(f"Can't read {as_text(name)} as a patch: {str(error).strip()[:200]}.") from None
    return Patch(files, [message for message, _ in commits])


def _commits(text: str) -> Iterator[tuple[Message, list[PatchedFile]]]:
    parts = ["", *_COMMIT_START.split(text)]
    for commit, part in zip(parts[::2], parts[1::2], strict=True):
        start = found.start() if (found := _DIFF_START.search(part)) else len(part)
        if re.search(r"^@@@", part[start:], re.MULTILINE):
            raise UnidiffParseError("it holds a merge's combined diff. Make it with `git diff BASE...BRANCH`")
        files = list(PatchSet(part[start:]))
        mail = message_from_string(part[:start].replace("\nAuthor:", "\nFrom:", 1), policy=policy.compat32)
        body = f"{mail.get('Subject', '')}\n\n{dedent(str(mail.get_payload()))}"
        yield Message(commit, str(mail.get("From") or mail.get("Author") or ""), body, list(map(_path, files))), files


def _applied(commits: list[tuple[Message, list[PatchedFile]]]) -> dict[str, PatchedText]:
    texts: dict[str, PatchedText] = {}
    for _, files in commits:
        for file in files:
            path, is_new = _path(file), file.source_file == _NO_FILE or _is_created_by_diff(file)
            text = texts.pop(_plain(file.source_file) if file.is_rename else path, None) or PatchedText(is_new)
            if blobs := _BLOBS.search(str(file.patch_info)):
                if text.blob not in (None, blobs[1]):
                    raise _OutOfOrderError(path)
                text.blob = blobs[2]
            text.is_deleted, text.is_regular = file.target_file == _NO_FILE, not (file.is_symlink or file.is_submodule)
            if file.is_binary_file:
                text.problem = Unjudged("binary, so the patch doesn't show its lines")
            elif embeds_code(path) and len(file) and not text.is_new:
                text.problem = Unjudged("the patch shows only a part of it, and its code can't be found in that")
            elif is_code(path):
                _apply(file, text)
            texts[path] = text
    return texts


def _apply(file: PatchedFile, text: PatchedText) -> None:
    for hunk in file:
        at = hunk.target_start - bool(hunk.target_length)
        if problem := size_refusal(at + hunk.source_length):
            text.problem = problem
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
    """`diff -N` shows a new file as one hunk from line 0, under its own name."""
    return file.is_added_file and bool(file.source_timestamp)


def _path(file: PatchedFile) -> str:
    return _plain(file.source_file if file.target_file == _NO_FILE else file.target_file)


def _plain(name: str) -> str:
    """A path without git's quoting and its prefix."""
    if name.startswith('"'):
        name = codecs.decode(name[1:-1].encode(), "unicode_escape").encode("latin-1").decode(errors="backslashreplace")
    return re.sub(r"^(?:[abciow]|\.)/", "", name)
