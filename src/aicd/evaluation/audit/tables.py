"""An audit as titled tables of text, which the terminal and the page both show."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from aicd.output.text import estimate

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

LEGEND = (
    "Brackets hold 95% intervals, which allow for the rows of a group being alike. Flagged means likely-machine. "
    "It is a share of the human rows that were judged, or of all the other rows. A slice of one class has no AUROC."
)


class Table(NamedTuple):
    title: str
    headers: list[str]
    rows: list[list[str]]


def audit_tables(audit: Mapping[str, Any]) -> Iterator[Table]:
    for section in audit["sections"]:
        title = f"With each {section['left_out']} left out of training" if section["left_out"] else "On this data"
        named = {"all": section["all"]}
        named |= {
            f"{column}: {value}": it for column, values in section["slices"].items() for value, it in values.items()
        }
        yield Table(
            f"{title}: scores",
            ["rows", *_QUALITY.values()],
            [[name, *(estimate(it[key], ".3f") for key in _QUALITY)] for name, it in named.items()],
        )
        yield Table(
            f"{title}: counts and verdicts",
            ["rows", "human / other / groups", *_VERDICTS.values()],
            [
                [
                    name,
                    f"{it['human_rows']:,} / {it['other_rows']:,} / {it['groups']:,}",
                    *(estimate(it[key], ".1%") for key in _VERDICTS),
                ]
                for name, it in named.items()
            ],
        )
    yield Table(
        "When the code is rewritten",
        [
            "rewrite",
            "rows",
            "labels changed",
            "verdicts changed",
            "humans judged",
            "flagged before",
            "flagged after",
            "others flagged",
            "still flagged",
        ],
        [[name, *(f"{count:,}" for count in counts.values())] for name, counts in audit["rewrites"].items()],
    )
    yield Table(
        "How well trivial rules tell human rows from the others",
        ["rule", "AUROC", "macro-F1"],
        [
            [name, estimate(it["auroc"], ".3f"), estimate(it["macro_f1"], ".3f")]
            for name, it in audit["trivial_rules"].items()
        ],
    )
