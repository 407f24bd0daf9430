"""The ten supported languages: their names, their file extensions, and a guess from the code alone."""

import re
from functools import cache
from pathlib import PurePosixPath

EXTENSIONS = {
    "python": (".py", ".pyw", ".pyi"),
    "java": (".java",),
    "c": (".c", ".h"),
    "cpp": (".cpp", ".cc", ".cxx", ".c++", ".hpp", ".hh", ".hxx"),
    "csharp": (".cs",),
    "go": (".go",),
    "php": (".php",),
    "javascript": (".js", ".mjs", ".cjs", ".jsx"),
    "typescript": (".ts", ".mts", ".cts", ".tsx"),
    "rust": (".rs",),
}
LANGUAGES = tuple(EXTENSIONS)

_BY_EXTENSION = {extension: name for name, extensions in EXTENSIONS.items() for extension in extensions}
_ALIASES = {"c#": "csharp", "c_sharp": "csharp", "c-sharp": "csharp", "golang": "go", "python3": "python"}

# Each pattern is a mark of its language that the others seldom show. Order settles a tie.
_MARKS = {
    "python": (
        r"^[ \t]*def \w+ ?\(",
        r"^[ \t]*(?:from [\w.]+ import |import [\w., ]+$)",
        r"^[ \t]*(?:if|elif|else|for|while|class|try|except|with|def)\b[^;{\n]{0,200}:[ \t]*$",
        r"\b(?:self\.|None\b|input\(\)|range\()",
        r"^[ \t]*(?:# |\"\"\")",
    ),
    "c": (r"^#[ \t]*include ?[<\"][\w/]+\.h[>\"]", r"\b(?:malloc|scanf|sizeof)\b|\bNULL\b", r"\w->\w", r";$"),
    "cpp": (
        r"^#[ \t]*include ?[<\"]",
        r"^#[ \t]*include ?<(?:\w+|bits/stdc\+\+\.h)>|using namespace\b",
        r"\bstd::|\b(?:cout|cin) ?[<>]{2}",
        r"\bvector ?<|\btemplate ?<|\bnullptr\b|^[ \t]*(?:public|private):|\bauto\b",
        r"\w::\w",
        r";$",
    ),
    "java": (
        r"^(?:import (?:static )?[\w.*]+|package [\w.]+);",
        r"\bSystem\.(?:out|in|err)\b|@Override|\bthrows \w",
        r"\b(?:public|private|protected) (?:static |final )*[\w<>\[\], ]{1,60} [a-z]\w* ?[(;=]",
        r"\b(?:String|boolean|Integer|ArrayList|final)\b",
        r";$",
    ),
    "csharp": (
        r"^using [\w.]+;|^namespace [A-Z][\w.]*",
        r"\bConsole\.[A-Z]|\{ get;|\bforeach ?\(\w|/// <",
        r"\b(?:public|private|protected|internal) [\w<>\[\]?, ]{1,60} [A-Z]\w* ?\(",
        r"\.(?:Length|Count|Add|ToString)\b",
        r";$",
    ),
    "go": (r"^package \w+$", r"^func [\w(]", r" := ", r"\bfmt\.[A-Z]|\bnil\b", r"^func .{0,200}\{$"),
    "php": (r"<\?php", r"\$\w+ ?(?:=|->)", r"\bfunction \w* ?\([^)\n]{0,80}\$", r"\$this->|\becho\b", r";$"),
    "javascript": (
        r"\bfunction\b ?\*? ?\w* ?\(",
        r"\b(?:const|let|var) (?:\w+ ?=|[{\[])",
        r"\bconsole\.\w|\brequire\(|module\.exports|^export |\bfrom ['\"]",
        r"[=!]==|\) ?=> ",
        r";$",
    ),
    "rust": (r"\bfn \w+ ?[(<]", r"\blet mut\b|&mut |&self\b", r"^use [\w:]+::|#\[\w", r"\w!\(", r"\w::\w", r";$"),
}
_TYPE_ANNOTATION = r"[\w)?]: (?:string|number|boolean|any|void|unknown|Promise<)|^(?:export )?(?:interface|type) \w"


@cache
def language_name(text: str) -> str:
    """Our name for a language, however a data set spells it. Any other language keeps its own."""
    name = text.strip().lower()
    return _ALIASES.get(name) or _BY_EXTENSION.get(f".{name}", name)


def language_of_path(path: str) -> str | None:
    """The supported language that a file's extension names."""
    return _BY_EXTENSION.get(PurePosixPath(path).suffix.lower())


def guess_language(code: str) -> str:
    """The likeliest supported language, for rows that name none."""
    start = code[:6000].replace("\r", "")
    scores = {
        language: sum(bool(re.search(mark, start, re.MULTILINE)) for mark in marks)
        for language, marks in _MARKS.items()
    }
    best = max(scores, key=scores.__getitem__)
    return "typescript" if best == "javascript" and re.search(_TYPE_ANNOTATION, start, re.MULTILINE) else best
