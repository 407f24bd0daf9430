"""How one layer of a recipe overrides the settings before it."""

from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from typing import Any

_Key = tuple[str, ...]
_MAY_MATCH_NOTHING = "?"


class Replacement(dict[str, Any]):
    """A table that replaces the earlier one instead of being merged with it. A component's instance becomes one."""


class Merge:
    """Merges one layer into a table, and records the keys that it set and what its patterns matched."""

    def __init__(self) -> None:
        self.keys: list[_Key] = []
        # A pattern within another is tried on several tables, and one match among them is enough.
        self._candidates: dict[_Key, dict[str, None]] = {}
        self._matched: set[_Key] = set()

    def tables(self, table: dict[str, Any], layer: Mapping[str, Any], key: _Key = (), written: _Key = ()) -> None:
        """Merge `layer` into `table` in place.

        `key` is the table's place, and `written` is the layer's spelling of it.
        """
        # A change of `type` drops the old component's settings, except `voters`, which every ensembler takes.
        if isinstance(layer.get("type"), str) and layer["type"] != table.get("type", layer["type"]):
            for name in table.keys() - {"voters"}:
                del table[name]
        patterns = sorted((name for name in layer if "*" in name), key=lambda name: _glob(name) != "*")
        plain = [name for name in layer if "*" not in name]
        # Patterns go first, so that a named table wins. They also reach the tables that this layer adds.
        for pattern in patterns:
            if isinstance(layer[pattern], Mapping):
                table |= {name: {} for name in plain if name not in table and isinstance(layer[name], Mapping)}
            self._candidates.setdefault((*written, pattern), {}).update(dict.fromkeys(table))
            for name in [name for name in table if fnmatchcase(name, _glob(pattern))]:
                self._matched.add((*written, pattern))
                self._set(table, layer[pattern], (*key, name), (*written, pattern))
        for name in plain:
            self._set(table, layer[name], (*key, name), (*written, name))

    def unmatched_patterns(self) -> Iterator[str]:
        """Yield a message for each pattern that should have matched something, and didn't."""
        for written, names in self._candidates.items():
            if written not in self._matched and not written[-1].endswith(_MAY_MATCH_NOTHING):
                yield (
                    f"{'.'.join(written)}: the pattern matches nothing. Names here: {', '.join(names) or 'none'}. "
                    f"If it need not match, write {written[-1] + _MAY_MATCH_NOTHING!r}."
                )

    def _set(self, table: dict[str, Any], value: Any, key: _Key, written: _Key) -> None:
        name = key[-1]
        old = table.get(name)
        self.keys.append(key)
        if isinstance(value, Mapping):
            if isinstance(value, Replacement):
                table[name] = {}
            elif not isinstance(old, dict):
                table[name] = {"type": old} if isinstance(old, str) else {}  # A bare name is short for its table.
            self.tables(table[name], value, key, written)
        elif value is None or (value is False and not isinstance(old, bool | None)):
            table.pop(name, None)  # TOML has no null, so `false` removes whatever is not itself true or false.
        else:
            table[name] = value


def _glob(pattern: str) -> str:
    return pattern.removesuffix(_MAY_MATCH_NOTHING)
