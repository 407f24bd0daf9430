"""Splicing as an augmenter."""

from collections import defaultdict
from itertools import chain
from random import Random

import attrs
import numpy as np

from aicd import LANGUAGES, Augmenter, Classes, Rows, SettingError, fraction, map_batches

from .grafting import Graft, graft


@attrs.define(kw_only=True, slots=False)
class Splice(Augmenter):
    """Adds hybrid rows, made by inserting consecutive statements or functions of a machine row into human code."""

    hybrid_class: str = "hybrid"
    machine_class: str = "machine"
    # The chance that a human row is used for a hybrid.
    share: float = attrs.field(default=0.1, validator=fraction)

    def check(self, classes: Classes) -> None:
        for key, name in (("hybrid_class", self.hybrid_class), ("machine_class", self.machine_class)):
            classes.require(key, [name])
            if name == classes.human:
                raise SettingError(key, f"can't be the human class, {name!r}.")

    def augment(self, rows: Rows, rng: np.random.Generator) -> Rows:
        self.check(rows.classes)
        languages = rows.with_languages().languages.tolist()
        pairs = self._pairs(rows, languages, rng)
        work = Rows({
            "code": [rows.code[human] for human, _ in pairs],
            "donor": [rows.code[machine] for _, machine in pairs],
            "language": [languages[human] for human, _ in pairs],
            "seed": rng.integers(1 << 62, size=len(pairs)),
        })  # fmt: skip
        grafts = chain.from_iterable(map_batches(_graft_batch, work, "Splicing"))
        made = [(machine, it) for (_, machine), it in zip(pairs, grafts, strict=True) if it]
        hybrids = rows.take([machine for machine, _ in made]).with_columns(
            code=[it.code for _, it in made],
            label=np.full(len(made), rows.classes.names.index(self.hybrid_class), dtype=rows.labels.dtype),
            machine_start_line=[it.start_line for _, it in made],
            machine_end_line=[it.end_line for _, it in made],
        )
        unspliced = {name: rows.get(name, 0) for name in ("machine_start_line", "machine_end_line")}
        return Rows.concat([rows.with_columns(**unspliced), hybrids])

    def _pairs(self, rows: Rows, languages: list[str], rng: np.random.Generator) -> list[tuple[int, int]]:
        """Pair human rows with machine rows in the same language, from the same group where possible."""
        groups = rows.get("group", "")
        donors: defaultdict[object, list[int]] = defaultdict(list)
        for index in np.flatnonzero(rows.labels == rows.classes.names.index(self.machine_class)).tolist():
            if languages[index] in LANGUAGES:
                donors[languages[index]].append(index)
                donors[languages[index], groups[index]].append(index)
        hosts = np.flatnonzero((rows.labels == rows.classes.human_id) & (rng.random(len(rows)) < self.share))
        return [
            (host, choices[rng.integers(len(choices))])
            for host in hosts.tolist()
            if (choices := donors[languages[host], groups[host]] or donors[languages[host]])
        ]


def _graft_batch(rows: Rows) -> list[Graft | None]:
    return list(map(graft, rows.code, rows["donor"], rows.languages, map(Random, rows["seed"].tolist())))
