"""Where each submission stands, and what it was compared with."""

import attrs

from aicd.scan.compare.styles import Styles

FEWEST_IN_A_CLASS = 5
LIKE_THE_ANSWERS = 4.5
"""From this lead on, a submission is closer to the AI answers than honest work usually comes."""


@attrs.frozen(kw_only=True)
class Standing:
    lead: float
    """How many log-odds it lies above the median of the reference, or else of its class."""
    score: float
    """The same order on a scale from 0, like people's work, to 1, like a model's."""
    p_value: float | None = None
    """With a reference: the chance that honest work like it scores at least as high."""
    highest_files: frozenset[str] = frozenset()
    """The paths of the files that its lead mostly comes from."""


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
    styles: Styles | None = attrs.field(default=None, repr=False)
    """The styles that were compared with the AI answers', if any were."""
    answers_lead: float | None = None
    """The median lead of the AI answers, each left out in turn. It falls below 0 if the class holds many like them."""
    misfit: str | None = None
    """Why the reference was set aside."""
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
