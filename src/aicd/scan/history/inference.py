"""Each commit's verdict."""

from collections.abc import Sequence

import attrs

from aicd.core.decisions import LIKELY_HUMAN, LIKELY_MACHINE
from aicd.detector.saved import DEFAULT
from aicd.scan.decide.rollup import UNCALIBRATED
from aicd.scan.history.blame import IGNORE_REVS
from aicd.scan.history.log import Commit
from aicd.scan.history.project import Project
from aicd.scan.history.results import CommitResult

# The bundled detector's threshold must hold for every kind of human code, and projects' commits score lower than most.
# So a larger commit is flagged at this wider tail, which benchmarks/history_quality.py chose on its half `tune`.
LARGE_COMMIT_LINES, LARGE_COMMIT_TAIL = 30, 0.03
OLDER_THAN_MODELS = "older than the models"


@attrs.define
class Judgement:
    project: Project
    ignored: set[str]

    def results(self, commits: Sequence[Commit]) -> dict[str, CommitResult]:
        self.project.read(commits)
        return {commit.id: self._result(commit) for commit in commits}

    def _result(self, commit: Commit) -> CommitResult:
        result = CommitResult(
            commit=commit.id,
            day=commit.day,
            author=commit.author,
            subject=commit.subject,
            is_merge=len(commit.parents) > 1,
            is_old=commit.id in self.project.old,
            declaration=self.project.declaration(commit),
        )
        reading = self.project.cache.summary(commit)
        if commit.id in self.project.cut_off:
            result.reason = "this shallow clone lacks its parent, so what it added is unknown"
            return result
        if commit.id in self.ignored:
            result.reason, result.moved_lines = f"listed in {IGNORE_REVS}", reading.lines + reading.moved_lines
            return result
        result.lines, result.moved_lines, result.reason = reading.lines, reading.moved_lines, reading.reason
        if not reading.score:
            return result
        result.score, result.verdict, result.human_tail = reading.score
        if self.project.reader.detector.false_positive_limit is None:
            result.human_tail, result.reason = None, UNCALIBRATED
        elif result.is_old and not result.declaration:
            result.verdict, result.reason = LIKELY_HUMAN, OLDER_THAN_MODELS
        elif result.verdict != LIKELY_HUMAN:
            result.reason = f"{_share(reading.score.human_tail)} of people's code scores as high"
            is_large = self.project.reader.detector.name == DEFAULT and reading.lines >= LARGE_COMMIT_LINES
            if is_large and reading.score.human_tail <= LARGE_COMMIT_TAIL:
                result.verdict = LIKELY_MACHINE
        return result


def _share(tail: float) -> str:
    return "under 0.1%" if tail < 0.001 else f"{tail:.1%}"
