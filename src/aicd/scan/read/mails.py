"""Split a mailbox or a git log into commits, each with its author, message and diff."""

import re
from collections.abc import Iterator
from email import message_from_string
from email.header import decode_header, make_header
from email.message import Message as Mail
from textwrap import dedent
from typing import NamedTuple

from aicd.code.decoding import decode_source

_MAIL_START = re.compile(r"^From (\S+) +[A-Z][a-z]{2},? .*\d:\d\d.*\n", re.MULTILINE)
_BARE_MAIL = re.compile(r"(?:(?:[\w-]+:|[ \t]).*\n)*?Subject:")
_LOG_START = re.compile(r"^commit ([0-9a-f]{7,64})\b.*\n", re.MULTILINE)
_DIFF_START = re.compile(r"^(?:diff -|--- .*\n\+\+\+ )", re.MULTILINE)
_PLACE_IN_SERIES = re.compile(r"\[[^\]]*?PATCH\b(?:[^\]]*?\bv(\d{1,4}))?(?:[^\]]*?(\d{1,4})/(\d{1,4}))?[^\]]*\] ?")
_NOTES = re.compile(r"^Notes(?: \((.*)\))?:\n((?:(?:    .*)?\n)*)", re.MULTILINE)


class Message(NamedTuple):
    commit: str
    """The commit's hash, or an empty string if the patch doesn't give it."""
    author: str
    text: str
    git_ai_note: str
    diff: str


class _Posting(NamedTuple):
    """A mail whose subject begins with `[PATCH vVERSION NUMBER/TOTAL]`."""

    version: int
    number: int
    total: int
    message: Message

    @property
    def topics(self) -> set[str]:
        """Its subject and the files that it changes."""
        return {self.message.text.partition("\n")[0], *re.findall(r"(?m)^diff --git .*", self.message.diff)}


def messages_in(text: str) -> list[Message]:
    """Split a patch into its commits. A plain diff is one commit, without an author."""
    if _MAIL_START.match(text.lstrip()) or _BARE_MAIL.match(text):
        return _in_mailbox(text)
    return [_logged(commit, part) for commit, part in _split(_LOG_START, text)]


def _split(start: re.Pattern[str], text: str) -> Iterator[tuple[str, str]]:
    parts = ["", *start.split(text)]
    return ((name, part) for name, part in zip(parts[::2], parts[1::2], strict=True) if part.strip())


def _logged(commit: str, part: str) -> Message:
    message = _message(commit, "", part)
    headers, _, text = message.text.partition("\n\n") if commit else ("", "", message.text)
    author = re.search(r"^[Aa]uthor:? +(.*>)", headers, re.MULTILINE)
    return message._replace(author=author[1] if author else "", text=re.sub(r"(?m)^    ", "", text))


def _message(commit: str, author: str, body: str) -> Message:
    # A mail's message may quote a diff. The real one follows the line of three dashes.
    found = _DIFF_START.search(body, max(body.find("\n---\n"), 0)) or _DIFF_START.search(body)
    text, diff = (body[: found.start()], body[found.start() :]) if found else (body, "")
    note = next((dedent(note) for name, note in _NOTES.findall(text) if name == "ai"), "")
    return Message(commit, author, _NOTES.sub("", text), note, diff)


def _in_mailbox(text: str) -> list[Message]:
    """Return a mailbox's commits in order, without replies and superseded versions of a series."""
    series: list[_Posting] = []
    for sender, part in _split(_MAIL_START, text):
        mail = message_from_string(part)
        subject, body = _header(mail, "Subject"), "\n".join(map(_text, mail.walk())).lstrip("\n")
        # Someone who sends another's commit names its author in the body's first line.
        author = re.match(r"From: (.*)\n\n", body)
        place = _PLACE_IN_SERIES.match(subject)
        body = f"{subject[place.end() if place else 0 :]}\n\n{body[author.end() if author else 0 :]}"
        commit = sender if re.fullmatch("[0-9a-f]{40,64}", sender) else ""
        message = _message(commit, author[1] if author else _header(mail, "From"), body)
        version, number, total = map(int, place.groups("1") if place else "111")
        # A cover letter may show what changed since the last version, which is no part of the series.
        message = message if number else message._replace(diff="")
        if not subject.lower().startswith("re:") or (message.diff and not series):
            series.append(_Posting(version, number, total, message))
    series = _latest(series)
    is_one_series = len({it.number for it in series}) == len(series)
    return [it.message for it in (sorted(series, key=lambda it: it.number) if is_one_series else series)]


def _latest(postings: list[_Posting]) -> list[_Posting]:
    """Drop the patches that a later version replaces, whether it resends the whole series or one patch."""
    kept: list[_Posting] = []
    for version in sorted({it.version for it in postings}):
        later = [it for it in postings if it.version == version]
        numbers, topics = {it.number for it in later}, {topic for it in later for topic in it.topics}
        if len(numbers - {0}) < later[0].total:
            kept = [it for it in kept if it.number not in numbers]
        elif any(it.topics & topics for it in kept):
            kept = [it for it in kept if it.total == 1 and not it.topics & topics]
        kept += later
    return kept


def _header(mail: Mail, name: str) -> str:
    value = str(mail.get(name, ""))
    return " ".join((str(make_header(decode_header(value))) if value.isascii() else value).split())


def _text(part: Mail) -> str:
    if part.is_multipart() or part.get_content_type() == "text/html":
        return ""
    is_encoded = str(part.get("Content-Transfer-Encoding")).lower() in ("base64", "quoted-printable")
    payload = part.get_payload(decode=True) if is_encoded else part.get_payload()
    text = decode_source(payload, part.get_content_charset()) or "" if isinstance(payload, bytes) else str(payload)
    return re.sub(r"\r+\n", "\n", text)
