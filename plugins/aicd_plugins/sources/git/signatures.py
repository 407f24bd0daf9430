"""Tell from a commit's author and message whether a coding agent wrote it."""

import re

# Addresses and bot accounts, as Claude, Devin and Jules are also people's names. Review bots have their own
# accounts, and are left out: they are credited for a suggested line in a person's work.
_ACCOUNTS = {
    "aider": r"\(aider\)|@aider\.chat",
    "claude": r"(?:noreply|claude[\w-]*)@anthropic\.com|\bclaude\[bot\]|anthropic-code-agent",
    "copilot": r"copilot-swe-agent|\b(?:198982749|223556219)\+copilot",
    "cursor": r"(?:cursor)?agent@cursor\.(?:com|sh)",
    "codex": r"(?:codex|noreply)@openai\.com|openai-code-agent",
    "devin": r"devin-ai-integration",
    "jules": r"google-labs-jules",
    "gemini": r"gemini-cli|^gemini\b[^<]*<(?:gemini|noreply)[\w-]*@google\.com",
    "openhands": r"openhands@all-hands\.dev",
    "amp": r"amp@ampcode\.com",
    "opencode": r"noreply@opencode\.ai|opencode-agent\[bot\]",
    "qwen": r"qwen-coder@alibabacloud\.com",
    "droid": r"factory-droid\[bot\]",
    "junie": r"junie@jetbrains\.com|jetbrains-junie\[bot\]",
    "warp": r"agent@warp\.dev",
    "crush": r"crush@charm\.land",
    "kiro": r"kiro-agent",
    "lovable": r"gpt-engineer-app\[bot\]|lovable-dev\[bot\]",
}
_CO_AUTHOR = re.compile(r"^[ \t]*co-authored-by:[ \t]*(.+)", re.MULTILINE)
_FOOTER = re.compile(r"^\W*generated (?:with|by) \[?(claude|codex|cursor|devin|opencode|crush|gemini)\b", re.MULTILINE)
_SQUASHED_ITEM = re.compile(r"\n\n\* ")
_MENTION = (
    r"\b(?:claude|copilot|chatgpt|gpt-?\d\w*|gemini|codex|deepseek|llm|(?:assisted|generated)-by"
    r"|ai[- ](?:generated|assisted))\b|\[bot\]"
)


def signing_agent(author: str, message: str) -> str | None:
    """The agent that signed as the author, as a co-author or in a footer."""
    text = _first_item(message.lower().replace("\r", ""))
    for identity in [author.lower(), *_CO_AUTHOR.findall(text)]:
        for agent, account in _ACCOUNTS.items():
            if re.search(account, identity):
                return agent
    footer = _FOOTER.search(text)
    return footer[1] if footer else None


def hints_at_model(author: str, message: str) -> bool:
    """Whether anything in a commit casts doubt on a person's having written it alone."""
    text = f"{author}\n{message}".lower()
    return any(re.search(mark, text) for mark in [_MENTION, *_ACCOUNTS.values()])


def _first_item(message: str) -> str:
    """A squash lists its commits, then every co-author of any of them. New files mostly come in the first."""
    subject, *items = _SQUASHED_ITEM.split(message)
    return items[0] if len(items) > 1 and "\n" not in subject.strip() else message
