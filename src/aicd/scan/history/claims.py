"""What a commit declares about agents, and what a tool recorded about who wrote its lines."""

from typing import NamedTuple

import attrs

AGENT, ASSISTED = "agent", "assisted"


class Claim(NamedTuple):
    """Lines of a file as a commit left it, from `start` up to `stop`, counted from 0."""

    path: str
    start: int
    stop: int
    agent: str | None
    """None if a person wrote them."""
    is_shared: bool
    """Whether a person edited the agent's lines, or the reverse."""
    source: str


@attrs.frozen(kw_only=True)
class Declaration:
    commit: str
    agents: tuple[str, ...]
    """The agents' names, the most clearly identified first."""
    is_shared: bool
    """Whether a person took part too."""
    evidence: tuple[str, ...]
    """The lines of the commit message that declare it, and a summary of each line-level record."""
    lines: int | None = None
    """The number of its new lines that line-level records attribute to agents, or None without such records."""
    place: str = "patch"
    """Where the declaration was found, if not in a commit with a hash."""

    @property
    def source(self) -> str:
        return self.commit[:10] or self.place

    @property
    def agent(self) -> str:
        """The agents' names as one text."""
        return ", ".join(self.agents)

    @property
    def role(self) -> str:
        return ASSISTED if self.is_shared else AGENT
