"""An audit as titled tables of text, which the terminal and the page both show."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from aicd.evaluation.audit.figures import MIN_GROUPS, MIN_ROWS
from aicd.output.text import estimate

_WORST_SLICES, _WORST_SMALL_SLICES = 6, 3
_OF_WORST_SLICES = {"error_rate": ".1%", "auroc": ".3f", "humans_flagged": ".1%", "others_flagged": ".1%"}
_QUALITY = {
    "auroc": "AUROC",
    "macro_f1": "macro-F1",
    "recall_at_1_percent": "recall at 1% FP",
    "calibration_error": "calibration error",
}
_VERDICTS = {
    "humans_flagged": "humans flagged",
    "others_flagged": "others flagged",
    "uncertain": "uncertain",
    "skipped": "skipped",
}
_OF_REWRITES = {"rows": "rows", "labels_changed": "labels changed"}
_OF_REWRITTEN_VERDICTS = {
    "verdicts_changed": "verdicts changed",
    "humans_judged": "humans judged",
    "humans_flagged_before": "flagged before",
    "humans_flagged_after": "flagged after",
    "others_flagged_before": "others flagged",
    "others_still_flagged": "still flagged",
}

LEGEND = (
    "Brackets hold 95% confidence intervals, which allow for correlation within a group. Flagged means likely-machine. "
    "Humans flagged is the false-positive rate on human rows that weren't skipped, and others flagged is the recall on "
    "all non-human rows. The error rate is the share of wrong labels, with human and other rows weighted equally. "
    "A slice of one class has no AUROC. "
    f"A slice is too small to trust if it has 1 to {MIN_ROWS - 1} human or other rows, or under {MIN_GROUPS} groups."
)


class Table(NamedTuple):
    title: str
    headers: list[str]
    rows: list[list[str]]
    doubts: Sequence[str | None] = ()
    """For each row, the count that is too small to trust, if any."""


def audit_tables(audit: Mapping[str, Any]) -> Iterator[Table]:
    yield from _worst_slices(audit)
    for section in audit["sections"]:
        title = f"With each {section['left_out']} left out of training" if section["left_out"] else "On this data"
        named = {"all": section["all"]} | _slices(section)
        doubts = [it["too_small"] for it in named.values()]
        yield Table(
            f"{title}: scores",
            ["rows", *_QUALITY.values()],
            [[name, *(estimate(it[key], ".3f") for key in _QUALITY)] for name, it in named.items()],
            doubts,
        )
        yield Table(
            f"{title}: counts and verdicts",
            ["rows", "human / other / groups", *_VERDICTS.values()],
            [
                [
                    name,
                    _counts(it),
                    *(estimate(it[key], ".1%") for key in _VERDICTS),
                ]
                for name, it in named.items()
            ],
            doubts,
        )
    shown = _OF_REWRITES | (_OF_REWRITTEN_VERDICTS if audit["can_flag"] else {})
    yield Table(
        "When the code is rewritten",
        ["rewrite", *shown.values()],
        [[name, *(f"{counts[key]:,}" for key in shown)] for name, counts in audit["rewrites"].items()],
    )
    yield Table(
        "How well trivial rules tell human rows from the others",
        ["rule", "AUROC", "macro-F1"],
        [
            [name, estimate(it["auroc"], ".3f"), estimate(it["macro_f1"], ".3f")]
            for name, it in audit["trivial_rules"].items()
        ],
    )


def _worst_slices(audit: Mapping[str, Any]) -> Iterator[Table]:
    """Yield tables of the slices with the highest error and false-positive rates. Small slices come last."""
    slices = {
        name + (f", by {section['left_out']} left out" if len(audit["sections"]) > 1 else ""): it
        for section in audit["sections"]
        for name, it in _slices(section).items()
    }
    titles = {"error_rate": "The worst slices", "humans_flagged": "The slices with the most human code flagged"}
    for key, title in titles.items():
        ranked = sorted(
            (name for name in slices if slices[name][key]["value"]), key=lambda it: -slices[it][key]["value"]
        )
        large = [name for name in ranked if not slices[name]["too_small"]][:_WORST_SLICES]
        small = [name for name in ranked if slices[name]["too_small"]][:_WORST_SMALL_SLICES]
        if chosen := {name: slices[name] for name in large + small}:
            rows = [
                [name, *(estimate(it[figure], style) for figure, style in _OF_WORST_SLICES.items()), _counts(it)]
                for name, it in chosen.items()
            ]
            headers = ["slice", "error rate", "AUROC", "humans flagged", "others flagged", "human / other / groups"]
            yield Table(title, headers, rows, [it["too_small"] for it in chosen.values()])


def _slices(section: Mapping[str, Any]) -> dict[str, Any]:
    return {f"{column}: {value}": it for column, values in section["slices"].items() for value, it in values.items()}


def _counts(figures: Mapping[str, Any]) -> str:
    return f"{figures['human_rows']:,} / {figures['other_rows']:,} / {figures['groups']:,}"
