"""The base class of components: settings are attrs fields, and learned state is saved without pickle."""

from collections.abc import Iterable, Iterator, Mapping, Set
from contextlib import suppress
from pathlib import Path, PurePosixPath, PureWindowsPath
from types import UnionType
from typing import Any, ClassVar, NamedTuple, Self, Union, get_args, get_origin

import attrs
import numpy as np

from aicd.core.errors import SettingError
from aicd.core.rows import Classes

_STATE_FILE = "state.npz"


def learned(default: Any = None) -> Any:
    """Declare a field that fitting fills with an array, a number or a string. It is saved, and isn't a setting."""
    return attrs.field(init=False, default=default, eq=False, repr=False, metadata={"learned": True})


def transient() -> Any:
    """Declare a field that is neither a setting nor saved, such as a loaded tokenizer."""
    return attrs.field(init=False, default=None, eq=False, repr=False)


def positive(_: object, field: "attrs.Attribute[Any]", value: float | None) -> None:
    """Validate that a setting is above 0, or None. Use it as an attrs validator."""
    if value is not None and not value > 0:
        raise SettingError(field.name, f"must be above 0, not {value}.")


def non_negative(_: object, field: "attrs.Attribute[Any]", value: float | None) -> None:
    """Validate that a setting is 0 or more, or None. Use it as an attrs validator."""
    if value is not None and not value >= 0:
        raise SettingError(field.name, f"must be 0 or more, not {value}.")


def fraction(_: object, field: "attrs.Attribute[Any]", value: float | None) -> None:
    """Validate that a setting is from 0 to 1, or None. Use it as an attrs validator."""
    if value is not None and not 0 <= value <= 1:
        raise SettingError(field.name, f"must be from 0 to 1, not {value}.")


class ColumnUse(NamedTuple):
    """A data column that a setting refers to, and any values that the setting expects in that column."""

    setting: str
    column: str
    values: tuple[str, ...] = ()


@attrs.define(kw_only=True, slots=False)
class Component:
    """A part that a recipe can swap. Its attrs fields are its settings, and its constructor must be cheap."""

    kind: ClassVar[str]
    copied_paths: ClassVar[tuple[str, ...]] = ()
    """The settings that name a file or folder which `save` copies. A detector stores only such a path's base name."""

    def check(self, classes: Classes) -> None:
        """Raise `SettingError` if the settings don't suit the task's classes. It must download nothing."""

    def column_uses(self) -> Iterable[ColumnUse]:
        """Return the columns and values that the settings refer to. A run checks that they exist before it trains."""
        return ()

    def fresh(self) -> Self:
        """Return an unfitted copy with the same settings."""
        settings = {field.alias: getattr(self, field.name) for field in attrs.fields(type(self)) if field.init}
        return type(self)(**{name: _fresh(value) for name, value in settings.items()})

    def identity(self, *, saved: bool = False) -> str:
        """Return a string that is equal for components of the same class and settings.

        With `saved`, paths are shortened as they are in a saved detector.
        """
        settings = attrs.asdict(self, filter=lambda field, _: field.init)
        for key, part in self.parts().items():
            name, _, inner = key.partition(".")
            (settings[name] if inner else settings)[inner or name] = part.identity(saved=saved)
        settings = without_copied_paths(self, settings) if saved else settings
        return f"{type(self).__module__}.{type(self).__qualname__}{settings}"

    def save(self, folder: Path) -> None:
        """Write the `learned` fields, and the state of nested components."""
        state = {it.name: value for it in self._learned_fields() if (value := getattr(self, it.name)) is not None}
        if state:
            folder.mkdir(parents=True, exist_ok=True)
            np.savez_compressed(folder / _STATE_FILE, allow_pickle=False, **state)
        for name, part in self.parts().items():
            part.save(folder / name)

    def unsavable(self) -> Iterator[str]:
        """Yield an error message for each `learned` field whose declared type or value `save` could not write."""
        for field in self._learned_fields() if type(self).save is Component.save else ():
            if found := _unsavable_type(field.type) or _unsavable_value(getattr(self, field.name)):
                yield (
                    f"has {found} in `{field.name}`, and a `learned()` field holds only a number, a string or a NumPy "
                    "array of those. Keep arrays, such as a dict's keys and values or an estimator's `coef_`. Or "
                    "make the field `transient()`, and override `save` and `load`."
                )

    def save_shared(self, detector: Path) -> None:
        """Write what `save` only refers to, such as a frozen base model, into the detector's folder."""
        for part in self.parts().values():
            part.save_shared(detector)

    def load(self, folder: Path) -> None:
        """Restore what `save` wrote."""
        if (folder / _STATE_FILE).exists():
            names = {field.name for field in self._learned_fields()}
            with np.load(folder / _STATE_FILE, allow_pickle=False) as state:
                for name in names & set(state):
                    value = state[name]
                    setattr(self, name, value if value.ndim else value.item())
        for name, part in self.parts().items():
            part.load(folder / name)

    def parts(self) -> dict[str, "Component"]:
        """Return the components nested in this one's settings, by dotted key."""
        parts = {}
        for field in attrs.fields(type(self)):
            value = getattr(self, field.name) if field.init else None
            if isinstance(value, Component):
                parts[field.name] = value
            elif isinstance(value, dict):
                parts |= {f"{field.name}.{key}": it for key, it in value.items() if isinstance(it, Component)}
        return parts

    def _learned_fields(self) -> "list[attrs.Attribute[Any]]":
        return [field for field in attrs.fields(type(self)) if field.metadata.get("learned")]


def _unsavable_type(declared: Any) -> str | None:
    """Describe the declared type if no array can hold it, so that the mistake is caught before training."""
    for option in get_args(declared) if get_origin(declared) in (Union, UnionType) else [declared]:
        cls = get_origin(option) or option
        if isinstance(cls, type) and (issubclass(cls, Mapping | Set) or hasattr(cls, "fit")):
            return f"a {cls.__name__}"
    return None


def _unsavable_value(value: Any) -> str | None:
    with suppress(ValueError):  # A list of lists may be ragged.
        if value is None or not np.asarray(value).dtype.hasobject:
            return None
    return "an array of Python objects" if isinstance(value, np.ndarray) else f"a {type(value).__name__}"


def _fresh(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _fresh(item) for key, item in value.items()}
    return value.fresh() if isinstance(value, Component) else value


def without_copied_paths(component: Component, settings: Mapping[str, Any]) -> dict[str, Any]:
    """Return the settings with each absolute path in `copied_paths` cut to its base name, to hide user names."""
    return {name: _base_name(value) if name in component.copied_paths else value for name, value in settings.items()}


def _base_name(path: Any) -> Any:
    if isinstance(path, str) and (PurePosixPath(path).is_absolute() or PureWindowsPath(path).is_absolute()):
        return PureWindowsPath(path).name or path
    return path
