"""Where each submission stands, and what it was compared with."""

import attrs


@attrs.frozen(kw_only=True)
class Standing:
    score: float
    """From 0, like people's work, to 1, like a model's."""
    rank: int
    """1 is the most like a model's. Equal scores share a rank."""
    p_value: float | None = None
    """With a reference: the chance that honest work like it scores at least as high."""
    verdict: str | None = None
    """What the comparison concludes, if that is more than `likely-human`."""
    reason: str | None = None


@attrs.frozen(kw_only=True)
class Examples:
    """The models' answers, or the reference."""

    scores: tuple[float, ...] = ()
    """Each is by a fit that left that example out."""
    checksum: str = ""
    """The SHA-256 of their code, by which a second scan can show that it used the same."""


@attrs.frozen(kw_only=True)
class Cohort:
    """A whole class. Only `standings` holds names, so that a case file can keep the rest."""

    standings: dict[str, Standing]
    scores: tuple[float, ...]
    """Of every judged submission."""
    judged_files: int
    answers: Examples = Examples()
    reference: Examples = Examples()
    auroc: float | None = None
    """How well the fit to the assignment ranked left-out examples. It is None if no fit counts in the scores."""
    misfit: str | None = None
    """Why the reference was set aside."""
    threshold: float | None = None
    """The score that a submission must pass to be flagged, if the reference is large enough to give one."""

    @property
    def is_calibrated(self) -> bool:
        """Whether the verdicts rest on the reference."""
        return bool(self.reference.scores) and not self.misfit
