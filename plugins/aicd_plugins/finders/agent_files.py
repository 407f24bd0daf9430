"""Files that a coding agent reads or leaves in a project."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import ClassVar

import attrs

from aicd import Assignment, Finder, Finding, Place, documents_of, exclusion_reason, quotation
from aicd.scan import EXCLUDED, most_of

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


@attrs.define(kw_only=True, slots=False)
class AgentFiles(Finder):
    """Finds the files that coding agents read or leave, such as CLAUDE.md."""

    example: ClassVar = {"CLAUDE.md": "# Notes for the agent"}

    def reads(self, path: str) -> bool:
        return bool(_ANY.search(path)) and not exclusion_reason(path)

    def find(self, assignment: Assignment) -> Iterator[Finding]:
        """Yield one finding for each agent and submission, ignoring files that most of the class was given."""
        found = [it for it in documents_of(assignment.submissions) if self.reads(it.inner_path)]
        holders = defaultdict(set)
        for document in found:
            holders[tuple(document.text.split())].add(document.submission)
        needed, reported = most_of(len(assignment.submissions)), set()
        for document in (it for it in found if it.reason != EXCLUDED and len(holders[tuple(it.text.split())]) < needed):
            agent = next(agent for agent, rule in _RULES.items() if rule.search(document.inner_path))
            if (document.submission, agent) not in reported:
                reported.add((document.submission, agent))
                yield Finding(
                    kind=AGENT_FILE,
                    label="a coding agent's files",
                    description=f"This file is made by or for {agent}. "
                    "It shows that an agent was set up, not what it wrote.",
                    place=Place(document),
                    quote=quotation(document.text.strip().partition("\n")[0]) or document.inner_path,
                )
