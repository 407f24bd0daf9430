"""Whether a space goes between two tokens. It depends on their forms alone, never on the original text."""

from functools import cache

from . import tokens as forms

LINE_START = "<line start>"
_TIGHT = {".", "?.", "->", "?->", "::", "\\", forms.TIGHT, forms.STRING_MIDDLE}
_NONE_AFTER = _TIGHT | {"(", "[", "{", "#[", "~", "@", "$", "#", "'"}
_NONE_AFTER |= {LINE_START, forms.PREFIX, forms.ANGLE_OPEN, forms.STRING_HEAD}
_NONE_BEFORE = {",", ";", ":", ")", "]", "}", forms.SUFFIX, forms.ANGLE_CLOSE, forms.STRING_TAIL}
_NONE_BEFORE |= {forms.TIGHT, forms.STRING_MIDDLE}
_OPERANDS = forms.RENAMED | {")", "]", "}", "this", "self", "super", forms.WORD, forms.NUMBER, forms.STRING}
_OPERANDS |= {forms.SUFFIX, forms.ANGLE_CLOSE, forms.STRING_TAIL, forms.BLOCK_CLOSE}
_UNARY = {"-", "+", "*", "&", "**", "!", "++", "--", "..."}
_POSTFIX = {"++", "--", "!", "...", "?"}
_ATTACHED_TO_OPERAND = _TIGHT - {"\\"} | {"(", "[", forms.ANGLE_OPEN}
_OPERATOR_CHARACTERS = frozenset("+-*/%&|^<>=!~?:.#@'")


@cache
def spacing(previous: str, form: str) -> tuple[bytes, str]:
    """Return the space to put before a token, and the value to pass as `previous` for the next one.

    For an operator, that value holds its role and its text, so that two operators aren't joined into a third.
    """
    role, _, symbol = previous.partition("\n")
    follows_operand = role in _OPERANDS
    counts_as = form
    if follows_operand and form in _POSTFIX:
        counts_as = f"{forms.SUFFIX}\n{form}"
    elif not follows_operand and form in _UNARY:
        counts_as = f"{forms.PREFIX}\n{form}"
    is_tight = (
        role in _NONE_AFTER
        or form in _NONE_BEFORE
        or (form == "\\" and role in forms.RENAMED)
        or (follows_operand and (form in _ATTACHED_TO_OPERAND or form in _POSTFIX))
    )
    if role == forms.SPACE or form == forms.SPACED or (is_tight and _would_fuse(symbol or role, form)):
        is_tight = role == LINE_START
    return b"" if is_tight else b" ", counts_as


def _would_fuse(left: str, right: str) -> bool:
    if left == forms.NUMBER:
        return right.startswith(".")
    if left == forms.ANGLE_OPEN:
        return right == "::"
    if left in ("@", "$", "#", "'") and right in (forms.STRING, forms.STRING_HEAD):
        return True
    return _is_operator(left) and _is_operator(right)


def _is_operator(form: str) -> bool:
    return _OPERATOR_CHARACTERS.issuperset(form)
