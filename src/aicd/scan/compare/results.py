"""Where each submission stands, and what it was compared with."""

import attrs

from aicd.scan.values.documents import Document

FEWEST_IN_A_CLASS = 5


@attrs.frozen(kw_only=True)
class Standing:
    log_odds: float
    score: float
    """The same on a scale from 0, like people's work, to 1, like a model's."""
    lead: float
    """How many log-odds it lies above the median of its class."""
    p_value: float | None
    """With a reference: the chance that honest work like it scores at least as high."""
    highest_files: frozenset[Document]
    """The files that score at least as high as the submission does."""


@attrs.frozen(kw_only=True)
class Examples:
    """The AI answers, or the reference."""

    scores: tuple[float, ...] = ()
    """Each comes from a fit that left that example out."""
    checksum: str = ""
    """The SHA-256 of their code, by which a second scan can show that it used the same."""


@attrs.frozen(kw_only=True)
class Comparison:
    """A whole class. Only `standings` holds names, so that a case file can keep the rest."""

    standings: dict[str, Standing]
    scores: tuple[float, ...]
    """The score of every judged submission, from the lowest up."""
    limit: float
    """The share of honest work like the reference that may be flagged."""
    answers: Examples = Examples()
    reference: Examples = Examples()
    auroc: float | None = None
    """How well the fit to the answers ranked left-out examples. It is None if no fit counts in the scores."""
    misfit: str | None = None
    """Why the reference was set aside."""
    threshold: float | None = None
    """The score that a submission must pass to be flagged, if the verdicts rest on the reference."""

    @property
    def is_calibrated(self) -> bool:
        return self.threshold is not None

    @property
    def is_class(self) -> bool:
        """Whether there are enough submissions for their median to mean something."""
        return len(self.scores) >= FEWEST_IN_A_CLASS
