"""`aicd evaluate`: a detector's scores on a labelled table."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from aicd.core.errors import InputError
from aicd.core.events import note, progress
from aicd.core.metrics import SLICES, scores, slices
from aicd.core.rows import Rows
from aicd.detector.saved import DEFAULT, Detector, load
from aicd.recipe.tables import open_table
from aicd.training.labels import IN_COMMAND, read_labelled, refuse_contradictions


def evaluate(
    data: Any,
    detector: Detector | str | os.PathLike[str] = DEFAULT,
    *,
    split: str | None = None,
    subset: str | None = None,
    columns: Mapping[str, str] | None = None,
    labels: Mapping[str, str] | None = None,
    keep: Mapping[str, Sequence[str]] | None = None,
    encoding: str | None = None,
) -> dict[str, Any]:
    """Return a detector's macro-F1, per-class metrics and metrics by slice on labelled data.

    `data` is a path, a source, or a table or a dict of tables in memory. In the result, `seen_rows` counts the rows
    that the detector was trained or tuned on.
    """
    detector = detector if isinstance(detector, Detector) else load(detector)
    source, split = open_table(data, split, subset=subset, columns=columns, labels=labels, keep=keep, encoding=encoding)
    batches = []
    with progress("Evaluating") as advance:
        for batch in read_labelled(source, split, detector.task, IN_COMMAND):
            refuse_contradictions(batch, IN_COMMAND)
            kept = {name: batch[name] for name in ("label", "key", *SLICES) if name in batch}
            batches.append(Rows(kept | {"predicted": detector.decide(batch).labels}, detector.task))
            advance(len(batch))
    if not any(map(len, batches)):
        raise InputError("The data has no rows to evaluate.")
    rows = Rows.concat(batches)
    if seen := int(detector.has_seen(rows).sum()):
        note(
            f"The detector was trained or tuned on {seen:,} of these {len(rows):,} rows, which inflates its scores.",
            warning=True,
        )
    return (
        {"detector": detector.name, "classes": list(detector.classes), "seen_rows": seen}
        | scores(rows, rows["predicted"])
        | {"slices": slices(rows, rows["predicted"])}
    )
