"""The command that calibrates a run whose detector gives no verdicts."""

import shlex
from pathlib import Path

from aicd.training.roles import Roles


def verdicts_command(run: Path, roles: Roles) -> str:
    """Return a command that calibrates the run on its report rows or, if those are a test set, on the user's ROWS."""
    settings = [f"members.saved.encoder.name={run / 'detector'}"]
    if roles.spare_split and len(roles.report):
        settings += [f"splits.train={roles.spare_split}"]
    else:
        settings += ["data=false", "data.type=table", "data.path=ROWS", "splits.train=train"]
    options = [word for setting in settings for word in ("--set", setting)]
    return shlex.join(["aicd", "run", str(run / "recipe.toml"), "verdicts", *options, "--out", f"{run}-verdicts"])
