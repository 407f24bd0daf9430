"""`aicd new-plugin`: an installable package with one working component."""

import keyword
import re
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from aicd.core import registry
from aicd.core.errors import InputError, unknown
from aicd.output.files import replacing

# Where each kind of component goes in the quickstart recipe.
_PLACES = {
    "source": "data",
    "encoder": "members.ngrams.encoder",
    "token_encoder": "members.ngrams.encoder",
    "head": "members.ngrams.head",
    "objective": "members.ngrams.head.objectives.mine",
    "chunker": "members.ngrams.chunker",
    "sampler": "members.ngrams.phases.main.sampler",
    "augmenter": "members.ngrams.phases.main.augmenters.mine",
    "postprocessor": "postprocessors.mine",
    "ensembler": "ensemble",
    "listener": None,
    "platform": None,
    "finder": None,
    "format": None,
}


def trial(kind: str, name: str) -> str:
    """Return a command that uses the new plugin."""
    name = name.replace("-", "_")
    scans = {
        "platform": f"aicd scan EXPORT --group {name}",
        "finder": "aicd scan FOLDER",
        "format": f"aicd scan FOLDER --format {name}",
    }
    return scans.get(kind, "aicd run quickstart recipe.toml")


def new_plugin(kind: str, name: str, parent: Path) -> Path:
    """Write the package in a new folder within `parent`, and return that folder."""
    template = kind.replace("-", "_")
    if template not in _PLACES:
        raise InputError(unknown("kind", kind, (it.replace("_", "-") for it in _PLACES)))
    kind = template.removeprefix("token_")
    name = name.replace("-", "_")
    class_name = name.title().replace("_", "")
    if not re.fullmatch(r"[a-z][a-z0-9]*(_[a-z0-9]+)*", name) or keyword.iskeyword(class_name):
        raise InputError(f"{name!r} can't name a plugin. Use lower-case words joined by _, such as line_lengths.")
    if name in ("detect", "plugins") or name in (entry.name for entry in registry.entry_points(kind)):
        raise InputError(f"The name {name!r} is taken. Choose another.")
    package = f"aicd_{name}"
    folder = parent / package.replace("_", "-")
    if folder.exists():
        raise InputError(f"{folder} exists already.")
    files = {
        "pyproject.toml": "pyproject.toml",
        "README.md": "README.md",
        "recipe.toml": "recipe.toml",
        f"src/{package}/__init__.py": f"kinds/{template}.py",
        f"tests/test_{name}.py": "test_listener.py" if kind == "listener" else "test.py",
    }
    if kind in registry.SCAN_KINDS:
        del files["recipe.toml"]
    templates = Environment(loader=PackageLoader(__name__), undefined=StrictUndefined, keep_trailing_newline=True)
    values: dict[str, object] = {
        "kind": kind,
        "name": name,
        "package": package,
        "class_name": class_name,
        "place": _PLACES[template],
        "trial": trial(kind, name),
    }
    values["needs_torch"] = template in ("token_encoder", "objective")
    with replacing(folder) as draft:
        for path, source in files.items():
            (draft / path).parent.mkdir(parents=True, exist_ok=True)
            (draft / path).write_text(templates.get_template(f"{source}.jinja").render(values), encoding="utf-8")
    return folder
