"""The languages that aicd knows: their names, their file extensions, and a guess from the code alone."""

import math
import re
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import repeat
from pathlib import PurePosixPath

from aicd.code.language_names import is_other_language, known_language
from aicd.code.lexing import neutral_layout, split_regions
from aicd.code.syntax import UNDECIDED
from aicd.core.events import note

EXTENSIONS = {
    "python": (".py", ".pyw", ".pyi"),
    "java": (".java",),
    "c": (".c", ".h"),
    "cpp": (".cpp", ".cc", ".cxx", ".c++", ".hpp", ".hh", ".hxx", ".ino"),
    "csharp": (".cs",),
    "go": (".go",),
    "php": (".php",),
    "javascript": (".js", ".mjs", ".cjs", ".jsx"),
    "typescript": (".ts", ".mts", ".cts", ".tsx"),
    "rust": (".rs",),
}
LANGUAGES = tuple(EXTENSIONS)
"""The languages that have a parser, that can be guessed, and that every detector supports."""

# These have no parser, and a detector supports them only if it was trained on them.
EXTENSIONS |= {"kotlin": (".kt", ".kts"), "swift": (".swift",), "ruby": (".rb",), "r": (".r",)}

_BY_EXTENSION = {extension: name for name, extensions in EXTENSIONS.items() for extension in extensions}
_LISTED_NAMES = 8

_SAMPLE_CHARACTERS = 6000
_KEPT_DELIMITERS = ("# ", '"""', '"')
_PATTERN_WEIGHT = 3
_SUPERSET_WEIGHT = 4

# For each language: words that hint at it, then patterns that are strong evidence. The first language wins a tie. A
# pattern's alternatives are listed apart, since one that starts with literal text is ten times quicker to search for.
_CLUES: dict[str, tuple[str, *tuple[str | list[str], ...]]] = {
    "python": (
        "def elif None True False self range len print input lambda pass except raise not append __name__",
        r"def \w+ ?\(",
        r"\n(?:from [\w.]+ import |import [\w., ]+\n)",
        r"\n[ \t]*+(?:if|elif|else|for|while|class|try|except|with|def)\b[^;{\n]{0,200}:[ \t]*+[#\n]",
    ),
    "c": (
        "int void char long unsigned struct typedef sizeof NULL printf scanf malloc free size_t define endif",
        r"# ?include ?[<\"]",
    ),
    "java": (
        "int void char long public private class new static final String boolean Integer ArrayList extends "
        "implements null length equals",
        r"\n(?:import (?:static )?[\w.*]+|package [\w.]+);",
        r"System\.(?:out|in|err)\b",
        [r"@(?:Override|Test\b)", r" throws \w"],
    ),
    "csharp": (
        "int void char long public private class new static string bool var null foreach internal readonly "
        "override List Length Count Add ToString Assert Task Exception Dictionary",
        r"\nusing (?:static )?[A-Z][\w.]*;",
        r"\nnamespace [A-Z][\w.]*;?\n",
        r"Console\.[A-Z]",
        [r" get;", r"foreach ?\(\w+ \w+ in "],
    ),
    "javascript": (
        "function const let var null undefined typeof new this async await export class extends constructor "
        "length push throw Error Promise JSON expect prototype",
        [r"console\.\w", r"require\(['\"]", r"module\.exports"],
        r"const (?:\w+ ?=|[{\[])",
        [r" from ['\"]", r"\nexport "],
        [r"===", r"!=="],
    ),
    "go": (
        "func package nil fmt range int string err len make defer chan struct",
        r"\npackage \w+\n",
        r"\nfunc [\w(]",
        r" := [^\n]{0,200}(?<!:)\n",
    ),
    "rust": (
        "fn let mut pub impl use self match usize Vec Some Ok unwrap crate struct i32 i64 u8",
        r"fn \w+ ?[(<]",
        [r"let mut ", r"&(?:mut |self\b)"],
        r"\n(?:pub )?use \w+::",
    ),
    "php": (
        "function echo foreach array public private class new this null use namespace",
        r"<\?php",
        r"\$\w+ ?(?:=|->)",
        r"\$(?<=[ (]\$)[a-z]\w*[,;)\[]",
    ),
}
# C++ and TypeScript match the patterns of C and JavaScript. One match of their own pattern tells them apart.
_SUPERSETS = {
    "c": (
        "cpp",
        r"std::|using namespace |(?:cout|cin) ?[<>]{2}|(?:vector|template) ?<|nullptr|(?:public|private):"
        r"|include ?<(?:\w+|bits/stdc\+\+\.h)>|\nnamespace [a-z]\w*\s{0,3}\{|\.hpp>",
    ),
    "javascript": (
        "typescript",
        r": (?:string|number|boolean|any|void|unknown)\b|: (?:Promise|Record|Array)<|import type "
        r"|\n(?:export )?(?:interface \w|type \w+(?: =|<)|enum \w+ \{)| as (?:const|any|unknown)\b"
        r"|(?:const|let|private|readonly) \w+: [A-Z{]|\(\w+: [A-Z]|\): [A-Z]\w*(?:\[\])? [{=]",
    ),
}
_HINTS = {language: frozenset(hints.split()) for language, (hints, *_) in _CLUES.items()}
_ANY_HINT = frozenset[str]().union(*_HINTS.values())
_PATTERNS = {
    language: [list(map(re.compile, [proof] if isinstance(proof, str) else proof)) for proof in proofs]
    for language, (_, *proofs) in _CLUES.items()
}


class _WordsOnly(dict[int, str]):
    """A table for `str.translate` that turns every non-word character into a space."""

    def __missing__(self, character: int) -> str:
        return self.setdefault(character, re.sub(r"\W", " ", chr(character)))


_WORDS_ONLY = _WordsOnly()


@cache
def language_name(text: str) -> str:
    """Return aicd's name for a language, such as `cpp` for "GNU C++17". An unknown name is returned in lower case."""
    name = text.strip().lower()
    return known_language(text) or _BY_EXTENSION.get(f".{name.removeprefix('.')}", name)


def language_column(names: Iterable[str]) -> list[str]:
    """Return aicd's name for each row's language, and warn about those that it doesn't know.

    A name that is no language at all, such as "unknown" or a misspelling, becomes "" so that the language is guessed.
    """
    column = [language_name(str(name)) for name in names]
    unknown = sorted(set(column) - EXTENSIONS.keys() - {"", "other"})
    others = [name for name in unknown if is_other_language(name)]
    if others:
        note(f"aicd has no lexer for {_listed(others)}, so it reads such rows by C's rules.", warning=True)
    if guessed := set(unknown) - set(others):
        listed = _listed(sorted(guessed))
        note(f"aicd knows no language called {listed}, so it guesses the language of such rows.", warning=True)
    return ["" if name in guessed else name for name in column]


def _listed(names: list[str]) -> str:
    more = len(names) - _LISTED_NAMES
    return ", ".join(repr(name[:40]) for name in names[:_LISTED_NAMES]) + (f" and {more:,} more" if more > 0 else "")


@lru_cache(maxsize=4096)
def language_of_path(path: str) -> str | None:
    """Return the language that a file's extension names, or None."""
    return _BY_EXTENSION.get(PurePosixPath(path).suffix.lower())


def guess_language(code: str) -> str:
    """Return the supported language that the code is most likely in."""
    sample = "\n" + neutral_layout(code)[:_SAMPLE_CHARACTERS] + "\n"
    # Comments and strings can hold any language's keywords, so only their opening delimiters are kept.
    pieces = split_regions(sample, UNDECIDED)
    pieces[1::2] = [next(filter(piece.startswith, _KEPT_DELIMITERS), "") for piece in pieces[1::2]]
    sample = "".join(pieces)
    words = _ANY_HINT.intersection(sample.translate(_WORDS_ONLY).split())
    best, best_score = "", -math.inf
    for language, proofs in _PATTERNS.items():
        superset, sign = _SUPERSETS.get(language, ("", ""))
        # Each language starts at its highest possible score, so its search can stop once it falls behind the best.
        score = len(words & _HINTS[language]) + _PATTERN_WEIGHT * len(proofs) + _SUPERSET_WEIGHT * bool(superset)
        if language == "python" and ";\n" in sample:
            score -= _PATTERN_WEIGHT
        for patterns in proofs:
            if score <= best_score:
                break
            if not any(map(re.Pattern.search, patterns, repeat(sample))):
                score -= _PATTERN_WEIGHT
        if superset and score > best_score and not re.search(sign, sample):
            superset, score = "", score - _SUPERSET_WEIGHT
        if score > best_score:
            best, best_score = superset or language, score
    return best
