"""Checks for encoders, heads, ensemblers and post-processors."""

import tempfile
from pathlib import Path

import numpy as np

from aicd.core.component import Component
from aicd.core.interfaces import GradientHead, PostProcessor, TokenEncoder
from aicd.core.objectives import Batch, Objective
from aicd.core.plugin_calls import PluginError, require_savable
from aicd.core.rows import Array, Rows
from aicd.testing.common import require
from aicd.testing.harness import WIDTH, Harness
from aicd.testing.samples import odd_rows, sample_rows, task_for

_PICKLE_SUFFIXES = (".pkl", ".pickle", ".joblib", ".pt", ".pth", ".bin")


def _require_same(found: Array, expected: Array, problem: str) -> None:
    require(found.shape == expected.shape and np.allclose(found, expected, rtol=1e-4, atol=1e-4), problem)


def _require_finite_lines(result: Array, count: int, what: str) -> None:
    require(result.ndim == 2 and len(result) == count, f"{count} {what} gave a result of shape {result.shape}.")
    require(np.isfinite(result).all(), f"The result for {what} holds NaN or infinity.")


def gives_a_result_per_row(component: Component) -> None:
    harness = Harness(component)
    _require_finite_lines(harness(harness.rows), len(harness.rows), "rows")


def takes_odd_input(component: Component) -> None:
    harness = Harness(component)
    for row in odd_rows(harness.classes).batches(1):
        try:
            result = harness(row)
        except Exception as error:
            raise AssertionError(f"The code {row.code[0][:30]!r} raised {error!r}.") from error
        _require_finite_lines(result, 1, f"rows like {row.code[0][:30]!r}")


def ignores_batching(component: Component) -> None:
    harness = Harness(component)
    rows = harness.rows.take(slice(8))
    alone = np.vstack([harness(row) for row in rows.batches(1)])
    _require_same(harness(rows), alone, "A row's result depends on the rows beside it, or on padding.")


def ignores_order(component: Component) -> None:
    harness = Harness(component)
    backwards = harness(harness.rows.take(slice(None, None, -1)))[::-1]
    _require_same(backwards, harness(harness.rows), "A row's result depends on its position.")


def is_repeatable(component: Component) -> None:
    first, second = Harness(component), Harness(component)
    _require_same(second(second.rows), first(first.rows), "Two fits from one seed give different results.")


def survives_saving(component: Component) -> None:
    original = Harness(component)
    try:
        require_savable(original.component)
    except PluginError as error:
        raise AssertionError(str(error)) from None
    with tempfile.TemporaryDirectory() as folder:
        try:
            reloaded = Harness(component, (original, Path(folder, "part")))(original.rows)
        except Exception as error:
            raise AssertionError(f"Saving and loading raised {error!r}. Are the fitted fields `learned()`?") from error
        for path in filter(Path.is_file, Path(folder).rglob("*")):
            data = path.read_bytes()
            pickled = path.suffix in _PICKLE_SUFFIXES or (data.startswith(b"\x80") and data.endswith(b"."))
            require(not pickled, f"{path.name} is a pickle, which runs code when it is loaded.")
    _require_same(reloaded, original(original.rows), "Results change with saving. Are the fitted fields `learned()`?")


def tokens_are_ids(encoder: TokenEncoder) -> None:
    rows = Rows.concat([sample_rows(4), odd_rows(task_for(encoder))])
    encoder = encoder.fresh()
    encoder.fit(sample_rows(classes=task_for(encoder)))
    tokens = encoder.tokenize(rows)
    require(len(tokens) == len(rows), f"{len(rows)} rows gave {len(tokens)} sequences.")
    for ids in tokens:
        usable = isinstance(ids, np.ndarray) and ids.ndim == 1 and ids.dtype.kind in "iu"
        require(usable and len(ids), "Each row, even an empty one, needs an integer array of one or more ids.")
    require(len({ids.tobytes() for ids in tokens}) > 1, "Every row gets the same ids, and so would get the same score.")


def loss_is_per_row_and_has_gradients(head: GradientHead) -> None:
    import torch

    harness = Harness(head)
    logits = harness.module(*harness.states(harness.rows))
    require(logits.shape == (len(harness.rows), len(harness.classes)), f"The logits have shape {tuple(logits.shape)}.")
    loss = head.loss(logits, torch.from_numpy(harness.rows.labels))
    require(loss.shape == (len(harness.rows),), "The loss must have a value for each row, so that rows can be weighed.")
    require(loss.requires_grad, "The loss has no gradient.")


def objective_is_one_number_with_gradients(objective: Objective) -> None:
    import torch

    rows = sample_rows(classes=task_for(objective))
    rows = rows.with_columns(language=np.resize(["python", "java", "go"], len(rows)))
    module = objective.fresh().build(WIDTH, rows)
    # The last batch of an epoch may have a single row.
    for part in (rows, rows.take(slice(1))):
        embeddings, logits = (torch.randn(len(part), size, requires_grad=True) for size in (WIDTH, len(rows.classes)))
        labels, weights = torch.tensor(part.labels), torch.ones(len(part))
        loss = module(
            Batch(rows=part, embeddings=embeddings, logits=logits, labels=labels, weights=weights, progress=1)
        )
        require(loss.numel() == 1 and loss.isfinite(), f"The loss of {len(part)} rows must be one finite number.")
        require(loss.requires_grad or len(part) == 1, "The loss has no gradient.")


def gives_probabilities(component: Component) -> None:
    harness = Harness(component)
    result, count = harness(harness.rows), len(harness.classes)
    if isinstance(component, PostProcessor):
        result, labels = result[:, :-1], result[:, -1]
        require(np.isin(labels, range(count)).all(), "Each label must be a class id. To abstain, give a verdict.")
    require(result.shape[1] == count, f"There are {result.shape[1]} columns for {count} classes.")
    require((result >= 0).all() and np.allclose(result.sum(axis=1), 1), "Each row's probabilities must add up to 1.")
