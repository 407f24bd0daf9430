"""One verdict for many files, which is wrong no more often than the verdict on one."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import takewhile

import attrs

from aicd.core.decisions import LIKELY_HUMAN, LIKELY_MACHINE, SKIPPED, UNCERTAIN
from aicd.scan.compare.results import Standing
from aicd.scan.results import FileResult, Scan
from aicd.scan.score.found_kinds import found_in, points_to_a_model

UNCALIBRATED = "the detector has no calibrated threshold"
STRONGEST_FIRST = (LIKELY_MACHINE, UNCERTAIN, LIKELY_HUMAN, SKIPPED)

_PLAUSIBLE_CHANCE = 0.05


@attrs.frozen(kw_only=True)
class Rollup:
    name: str
    verdict: str
    reason: str | None
    score: float | None
    """A submission's overall score. For a folder or a language, the highest among its files."""
    highest_score: float | None
    rank: int | None = None
    """A submission's place in its class, where 1 is the most like a model's."""
    p_value: float | None
    """How often work by people alone looks at least so much like a model's."""
    found: str
    """The kinds of found evidence in it, in words."""
    files: int
    judged_files: int
    flagged_files: int
    lines: int
    flagged_lines: int
    skipped: str
    """The reasons for its skipped files, with their counts."""

    @property
    def share(self) -> float | None:
        """Of the judged lines, those that look machine-written."""
        return self.flagged_lines / self.lines if self.lines else None


def roll_up(name: str, files: Sequence[FileResult], limit: float | None) -> Rollup:
    """`limit` is the share of all-human sets of files that may be called `likely-machine`."""
    judged = [file for file in files if file.verdict != SKIPPED]
    verdict, reason = _verdict(files, judged, limit)
    highest = max((file.score for file in judged if file.score is not None), default=None)
    return Rollup(
        name=name,
        verdict=verdict,
        reason=reason,
        score=highest,
        highest_score=highest,
        p_value=_tail(files) if judged and limit is not None else None,
        found=found_in(finding for file in files for finding in file.findings),
        files=len(files),
        judged_files=len(judged),
        flagged_files=sum(file.verdict == LIKELY_MACHINE for file in judged),
        lines=sum(file.lines for file in judged),
        flagged_lines=sum(file.flagged_lines for file in judged),
        skipped=_skip_reasons(files),
    )


def overall(scan: Scan) -> Rollup:
    return roll_up(scan.subject, scan.files, scan.false_positive_limit)


def by_submission(scan: Scan) -> list[Rollup]:
    """In the order of their names."""
    standings = scan.cohort.standings if scan.cohort else {}
    rollups = _roll_up_by(scan, scan.files, lambda file: [file.submission])
    return [_with_standing(it, standings[it.name]) if it.name in standings else it for it in rollups]


def ranked_submissions(scan: Scan) -> list[Rollup]:
    return sorted(by_submission(scan), key=lambda it: it.rank or math.inf)


def strongest_files(scan: Scan) -> list[FileResult]:
    """The strongest leads first. In a class, that is by the rank of their submissions."""
    ranks = {name: it.rank for name, it in scan.cohort.standings.items()} if scan.cohort else {}
    return sorted(scan.files, key=lambda it: (it.verdict == SKIPPED, ranks.get(str(it.submission), 0), strength(it)))


def strength(file: FileResult) -> tuple[int, bool, float]:
    """A key that sorts the strongest leads first."""
    return STRONGEST_FIRST.index(file.verdict), not file.spans, -(file.score or 0)


def by_language(scan: Scan) -> list[Rollup]:
    return [it for it in _roll_up_by(scan, _with_code(scan), lambda file: [file.language]) if it.lines]


def by_folder(scan: Scan, depth: int | None = None) -> list[Rollup]:
    """Each folder with all that is under it, from the one that the files share down to `depth` levels below."""
    files = _with_code(scan)
    levels = zip(*{tuple(file.path.split("/")[:-1]) for file in files}, strict=False)
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    stop = None if depth is None else shared + depth

    def folders(file: FileResult) -> list[str]:
        names = file.path.split("/")[:-1][:stop]
        return ["/".join(names[:level]) or "." for level in range(shared, len(names) + 1)]

    return [it for it in _roll_up_by(scan, files, folders) if it.lines]


def skip_counts(files: Iterable[FileResult]) -> list[tuple[str, int]]:
    """Each kind of reason for skipping, the commonest first."""
    return Counter(str(file.reason).partition(": ")[0] for file in files if file.verdict == SKIPPED).most_common()


def combined_tail(tails: Sequence[float]) -> float:
    """Simes's test: how often all-human files would look so. It holds though one author's files are alike."""
    return min((tail * len(tails) / rank for rank, tail in enumerate(sorted(tails), 1)), default=1.0)


def _with_standing(rollup: Rollup, standing: Standing) -> Rollup:
    rollup = attrs.evolve(rollup, score=standing.score, rank=standing.rank, p_value=standing.p_value or rollup.p_value)
    if standing.verdict and (standing.p_value or (rollup.verdict != LIKELY_MACHINE and not rollup.flagged_files)):
        return attrs.evolve(rollup, verdict=standing.verdict, reason=standing.reason)
    return rollup


def _with_code(scan: Scan) -> list[FileResult]:
    return [file for file in scan.files if file.lines or file.skipped_lines]


def _roll_up_by(
    scan: Scan, files: Iterable[FileResult], names: Callable[[FileResult], Sequence[str | None]]
) -> list[Rollup]:
    groups: dict[str, list[FileResult]] = defaultdict(list)
    for file in files:
        for name in filter(None, names(file)):
            groups[name].append(file)
    return [roll_up(name, groups[name], scan.false_positive_limit) for name in sorted(groups, key=str.casefold)]


def _skip_reasons(files: Sequence[FileResult]) -> str:
    return "; ".join(f"{reason} ({count:,})" for reason, count in skip_counts(files))


def _verdict(files: Sequence[FileResult], judged: list[FileResult], limit: float | None) -> tuple[str, str | None]:
    if not judged:
        return (
            SKIPPED,
            f"nothing to score: {files[0].reason if len(files) == 1 else _skip_reasons(files) or 'no files'}",
        )
    if limit is None:
        return UNCERTAIN, UNCALIBRATED
    if flagged := sum(file.verdict == LIKELY_MACHINE for file in judged):
        count = f"{flagged:,} of {len(judged):,} files flagged" if len(judged) > 1 else "its one judged file is flagged"
        if _tail(files) <= limit:
            return LIKELY_MACHINE, count
        if _chance_of_so_many(flagged, len(judged), limit) >= _PLAUSIBLE_CHANCE or flagged == 1:
            return UNCERTAIN, f"{count}, which can happen by chance"
        return UNCERTAIN, f"{count}: more than chance would give, but one author's habits can do that"
    if any(file.spans for file in judged):
        return UNCERTAIN, "some lines look machine-written"
    lines, skipped_lines = sum(file.lines for file in judged), sum(file.skipped_lines for file in files)
    if 2 * sum(file.lines for file in judged if file.verdict == LIKELY_HUMAN) <= lines:
        return UNCERTAIN, judged[0].reason if len(judged) == 1 else "most of its code can't be called either way"
    # In a project an agent's files are no surprise, and one file among thousands doesn't speak for the rest.
    if found := found_in(it for file in files if file.submission for it in file.findings if points_to_a_model(it)):
        return UNCERTAIN, f"it scores as people's code does, but has {found}"
    if skipped_lines > lines:
        unseen = [file for file in files if file.skipped_lines]
        amount = "some" if math.isinf(skipped_lines) else "most"
        return UNCERTAIN, f"{amount} of its code was not judged: {_skip_reasons(unseen)}"
    return LIKELY_HUMAN, None


def _chance_of_so_many(flagged: int, files: int, limit: float) -> float:
    """If each file were by another person."""
    from scipy.special import bdtrc

    return float(bdtrc(flagged - 1, files, limit))


def _tail(files: Sequence[FileResult]) -> float:
    # Tested apart, so that a vendored library doesn't drown the author's own few files.
    kinds: dict[bool, list[float]] = defaultdict(list)
    for file in files:
        if file.human_tail is not None:
            kinds[file.claims_exemption].append(file.human_tail)
    return combined_tail([combined_tail(tails) for tails in kinds.values()])
