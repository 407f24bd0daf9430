"""The context in which a phase's components annotate rows."""

from pathlib import Path

import attrs

from aicd.core.metrics import cross_entropy
from aicd.core.rows import Array, Rows
from aicd.core.seeding import Seed
from aicd.output.files import kept_array
from aicd.recipe.schema import Member
from aicd.training.learners import learning, new_model
from aicd.training.splitting import cap


@attrs.define
class MiningContext:
    """Computes each row's loss with a temporary model. Results are cached in `folder` for a resumed run."""

    name: str
    member: Member
    seed: Seed
    folder: Path
    calls: int = 0

    def losses(self, rows: Rows, *, epochs: int, max_rows: int | None = None) -> Array:
        self.calls += 1
        path = self.folder / f"{self.name}.mining{self.calls}.npy"
        return kept_array(path, lambda: self._mine(rows, epochs, max_rows, path.with_suffix(".state")))

    def _mine(self, rows: Rows, epochs: int, max_rows: int | None, state: Path) -> Array:
        sample = cap(rows, max_rows, self.seed.rng())
        model = new_model(self.member, len(rows.classes), self.seed, sample)
        with learning(model, self.member.optimizer, epochs, self.seed, state, sample) as learner:
            for epoch in range(learner.first_epoch, learner.epochs + 1):
                shuffled = sample.take((self.seed / epoch).rng().permutation(len(sample)))
                learner.run_epoch(shuffled, epoch, f"{self.name}, mining {epoch}/{learner.epochs}")
            return cross_entropy(rows.labels, model.predict_proba(rows))
