"""Every installed component and its settings."""

import inspect
from typing import Any

import attrs

from aicd.core import registry
from aicd.core.errors import InputError
from aicd.recipe.convert import describe, setting_fields, unstructure


def catalogue() -> list[dict[str, Any]]:
    """Return a record for each installed component. One that fails to load has the reason in `error`."""
    records = []
    for kind in (*registry.KINDS, *registry.SCAN_KINDS):
        for entry in registry.entry_points(kind):
            record: dict[str, Any] = {
                "kind": kind,
                "name": entry.name,
                "distribution": registry.distribution(entry),
            }
            try:
                cls = registry.find(kind, entry.name)
            except InputError as error:
                records.append(record | {"summary": "", "settings": {}, "error": str(error)})
                continue
            summary = " ".join((inspect.getdoc(cls) or "").split("\n\n")[0].split())
            settings = {field.alias: _setting(field) for field in setting_fields(cls)}
            records.append(record | {"summary": summary, "settings": settings, "error": None})
    return records


def _setting(field: "attrs.Attribute[Any]") -> dict[str, Any]:
    required = field.default is attrs.NOTHING
    default = field.default.factory() if isinstance(field.default, attrs.Factory) else field.default  # type: ignore[arg-type,union-attr]
    return {
        "type": describe(field.type),
        "required": required,
        "default": None if required else unstructure(default),
    }
