"""Components that have no entry point, such as those defined in a notebook.

A recipe names one as `local:ClassName@HASH`. The hash covers its methods, so that redefining the class doesn't replace
the version that an earlier run used.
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
"""The registered classes by name, in order of registration."""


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
    """Return the name that a recipe's `type` uses for the class."""
    try:
        return registry.entry_point_of(cls).name
    except InputError:
        own = [
            value for base in cls.__mro__ if not base.__module__.startswith("aicd.") for value in vars(base).values()
        ]
        digest = sha256(repr([*filter(None, map(_code_summary, own))]).encode()).hexdigest()
        return f"{_PREFIX}{cls.__name__}@{digest[:6]}"


def find(kind: str, name: str) -> type[Component]:
    """Return the class that a recipe's `type` names. A local name imports nothing, so it can't run a file's code."""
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


def _code_summary(value: object) -> object:
    """Return a method's bytecode, names, constants and captured values, without its position in the file."""
    if isinstance(value, property):
        return _code_summary(value.fget)
    if isinstance(value, FunctionType) and not value.__name__.startswith("__"):
        captured = []
        for cell in value.__closure__ or ():
            with suppress(ValueError):  # The cell is still empty.
                captured.append(cell.cell_contents)
        return [_code_summary(value.__code__), [it for it in captured if isinstance(it, str | int | float)]]
    if isinstance(value, CodeType):
        constants = [
            sorted(map(repr, it)) if isinstance(it, frozenset) else _code_summary(it) or it for it in value.co_consts
        ]
        return [value.co_code, value.co_names, constants]
    return None
