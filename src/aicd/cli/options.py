"""Arguments that several commands take."""

import sys
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option, prompt

from aicd.core.errors import InputError

if TYPE_CHECKING:
    from aicd.detector.saved import Detector

Recipe = Annotated[str, Argument(metavar="RECIPE", help="A TOML file, or a shipped recipe's name.")]
Overlays = Annotated[list[str] | None, Argument(metavar="OVERLAY", help="Files that override the recipe, in order.")]
Settings = Annotated[list[str] | None, Option("--set", metavar="KEY=VALUE", help="Override one setting.")]
Seeds = Annotated[str, Option(metavar="COUNT|A,B", help="The number of seeds to run, or a list of seeds.")]
Data = Annotated[
    str, Argument(metavar="DATA", help="A Parquet, CSV or JSONL file, a folder of splits, or a Hub data set.")
]
DetectorName = Annotated[
    str, Option("--detector", "-d", help="A bundled detector, a detector or checkpoint folder, or hf:NAME_OR_FOLDER.")
]
Split = Annotated[str | None, Option(help="The split to read, if DATA has several.")]
Subset = Annotated[str | None, Option(help="A Hub data set's configuration.")]
Encoding = Annotated[str | None, Option(help="The text encoding, if the detected one is wrong.")]
Columns = Annotated[
    list[str] | None,
    Option("--column", metavar="ROLE=NAME", help="The column to use in a role, such as code, label or id."),
]
Labels = Annotated[
    list[str] | None, Option("--label", metavar="VALUE=CLASS", help="Map a label in the data to a class.")
]
Keep = Annotated[list[str] | None, Option("--keep", metavar="COLUMN=A,B", help="Read only rows with these values.")]
Int8 = Annotated[bool, Option("--int8", help="Run neural members with 8-bit weights on the CPU: quicker, not exact.")]
Fp32 = Annotated[bool, Option("--fp32", help="Run neural members in fp32, even where bf16 is quicker.")]
Overwrite = Annotated[
    bool, Option("--overwrite", help="Replace a file that aicd didn't write, or that has changed since.")
]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]


def pairs(option: str, texts: list[str] | None) -> dict[str, str]:
    for text in texts or ():
        if "=" not in text:
            raise InputError(f"{option} takes NAME=VALUE, not {text!r}.")
    return dict(text.split("=", 1) for text in texts or ())


def parse_seeds(text: str) -> int | list[int]:
    try:
        return [int(seed) for seed in text.split(",") if seed.strip()] if "," in text else int(text)
    except ValueError:
        raise InputError(f"--seeds takes a count or a list, such as 5 or 1,2,3, not {text!r}.") from None


def table_settings(
    subset: str | None,
    columns: list[str] | None,
    labels: list[str] | None,
    keep: list[str] | None,
    encoding: str | None,
) -> dict[str, Any]:
    """Return the options for labelled data as the `table` source's settings."""
    kept = {column: values.split(",") for column, values in pairs("--keep", keep).items()}
    mapping = {"columns": pairs("--column", columns), "labels": pairs("--label", labels), "keep": kept}
    return mapping | {"subset": subset, "encoding": encoding}


def open_detector(name: str, *, int8: bool = False, fp32: bool = False, quiet: bool = False) -> "Detector":
    """Load a detector, and print its classes and notice. At a terminal, ask which class is human if it is unclear."""
    from aicd.core.events import note
    from aicd.detector.foreign_classes import HumanClassUnknown
    from aicd.detector.saved import load

    try:
        detector = load(name, int8=int8, fp32=fp32)
    except HumanClassUnknown as error:
        if not (sys.stdin.isatty() and sys.stderr.isatty()):
            raise
        name += ",human=" + prompt(f"Which label means human code ({', '.join(error.labels)})?", err=True)
        detector = load(name, int8=int8, fp32=fp32)
    if not quiet:
        classes = ", ".join(f"{index} {label}" for index, label in enumerate(detector.classes))
        note(f"Detector {name}, classes: {classes}.")
    if detector.settings.notice:
        note(detector.settings.notice, warning=True)
    return detector
