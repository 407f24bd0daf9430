"""Components that no package registers, such as a notebook's. A recipe names one as `local:ClassName`."""

from typing import TypeVar

import attrs

from aicd.core import registry
from aicd.core.component import Component
from aicd.core.errors import InputError

ComponentClass = TypeVar("ComponentClass", bound=type[Component])

_PREFIX = "local:"
_classes: dict[tuple[str, str], type[Component]] = {}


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
        _classes[cls.kind, name_of(cls)] = cls
    return cls


def is_local(cls: type[Component]) -> bool:
    return name_of(cls).startswith(_PREFIX)


def name_of(cls: type[Component]) -> str:
    """The class's `type` in a recipe."""
    try:
        return registry.entry_point_of(cls).name
    except InputError:
        return _PREFIX + cls.__name__


def find(kind: str, name: str) -> type[Component]:
    """The class that a recipe's `type` names. Nothing is imported for a local name, so a file can't run code by one."""
    if not str(name).startswith(_PREFIX):
        return registry.find(kind, name)
    if (kind, name) not in _classes:
        cls = name.removeprefix(_PREFIX)
        raise InputError(
            f"the {kind} {cls} was defined in a notebook or a script, and not in a package. "
            f"Define it again in Python and call aicd.register({cls}) first."
        )
    return _classes[kind, name]
