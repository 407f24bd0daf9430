"""Checks for sources, augmenters, samplers and chunkers."""

from itertools import islice
from typing import Any

import numpy as np

from aicd.core.interfaces import Augmenter, Chunker, Encoder, PhaseComponent, Sampler, Source
from aicd.core.rows import Array, Rows
from aicd.testing.common import require
from aicd.testing.samples import odd_rows, sample_rows, task_for


class _LossByLength:
    def losses(self, rows: Rows, *, epochs: int, max_rows: int | None = None) -> Array:
        return np.array([len(code) / 100 for code in rows.code])


class _ShortReader(Encoder):
    def fits(self, rows: Rows) -> Array:
        return np.array([len(code) <= 300 for code in rows.code], dtype=bool)


def _content(rows: Rows) -> dict[str, list[Any]]:
    return {name: values.tolist() for name, values in rows.columns.items()}


def _annotated(component: PhaseComponent) -> Rows:
    return component.fresh().annotate(sample_rows(classes=task_for(component)), _LossByLength())


def _shaped(component: PhaseComponent, rows: Rows) -> list[Rows]:
    component, rng = component.fresh(), np.random.default_rng(0)
    if isinstance(component, Augmenter):
        return [component.augment(rows, rng)]
    return list(islice(component.epochs(rows, rng), 3)) if isinstance(component, Sampler) else []


def _read_all(source: Source) -> list[Rows]:
    source = source.fresh()
    return [rows for split in source.splits() for rows in source.read(split)]


def source_gives_code(source: Source) -> None:
    batches = _read_all(source)
    require(any(map(len, batches)), "The source gave no rows.")
    for rows in batches:
        require("code" in rows and all(isinstance(code, str) for code in rows.code), "Each row needs text in `code`.")


def source_is_repeatable(source: Source) -> None:
    first, second = (list(map(_content, _read_all(source))) for _ in range(2))
    require(first == second, "Two readings give different rows, or another order.")


def annotation_keeps_the_rows(component: PhaseComponent) -> None:
    before, after = _content(sample_rows(classes=task_for(component))), _content(_annotated(component))
    require(all(after.get(name) == values for name, values in before.items()), "`annotate` may only add columns.")


def follows_its_seed(component: PhaseComponent) -> None:
    first, second = (list(map(_content, _shaped(component, _annotated(component)))) for _ in range(2))
    require(first == second, "One seed gives different rows. Draw only from the `rng` argument.")


def leaves_its_input_alone(component: PhaseComponent) -> None:
    rows = _annotated(component)
    before = _content(rows)
    _shaped(component, rows)
    require(_content(rows) == before, "The input rows changed, and other members share them. Copy a column first.")


def augmenter_keeps_rows_traceable(augmenter: Augmenter) -> None:
    rows = _annotated(augmenter)
    (result,) = _shaped(augmenter, rows)
    require(rows.columns.keys() <= result.columns.keys(), "The result lacks some of the input's columns.")
    origins = set(zip(rows["key"].tolist(), rows["group"], strict=True))
    traceable = set(zip(result["key"].tolist(), result["group"], strict=True)) <= origins
    require(traceable, "A new row must keep the `key` and `group` of its original, or it could leak across a split.")


def augmenter_takes_odd_input(augmenter: Augmenter) -> None:
    odd = odd_rows(task_for(augmenter))
    for rows in (Rows.concat([odd] * 4), odd.take(slice(0))):
        try:
            (result,) = _shaped(augmenter, rows)
        except Exception as error:
            raise AssertionError(f"{len(rows)} rows of empty, huge or broken code raised {error!r}.") from error
        require(all(isinstance(code, str) for code in result.code), "Each row needs text in `code`.")


def sampler_yields_epochs_of_its_rows(sampler: Sampler) -> None:
    rows = _annotated(sampler)
    epochs = _shaped(sampler, rows)
    require(len(epochs) == 3 and all(map(len, epochs)), "`epochs` must yield without end, and never an empty epoch.")
    for epoch in epochs:
        known = set(zip(epoch.code, epoch.labels, strict=True)) <= set(zip(rows.code, rows.labels, strict=True))
        require(known, "An epoch holds a row that the input lacks.")
        require(
            (epoch.weights >= 0).all() and 0 < epoch.weights.sum() < np.inf, "Weights must be finite, and not negative."
        )


def chunks_cover_each_row(chunker: Chunker) -> None:
    classes = task_for(chunker)
    rows = Rows.concat([sample_rows(8, classes), odd_rows(classes)])
    chunks = chunker.fresh().split(rows, _ShortReader())
    require({"parent", "start_line", "end_line", *rows.columns} <= chunks.columns.keys(), "Chunks lack a column.")
    require(_ShortReader().fits(chunks).all(), "A chunk is longer than the encoder reads.")
    for position, code in enumerate(rows.code):
        own = chunks.code[chunks["parent"] == position]
        require(
            len(own) and len("".join("".join(own).split())) >= len("".join(code.split())),
            "Part of a row is in no chunk.",
        )
    even = np.full((len(chunks), len(classes)), 1 / len(classes))
    pooled = chunker.pool(chunks, even)
    require(
        pooled.shape == (len(rows), len(classes)) and np.allclose(pooled, even[0]),
        "`pool` must give each row's probabilities.",
    )
    if chunker.trains_together:
        varied = np.random.default_rng(0).dirichlet(np.ones(len(classes)), len(chunks))
        means = (np.eye(len(rows))[:, chunks["parent"]] * chunker.shares(chunks, varied)) @ varied
        require(np.allclose(means, chunker.pool(chunks, varied)), "`shares` must be the weights that `pool` uses.")
