"""Compute every voter's probabilities. Voters with equal encoders share the encoding."""

from collections.abc import Mapping

from aicd.core.rows import Array, Rows
from aicd.detector.checkpoint import Checkpoint
from aicd.detector.fitted import FittedModel, score_together


def votes_of(voters: Mapping[str, Checkpoint], rows: Rows) -> dict[str, Array]:
    votes: dict[str, Array] = {}
    alike: dict[str, dict[str, FittedModel]] = {}
    for name, voter in voters.items():
        model = voter.model
        if isinstance(model, FittedModel) and len(rows) and not model.parts.chunker and voter.encoder_is_stateless:
            alike.setdefault(model.reading_identity, {})[name] = model
        else:
            votes[name] = model.predict_proba(rows)
    if alike:
        scored = score_together([list(models.values()) for models in alike.values()], rows)
        votes |= zip((name for models in alike.values() for name in models), scored, strict=True)
    return {name: votes[name] for name in voters}
