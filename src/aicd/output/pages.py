"""HTML pages that stand alone: everything is inline, and every value is escaped."""

from pathlib import Path
from typing import Any, TextIO

from aicd.output.targets import writing_result
from aicd.output.text import figure


def write_page(path: Path, package: str, template: str, **values: Any) -> None:
    """Render a page to a file in a folder of aicd's own, replacing any that is there."""
    with writing_result(path, overwrite=True) as file:
        render_page(file, package, template, **values)


def render_page(out: TextIO, package: str, template: str, **values: Any) -> None:
    """Render a template from the `templates` folder of `package`. It may extend this package's `page.html`."""
    from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader("aicd.output")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"figure": figure, "count": "{:,}".format}
    out.writelines(environment.get_template(template).generate(**values))
