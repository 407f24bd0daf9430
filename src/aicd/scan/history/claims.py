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
    """The most firmly named one first."""
    is_shared: bool
    """Whether a person took part too."""
    evidence: tuple[str, ...]
    """The lines of the commit that say so, and a summary of each record of its lines."""
    lines: int | None = None
    """How many of its new lines the records give to agents, if it has such records."""
    place: str = "patch"
    """Where it stands, if that is no commit with a hash."""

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
