"""Find disclosures of AI use in a commit's or a pull request's text: sentences and ticked boxes."""

import re
from collections.abc import Iterator

from aicd.code.agent_names import UNNAMED, known_agent

DENIAL = re.compile(r"\b(?:no|not|nope|none|never|nothing|nobody|neither|without|false|n/?a)\b|n['\u2019]t\b", re.I)

# Devin and Jules are left out, since in a sentence they are more often people.
_NAMED_TOOL = (
    r"(?:(?:github|google|openai|anthropic)(?:'s)? )?(?:chatgpt|gpt-?\d[\w.-]*|copilot|codex|(?-i:C)laude|gemini"
    r"|(?-i:Cursor|Cline)|deepseek|aider|windsurf|opencode|devin ai|augment code|amazon q|qwen)"
    r"(?:[ -](?:code|cli|agent|ai|opus|sonnet|haiku|pro|flash|\d[\d.]*))*"
)
_ANY_MODEL = (
    r"(?:an? |the |any )?(?:generative |gen-?)?(?:(?-i:AI)|llms?|(?:large )?language models?|coding agents?)"
    r"(?:[ -](?:tools?|tooling|assistants?|assistance|agents?|models?|coding))*"
)
_TOOL = rf"\b(?:{_NAMED_TOOL}|{_ANY_MODEL})\b(?!'s| (?-i:[A-Z][a-z]))"
_WORK = (
    r"(?:code|tests?|patch|commits?|pr|pull request|changes?|fix(?:es)?|implementation|contribution|scripts?|docs"
    r"|document(?:ation)?|readme|draft|refactor(?:ing)?|functions?|work)\b"
)
_PART = r"(?:(?:most|much|all|some|parts?|portions?) of )?"
_OWN_WORK = rf"{_PART}(?:(?:this|these|the|my|some|all) )?(?:(?:new|initial|first|unit|whole|entire) )?{_WORK}"
_SUBJECT = (
    rf"(?:^|[:(,] ?)(?:(?:{_OWN_WORK}(?: (?:in|for|of) this \w+| here)?|{_PART}(?:this|these|it)) "
    r"(?:(?:was|were|is|are|has been|have been) )?)?(?:\w+ly |in part )?"
)
_AUTHORING_VERB = (
    r"(?:(?:co-?)?(?:written|authored)|generated|created|made|built|implemented|drafted|fixed|refactored|developed"
    r"|assisted|(?:vibe[ -]?)?coded|produced|prepared|done)"
)
ONLY_TO_READ = re.compile(
    r" (?:only )?(?:to|for) (?:help )?(?:me )?(?:find|review|research|search|understand|learn|check|triag|translat)"
)
_NOT_ONLY_TO_READ = f"(?!{ONLY_TO_READ.pattern})"
_TOOLS = rf"{_TOOL}(?:(?:,|,? and) {_TOOL})*+"
_DISCLOSURE = re.compile(
    "|".join(
        [
            rf"{_SUBJECT}{_AUTHORING_VERB}(?: (?:or|and) \w+)?(?: \w+ly| in part)? (?:by|with|using|via) {_TOOLS}",
            rf"\b(?:i|we) (?:wrote|made|built|fixed) (?:{_PART}(?:this|these|it)|{_OWN_WORK}) (?:with|using) {_TOOLS}",
            rf"(?:^|[:(,] ?)(?:{_NAMED_TOOL}) (?:wrote|fixed|implemented|refactored) (?:the|an?|all|some|most) ",
            rf"\b{_AUTHORING_VERB}\b.{{0,30}} with (?:the |some )?(?:help|assistance|aid) (?:of|from) {_TOOL}",
            rf"(?:^|[:(,] ?|\b(?:and|but|then) ){_TOOL} (?:\w+ly |also )?"
            r"(?:wrote|fixed|generated|implemented|refactored|drafted|authored"
            rf"|helped(?: me)?(?: to)? (?:write|fix|implement|with)) (?:{_PART}(?:this|these|it)\b|{_OWN_WORK})"
            r"(?<!generated code)",
            rf"(?:\b(?:i|we) (?:have |also )?(?:used|did use)|(?:^|\()used) {_TOOLS}"
            rf"(?=$|[.,;)]| (?:to|for|in|while|when) ){_NOT_ONLY_TO_READ}",
            rf"\b(?:i|we) (?:asked|had|let|got) {_TOOL} (?:to )?(?:write|fix|generate|implement|refactor|draft)\b",
            rf"(?:^|: ){_TOOL} (?:was|were) used(?=$|[.,;]| (?:to|for|in|while) ){_NOT_ONLY_TO_READ}",
            rf"{_SUBJECT}(?:contains |includes )?{_TOOL}[ -](?:generated|assisted|written)"
            r"(?: code| content)?(?=$|[.,;)]| \(| and )",
        ]
    ),
    re.IGNORECASE,
)
_TOOL_NAME = re.compile(_TOOL, re.IGNORECASE)
_CONDITION = re.compile(r"\b(?:if|when|whether|unless|must|should|will|would|may|please)\b", re.IGNORECASE)
_QUESTION = re.compile(r"\b(?:used?|using|generated|assisted|authored|written)\b.*\?", re.IGNORECASE)
_HEADING = re.compile(r"(?:use of )?(?:generative )?AI(?: (?:usage|use|disclosure|assistance))*:?", re.IGNORECASE)
# "Yes" to such a question says nothing, or that no AI was used.
_OTHER_QUESTION = re.compile(r"\b(?:without|avoid\w*|free of|read|aware|understand|agree|confirm)\b", re.IGNORECASE)
# A template's instructions, examples, and the release notes that bots paste are not the author's words.
_QUOTED = re.compile(
    r"<!--.*?(?:-->|\Z)|```.*?(?:```|\Z)|<blockquote>.*?(?:</blockquote>|\Z)|^[ \t]*>[^\n]*", re.DOTALL | re.MULTILINE
)
_QUOTED_WORDS = re.compile(r'`[^`]*`|"[^"]*"')
_BLOCK_START = re.compile(r"\n(?=[ \t]*(?:\n|[-*+#]|\d+\. |[\w-]+: ))|(?<=\?)\n")
_LIST_MARKER = re.compile(r"^(?:[-*+#]+ |\d+\. )?(?:\[(?P<box>[ xX]?)\] ?)?")
_SENTENCE_END = re.compile(r"(?<=[.!?;]) ")
_LONGEST_SENTENCE = 400


def disclosures(text: str) -> Iterator[tuple[str, str]]:
    """Yield the agent's name and the quoted text of each disclosure."""
    if not _TOOL_NAME.search(text):
        return
    question = ""
    for block in _blocks(text):
        marks = _LIST_MARKER.match(block)
        assert marks
        words, is_ticked = block[marks.end() :], marks["box"] in ("x", "X")
        if marks["box"] is not None and not is_ticked:
            question = words if _asks_about_models(words) else question
            continue
        asked, _, answer = words.rpartition("?")
        question = f"{asked}?" if _asks_about_models(f"{asked}?") else question
        if question and re.match(r" ?yes\b(?! ?(?:/|or ))", answer, re.IGNORECASE):
            yield known_agent(answer) or UNNAMED, f"{question} {answer.strip()}"
        elif is_ticked and _TOOL_NAME.fullmatch(words):
            yield known_agent(words) or UNNAMED, block
        else:
            yield from _in_sentences(words)
        question = words if _HEADING.fullmatch(words) else question if asked and not answer else ""


def _blocks(text: str) -> Iterator[str]:
    """Yield each paragraph, heading and list item as one line."""
    for block in _BLOCK_START.split(re.sub(r"(?m)^#+ .*", "\\g<0>\n", _QUOTED.sub("", text))):
        if words := " ".join(re.sub(r"\*\*|__|(?<=\w)\*|\*(?=\w)", "", block).split()):
            yield words


def _asks_about_models(words: str) -> bool:
    is_about_them = len(words) <= _LONGEST_SENTENCE and _TOOL_NAME.search(words) and _QUESTION.search(words)
    return bool(is_about_them and not _OTHER_QUESTION.search(words))


def _in_sentences(words: str) -> Iterator[tuple[str, str]]:
    for sentence in _SENTENCE_END.split(words):
        own = _QUOTED_WORDS.sub("''", sentence[:_LONGEST_SENTENCE])
        if own.endswith("?") or not _TOOL_NAME.search(own) or not (found := _DISCLOSURE.search(own)):
            continue
        # "No" may also follow a form's label, as in "Generated with AI: no".
        opening = own[: found.end()] + "".join(re.findall(r"^: \S+", own[found.end() :]))
        if not (DENIAL.search(opening) or _CONDITION.search(opening)):
            named = [agent for it in _TOOL_NAME.findall(found[0]) if (agent := known_agent(it.lower()))]
            for agent in named or [known_agent(own[found.start() :].lower()) or UNNAMED]:
                yield agent, sentence[:_LONGEST_SENTENCE]
