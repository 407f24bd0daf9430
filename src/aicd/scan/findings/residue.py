"""What a chat leaves in code that was pasted from it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from aicd.code.lexing import is_comment, split_regions
from aicd.scan.findings import phrases
from aicd.scan.findings.results import Place, Residue, SourceFile, quotation
from aicd.scan.judging.known import KnownCode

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
_COMMENT_MARKS = " \t/*#!=-_~\"'<>@[]|🤖"
# Strings that the quick lexer doesn't know: text blocks, verbatim and raw strings, and here-documents.
_LONG_STRINGS = {
    "java": r'""".*?(?:"""|\Z)',
    "csharp": r'""".*?(?:"""|\Z)|(?:@\$?)"(?:[^"]|"")*+',
    "c": r"\\\n[^\n]*",
    "cpp": r'R"(\w{0,16})\(.*?(?:\)\1"|\Z)|\\\n[^\n]*',
    "rust": r'\br(#+)".*?(?:"\1|\Z)|(?<![\'\\])"(?:[^"\\]|\\.)*+"?',
    "php": r"<<<\s*['\"]?(\w+).*?(?:\n\s*\1\b|\Z)|\?>.*?(?:<\?|\Z)|=\s*(?:\"(?:[^\"\\]|\\.)*+|'(?:[^'\\]|\\.)*+)",
    "ruby": r"<<[~-]?['\"]?([A-Z_]+).*?(?:\n\s*\1\b|\Z)|\n__END__\n.*|=\s*\"(?:[^\"\\]|\\.)*+",
    "r": r"(?:<-|[=(])\s*(?:\"(?:[^\"\\]|\\.)*+|'(?:[^'\\]|\\.)*+)",
    "javascript": r"[=(:]\s*`(?:[^`\\]|\\.)*+",
    "typescript": r"[=(:]\s*`(?:[^`\\]|\\.)*+",
    "go": r"[=(:+]\s*`[^`]*+",
}
_SENTENCE_END = re.compile(r"(?<=[.!;])\s+|\s[-\u2013—|]\s")


def find_residue(file: SourceFile, known: KnownCode, added: Iterable[range] | None = None) -> Iterator[Residue]:
    """Residue outside starter code and, in a change, on the `added` lines."""
    lines = file.document.lines
    found = dict(_marked_lines(lines, file.document.language))
    if found and added is not None:
        found = {at: found[at] for run in added for at in run if at in found}
    handed_out = known.find(lines) if found and known else set()
    told: Counter[str] = Counter()
    for at, kind in sorted(found.items()):
        if at not in handed_out and told[kind] < _MOST_OF_A_KIND:
            told[kind] += 1
            yield Residue(kind, Place(file, range(at, at + 1)), quotation(lines[at]), _DESCRIPTIONS[kind])


def _marked_lines(lines: list[str], language: str) -> Iterator[tuple[int, str]]:
    """Strings are passed over: a program about chats or Markdown has such text in them by right."""
    lowered = [line.lower() for line in lines]
    fences = {at for at, line in enumerate(lowered) if "```" in line and phrases.FENCE.fullmatch(line)}
    # A fence would open a string in the languages that quote with backticks.
    code = "\n".join("" if at in fences else line for at, line in enumerate(lines))
    comments, enclosed = _regions(code, language)
    for at, line in enumerate(lowered):
        if at not in enclosed and len(line) <= _LONGEST_LINE:
            if at in fences or phrases.COPY_BUTTON.fullmatch(line.strip()):
                yield at, FENCE
            elif _is_prose(line.strip()):
                yield at, CHAT_PHRASE
    for at, comment in comments:
        if len(comment) <= _LONGEST_LINE and (kind := _kind_of_comment(comment.lower())):
            yield at, kind


def _regions(code: str, language: str) -> tuple[list[tuple[int, str]], set[int]]:
    """Each line of comment with its position, and the lines that begin within a comment or a string."""
    quoted: set[int] = set()
    line, reached = 0, 0
    for string in re.finditer(_LONG_STRINGS.get(language, "$^"), code, re.DOTALL):
        line += code.count("\n", reached, string.start())
        reached = string.start()
        quoted.update(range(line + 1, line + string[0].count("\n") + 1))
    comments, enclosed, line = [], set(quoted), 0
    pieces = split_regions(code, language)
    for number, piece in enumerate(pieces):
        ends = piece.count("\n")
        if number % 2:
            enclosed.update(range(line + 1, line + ends + 1))
            if is_comment(pieces[number - 1], piece):
                comments += [it for it in enumerate(piece.split("\n"), line) if it[0] not in quoted]
        line += ends
    return comments, enclosed


def _is_prose(line: str) -> bool:
    return bool(phrases.CHAT_PHRASE.match(line) or phrases.BARE_PHRASE.match(line))


def _kind_of_comment(comment: str) -> str | None:
    text = comment.strip(_COMMENT_MARKS)
    if any(phrases.NOTICE.match(it) and not phrases.DENIAL.search(it) for it in _SENTENCE_END.split(text)):
        return NOTICE
    if phrases.CITATION.search(comment):
        return CITATION
    if phrases.ELISION.match(text) or phrases.PLACEHOLDER.match(text.strip(" .…()")):
        return PLACEHOLDER
    return CHAT_PHRASE if phrases.CHAT_PHRASE.match(text) else None
