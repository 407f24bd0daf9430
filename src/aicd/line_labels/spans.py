"""Measure how well a scan's spans cover the AI-written lines."""

import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from aicd.core.errors import InputError
from aicd.core.events import note, progress
from aicd.core.metrics import confusion
from aicd.core.rows import Array, Rows
from aicd.detector.saved import DEFAULT, Detector, load
from aicd.evaluation.intervals import rate_with_interval
from aicd.line_labels.files import HUMAN, MACHINE, UNKNOWN, LabelledFile, from_notes, from_table
from aicd.recipe.tables import open_table
from aicd.scan.score.files import Span, score_documents
from aicd.scan.values.documents import Document, Exemptions
from aicd.scan.values.known import KnownCode

_FILES_AT_ONCE = 200


def evaluate_spans(
    data: Any,
    detector: Detector | str | os.PathLike[str] = DEFAULT,
    *,
    split: str | None = None,
    **table_settings: Mapping[str, str | Sequence[str]] | str | None,
) -> dict[str, Any]:
    """Return the precision, recall and F1 of a scan's spans, over the labelled lines that aren't blank.

    `data` is a table with a `line_labels` column, or the folder of a git repository that has git-ai notes.
    """
    detector = detector if isinstance(detector, Detector) else load(detector)
    if detector.false_positive_limit is None:
        raise InputError(f"{detector.name} gives no verdicts, so it marks no spans. The recipe `calibrate` adds them.")
    counts: dict[str, Array] = defaultdict(lambda: np.zeros((2, 2), dtype=np.int64))
    files, totals = _files(data, split, table_settings), {"files": 0, "skipped_files": 0, "seen_files": 0}
    with progress("Evaluating") as advance:
        while batch := list(islice(files, _FILES_AT_ONCE)):
            documents = [Document(it.language, it.lines, exemptions=Exemptions.NONE) for it in batch]
            for file, scored in zip(batch, score_documents(detector, KnownCode(()), documents), strict=True):
                counts[file.group] += _confusion(file, scored.spans)
                totals["skipped_files"] += scored.score is None
            totals["files"] += len(batch)
            totals["seen_files"] += int(detector.has_seen(Rows({"code": [it.code for it in documents]})).sum())
            advance(len(batch))
    if not any(it.any() for it in counts.values()):
        raise InputError(
            "No line has a label. For a clone, fetch its notes: git fetch origin refs/notes/ai:refs/notes/ai"
        )
    if seen := totals["seen_files"]:
        note(f"The detector was trained or tuned on {seen:,} of these files, so it may score too high.", warning=True)
    return {"detector": detector.name} | totals | _figures(np.array(list(counts.values())))


def _files(data: Any, split: str | None, settings: Mapping[str, Any]) -> Iterator[LabelledFile]:
    folder = Path(data).expanduser() if isinstance(data, str | os.PathLike) else None
    is_repository = folder and any((folder / name).exists() for name in (".git", "HEAD"))
    # A data set may be a clone too, and then the options tell how to read its table.
    if folder and is_repository and not (split or any(settings.values())):
        return from_notes(folder)
    return from_table(*open_table(data, split, **settings))


def _confusion(file: LabelledFile, spans: Sequence[Span]) -> Array:
    """Return the confusion matrix of human and machine lines against lines outside and inside the spans."""
    shaded = np.zeros(len(file.lines), dtype=np.int64)
    for span in spans:
        shaded[span.start_line - 1 : span.end_line] = 1
    counted = (file.labels != UNKNOWN) & np.array([bool(line.strip()) for line in file.lines], dtype=bool)
    return confusion(file.labels[counted].astype(np.int64), shaded[counted], 2)


def _figures(by_group: Array) -> dict[str, Any]:
    hits, false_hits = by_group[:, MACHINE, 1], by_group[:, HUMAN, 1]
    machine, human = by_group[:, MACHINE].sum(axis=1), by_group[:, HUMAN].sum(axis=1)

    def f1(true: Array, false: Array) -> float | None:
        return float(2 * true.sum() / (true + false + machine).sum()) if machine.any() and human.any() else None

    return {
        "machine_lines": int(machine.sum()),
        "human_lines": int(human.sum()),
        # Without lines that are known to be human, every span would look right.
        "precision": rate_with_interval(hits, (hits + false_hits) * human.any()),
        "recall": rate_with_interval(hits, machine),
        "human_lines_marked": rate_with_interval(false_hits, human),
        "f1": f1(hits, false_hits),
        "f1_of_marking_all": f1(machine, human),
    }
