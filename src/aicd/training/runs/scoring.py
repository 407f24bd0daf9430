"""A trained detector's scores on the report rows."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from aicd.core.events import note
from aicd.core.metrics import scores, slices
from aicd.core.rows import Rows
from aicd.detector.postprocessing import summaries
from aicd.detector.prediction import PredictionWriter
from aicd.detector.saved import Detector
from aicd.detector.verdicts import measured
from aicd.detector.votes import votes_of
from aicd.recipe.convert import unstructure
from aicd.training.runs.mistakes import surest_mistakes

_EXTRA_COLUMNS = ("true_label", "key", "group")


def report_on(
    detector: Detector, rows: Rows, predictions: Path, recall_on: Mapping[str, Mapping[str, Sequence[str]]]
) -> tuple[Detector, dict[str, Any], dict[str, list[dict[str, Any]]]]:
    """Score the rows and write `predictions`.

    Return a copy of the detector that records its error rates, the metrics of the ensemble and of each voter, and the
    most confident mistakes.
    """
    for voter in detector.voters.values():
        voter.refuse_seen(rows, "report on")
    inputs = detector.inputs(rows)
    votes = votes_of(detector.voters, inputs)
    decisions = detector.decide_from_votes(inputs, votes)
    with PredictionWriter.open(predictions, detector.classes, scores=True, extra=_EXTRA_COLUMNS) as writer:
        writer.write(rows.with_columns(true_label=rows.labels), decisions)
    kinds = {name: rows.matches(wanted) for name, wanted in recall_on.items()}
    detector = detector.with_measured(measured(detector, rows, decisions, kinds))
    fitted = {
        "verdicts": unstructure(detector.settings.measured),
        "ensemble": detector.settings.ensemble.summary(),
        "postprocessors": summaries(detector.settings.postprocessors),
    }
    if not len(rows):
        note("No rows were kept to report on, so the only scores are those of rows that were tuned on.", warning=True)
        return detector, {"rows": 0, "macro_f1": None, "voters": {}, "slices": {}} | fitted, {}
    alone = {name: scores(rows, voter.decide(inputs, votes[name]).labels) for name, voter in detector.voters.items()}
    together = scores(rows, decisions.labels) | {"slices": slices(rows, decisions.labels)}
    return detector, together | {"voters": alone} | fitted, surest_mistakes(rows, decisions)
