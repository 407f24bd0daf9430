"""The languages that aicd knows: their names, their file extensions, and a guess from the code alone."""

import re
from functools import cache
from pathlib import PurePosixPath

from aicd.code.lexing import neutral_layout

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
"""The languages that have a parser, that can be guessed, and that every detector judges."""

# These have only a lexer, and a detector judges them only if it was trained on them.
EXTENSIONS |= {"kotlin": (".kt", ".kts"), "swift": (".swift",), "ruby": (".rb",), "r": (".r",)}

_BY_EXTENSION = {extension: name for name, extensions in EXTENSIONS.items() for extension in extensions}
_ALIASES = {"c#": "csharp", "c_sharp": "csharp", "c-sharp": "csharp", "golang": "go", "python3": "python"}

_SAMPLE_CHARACTERS = 6000
# Comments and strings hold words of any language. A `#` or `//` between operands is left, as it may be code.
_PROSE = re.compile(
    r"/\*.*?(?:\*/|\Z)|//(?<![\w)\]]//)(?<![\w)\]] //)[^\n]*|(\# )(?!include|define)[^\n]*"
    r'|(""").*?(?:"""|\Z)|(")(?:[^"\\\n]|\\.)*+"?',
    re.DOTALL,
)
_WORD = re.compile(r"\w+")
_PATTERN_WEIGHT = 3
_SUPERSET_WEIGHT = 4

# Words that hint at a language, and patterns that all but prove it. Order settles a tie. A pattern starts
# with literal text where it can, which is many times faster to search for.
_MARKS = {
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
        r"@Override|@Test\b| throws \w",
    ),
    "csharp": (
        "int void char long public private class new static string bool var null foreach internal readonly "
        "override List Length Count Add ToString Assert Task Exception Dictionary",
        r"\nusing (?:static )?[A-Z][\w.]*;",
        r"\nnamespace [A-Z][\w.]*;?\n",
        r"Console\.[A-Z]",
        r" get;|foreach ?\((?:var|\w+) \w+ in ",
    ),
    "javascript": (
        "function const let var null undefined typeof new this async await export class extends constructor "
        "length push throw Error Promise JSON expect prototype",
        r"console\.\w|require\(['\"]|module\.exports",
        r"const (?:\w+ ?=|[{\[])",
        r" from ['\"]|\nexport ",
        r"===|!==",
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
        r"let mut |&mut |&self\b",
        r"\n(?:pub )?use \w+::",
    ),
    "php": (
        "function echo foreach array public private class new this null use namespace",
        r"<\?php",
        r"\$\w+ ?(?:=|->)",
        r"[ (]\$[a-z]\w*[,;)\[]",
    ),
}
# A superset has no marks of its own to be counted, but one sign of it is enough.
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
_HINTS = {language: frozenset(marks[0].split()) for language, marks in _MARKS.items()}
_PROOFS = {language: [re.compile(mark) for mark in marks[1:]] for language, marks in _MARKS.items()}


@cache
def language_name(text: str) -> str:
    """Our name for a language, however a data set spells it. Any other language keeps its own."""
    name = text.strip().lower()
    return _ALIASES.get(name) or _BY_EXTENSION.get(f".{name}", name)


def language_of_path(path: str) -> str | None:
    """The language that a file's extension names."""
    return _BY_EXTENSION.get(PurePosixPath(path).suffix.lower())


def guess_language(code: str) -> str:
    """The likeliest supported language, for rows that name none."""
    sample = "\n" + neutral_layout(code)[:_SAMPLE_CHARACTERS] + "\n"
    sample = _PROSE.sub(lambda prose: prose[prose.lastindex] if prose.lastindex else "", sample)
    words = set(_WORD.findall(sample))
    scores = {
        language: len(words & hints) + _PATTERN_WEIGHT * sum(bool(p.search(sample)) for p in _PROOFS[language])
        for language, hints in _HINTS.items()
    }
    if ";\n" in sample:
        scores["python"] -= _PATTERN_WEIGHT
    supersets = {base: name for base, (name, sign) in _SUPERSETS.items() if re.search(sign, sample)}
    for base in supersets:
        scores[base] += _SUPERSET_WEIGHT
    best = max(scores, key=scores.__getitem__)
    return supersets.get(best, best)
