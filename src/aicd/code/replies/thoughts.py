"""Remove a reasoning model's thoughts, which many servers leave in the reply, and which contain draft code."""

import re

_TAG = r"(?:\w+:)?(?:think(?:ing)?|thoughts?|reason(?:ing)?|scratchpad|reflection)(?::\w+)?"
# Each pair is the start and the end of the thoughts. The start is missing if the server put it in the prompt.
_MARKERS = (
    (rf"<{_TAG}(?: [^<>\n]*)?>", rf"</{_TAG}>"),
    (r"\[THINK\]", r"\[/THINK\]"),
    ("◁think▷", "◁/think▷"),
    (r"<\|(?:begin_of_thought|START_THINKING)\|>", r"<\|(?:end_of_thought|END_THINKING)\|>"),
    (r"<\|channel\|>analysis", r"<\|channel\|>final[^\n]{0,40}?<\|message\|>|assistantfinal"),
    (r"<\|channel>thought", r"<channel\|>"),
    (r"Here(?: is|'s) my thought process:", r"Here(?: is|'s) my response:"),
    ("Here are my reasoning steps:", r"\[BEGIN FINAL RESPONSE\]"),
    (r"Thinking\.\.\.$", r"\.\.\.done thinking\."),
)
_FLAGS = re.IGNORECASE | re.MULTILINE
# A marker in quotation marks is only a mention of it.
_END = re.compile(rf"""(?<![`'"])(?:{"|".join(end for _, end in _MARKERS)})(?!['"]|`(?!``))""", _FLAGS)
_NEXT = re.compile(
    r"(?P<code>^[ \t]*(?P<fence>`{3,}+|~{3,}+).*\n(?:(?![ \t]*(?P=fence)).*\n)*+[ \t]*(?P=fence)[`~]*+(?!\w))"
    rf"|(?P<start>(?:^|(?<=>))[ \t]*(?:{'|'.join(start for start, _ in _MARKERS)}))"
    rf"|(?P<end>{_END.pattern})"
    r"|<\|\w+\|>|</?(?:answer|response)>|\[END FINAL RESPONSE\]",
    _FLAGS,
)
# Some chats put the thoughts first, in a collapsible box or a block quotation.
_LEADING_THOUGHTS = re.compile(
    r"\s*+(?:<details[^>]*>\s*+<summary>\W*+(?=th[io]|reason)(?s:.*?)</details>"
    r"|(?:\*++thinking[^\w\n]*+\s*+(?=>)|(?=>\W*+(?:think|thought|reason)))(?:>.*\n)++)",
    re.IGNORECASE,
)
_THINKING_ALOUD = re.compile(r"\s*(?:Okay|Alright|Hmm|Let me think|We need to|The user|analysis[A-Z])")


def without_thoughts(reply: str) -> str:
    """Return the answer alone, without thoughts or control tokens. Markers within its code stay."""
    kept: list[str] = []
    at = shown.end() if (shown := _LEADING_THOUGHTS.match(reply)) else 0
    while found := _NEXT.search(reply, at):
        kept += [reply[at : found.start()], found["code"] or "\n"]
        at = found.end()
        if found["start"]:
            end = _END.search(reply, at)
            at = end.end() if end else len(reply)
        elif found["end"]:
            kept.clear()
    return "".join([*kept, reply[at:]])


def is_still_thinking(cut_off_reply: str) -> bool:
    """Return whether a reply was cut off in thoughts whose start is not marked."""
    return bool(_THINKING_ALOUD.match(cut_off_reply)) and not _END.search(cut_off_reply)
