"""Components that no package registers, such as a notebook's.

A recipe names one as `local:ClassName@HASH`. The hash is of its methods, so that a class which a cell defines anew
doesn't take the place of the one that an earlier run used.
"""

from contextlib import suppress
from hashlib import sha256
from types import CodeType, FunctionType
from typing import TypeVar

import attrs

from aicd.core import registry
from aicd.core.component import Component
from aicd.core.errors import InputError
from aicd.core.events import note

ComponentClass = TypeVar("ComponentClass", bound=type[Component])

_PREFIX = "local:"
_classes: dict[str, type[Component]] = {}
"""By name, with the one that was registered last at the end."""


def register(cls: ComponentClass) -> ComponentClass:
    """Let this process's recipes and detectors use a class that has no entry point. It also works as a decorator."""
    if not (isinstance(cls, type) and issubclass(cls, Component) and hasattr(cls, "kind")):
        raise InputError(f"{cls!r} is not a subclass of one of aicd's interfaces, such as aicd.FeatureEncoder.")
    if is_local(cls):
        if any("__init__" in vars(base) and "__attrs_attrs__" not in vars(base) for base in cls.__mro__[:-1]):
            raise InputError(
                f"{cls.__name__} has an __init__ of its own, whose arguments could not be saved. Declare its settings "
                "as fields, and decorate it with @attrs.define(kw_only=True, slots=False)."
            )
        attrs.resolve_types(cls)
        _classes.pop(name := name_of(cls), None)
        _classes[name] = cls
    return cls


def is_local(cls: type[Component]) -> bool:
    return name_of(cls).startswith(_PREFIX)


def name_of(cls: type[Component]) -> str:
    """The class's `type` in a recipe."""
    try:
        return registry.entry_point_of(cls).name
    except InputError:
        own = [
            value for base in cls.__mro__ if not base.__module__.startswith("aicd.") for value in vars(base).values()
        ]
        return f"{_PREFIX}{cls.__name__}@{sha256(repr([*filter(None, map(_essence, own))]).encode()).hexdigest()[:6]}"


def find(kind: str, name: str) -> type[Component]:
    """The class that a recipe's `type` names. Nothing is imported for a local name, so a file can't run code by one."""
    if not str(name).startswith(_PREFIX):
        return registry.find(kind, name)
    if name in _classes:
        return _classes[name]
    wanted = name.removeprefix(_PREFIX).partition("@")[0]
    for cls in reversed(_classes.values()):
        if (cls.kind, cls.__name__) == (kind, wanted):
            if "@" in name:
                note(f"{wanted} has changed since it was saved, or Python has. Its scores may differ.", warning=True)
            return cls
    raise InputError(
        f"the {kind} {wanted} was defined in a notebook or a script, and not in a package. "
        f"Define it again in Python and call aicd.register({wanted}) first."
    )


def _essence(value: object) -> object:
    """What a method does, without its place in a file: its instructions, names and constants, and captured values."""
    if isinstance(value, property):
        return _essence(value.fget)
    if isinstance(value, FunctionType) and not value.__name__.startswith("__"):
        captured = []
        for cell in value.__closure__ or ():
            with suppress(ValueError):  # The cell is still empty.
                captured.append(cell.cell_contents)
        return [_essence(value.__code__), [it for it in captured if isinstance(it, str | int | float)]]
    if isinstance(value, CodeType):
        constants = [
            sorted(map(repr, it)) if isinstance(it, frozenset) else _essence(it) or it for it in value.co_consts
        ]
        return [value.co_code, value.co_names, constants]
    return None
