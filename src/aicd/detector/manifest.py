"""`detector.json`: a saved detector's format, settings, plugins and checksums."""

import json
from collections.abc import Iterable, Mapping
from hashlib import file_digest, sha256
from pathlib import Path, PurePosixPath
from typing import Any

from aicd.core import local, registry
from aicd.core.component import Component
from aicd.core.errors import InputError
from aicd.output.files import read_json, write_json
from aicd.recipe.migrations import DETECTOR_FORMAT, check_classes_against_run, predates_own_checksum

MANIFEST = "detector.json"
ORIGIN = "shared_origin.json"
"""The file in which a run's checkpoint records a shared model's origin. A saved detector must not contain one."""

_STATE_SUFFIXES = (".json", ".npy", ".npz", ".safetensors")


def write_manifest(folder: Path, settings: Mapping[str, Any], components: Iterable[Component]) -> None:
    """Write the manifest of the detector in `folder`, whose other files must be written already."""
    entries = [
        registry.entry_point_of(type(component)) for component in components if not local.is_local(type(component))
    ]
    manifest = {
        "format": DETECTOR_FORMAT,
        "aicd": registry.versions([])[registry.DISTRIBUTION],
        "plugins": {f"{entry.group}:{entry.name}": registry.distribution(entry) for entry in entries},
        "versions": registry.versions(entries),
        "settings": settings,
        "files": _digests(folder),
    }
    write_json(folder / MANIFEST, manifest | {"checksum": checksum(manifest)})


def read_settings(folder: Path) -> dict[str, Any]:
    """Return the detector's settings. Raise `InputError` if it is too new, lacks a plugin or has been changed."""
    manifest = read_json(folder / MANIFEST)
    if manifest["format"] > DETECTOR_FORMAT:
        raise InputError(
            f"it has format {manifest['format']}, and this aicd reads up to {DETECTOR_FORMAT}. Upgrade aicd."
        )
    if predates_own_checksum(manifest):
        check_classes_against_run(folder, manifest["settings"])
    elif manifest.get("checksum") != checksum(manifest):
        raise InputError(f"it is damaged: {MANIFEST} is changed. Restore it, or run its recipe again.")
    _require_plugins(manifest["plugins"], manifest.get("versions", {}))
    _check_files(_digests(folder), manifest["files"], manifest["settings"])
    return dict(manifest["settings"])


def checksum(manifest: Mapping[str, Any]) -> str:
    """Return a hash of the manifest that ignores formatting. Key order counts, as it orders the post-processors."""
    return sha256(json.dumps({key: it for key, it in manifest.items() if key != "checksum"}).encode()).hexdigest()


def _require_plugins(plugins: Mapping[str, str], versions: Mapping[str, str]) -> None:
    for plugin, distribution in plugins.items():
        group, _, name = plugin.partition(":")
        kind = group.removeprefix("aicd.").removesuffix("s")
        if name not in (entry.name for entry in registry.entry_points(kind)):
            wanted = f"{distribution} {versions.get(distribution, '')}".strip()
            raise InputError(f"it needs the {kind} {name!r}. Install {wanted}, or a newer version of it.")


def _check_files(found: Mapping[str, str], listed: Mapping[str, str], settings: Mapping[str, Any]) -> None:
    for name, digest in listed.items():
        if found.get(name) != digest:
            raise InputError(f"it is damaged: {name} is {'changed' if name in found else 'missing'}.")
    for path in map(PurePosixPath, found):
        top, *inner = path.parts
        # Notes at the top and a file manager's hidden files are never read, so they do no harm.
        if inner and path.suffix in _STATE_SUFFIXES and not any(part.startswith(".") for part in path.parts):
            unused = top in ("voters", "postprocessors") and inner[0] not in settings[top]
            if unused or path.name == ORIGIN or str(path) not in listed:
                raise InputError(f"it is damaged: {MANIFEST} doesn't account for {path}.")
    for name in settings["voters"]:
        if f"voters/{name}/checkpoint.json" not in listed:
            raise InputError(f"it is damaged: the voter {name} is not in its folder.")


def _digests(folder: Path) -> dict[str, str]:
    digests = {}
    for path in sorted(folder.rglob("*")):
        if path.is_file():
            with path.open("rb") as file:
                digests[path.relative_to(folder).as_posix()] = file_digest(file, "sha256").hexdigest()
    return digests
