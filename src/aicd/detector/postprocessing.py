"""A chain of post-processors, in which each sees the decisions of the one before."""

from collections.abc import Mapping
from pathlib import Path

from aicd.core.decisions import Decisions
from aicd.core.interfaces import PostProcessor
from aicd.core.rows import Rows

Chain = Mapping[str, PostProcessor]


def fit_all(chain: Chain, rows: Rows, decisions: Decisions) -> tuple[dict[str, PostProcessor], Decisions]:
    """Fit a copy of each post-processor in turn. Returns the copies, and their final decisions on these rows."""
    fitted = {name: postprocessor.fresh() for name, postprocessor in chain.items()}
    for postprocessor in fitted.values():
        postprocessor.fit(rows, decisions)
        decisions = postprocessor.apply(rows, decisions)
    return fitted, decisions


def apply_all(chain: Chain, rows: Rows, decisions: Decisions) -> Decisions:
    for postprocessor in chain.values():
        decisions = postprocessor.apply(rows, decisions)
    return decisions


def summaries(chain: Chain) -> dict[str, dict[str, float | bool | str]]:
    return {name: postprocessor.summary() for name, postprocessor in chain.items()}


def save_all(chain: Chain, folder: Path) -> None:
    for name, postprocessor in chain.items():
        postprocessor.save(folder / "postprocessors" / name)


def load_all(chain: Chain, folder: Path) -> None:
    for name, postprocessor in chain.items():
        postprocessor.load(folder / "postprocessors" / name)
