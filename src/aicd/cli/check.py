from typing import Annotated

from typer import Option

from aicd.cli import options


def check(
    recipe: options.Recipe,
    overlays: options.Overlays = None,
    settings: options.Settings = None,
    show: Annotated[bool, Option("--show", help="Print the merged recipe, with every default.")] = False,
) -> None:
    """Report every mistake in a recipe. Downloads nothing."""
    from aicd.recipe import loading

    checked = loading.check(recipe, *overlays or (), settings=settings or ())
    if show:
        print(loading.as_toml(checked), end="")
    else:
        print(f"The recipe is valid. Classes: {', '.join(checked.classes)}. Voters: {', '.join(checked.voters)}.")
