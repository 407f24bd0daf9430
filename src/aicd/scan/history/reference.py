"""A project's own yardstick: how high its people's commits score, with a fit to its declared ones where that holds."""

from collections.abc import Sequence
from datetime import date

import attrs
import numpy as np

from aicd.core.decisions import LIKELY_HUMAN
from aicd.core.rows import Array
from aicd.scan.history.log import Commit
from aicd.scan.history.project import Project
from aicd.scan.history.reader import Reading
from aicd.scan.local_features import features_of
from aicd.scan.local_fit import MAX_EXAMPLES, LocalFit, conformal_p, fit_locally, log_odds

# Until about this day, few people let an agent write whole commits.
AGENTS_ARRIVED = date(2025, 2, 1)
MIN_REFERENCE = 100
MIN_RECENT = 30
MIN_DECLARED = 10

_READ_OF_EACH_KIND = MAX_EXAMPLES // 4
_WEEK_SECONDS = 7 * 24 * 3600


@attrs.frozen
class Examples:
    """Scored commits of each kind. None but the declared ones names a model."""

    old: list[Commit]
    before_agents: list[Commit]
    """Recent, but from before agents were common, and before the project declared one."""
    contemporary: list[Commit]
    """From the time of the declared ones, and `likely-human` to the detector."""
    declared: list[Commit]


class Reference:
    """Compares commits with the project's examples. An example is scored by a fit that left its week out."""

    def __init__(self, project: Project, examples: Examples) -> None:
        self._project = project
        self.examples = examples
        self._held_out: dict[str, float] = {}
        self.fit = self._fit()
        self._old, self._before_agents = self.scores(examples.old), self.scores(examples.before_agents)
        self._contemporary = self.scores(examples.contemporary)

    def scores(self, commits: Sequence[Commit]) -> Array:
        scores = self._log_odds(commits)
        if self.fit:
            scores = self.fit.scores(features_of(self._pieces(commits)), scores)
        return np.array([self._held_out.get(it.id, score) for it, score in zip(commits, scores, strict=True)])

    def tails(self, scores: Array) -> Array:
        """How often the project's own people score as high."""
        return conformal_p(np.concatenate([self._old, self._before_agents]), scores)

    def old_tails(self, scores: Array) -> Array:
        """The share of its old commits, which no model can have written, that score as high. 0 if they are few."""
        if len(self._old) < MIN_REFERENCE:
            return np.zeros(len(scores))
        return np.asarray(conformal_p(self._old, scores) - 1 / (len(self._old) + 1))

    def recent_threshold(self, rate: float) -> float:
        """The score that only this share of its people's recent commits pass. It is infinite if they are too few."""
        if len(self._before_agents) < MIN_RECENT:
            return float("inf")
        groups = [it for it in (self._before_agents, self._contemporary) if len(it)]
        return max(float(np.quantile(it, 1 - rate, method="higher")) for it in groups)

    def _fit(self) -> LocalFit | None:
        """A fit that merely learned the year can't tell declared commits from their contemporaries, and is dropped."""
        examples = self.examples
        if len(examples.declared) < MIN_DECLARED or len(examples.contemporary) < MIN_RECENT:
            return None
        earlier = examples.old + examples.before_agents
        commits = earlier + examples.contemporary + examples.declared
        order = np.arange(len(commits))
        fit = fit_locally(
            features_of(self._pieces(commits)),
            order >= len(commits) - len(examples.declared),
            self._log_odds(commits),
            # Neighbouring commits share their subject, which would flatter the fit.
            groups=[commit.authored // _WEEK_SECONDS for commit in commits],
            checked=order >= len(earlier),
        )
        if not fit.weight:
            return None
        self._held_out = {commit.id: score for commit, score in zip(commits, fit.held_out.tolist(), strict=True)}
        return fit

    def _log_odds(self, commits: Sequence[Commit]) -> Array:
        scores = (self._project.cache.summary(commit).score for commit in commits)
        return log_odds(np.array([score.value for score in scores if score]))

    def _pieces(self, commits: Sequence[Commit]) -> list[tuple[str, str]]:
        cache = self._project.cache
        return [(cache.code(commit), cache.summary(commit).language) for commit in commits]


def reference_of(project: Project, ignored: set[str]) -> Reference | None:
    """None if the project has too few commits from before agents."""
    usable = [it for it in project.commits if len(it.parents) == 1 and it.id not in ignored]
    old = [it for it in usable if it.id in project.old]
    recent = [it for it in usable if it.id not in project.old]
    is_declared = {it.id for it in recent if it.signatures or any(by.agent for by in project.records.claims(it.id))}
    declared = [it for it in recent if it.id in is_declared]
    arrival = min([AGENTS_ARRIVED, *(it.day for it in declared)])
    plain = [it for it in recent if not it.hints_at_model and it.id not in is_declared]
    before_agents = [it for it in plain if it.day < arrival]
    if len(old) + len(before_agents) < MIN_REFERENCE:
        return None
    old, before_agents = (list(_scored(project, it)) for it in (old[-_READ_OF_EACH_KIND:], before_agents))
    if len(old) + len(before_agents) < MIN_REFERENCE:
        return None
    later = _scored(project, [it for it in plain if it.day >= arrival])
    contemporary = [commit for commit, it in later.items() if it.score and it.score.verdict == LIKELY_HUMAN]
    return Reference(project, Examples(old, before_agents, contemporary, list(_scored(project, declared))))


def _scored(project: Project, commits: list[Commit]) -> dict[Commit, Reading]:
    """Those of a sample that have a score. Their hashes choose it, so that a new commit changes little."""
    chosen = {it.id for it in sorted(commits, key=lambda it: it.id)[:_READ_OF_EACH_KIND]}
    sample = [commit for commit in commits if commit.id in chosen]
    project.read(sample)
    return {commit: reading for commit in sample if (reading := project.cache.summary(commit)).score}
