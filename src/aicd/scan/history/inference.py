"""Each commit's verdict: the detector's, corrected by the project's own commits where it has enough of them."""

from collections.abc import Sequence

import attrs

from aicd.core.decisions import LIKELY_HUMAN, LIKELY_MACHINE, UNCERTAIN
from aicd.core.parallel import batches_of
from aicd.detector.saved import DEFAULT
from aicd.scan.history.blame import IGNORE_REVS
from aicd.scan.history.log import Commit
from aicd.scan.history.project import Project
from aicd.scan.history.reference import Reference, reference_of
from aicd.scan.history.results import CommitResult
from aicd.scan.score.rollup import UNCALIBRATED

# However it compares with the project, a commit is not flagged if more of all people's code scores as high.
WIDEST_TAIL = 0.1
# The bundled detector's threshold must hold for every kind of human code, and projects' commits score lower than most.
# So a larger commit is flagged at this wider tail, which benchmarks/history_quality.py chose on its half `tune`.
LARGE_COMMIT_LINES, LARGE_COMMIT_TAIL = 30, 0.03
OLDER_THAN_MODELS = "older than the models"

_COMMITS_AT_ONCE = 500


@attrs.define
class Judgement:
    """A verdict depends on the whole history up to the tip, and not on which commits are asked about."""

    project: Project
    ignored: set[str]
    reference: Reference | None = attrs.field(default=None, init=False)

    def results(self, commits: Sequence[Commit]) -> dict[str, CommitResult]:
        self.project.read(commits)
        results = {commit.id: self._result(commit) for commit in commits}
        limit = self.project.reader.detector.false_positive_limit
        tails = ((commit, results[commit.id].human_tail) for commit in commits if commit.id not in self.project.old)
        doubtful = [commit for commit, tail in tails if tail is not None and tail <= WIDEST_TAIL]
        if limit is not None and doubtful and (reference := reference_of(self.project, self.ignored)):
            self.reference = reference
            for batch in batches_of(doubtful, _COMMITS_AT_ONCE):
                _compare(batch, results, reference, limit)
        return results

    @property
    def method(self) -> str:
        if self.project.reader.detector.false_positive_limit is None:
            return "This detector has no calibrated threshold, so it gives scores and flags nothing."
        if not self.reference:
            return "The verdicts rest on the detector alone."
        examples = self.reference.examples
        method = (
            f"The scores were compared with {len(examples.old):,} of this project's old commits and "
            f"{len(examples.before_agents):,} recent ones from before agents."
        )
        if not self.reference.fit:
            return method
        return (
            f"{method} The detector was fitted to {len(examples.declared):,} declared commits, and checked against "
            f"{len(examples.contemporary):,} of the same period that look human."
        )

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


def _compare(commits: Sequence[Commit], results: dict[str, CommitResult], reference: Reference, limit: float) -> None:
    scores, threshold = reference.scores(commits), reference.recent_threshold(limit)
    for commit, score, tail, old_tail in zip(
        commits, scores, reference.tails(scores), reference.old_tails(scores), strict=True
    ):
        result = results[commit.id]
        if result.verdict == LIKELY_MACHINE:
            if old_tail > 2 * limit:
                result.verdict, result.human_tail = UNCERTAIN, float(old_tail)
                result.reason = f"{_share(old_tail)} of this project's old commits score as high"
        # These flags come on top of the detector's own, so they get half of the limit.
        elif tail <= limit / 2 and score > threshold:
            result.verdict, result.human_tail = LIKELY_MACHINE, float(tail)
            result.reason = f"{_share(tail)} of this project's commits from before agents score as high"


def _share(tail: float) -> str:
    return "under 0.1%" if tail < 0.001 else f"{tail:.1%}"
