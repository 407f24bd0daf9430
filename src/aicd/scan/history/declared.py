"""What a commit declares about agents: in its author and message, and in the records of its lines."""

from collections import Counter
from collections.abc import Iterable, Sequence

import attrs
import numpy as np

from aicd.code.agent_names import UNNAMED
from aicd.code.git import Repository
from aicd.code.signatures import is_agents_alone
from aicd.core.events import note
from aicd.core.rows import Array
from aicd.scan.history.claims import Claim, Declaration
from aicd.scan.history.log import Commit
from aicd.scan.history.notes import Notes
from aicd.scan.history.traces import Traces
from aicd.scan.read.entries import embeds_code

NO_CLAIM = -1


class LineRecords:
    """git-ai's notes and Agent Trace records together."""

    def __init__(self, repository: Repository, tip: str) -> None:
        self._notes = Notes(repository)
        self._traces = Traces(repository, tip)

    def claims(self, commit: str) -> list[Claim]:
        """Return a commit's line-level claims. Where two cover one line, the later one takes precedence."""
        return self._traces.claims(commit) + self._notes.claims(commit)

    def warn_of_unreadable(self) -> None:
        if count := len(self._notes.unreadable):
            note(f"{count:,} of git-ai's notes are damaged or in another format, and were left out.", warning=True)
        if count := self._traces.unreadable:
            note(f"{count:,} of the Agent Trace records are damaged, and were left out.", warning=True)
        if count := self._traces.unplaced:
            problem = "don't name the git commit that holds their lines (an editor's hook can't know it)"
            note(f"{count:,} of the Agent Trace records {problem}, and were left out.", warning=True)


def declaration(commit: Commit, claims: Sequence[Claim]) -> Declaration | None:
    by_agents = [claim for claim in claims if claim.agent]
    lines: Counter[tuple[str, str]] = Counter()
    for claim in by_agents:
        lines[str(claim.agent), claim.source] += max(claim.stop - claim.start, 0)
    agents = [it.agent for it in commit.signatures] + [agent for (agent, _), _ in lines.most_common()]
    if not agents:
        return None
    evidence = list(dict.fromkeys(it.quote for it in commit.signatures))
    evidence += [f"{source}: {count:,} lines by {agent}" for (agent, source), count in lines.most_common()]
    return Declaration(
        commit=commit.id,
        agents=tuple(dict.fromkeys(agent for agent in agents if agent != UNNAMED)) or (UNNAMED,),
        is_shared=not is_agents_alone(commit.stated_author, commit.message) or len(by_agents) < len(claims),
        evidence=tuple(evidence),
    )


def with_lines(declared: Declaration, claims: Sequence[Claim], new: Iterable[tuple[str, Array]]) -> Declaration:
    """Return the declaration with the number of new lines, given by path, that the claims attribute to agents."""
    by_agent = np.array([*(bool(claim.agent) for claim in claims), False])
    return attrs.evolve(declared, lines=sum(int(by_agent[claims_on(claims, *file)].sum()) for file in new))


def claims_on(claims: Sequence[Claim], path: str, lines: Array) -> Array:
    """Return for each of a file's lines the index of the claim that applies to it, or `NO_CLAIM`."""
    holding = np.full(len(lines), NO_CLAIM)
    # Records number all the lines of a notebook or a page, and aicd only those of its code, so they don't line up.
    for index, claim in enumerate([] if embeds_code(path) else claims):
        if claim.path == path:
            holding[(lines >= claim.start) & (lines < claim.stop)] = index
    return holding
