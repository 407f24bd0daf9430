"""What a run was made from."""

import inspect
import json
import platform
from contextlib import suppress
from hashlib import sha256
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

import attrs

from aicd.core.rows import Rows
from aicd.recipe.convert import flatten, unstructure
from aicd.recipe.schema import Recipe, components
from aicd.training.roles import Roles

_LIBRARIES = ("aicd-detect", "numpy", "scipy", "scikit-learn", "datasets", "torch", "transformers", "accelerate")


def provenance(recipe: Recipe, roles: Roles) -> dict[str, Any]:
    versions = {"python": platform.python_version()}
    for library in _LIBRARIES:
        with suppress(PackageNotFoundError):
            versions[library] = version(library)
    data = {
        role: {"rows": len(rows), "fingerprint": _fingerprint(rows)}
        for role, rows in attrs.asdict(roles, recurse=False).items()
    }
    return {"seed": recipe.seed, "data": data, "versions": versions}


def member_fingerprints(recipe: Recipe, made_from: dict[str, Any]) -> dict[str, str]:
    """For each member, a hash of all that its training depends on: settings, rows, code and local models."""
    data = [made_from["data"][role]["fingerprint"] for role in ("train", "tune")]
    fingerprints = {}
    for name, member in recipe.members.items():
        parts = {"member": member, "augmenters": recipe.augmenters}
        settings = unstructure(parts)
        code = {Path(inspect.getfile(type(part))).parent for _, part in components(parts)}
        folders = [Path(it).expanduser() for key, it in flatten(settings).items() if key.endswith(".model")]
        files = [file for folder in sorted(code) for file in sorted(folder.glob("*.py"))]
        files += [file for folder in folders for file in sorted(folder.glob("*"))]
        stamps = [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files]
        facts = [name, recipe.seed, recipe.classes, recipe.human, settings, data, made_from["versions"], stamps]
        fingerprints[name] = sha256(json.dumps(facts).encode()).hexdigest()[:16]
    return fingerprints


def _fingerprint(rows: Rows) -> str:
    digest = sha256()
    for batch in rows.batches(4096):
        for name in sorted(batch.columns):
            digest.update("\0".join([name, *map(str, batch[name].tolist())]).encode(errors="replace"))
    return digest.hexdigest()[:16]
