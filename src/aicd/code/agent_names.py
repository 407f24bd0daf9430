"""The accounts and names of coding agents."""

import re

UNNAMED = "unnamed"

# These match addresses and bot accounts, since Claude, Devin and Jules are also people's names. Review bots are left
# out: they are credited for a suggested line in a person's work.
ACCOUNTS = {
    "aider": r"\(aider\)|(?:aider|noreply)@aider\.chat",
    "claude": r"(?:noreply|claude[\w-]*)@anthropic\.com|\bclaude(?:-code-action)?\[bot\]|anthropic-code-agent",
    "copilot": r"copilot-swe-agent|\b(?:198982749|223556219)\+copilot|^@copilot$",
    "cursor": r"(?:cursoragent|agent|noreply)@cursor\.(?:com|sh)|\bcursor\[bot\]",
    "codex": r"(?:codex|noreply)@openai\.com|openai-code-agent|(?:chatgpt-codex-connector|openai-codex)\[bot\]"
    r"|^codex <codex@",
    "devin": r"devin-ai-integration",
    "jules": r"google-labs-jules",
    "gemini": r"gemini-cli|^gemini\b[^<]*<(?:gemini|noreply)[\w-]*@google\.com",
    "openhands": r"openhands@all-hands\.dev|\+openhands-agent@",
    "amp": r"amp@ampcode\.com",
    "opencode": r"noreply@opencode\.ai|opencode-agent\[bot\]",
    "qwen": r"qwen-coder@alibabacloud\.com",
    "droid": r"factory-droid\[bot\]",
    "junie": r"junie@jetbrains\.com|jetbrains-junie\[bot\]",
    "warp": r"agent@warp\.dev|\+warp-agent@",
    "crush": r"crush@charm\.land",
    "kiro": r"kiro-agent",
    "lovable": r"gpt-engineer-app\[bot\]|lovable-dev\[bot\]",
    "amazon q": r"amazon-q-developer\[bot\]",
    "cline": r"\b(?:noreply|cline)@cline\.bot|\bcline(?:-cloud)?\[bot\]",
    "augment": r"\b(?:noreply|auggie|augment|agent|ai)@augmentcode\.com|\baugment(?:code|-app[\w-]*)\[bot\]",
}
_OTHER_TOOLS = (
    "chatgpt|gpt|openai|deepseek|grok|glm|kimi|llama|mistral|windsurf|roo code|kilo ?code|goose|codeium|tabnine"
    "|antigravity|replit|auggie|codewhisperer|qoder|trae|zencoder|cody|minimax|devstral|codestral|perplexity"
)
_ACCOUNT = re.compile("|".join(f"({account})" for account in ACCOUNTS.values()), re.IGNORECASE)
_NAME = re.compile(rf"\b({'|'.join(ACCOUNTS)}|{_OTHER_TOOLS})(?![a-z])", re.IGNORECASE)
_MAKER = re.compile(r"^(?:github|google|openai)[ /]", re.IGNORECASE)
_GIVEN_NAMES = {
    "claude",
    "devin",
    "jules",
    "gemini",
    "junie",
    "kiro",
    "kimi",
    "cline",
    "cody",
    "trae",
    "mistral",
    "goose",
}
_PRODUCT_WORD = re.compile(
    r"\b(?:ai|code|agent|cli|desktop|opus|sonnet|haiku|mythos|fable|pro|flash|large|vibe|assistant|advanced"
    r"|anthropic|google|cognition|jetbrains|sourcegraph)\b",
    re.IGNORECASE,
)
_FULL_NAME = re.compile(r"[^\W\d_]+(?:[ .'-]+[^\W\d_]+){1,3}\.?")


def agent_with_account(identity: str) -> str | None:
    """Return the agent whose account appears in a `Name <address>` string, or None."""
    found = _ACCOUNT.search(identity)
    return list(ACCOUNTS)[found.lastindex - 1] if found and found.lastindex else None


def agent_name(tool: str) -> str:
    """Return the canonical name of a tool or a model, so that `claude-code` and `Claude` are one agent."""
    known = _NAME.search(_MAKER.sub("", tool))
    return (known[1] if known else tool.strip()[:40] or UNNAMED).lower()


def known_agent(credit: str) -> str | None:
    """Return the agent that a credit names, unless the credit is a person's full name or handle."""
    if not _NAME.search(credit) or credit.startswith("@"):
        return None
    agent, name = agent_name(credit), credit.partition("(")[0].strip()
    is_full_name = _FULL_NAME.fullmatch(name) and name.split()[-1][0].isupper() and not _PRODUCT_WORD.search(name)
    return None if agent in _GIVEN_NAMES and is_full_name else agent


def starts_with_agent(text: str) -> bool:
    return bool(_NAME.match(_MAKER.sub("", text)))
