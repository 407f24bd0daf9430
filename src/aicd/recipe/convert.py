"""Convert plain tables to settings classes and back, through cattrs. A table's `type` names its component."""

import types
import typing
from collections.abc import Callable, Iterator, Mapping
from typing import Any, Literal, TypeVar, get_args, get_origin

import attrs
import cattrs

from aicd.core import local, registry
from aicd.core.component import Component, without_copied_paths
from aicd.core.errors import InputError, SettingError, unknown
from aicd.core.in_memory import InMemory

Settings = TypeVar("Settings")

_PLAIN = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}
_converter = cattrs.Converter()


class Problems(InputError):
    """Every mistake in a table, each with its key."""

    def __init__(self, problems: list[tuple[tuple[str, ...], str]]) -> None:
        super().__init__("\n".join(f"{'.'.join(key)}: {problem}" for key, problem in problems))
        self.problems = problems


def structure(table: Any, cls: type[Settings]) -> Settings:
    """Build settings of this class from a table, or raise `Problems`."""
    return _converter.structure(table, cls)


def unstructure(value: Any, *, saved: bool = False) -> Any:
    """Return settings as plain tables, with every default written out. `saved` gives them as a detector stores them."""
    if isinstance(value, InMemory):
        return InMemory.NAME
    if attrs.has(type(value)):
        table = {field.alias: getattr(value, field.name) for field in setting_fields(type(value))}
        if isinstance(value, Component):
            table = {"type": local.name_of(type(value))} | table
            table = without_copied_paths(value, table) if saved else table
        value = table
    if isinstance(value, Mapping):
        return {name: unstructure(item, saved=saved) for name, item in value.items() if item is not None}
    return [unstructure(item, saved=saved) for item in value] if isinstance(value, list | tuple) else value


def default_name(role: str) -> str:
    """Return the name that a recipe uses for this role's default component."""
    return registry.entry_point_of(registry.default(role)).name


def flatten(table: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Return the nested table's values by dotted key."""
    flat: dict[str, Any] = {}
    for name, value in table.items():
        flat |= flatten(value, f"{prefix}{name}.") if isinstance(value, Mapping) else {f"{prefix}{name}": value}
    return flat


def describe(kind: Any) -> str:
    """Return a setting's type in plain words."""
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is Literal:
        return " or ".join(map(repr, arguments))
    if _is_union(kind):
        return " or ".join(describe(option) for option in arguments if option not in (type(None), InMemory))
    if origin in (tuple, list):
        return f"a list, each {describe(arguments[0])}"
    return _PLAIN.get(kind, "a table")


def setting_fields(cls: Any) -> "list[attrs.Attribute[Any]]":
    return [field for field in attrs.fields(attrs.resolve_types(cls)) if field.init]


def _is_one_of(*origins: object) -> Callable[[Any], bool]:
    return lambda kind: get_origin(kind) in origins


_is_union = _is_one_of(typing.Union, types.UnionType)


def _wrong_type(value: Any, kind: Any) -> InputError:
    return InputError(f"must be {describe(kind)}, not {value!r}.")


def _problems(key: str, error: Exception) -> Iterator[tuple[tuple[str, ...], str]]:
    if isinstance(error, Problems):
        yield from (((key, *inner), problem) for inner, problem in error.problems)
    else:
        yield (key,), error.problem if isinstance(error, SettingError) else str(error)


def _convert_each(table: Mapping[str, Any], convert: Callable[[str, Any], Any], missing: list[str]) -> dict[str, Any]:
    """Convert every entry, and raise all the mistakes together as `Problems`."""
    converted = {}
    problems: list[tuple[tuple[str, ...], str]] = [((name,), "is required.") for name in missing]
    for name, value in table.items():
        try:
            converted[name] = convert(name, value)
        except ValueError as error:
            problems += _problems(name, error)
    if problems:
        raise Problems(problems)
    return converted


def _structure_class(table: Any, cls: Any) -> Any:
    if issubclass(cls, Component):
        table = {"type": table} if isinstance(table, str) else table
        if isinstance(table, Mapping):
            table = dict(table)
            cls = _component_class(cls, table.pop("type", None))
    if not isinstance(table, Mapping):
        raise _wrong_type(table, cls)
    fields = {field.alias: field for field in setting_fields(cls)}

    def convert(name: str, value: Any) -> Any:
        if name not in fields:
            raise InputError(unknown("setting", name, fields))
        field = fields[name]
        if value is False and field.default is None and bool not in get_args(field.type):
            return None  # `false` unsets a setting, even one that no earlier file set.
        if isinstance(value, Mapping) and "default" in field.metadata:
            value = {"type": default_name(field.metadata["default"]), **value}
        value = _converter.structure(value, field.type or Any)
        if getattr(field.validator, "__module__", "") == Component.__module__:
            field.validator(None, field, value)  # type: ignore[misc]
        return value

    missing = [name for name, field in fields.items() if field.default is attrs.NOTHING and name not in table]
    try:
        return cls(**_convert_each(table, convert, missing))
    except SettingError as error:
        raise Problems([((error.key,), error.problem)]) from error


def _component_class(interface: type[Component], name: Any) -> type[Component]:
    try:
        if name is None:
            names = ", ".join(entry.name for entry in registry.entry_points(interface.kind))
            raise InputError(f"is required. Valid: {names}.")
        cls = local.find(interface.kind, name)
        if not issubclass(cls, interface):
            raise InputError(f"must be a subclass of aicd.{interface.__name__}, and {name!r} is not.")
    except InputError as error:
        raise Problems([(("type",), str(error))]) from error
    return cls


def _structure_table(table: Any, kind: Any) -> dict[str, Any]:
    if not isinstance(table, Mapping):
        raise _wrong_type(table, kind)
    return _convert_each(table, lambda _, value: _converter.structure(value, get_args(kind)[1]), [])


def _structure_list(items: Any, kind: Any) -> Any:
    items = [items] if isinstance(items, str) else items
    if not isinstance(items, list | tuple):
        raise _wrong_type(items, kind)
    return get_origin(kind)(_converter.structure(item, get_args(kind)[0]) for item in items)


def _structure_plain(value: Any, kind: type) -> Any:
    # cattrs would call bool("false") and int(2.5). Only a whole number converts, to a float or to text.
    if type(value) is kind or (type(value) is int and kind is not bool):
        return kind(value)
    raise _wrong_type(value, kind)


def _structure_in_memory(value: Any, _: type) -> InMemory:
    if not isinstance(value, InMemory):
        raise _wrong_type(value, str)
    return value


def _structure_choice(value: Any, kind: Any) -> Any:
    if value not in get_args(kind):
        raise InputError(unknown("choice", value, map(str, get_args(kind))))
    return value


def _structure_union(value: Any, kind: Any) -> Any:
    errors = []
    for option in get_args(kind):
        if option is not type(None):
            try:
                return _converter.structure(value, option)
            except ValueError as error:
                errors.append(error)
    raise errors[0] if len(errors) == 1 or isinstance(value, str) else _wrong_type(value, kind)


for _kind in _PLAIN:
    _converter.register_structure_hook(_kind, _structure_plain)
_converter.register_structure_hook(InMemory, _structure_in_memory)
_converter.register_structure_hook_func(attrs.has, _structure_class)
_converter.register_structure_hook_func(_is_union, _structure_union)
_converter.register_structure_hook_func(_is_one_of(Literal), _structure_choice)
_converter.register_structure_hook_func(_is_one_of(dict), _structure_table)
_converter.register_structure_hook_func(_is_one_of(tuple, list), _structure_list)
