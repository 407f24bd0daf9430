"""HTML pages that stand alone: everything is inline, and every value is escaped."""

from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from aicd.files import replacing
from aicd.report.text import figure


def write_page(path: Path, template: str, **values: Any) -> None:
    environment = Environment(
        loader=PackageLoader("aicd.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"figure": figure, "count": "{:,}".format}
    with replacing(path) as draft:
        environment.get_template(template).stream(**values).dump(
            str(draft), encoding="utf-8", errors="backslashreplace"
        )
