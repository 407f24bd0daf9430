"""Rows that a recipe may learn from without their labels."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from aicd.code.languages import language_column
from aicd.core.errors import InputError
from aicd.core.events import note
from aicd.core.identity import keys_of
from aicd.core.interfaces import Source
from aicd.core.rows import Classes, Rows
from aicd.core.shift import CONFIDENCE
from aicd.detector.checkpoint import Checkpoint
from aicd.output.files import kept_array
from aicd.training.labels import batches_of
from aicd.training.splitting import with_groups


def without_labels(rows: Rows, classes: Classes) -> Rows:
    """Return only the rows' code and language, with a `key`. Any other column, even `source`, could leak a label."""
    kept = Rows({"code": rows.code, "language": language_column(rows.languages), "key": keys_of(rows.code)}, classes)
    return kept.cleaned().take(np.array([bool(code.strip()) for code in rows.code], dtype=bool))


def read_unlabelled(source: Source, split: str, classes: Classes, labelled: Sequence[Rows]) -> Rows:
    """Return the split's rows without labels, except those whose code is among the `labelled` rows."""
    batches = [without_labels(batch, classes) for batch in batches_of(source, split, labelled=False)]
    if not any(map(len, batches)):
        raise InputError(f"The split {split!r} has no rows.")
    rows = Rows.concat(batches)
    # A threshold must be fitted on rows that no member has trained on, even with a pseudo-label.
    known = np.isin(rows["key"], np.concatenate([it["key"] for it in labelled]))
    if known.all():
        raise InputError(f"splits.unlabelled: every row of {split!r} is trained or tuned on. Name another split.")
    if known.any():
        note(f"{known.sum():,} unlabelled rows are also train or tune rows, and count only as those.")
    return rows.take(~known)


def with_guesses(rows: Rows, teacher: Checkpoint, path: Path) -> Rows:
    """Return the rows with the teacher's pseudo-labels and their probabilities, which are cached in `path`."""
    probabilities = kept_array(path, lambda: teacher.model.predict_proba(rows))
    guesses = {"label": probabilities.argmax(axis=1), CONFIDENCE: probabilities.max(axis=1)}
    return with_groups(rows.with_columns(**guesses))
