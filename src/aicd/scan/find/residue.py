"""What a chat leaves in code that was pasted from it."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

import attrs

from aicd.scan.find import phrases
from aicd.scan.find.interface import Finder, is_searched
from aicd.scan.find.regions import Regions
from aicd.scan.values.documents import Assignment, Document, documents_of
from aicd.scan.values.findings import Finding, Place, quotation
from aicd.scan.values.known import KnownCode

FENCE, CHAT_PHRASE, CITATION, PLACEHOLDER, NOTICE = "fence", "chat-phrase", "citation", "placeholder", "notice"

_DESCRIPTIONS = {
    FENCE: "A Markdown fence or a button's label stands among the code, as when it is copied from a chat or a page.",
    CHAT_PHRASE: "A sentence addresses the reader as a chat assistant does.",
    CITATION: "It holds a chat assistant's citation marker, or a link from a chat.",
    PLACEHOLDER: "A comment stands for code that was left out, as in an assistant's answer.",
    NOTICE: "A comment says that a model wrote or helped to write the code.",
}
_MOST_OF_A_KIND = 5
_LONGEST_LINE = 600
_SENTENCE_LINES = 3
# Not quotes or brackets: what they hold is an example, or a box on a form.
_COMMENT_MARKS = " \t/*#!=-_~<>@|🤖"
_QUOTES = re.compile(r"```|(?<=\w)'(?=\w)")
_NESTED = re.compile(r"[#/!]+\s+(?:#|//)")
_GIVEN_NAME = re.compile(r"\bAi\b")
_PROSE = re.compile(
    rf"\n[ \t]*+(?:(?P<button>{phrases.COPY_BUTTON.pattern})[ \t]*$"
    rf"|{phrases.CHAT_PHRASE.pattern}|{phrases.BARE_PHRASE.pattern})",
    re.MULTILINE,
)
_SENTENCE_END = re.compile(r"(?<=[.!;])\s+|\s[-\u2013—|]\s")


@attrs.define(kw_only=True, slots=False)
class ChatResidue(Finder):
    """Finds text that a chat leaves in pasted code, and notices that a model wrote it."""

    def find(self, assignment: Assignment) -> Iterator[Finding]:
        for document in filter(is_searched, documents_of(assignment.submissions)):
            yield from find_residue(document, assignment.starter)


def find_residue(file: Document, known: KnownCode) -> Iterator[Finding]:
    """Residue outside starter code and, in a change, on the added lines."""
    lines, added = file.lines, file.added_lines
    found = dict(_marked_lines(lines, file.language))
    if found and added is not None:
        found = {at: found[at] for run in added for at in run if at in found}
    handed_out = known.find(lines, file.language) if found and known else set()
    told: Counter[str] = Counter()
    for at, kind in sorted(found.items()):
        if at not in handed_out and told[kind] < _MOST_OF_A_KIND:
            told[kind] += 1
            yield Finding(
                kind=kind,
                label="a notice that a model wrote it" if kind == NOTICE else "text left from a chat",
                description=_DESCRIPTIONS[kind],
                place=Place(file, range(at, at + 1)),
                quote=quotation(lines[at]),
            )


def _marked_lines(lines: list[str], language: str) -> Iterator[tuple[int, str]]:
    """Strings are passed over: a program about chats or Markdown has such text in them by right."""
    code = "\n".join(lines)
    fences = {at for at, line in enumerate(lines) if phrases.FENCE.fullmatch(line)} if "```" in code else set()
    prose = dict(_prose(code))
    if fences or prose:
        # Their backticks and apostrophes would open strings.
        unquoted = fences | prose.keys()
        code = "\n".join(_QUOTES.sub("", line) if at in unquoted else line for at, line in enumerate(lines))
    regions = Regions(code, language)
    yield from ((at, kind) for at, kind in (prose | dict.fromkeys(fences, FENCE)).items() if at not in regions.enclosed)
    yield from _marked_comments(lines, regions)


def _marked_comments(lines: list[str], regions: Regions) -> Iterator[tuple[int, str]]:
    comments = regions.comments
    found = {at: kind for at, it in comments.items() if len(it) <= _LONGEST_LINE and (kind := _kind_of_comment(it))}
    if found and phrases.ABOUT_MODELS.search(regions.without_comments):
        # In a program about models, a comment may speak of the program's data, and not of its code.
        header_end = next((at for at, line in enumerate(lines) if line.strip() and at not in comments), len(lines))
        notices = (at for at, kind in found.items() if kind == NOTICE)
        found = {at: NOTICE for at in notices if at < header_end or phrases.THIS_CODE.match(_words(comments[at]))}
    for at, kind in found.items():
        is_denied = kind == NOTICE and phrases.DENIAL.search(_statement(at, comments))
        # A comment within a comment belongs to an example, as in a library's manual.
        is_example = kind == PLACEHOLDER and (at in regions.enclosed or _NESTED.match(comments[at]))
        if not (is_denied or is_example):
            yield at, kind


def _prose(code: str) -> Iterator[tuple[int, str]]:
    """The lines that would be a chat's words, if they stand bare among the code."""
    text, line, reached = f"\n{code.lower()}", 0, 0
    for found in _PROSE.finditer(text):
        line, reached = line + text.count("\n", reached, found.start()), found.start()
        yield line, FENCE if found["button"] else CHAT_PHRASE


@lru_cache(maxsize=4096)
def _kind_of_comment(comment: str) -> str | None:
    text = _words(comment)
    if phrases.NAMES_A_MODEL.search(text) and any(map(phrases.NOTICE.match, _SENTENCE_END.split(text))):
        return NOTICE
    if phrases.CITATION.search(comment.lower()):
        return CITATION
    if phrases.ELISION.match(text) or phrases.PLACEHOLDER.match(text.strip(" .…()[]")):
        return PLACEHOLDER
    return CHAT_PHRASE if phrases.CHAT_PHRASE.match(text) else None


def _words(comment: str) -> str:
    # Ai, spelled so, is a person's name.
    return _GIVEN_NAME.sub("someone", comment.replace('"""', "").replace("'''", "")).strip(_COMMENT_MARKS).lower()


def _statement(at: int, comments: dict[int, str]) -> str:
    """The comment with the lines that its sentence runs over, as "none of this was" before "written by ChatGPT"."""
    start, stop = at, at + 1
    while at - start < _SENTENCE_LINES and _words(comments.get(start - 1, ""))[-1:] not in ".!。":
        start -= 1
    while stop - at < _SENTENCE_LINES and stop in comments and _words(comments[stop - 1])[-1:] not in ".!。":
        stop += 1
    return phrases.DO_NOT_EDIT.sub("", " ".join(_words(comments[number]) for number in range(start, stop)))
