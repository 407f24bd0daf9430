"""Checks for every component."""

import tomli
import tomli_w

from aicd.core.component import Component
from aicd.recipe.convert import setting_fields, structure, unstructure


def require(condition: object, problem: str) -> None:
    # Unlike `assert`, this still checks under python -O.
    if not condition:
        raise AssertionError(problem)


def settings_fit_a_recipe(component: Component) -> None:
    require("__attrs_attrs__" in vars(type(component)), "Decorate the class with attrs.define, or it has no settings.")
    for field in setting_fields(type(component)):
        value = getattr(component, field.name)
        # A component within another is named by its entry point, and checked on its own.
        if value is not None and not any(key.partition(".")[0] == field.name for key in component.parts()):
            try:
                written = tomli.loads(tomli_w.dumps({"value": unstructure(value)}))["value"]
                same = structure(written, field.type or object) == value
            except Exception as error:  # The TOML writer and the converter raise many kinds of error.
                raise AssertionError(f"A recipe can't hold the setting {field.name}: {error}") from error
            require(same, f"The setting {field.name} changes when it is written to a recipe and read back.")


def has_a_summary(component: Component) -> None:
    require(type(component).__doc__, "Give the class a docstring. `aicd plugins` shows its first paragraph.")
