"""Self-contained HTML pages, in which every asset is inline and every value is escaped."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

from aicd.output.targets import writing_result
from aicd.output.text import counted, figure, named_values

if TYPE_CHECKING:
    from jinja2 import Environment


def write_page(path: Path, package: str, template: str, **values: Any) -> None:
    """Render a page to a file in a folder of aicd's own, replacing any that is there."""
    with writing_result(path, overwrite=True) as file:
        render_page(file, package, template, **values)


def render_page(out: TextIO, package: str, template: str, **values: Any) -> None:
    """Render a template from the `templates` folder of `package`. It may extend this package's `page.html`."""
    out.writelines(environment_of(package).get_template(template).generate(**values))


def environment_of(*packages: str) -> "Environment":
    """Return an environment that finds templates in each of these packages, and then in this one."""
    from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=ChoiceLoader([PackageLoader(it) for it in (*packages, "aicd.output")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"figure": figure, "count": "{:,}".format}
    environment.globals |= {"counted": counted, "named_values": named_values}
    return environment
