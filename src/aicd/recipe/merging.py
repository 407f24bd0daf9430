"""Recipe files and `--set` values, merged into one table that remembers where each key came from."""

import copy
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import tomli

from aicd.core.errors import InputError, choices
from aicd.recipe.migrations import with_first_defaults
from aicd.recipe.objects import as_settings
from aicd.recipe.overriding import Merge

Key = tuple[str, ...]
Overrides = Iterable[str | tuple[str, Any]] | Mapping[str, Any]
"""Settings given as `key=value` strings, or as dotted keys with their values."""

SAME_AS = "same_as"

_PACKAGE = Path(__file__).parents[1]
# A wheel holds the recipes inside the package; a clone holds them at its top.
SHIPPED = _PACKAGE / "recipes" if (_PACKAGE / "recipes").is_dir() else _PACKAGE.parents[1] / "recipes"


def recipe_file(name: str) -> Path:
    """Return the path of a file that a recipe names. A bare name may also be a file that ships with aicd."""
    path = Path(name).expanduser()
    return SHIPPED / name if not path.exists() and path.name == name and (SHIPPED / name).is_file() else path


def is_recipe(name: str) -> bool:
    """Return whether a command's argument names a recipe rather than data."""
    return name.lower().endswith(".toml") or any(file.stem == name for file in SHIPPED.glob("*.toml"))


def find_file(name: str | os.PathLike[str]) -> Path:
    """Return the path of a recipe, given a path or the name of a shipped recipe."""
    path = Path(name).expanduser()
    if path.is_file():
        return path
    shipped = {file.stem: file for file in sorted(SHIPPED.rglob("*.toml"))}
    if path.parent in (Path(), Path("recipes")) and (stem := path.name.removesuffix(".toml")) in shipped:
        return shipped[stem]
    raise InputError(f"There is no file or shipped recipe called {path}. {choices(path.stem, shipped)}")


class Layers:
    """A recipe's files and settings. Each layer overrides the earlier ones."""

    def __init__(self) -> None:
        self._table: dict[str, Any] = {}
        self._origins: dict[Key, str] = {}

    @property
    def table(self) -> dict[str, Any]:
        """The merged settings, with each `same_as` replaced by the table that it names."""
        return self._resolve_same_as(self._table, ())

    def add_file(self, name: str | os.PathLike[str]) -> None:
        path = find_file(name)
        origin = path.name if path.is_relative_to(SHIPPED) else str(path)
        try:
            self.add(tomli.loads(path.read_text(encoding="utf-8-sig")), origin)
        except tomli.TOMLDecodeError as error:
            raise InputError(f"{origin} is not valid TOML: {error}") from error
        except UnicodeDecodeError as error:
            raise InputError(f"{origin} is not UTF-8, as TOML must be. Save it as UTF-8.") from error

    def add_settings(self, settings: Overrides) -> None:
        for key, value in setting_pairs(settings):
            self.add(as_settings(as_layer(key, value)), "--set")

    def add(self, layer: Mapping[str, Any], origin: str) -> None:
        self._origins.setdefault((), origin)
        layer = with_first_defaults(layer)
        merge = Merge()
        merge.tables(self._table, layer)
        self._origins |= dict.fromkeys(merge.keys, origin)
        if problems := [f"{origin}: {problem}" for problem in merge.unmatched_patterns()]:
            raise InputError("\n".join(problems))

    def has_set(self, key: Key) -> bool:
        """Return whether any layer has set this key, even if a later one removed it."""
        return key in self._origins

    def locate(self, key: Key, problem: str) -> str:
        """Prefix a problem with its key, and with the file that last set that key."""
        known = next(key[:length] for length in range(len(key), -1, -1) if key[:length] in self._origins)
        return f"{self._origins[known]}: {'.'.join(key)}: {problem}"

    def _resolve_same_as(self, table: dict[str, Any], key: Key) -> dict[str, Any]:
        resolved = {}
        for name, value in table.items():
            if isinstance(value, dict) and SAME_AS in value:
                value = self._copy_for(value, (*key, name))
            if value is not None:
                resolved[name] = self._resolve_same_as(value, (*key, name)) if isinstance(value, dict) else value
        return resolved

    def _copy_for(self, table: dict[str, Any], key: Key) -> dict[str, Any] | None:
        """Return the table that `same_as` names, overridden by the keys beside it, or None if a layer removed it."""
        source_key = _split_key(str(table[SAME_AS]))
        source: Any = self._table
        for name in source_key:
            source = source.get(name) if isinstance(source, dict) else None
        if source is None and source_key in self._origins:
            return None
        source = {"type": source} if isinstance(source, str) else source
        if not isinstance(source, dict) or _has_same_as(source):
            problem = f"must name a table that holds no `{SAME_AS}` itself, not {table[SAME_AS]!r}."
            raise InputError(self.locate((*key, SAME_AS), problem))
        for inner, origin in list(self._origins.items()):
            if inner[: len(source_key)] == source_key:
                self._origins.setdefault(key + inner[len(source_key) :], origin)
        merged = copy.deepcopy(source)
        Merge().tables(merged, {name: value for name, value in table.items() if name != SAME_AS})
        return merged


def _has_same_as(value: Any) -> bool:
    return isinstance(value, dict) and (SAME_AS in value or any(map(_has_same_as, value.values())))


def _split_key(dotted: str) -> Key:
    return tuple(quoted or bare.strip() for quoted, bare in re.findall(r'"([^"]*)"|([^."]+)', dotted))


def as_layer(key: str, value: Any) -> Any:
    """Return a dotted key and its value as nested tables."""
    for name in reversed(_split_key(key)):
        value = {name: value}
    return value


def setting_pairs(settings: Overrides) -> list[tuple[str, Any]]:
    """Return each setting's dotted key and value, in order."""
    items = settings.items() if isinstance(settings, Mapping) else [settings] if isinstance(settings, str) else settings
    return [_parse_setting(item) if isinstance(item, str) else item for item in items]


def parse_axis(text: str) -> tuple[str, list[Any]]:
    """Parse a grid's `key=a,b,c` or `key=[a, b, c]`. Each value is TOML, or else plain text."""
    key, equals, values = text.partition("=")
    if not (equals and key.strip('." ') and values.strip()):
        raise InputError(f"--grid takes key=value,value, such as splits.max_train=100,1000, not {text!r}.")
    for candidate in (values, f"[{values}]"):
        if isinstance(parsed := _parse_value(candidate), list):
            return key, parsed
    return key, [_parse_value(value.strip()) for value in values.strip().strip("[]").split(",")]


def _parse_setting(text: str) -> tuple[str, Any]:
    key, equals, value = text.partition("=")
    if not (equals and key.strip('." ')):
        raise InputError(f"--set takes key=value, such as seed=1, not {text!r}.")
    return key, _parse_value(value)


def _parse_value(text: str) -> Any:
    try:
        parsed = tomli.loads(f"value = {text}")["value"]
    except tomli.TOMLDecodeError:
        return text
    return parsed if isinstance(parsed, str | int | float | list | dict) else text
