"""Print tokens in the canonical layout: a statement a line, four spaces a level, and no blank lines."""

from collections.abc import Mapping

from . import tokens as forms
from .spacing import LINE_START, spacing
from .tokens import BREAK, RENAMED, Token

# Indenting without end would make the output quadratic in the depth of nesting.
MAX_BRACE_DEPTH = 24
_SPECIAL = frozenset({
    forms.INDENT, forms.DEDENT, forms.SPACE, forms.BLOCK_OPEN, forms.BLOCK_CLOSE, forms.COMMENT,
    forms.ONLY_DOCSTRING, forms.DIRECTIVE, forms.MARKUP, forms.PAGE,
})  # fmt: skip
_IN_STRING = (forms.STRING_HEAD, forms.STRING_MIDDLE)


def lay_out(source: bytes, tokens: list[Token], names: Mapping[bytes, bytes], *, strip_comments: bool) -> bytes:
    parts: list[bytes] = []
    # A comment that is kept waits for the next token, and takes its indentation.
    comments: list[bytes] = []
    add, renamed = parts.append, names.get
    indents = braces = 0
    previous, must_break = LINE_START, True
    for start, end, form in tokens:
        if form is BREAK:
            must_break = True
            continue
        text = source[start:end]
        break_after = False
        if form in RENAMED:
            text = renamed(text, text)
        elif form in _SPECIAL:
            if form in (forms.INDENT, forms.DEDENT):
                indents += 1 if form is forms.INDENT else -1
                continue
            if form is forms.SPACE:
                previous = form
                continue
            if form is forms.BLOCK_OPEN:
                break_after = True
            elif form is forms.BLOCK_CLOSE:
                braces = max(0, braces - 1)
                must_break = previous is not forms.BLOCK_OPEN or bool(comments)
                previous = LINE_START
            elif form is forms.ONLY_DOCSTRING:
                text, form = b"pass", forms.WORD
            elif form is forms.DIRECTIVE:
                text = b"".join(text.split())
            elif form is forms.PAGE:
                text, form = b" ".join(text.split()), forms.WORD
            elif form is forms.MARKUP:
                text, form = _markup(text), forms.TIGHT
                if not text:
                    continue
            elif previous in _IN_STRING:
                text = b" " if strip_comments else text
            else:
                if not strip_comments:
                    comments.append(text.rstrip())
                    must_break = must_break or not text.startswith(b"/*")
                continue
        if not text and form is forms.WORD:
            continue
        if must_break:
            depth = 0 if form is forms.DIRECTIVE else indents + min(braces, MAX_BRACE_DEPTH)
            add(b"".join(b"\n" + b"    " * depth + line for line in (*comments, b"")))
            previous = LINE_START
            comments.clear()
        elif comments:
            add(b" " + b" ".join(comments) + b" ")
            comments.clear()
        gap, previous = spacing(previous, form)
        add(gap + text)
        must_break = break_after
        if form is forms.BLOCK_OPEN:
            braces += 1
    code = b"\n".join([b"".join(parts), *comments]).lstrip(b"\n")
    return code if not code or code.endswith(b"\n") else code + b"\n"


def _markup(text: bytes) -> bytes:
    """Collapse white space as JSX does: at either end, it counts only if it holds no newline."""
    words = b" ".join(text.split())
    before, after = text[: len(text) - len(text.lstrip())], text[len(text.rstrip()) :]
    left, right = (b" " if edge and b"\n" not in edge else b"" for edge in (before, after))
    return left + words + right if words else left
