"""What all components share: settings as attrs fields, and learned state that is saved without pickle."""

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
    """An attrs validator for a setting that is above 0, or unset."""
    if value is not None and not value > 0:
        raise SettingError(field.name, f"must be above 0, not {value}.")


def non_negative(_: object, field: "attrs.Attribute[Any]", value: float | None) -> None:
    """An attrs validator for a setting that is 0 or more, or unset."""
    if value is not None and not value >= 0:
        raise SettingError(field.name, f"must be 0 or more, not {value}.")


def fraction(_: object, field: "attrs.Attribute[Any]", value: float | None) -> None:
    """An attrs validator for a setting that is from 0 to 1, or unset."""
    if value is not None and not 0 <= value <= 1:
        raise SettingError(field.name, f"must be from 0 to 1, not {value}.")


class ColumnUse(NamedTuple):
    """A column of the data that a setting names, and the values in it that the setting names, if any."""

    setting: str
    column: str
    values: tuple[str, ...] = ()


@attrs.define(kw_only=True, slots=False)
class Component:
    """A part that a recipe can swap. Its attrs fields are its settings, and making one must be cheap."""

    kind: ClassVar[str]
    copied_paths: ClassVar[tuple[str, ...]] = ()
    """The settings that name a file or folder which `save` copies. A detector keeps only such a path's last name."""

    def check(self, classes: Classes) -> None:
        """Raise `SettingError` if the settings don't suit the task's classes. It must download nothing."""

    def column_uses(self) -> Iterable[ColumnUse]:
        """The columns and values that the settings name. A run refuses any that its data lacks, before it trains."""
        return ()

    def fresh(self) -> Self:
        """An unfitted copy with the same settings."""
        settings = {field.alias: getattr(self, field.name) for field in attrs.fields(type(self)) if field.init}
        return type(self)(**{name: _fresh(value) for name, value in settings.items()})

    def identity(self, *, saved: bool = False) -> str:
        """A text that components share if their class and settings are equal. `saved` compares them as if saved."""
        settings = attrs.asdict(self, filter=lambda field, _: field.init)
        for key, part in self.parts().items():
            name, _, inner = key.partition(".")
            (settings[name] if inner else settings)[inner or name] = part.identity(saved=saved)
        settings = without_copied_paths(self, settings) if saved else settings
        return f"{type(self).__module__}.{type(self).__qualname__}{settings}"

    def save(self, folder: Path) -> None:
        """Write the `learned` fields, and the state of the components within this one."""
        state = {it.name: value for it in self._learned_fields() if (value := getattr(self, it.name)) is not None}
        if state:
            folder.mkdir(parents=True, exist_ok=True)
            np.savez_compressed(folder / _STATE_FILE, allow_pickle=False, **state)
        for name, part in self.parts().items():
            part.save(folder / name)

    def unsavable(self) -> Iterator[str]:
        """Describe each `learned` field that `save` could not write, going by its declared type and by its value."""
        for field in self._learned_fields() if type(self).save is Component.save else ():
            if found := _foreign_type(field.type) or _foreign_value(getattr(self, field.name)):
                yield (
                    f"has {found} in `{field.name}`, and a `learned()` field holds only a number, a string or a NumPy "
                    "array of those. Keep arrays, such as a dict's keys and values or an estimator's `coef_`. Or "
                    "make the field `transient()`, and override `save` and `load`."
                )

    def save_shared(self, detector: Path) -> None:
        """Write what `save` only points to, such as a frozen base model, into the folder of a whole detector."""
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
        """The components among this one's settings, by dotted key."""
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


def _foreign_type(declared: Any) -> str | None:
    """Name the declared type, if it is one that no array can hold. This shows before anything has trained."""
    for option in get_args(declared) if get_origin(declared) in (Union, UnionType) else [declared]:
        cls = get_origin(option) or option
        if isinstance(cls, type) and (issubclass(cls, Mapping | Set) or hasattr(cls, "fit")):
            return f"a {cls.__name__}"
    return None


def _foreign_value(value: Any) -> str | None:
    with suppress(ValueError):  # A list of lists may be ragged.
        if value is None or not np.asarray(value).dtype.hasobject:
            return None
    return "an array of Python objects" if isinstance(value, np.ndarray) else f"a {type(value).__name__}"


def _fresh(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _fresh(item) for key, item in value.items()}
    return value.fresh() if isinstance(value, Component) else value


def without_copied_paths(component: Component, settings: Mapping[str, Any]) -> dict[str, Any]:
    """The settings with each absolute path in `copied_paths` cut to its last name, which gives no user name away."""
    return {name: _last_name(value) if name in component.copied_paths else value for name, value in settings.items()}


def _last_name(path: Any) -> Any:
    if isinstance(path, str) and (PurePosixPath(path).is_absolute() or PureWindowsPath(path).is_absolute()):
        return PureWindowsPath(path).name or path
    return path
