"""The spellings of languages' names that online judges, notebooks, editors and data sets use."""

import re
import unicodedata
from functools import cache

_SPELLINGS = {
    "python": "python py pyth pypy cpython ipython jython ironpython micropython pandas pyspark",
    "java": "java jdk openjdk",
    "c": "c gcc clang csrc",
    "cpp": "cpp c++ cplusplus g++ clang++ vc++ msvc c++src xcpp cc++ ccpp arduino",
    "csharp": "csharp c# cs",
    "go": "go golang",
    "php": "php httpdphp",
    "javascript": "javascript js node nodejs ecmascript es javascriptreact",
    "typescript": "typescript ts typescriptreact",
    "rust": "rust rustc rustsrc",
    "kotlin": "kotlin ktln",
    "swift": "swift",
    "ruby": "ruby jruby",
    "r": "r rscript rsrc ir",
}
_BY_SPELLING = {spelling: name for name, spellings in _SPELLINGS.items() for spelling in spellings.split()}
# Vendors, compilers and platforms that stand beside a name, as in "GNU GCC C11" and ".NET Core C#".
_QUALIFIER = re.compile(
    "gnu|gcc|clang|llvm|ansi|iso|ms|msvc|microsoft|visual|mingw|mono|net|dotnet|core|oracle|openjdk|jdk|jvm|se"
    "|conda|anaconda|spidermonkey|rhino|node|deno|diagnostics|bit|x|text|application|source|language|lang"
)
_REMARK = re.compile(r"[(\[].*", re.DOTALL)
_VERSION = re.compile(r"(?:\bv)?\d[\w.]*\+?")
_WORD = re.compile(r"[^\W\d]+[+#]*|[+#]+")


def known_language(text: str) -> str | None:
    """Return aicd's name for the language in `text`, ignoring any version, compiler or remark, or None."""
    plain = unicodedata.normalize("NFKC", text).lower().replace("♯", "#").replace("_", " ")
    words = _WORD.findall(_VERSION.sub(" ", _REMARK.sub("", plain)))
    # All of the name must match, or "Objective-C" would pass for C, and "Scala (Java 8)" for Java.
    bare = [word for word in words if not _QUALIFIER.fullmatch(word)]
    if name := _BY_SPELLING.get("".join(words)) or _BY_SPELLING.get("".join(bare)):
        return name
    # Several words may each name the same language, as in "C++17 g++".
    names = {_BY_SPELLING.get(word) for word in bare or words}
    return names.pop() if len(names) == 1 else None


def is_other_language(text: str) -> bool:
    """Return whether `text` names another language that Pygments knows, such as "Haskell" or "Free Pascal 3"."""
    words = _WORD.findall(_VERSION.sub(" ", text.lower()))
    return not _pygments_names().isdisjoint([text.lower(), *words])


@cache
def _pygments_names() -> frozenset[str]:
    from pygments.lexers import get_all_lexers

    names = {name.lower() for title, aliases, _, _ in get_all_lexers(plugins=False) for name in (title, *aliases)}
    return frozenset(names - _BY_SPELLING.keys() - {"text", "raw", "output"})
