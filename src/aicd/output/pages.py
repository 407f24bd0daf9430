"""HTML pages that stand alone: everything is inline, and every value is escaped."""

from pathlib import Path
from typing import Any

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from aicd.output.files import replacing
from aicd.output.text import figure


def write_page(path: Path, package: str, template: str, **values: Any) -> None:
    """Render a template from the `templates` folder of `package`. It may extend this package's `page.html`."""
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader("aicd.output")]),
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
