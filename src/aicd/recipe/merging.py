"""Recipe files and `--set` values, merged into one table that remembers where each key came from."""

import os
import re
from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

import tomli

from aicd.core.errors import InputError, unknown

Key = tuple[str, ...]

_PACKAGE = Path(__file__).parents[1]
# A wheel holds the recipes inside the package; a clone holds them at its top.
SHIPPED = _PACKAGE / "recipes" if (_PACKAGE / "recipes").is_dir() else _PACKAGE.parents[1] / "recipes"


def recipe_file(name: str) -> Path:
    """A file that a recipe names: its path, or else a file of that bare name among the shipped recipes."""
    path = Path(name).expanduser()
    return SHIPPED / name if not path.exists() and path.name == name and (SHIPPED / name).is_file() else path


def is_recipe(name: str) -> bool:
    """Whether a command's argument means a recipe rather than data."""
    return name.lower().endswith(".toml") or any(file.stem == name for file in SHIPPED.glob("*.toml"))


def find_file(name: str | os.PathLike[str]) -> Path:
    """A recipe's path, or the shipped recipe of that bare name."""
    path = Path(name).expanduser()
    if path.is_file():
        return path
    shipped = {file.stem: file for file in sorted(SHIPPED.rglob("*.toml"))}
    if path.parent in (Path(), Path("recipes")) and (stem := path.name.removesuffix(".toml")) in shipped:
        return shipped[stem]
    raise InputError(f"There is no file {path}, and it is an {unknown('shipped recipe', path.stem, shipped)}")


class Layers:
    def __init__(self) -> None:
        self.table: dict[str, Any] = {}
        self._origins: dict[Key, str] = {}

    def add_file(self, name: str | os.PathLike[str]) -> None:
        path = find_file(name)
        origin = path.name if path.is_relative_to(SHIPPED) else str(path)
        try:
            self.add(tomli.loads(path.read_text(encoding="utf-8-sig")), origin)
        except tomli.TOMLDecodeError as error:
            raise InputError(f"{origin} is not valid TOML: {error}") from error
        except UnicodeDecodeError as error:
            raise InputError(f"{origin} is not UTF-8, as TOML must be. Save it as UTF-8.") from error

    def add_settings(self, settings: Iterable[str] | Mapping[str, Any]) -> None:
        """Add `key=value` texts, or a mapping from dotted keys to values."""
        pairs = settings.items() if isinstance(settings, Mapping) else map(_parse_setting, settings)
        for key, value in pairs:
            value = os.fspath(value) if isinstance(value, os.PathLike) else value
            for quoted, bare in reversed(re.findall(r'"([^"]*)"|([^."]+)', key)):
                value = {quoted or bare.strip(): value}
            self.add(value, "--set")

    def add(self, layer: Mapping[str, Any], origin: str) -> None:
        self._origins.setdefault((), origin)
        self._merge(self.table, layer, (), origin)

    def locate(self, key: Key, problem: str) -> str:
        """A problem, headed by its key and by the file that last set that key."""
        known = next(key[:length] for length in range(len(key), -1, -1) if key[:length] in self._origins)
        return f"{self._origins[known]}: {'.'.join(key)}: {problem}"

    def _merge(self, table: dict[str, Any], layer: Mapping[str, Any], key: Key, origin: str) -> None:
        # Another component takes other settings, so the old ones go. The voters stay whoever counts them.
        if isinstance(layer.get("type"), str) and layer["type"] != table.get("type", layer["type"]):
            for name in table.keys() - {"voters"}:
                del table[name]
        patterns = sorted((name for name in layer if "*" in name), key=lambda name: name != "*")
        plain = [name for name in layer if "*" not in name]
        # Patterns go first, so that a named table wins, and they reach the tables that this layer adds.
        for pattern in patterns:
            if isinstance(layer[pattern], Mapping):
                table |= {name: {} for name in plain if name not in table and isinstance(layer[name], Mapping)}
            for name in [name for name in table if fnmatchcase(name, pattern)]:
                self._set(table, name, layer[pattern], key, origin)
        for name in plain:
            self._set(table, name, layer[name], key, origin)

    def _set(self, table: dict[str, Any], name: str, value: Any, parent: Key, origin: str) -> None:
        key = (*parent, name)
        self._origins[key] = origin
        if isinstance(value, Mapping):
            if not isinstance(old := table.get(name), dict):
                table[name] = {"type": old} if isinstance(old, str) else {}  # A bare name is short for its table.
            self._merge(table[name], value, key, origin)
        elif value is None or (value is False and isinstance(table.get(name), dict)):
            table.pop(name, None)
        else:
            table[name] = value


def _parse_setting(text: str) -> tuple[str, Any]:
    key, equals, value = text.partition("=")
    if not (equals and key.strip('." ')):
        raise InputError(f"--set takes key=value, such as seed=1, not {text!r}.")
    try:
        parsed = tomli.loads(f"value = {value}")["value"]
    except tomli.TOMLDecodeError:
        return key, value
    return key, parsed if isinstance(parsed, str | int | float | list | dict) else value
