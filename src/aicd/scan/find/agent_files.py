"""Files that a coding agent reads or leaves in a project."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from aicd.code.decoding import decode_source
from aicd.code.exclusions import exclusion_reason
from aicd.code.lexing import unspaced
from aicd.scan.find.results import Place, Residue, SourceFile, quotation
from aicd.scan.find.starter import most_of
from aicd.scan.read.documents import Document
from aicd.scan.read.entries import Entry
from aicd.scan.read.ignoring import EXCLUDED

AGENT_FILE = "agent-file"

# Capitals matter: `agents.md` may be a report on a game's agents, and `claude.md` an essay on Claude Shannon.
_PATHS = {
    "Claude Code": r"CLAUDE(?:\.local)?\.md$|\.claude/",
    "Cursor": r"\.cursorrules$|\.cursor/",
    "GitHub Copilot": r"\.github/(?:copilot-instructions\.md$|instructions/.*\.instructions\.md$|chatmodes/)",
    "Gemini CLI": r"GEMINI\.md$|\.gemini/",
    "Codex": r"\.codex/",
    "Aider": r"\.aider\.[^/]+",
    "Windsurf": r"\.windsurfrules$|\.windsurf/",
    "Cline": r"\.clinerules\b",
    "Roo Code": r"\.roomodes$|\.roo/",
    "Kiro": r"\.kiro/",
    "Junie": r"\.junie/",
    "Continue": r"\.continue/",
    "SpecStory": r"\.specstory/",
    "coding agents": r"AGENTS\.md$",
}
_RULES = {agent: re.compile(rf"(?:^|/)(?:{pattern})") for agent, pattern in _PATHS.items()}
_ANY = re.compile("|".join(rule.pattern for rule in _RULES.values()))


def find_agent_files(entries: Sequence[Entry], encoding: str | None) -> Iterator[Residue]:
    """One file for each agent and submission. One that most of the class holds was handed out, and is passed over."""
    found = [(entry, _text(entry, encoding)) for entry in entries if _counts(entry)]
    holders = defaultdict(set)
    for entry, text in found:
        holders[unspaced(text)].add(entry.submission)
    needed = most_of(len({entry.submission for entry in entries if entry.submission}))
    told = set()
    for entry, text in found:
        agent = next(agent for agent, rule in _RULES.items() if rule.search(entry.inner_path))
        if len(holders[unspaced(text)]) < needed and (entry.submission, agent) not in told:
            told.add((entry.submission, agent))
            yield Residue(
                AGENT_FILE,
                Place(SourceFile(entry.submission, entry.path, Document("", []))),
                quotation(text.strip().partition("\n")[0]) or entry.inner_path,
                f"This file is made by or for {agent}. It shows that an agent was set up, not what it wrote.",
            )


def _counts(entry: Entry) -> bool:
    return bool(_ANY.search(entry.inner_path)) and entry.reason != EXCLUDED and not exclusion_reason(entry.inner_path)


def _text(entry: Entry, encoding: str | None) -> str:
    return decode_source(entry.peek(), encoding) or ""
