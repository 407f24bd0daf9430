import json
from collections.abc import Mapping, Sequence
from typing import Any

from aicd.cli import options


def plugins(as_json: options.AsJson = False) -> None:
    """List every installed component, with its settings and its package."""
    from aicd.output.terminal import print_json
    from aicd.recipe.catalogue import catalogue

    if as_json:
        print_json(catalogue())
    else:
        _print_catalogue(catalogue())


def _print_catalogue(records: Sequence[Mapping[str, Any]]) -> None:
    from aicd.output.terminal import say

    for record in records:
        say(f"{record['kind']} {record['name']} ({record['distribution']})", "bold")
        say(f"  {record['error'] or record['summary']}", "yellow" if record["error"] else None)
        for name, setting in record["settings"].items():
            default = "unset" if setting["default"] is None else json.dumps(setting["default"])
            say(f"    {name}: {setting['type']} ({'required' if setting['required'] else default})", "dim")
