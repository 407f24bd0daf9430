"""The results of comparing each submission with its class, the AI answers and the reference."""

import attrs

from aicd.scan.compare.styles import Styles

FEWEST_IN_A_CLASS = 5
LIKE_THE_ANSWERS = 4.5
"""The lead, in log-odds, from which a submission is closer to the AI answers than honest work usually is."""


@attrs.frozen(kw_only=True)
class Standing:
    lead: float
    """Its log-odds minus the median log-odds of the reference, or else of its class."""
    score: float
    """The lead on a scale from 0, for human-like, to 1, for AI-like."""
    p_value: float | None = None
    """With a reference, the probability that honest work scores at least as high."""
    highest_files: frozenset[str] = frozenset()
    """The paths of the files that contribute most to its lead."""


@attrs.frozen(kw_only=True)
class Examples:
    """The scores and checksum of the AI answers, or of the reference."""

    scores: tuple[float, ...] = ()
    """Their leave-one-out scores."""
    checksum: str = ""
    """The SHA-256 of their code, which shows whether two scans used the same examples."""


@attrs.frozen(kw_only=True)
class Comparison:
    """The comparison of a whole class. Only `standings` has names, so that a case file can keep the rest."""

    standings: dict[str, Standing]
    scores: tuple[float, ...]
    """The score of every judged submission, from the lowest up."""
    limit: float
    """The false-positive limit: the share of honest work like the reference that may be flagged."""
    answers: Examples = Examples()
    reference: Examples = Examples()
    styles: Styles | None = attrs.field(default=None, repr=False)
    """The style vectors, if the class was compared with AI answers."""
    answers_lead: float | None = None
    """The AI answers' median leave-one-out lead. It falls below 0 if many submissions resemble them."""
    misfit: str | None = None
    """Why the reference was not used."""
    threshold: float | None = None
    """The score that a submission must pass to be flagged, if the verdicts rest on the reference."""

    @property
    def uses_answers(self) -> bool:
        return self.styles is not None

    @property
    def is_calibrated(self) -> bool:
        return self.threshold is not None

    @property
    def is_class(self) -> bool:
        """Whether there are enough submissions for their median to mean something."""
        return len(self.scores) >= FEWEST_IN_A_CLASS
