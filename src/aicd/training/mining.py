"""The context in which a phase's components annotate rows."""

import attrs

from aicd.data.rows import Array, Rows
from aicd.data.splitting import cap
from aicd.evaluation.metrics import cross_entropy
from aicd.recipe.schema import Member
from aicd.seeding import Seed
from aicd.training.learners import learner_for, new_model


@attrs.frozen
class MiningContext:
    name: str
    member: Member
    seed: Seed

    def losses(self, rows: Rows, *, epochs: int, max_rows: int | None = None) -> Array:
        rng = self.seed.rng()
        model = new_model(self.member, len(rows.classes), self.seed)
        learn, epochs = learner_for(model, self.member.optimizer, epochs, self.seed)
        sample = cap(rows, max_rows, rng)
        for epoch in range(1, epochs + 1):
            learn(sample.take(rng.permutation(len(sample))), epoch, f"{self.name}, mining {epoch}/{epochs}")
        return cross_entropy(rows.labels, model.predict_proba(rows))
