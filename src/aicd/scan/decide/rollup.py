"""Combine many files into one verdict, with the same false-positive rate as for a single file."""

import math
from collections import defaultdict
from collections.abc import Sequence

from aicd.core.decisions import LIKELY_HUMAN, LIKELY_MACHINE, SKIPPED, UNCERTAIN
from aicd.scan.decide.results import FileResult, Rollup, highest_score, skip_reasons, strength

UNCALIBRATED = "the detector has no calibrated threshold"

_SIGNIFICANCE_LEVEL = 0.05

Call = tuple[str, str | None]
"""A verdict and its reason."""


def roll_up(name: str, files: Sequence[FileResult], limit: float | None) -> Rollup:
    """Return one verdict for the files. `limit` is the false-positive limit for the whole set.

    Submissions have been judged already, so a set of their files takes the strongest verdict among them.
    """
    strongest = min(files, key=strength, default=None)
    if strongest and strongest.submission and strongest.verdict in (LIKELY_MACHINE, UNCERTAIN):
        verdict, reason = strongest.verdict, strongest.reason
    else:
        verdict, reason = call_together(files, limit)
    return Rollup(name=name, verdict=verdict, reason=reason, members=tuple(files), score=highest_score(files))


def call_together(files: Sequence[FileResult], limit: float | None) -> Call:
    """Return a verdict and reason for the files together, from the detector's scores alone."""
    judged = [file for file in files if file.verdict != SKIPPED]
    if not judged:
        return SKIPPED, f"nothing to score: {files[0].reason if len(files) == 1 else skip_reasons(files) or 'no files'}"
    if limit is None:
        return UNCERTAIN, UNCALIBRATED
    if flagged := sum(file.verdict == LIKELY_MACHINE for file in judged):
        count = f"{flagged:,} of {len(judged):,} files flagged"
        if joint_p_value(files) <= limit:
            return LIKELY_MACHINE, count if len(judged) > 1 else "its code looks machine-written"
        if flagged == 1 or _false_flags_p_value(flagged, len(judged), limit) >= _SIGNIFICANCE_LEVEL:
            return UNCERTAIN, f"{count}, which can happen by chance"
        return UNCERTAIN, f"{count}: more than chance would give, but one author's habits can do that"
    if any(file.spans for file in judged):
        return UNCERTAIN, "some lines look machine-written"
    if 2 * sum(file.lines for file in judged if file.verdict == LIKELY_HUMAN) <= sum(file.lines for file in judged):
        return UNCERTAIN, judged[0].reason if len(judged) == 1 else "most of its code is too close to call"
    return call_unremarkable(files)


def call_unremarkable(files: Sequence[FileResult]) -> Call:
    """Return `likely-human` for files in which nothing stands out, or `uncertain` if most code was not scored."""
    if (skipped_lines := sum(file.skipped_lines for file in files)) <= sum(file.lines for file in files):
        return LIKELY_HUMAN, None
    amount = "some" if math.isinf(skipped_lines) else "most"
    return UNCERTAIN, f"{amount} of its code was not judged: {skip_reasons(it for it in files if it.skipped_lines)}"


def joint_p_value(files: Sequence[FileResult]) -> float:
    """Return the p-value of the files together: the probability that all-human files score this high."""
    # Exempt files are tested separately, so that a vendored library doesn't dilute the author's own few files.
    kinds: dict[bool, list[float]] = defaultdict(list)
    for file in files:
        if file.human_tail is not None:
            kinds[file.claims_exemption].append(file.human_tail)
    return _simes([_simes(tails) for tails in kinds.values()])


def _simes(p_values: Sequence[float]) -> float:
    """Combine p-values by Simes's test, which holds even though one author's files are alike."""
    return min((p * len(p_values) / rank for rank, p in enumerate(sorted(p_values), 1)), default=1.0)


def _false_flags_p_value(flagged: int, files: int, limit: float) -> float:
    """Return the probability of at least `flagged` false positives, assuming that the files are independent."""
    from scipy.special import bdtrc

    return float(bdtrc(flagged - 1, files, limit))
