"""Hashes of the data, code and library versions that a run used."""

import json
import platform
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from hashlib import sha256
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any
from uuid import uuid4

import cloudpickle

import aicd
from aicd.core import local, registry
from aicd.core.component import Component
from aicd.core.rows import Rows
from aicd.recipe.convert import flatten, unstructure
from aicd.recipe.schema import Member, Recipe, components
from aicd.training.ensemble import holds_tune_rows, uses_folds
from aicd.training.roles import Roles
from aicd.training.starting import starting_point

_LIBRARIES = (
    "numpy", "scipy", "scikit-learn", "datasets", "tree-sitter", "torch", "transformers", "tokenizers", "accelerate",
    "peft",
)  # fmt: skip


def provenance(recipe: Recipe, roles: Roles) -> dict[str, Any]:
    """Return the seed, a hash of each role's rows, and the versions of Python, the libraries and the plugins."""
    data = {role: {"rows": len(rows), "fingerprint": _fingerprint(rows)} for role, rows in roles.named().items()}
    return {"seed": recipe.seed, "data": data, "versions": _versions(recipe)}


def member_fingerprints(recipe: Recipe, made_from: dict[str, Any]) -> dict[str, str]:
    """Return a hash, for each member, of all that its training depends on: settings, rows, code and local files."""
    # The recipe's augmenters run fold by fold, so the folds shape the rows that they add.
    folds = [recipe.ensemble.folds, recipe.ensemble.fold_by] if recipe.augmenters and uses_folds(recipe) else None
    fingerprints = {}
    for name, member in recipe.members.items():
        roles = {"train", "tune"}.union(*(phase.splits for phase in member.phases.values()))
        data = [it["fingerprint"] for role, it in made_from["data"].items() if role in roles]
        parts = {"member": member, "augmenters": recipe.augmenters}
        used = [part for _, part in components(parts)]
        paths = {Path(aicd.__file__).parent}.union(*map(_code_paths, used), _member_files(member, used))
        stamps = [stamp for path in sorted(paths) for stamp in _stamps(path)]
        settings = [name, recipe.seed, recipe.classes, recipe.human, unstructure(parts), folds, _definitions(used)]
        data += ["some tune rows are held"] if holds_tune_rows(recipe) else []
        fingerprints[name] = sha256(json.dumps([settings, data, _versions(parts), stamps]).encode()).hexdigest()[:16]
    return fingerprints


def code_fingerprint(recipe: Recipe) -> str:
    """Return a hash of the code and the members' files that the recipe uses. Reinstalling doesn't change it."""
    used = [part for _, part in components(recipe)]
    paths = {Path(aicd.__file__).parent}.union(*map(_code_paths, used))
    files = {file for path in paths for file in (path.rglob("*.py") if path.is_dir() else [path]) if file.is_file()}
    sources = sorted(sha256(file.read_bytes()).hexdigest() for file in files)
    local_files = [_member_files(it, [part for _, part in components(it)]) for it in recipe.members.values()]
    stamps = [stamp for path in sorted(set().union(*local_files)) for stamp in _stamps(path)]
    return sha256(json.dumps([sources, stamps, _versions(recipe), _definitions(used)]).encode()).hexdigest()[:16]


def _definitions(used: Iterable[Component]) -> list[str]:
    """Return a hash of each class that has no source file, such as a notebook's, with the values that it uses."""
    hashes = []
    for cls in map(type, used):
        if "<locals>" in cls.__qualname__ or not getattr(sys.modules.get(cls.__module__), "__file__", None):
            try:
                hashes.append(sha256(cloudpickle.dumps(cls)).hexdigest())
            except Exception:  # Whatever can't be pickled can't be compared, so it counts as changed.
                hashes.append(uuid4().hex)
    return hashes


def _versions(settings: object) -> dict[str, str]:
    versions = {"python": platform.python_version()}
    classes = [type(part) for _, part in components(settings)]
    versions |= registry.versions(registry.entry_point_of(cls) for cls in classes if not local.is_local(cls))
    for library in _LIBRARIES:
        with suppress(PackageNotFoundError):
            versions[library] = version(library)
    return versions


def _code_paths(component: Component) -> Iterator[Path]:
    """Yield the source paths that the component may run: the packages of its class and of its base classes."""
    for name in {cls.__module__.partition(".")[0] for cls in type(component).__mro__} - sys.stdlib_module_names:
        module = sys.modules.get(name)
        for location in filter(None, getattr(module, "__path__", [getattr(module, "__file__", None)])):
            yield Path(location)
            # A project in development may also import the modules beside this one, and change without a new version.
            if (project := Path(location).parent).name not in ("site-packages", "dist-packages"):
                yield from project.glob("*.py")
                yield from (it.parent for it in project.glob("*/__init__.py"))


def _member_files(member: Member, used: Iterable[Component]) -> set[Path]:
    """Return the folder of the member that this one starts from, and the paths in its components' settings."""
    return set(filter(None, [starting_point(member)])).union(*map(_named_paths, used))


def _named_paths(component: Component) -> Iterator[Path]:
    """Yield the files and folders that the component's settings name, such as a local model or a vocabulary."""
    for key, setting in flatten(unstructure(component)).items():
        for value in setting if isinstance(setting, list) else [setting]:
            if isinstance(value, str) and value and key.rpartition(".")[2] != "type":
                with suppress(OSError, RuntimeError, ValueError):  # Not all text can be a path.
                    if (path := Path(value).expanduser()).exists() and path.name:
                        yield path


def _stamps(path: Path) -> Iterator[tuple[str, int, int]]:
    """Yield the name, size and modification time of each file at or under the path. Models are too large to hash."""
    for file in [path, *sorted(path.rglob("*"))]:
        name = file.relative_to(path)
        if file.is_file() and not any(part == "__pycache__" or part.startswith(".") for part in name.parts):
            yield str(name), file.stat().st_size, file.stat().st_mtime_ns


def _fingerprint(rows: Rows) -> str:
    digest = sha256()
    for batch in rows.batches(4096):
        for name in sorted(batch.columns):
            digest.update("\0".join([name, *map(str, batch[name].tolist())]).encode(errors="replace"))
    return digest.hexdigest()[:16]
