"""A chain of post-processors, in which each sees the decisions of the one before."""

from collections.abc import Mapping
from pathlib import Path

from aicd.core.decisions import Decisions
from aicd.core.interfaces import PostProcessor
from aicd.core.plugin_calls import call, call_fit, fault, require_count
from aicd.core.rows import Rows
from aicd.core.shift import AdaptingPostProcessor

Chain = Mapping[str, PostProcessor]


def fit_all(
    chain: Chain, rows: Rows, decisions: Decisions, unlabelled: tuple[Rows, Decisions] | None = None
) -> tuple[dict[str, PostProcessor], Decisions]:
    """Fit a copy of each post-processor in turn. Return the copies, and their final decisions on `rows`."""
    fitted = {name: postprocessor.fresh() for name, postprocessor in chain.items()}
    for postprocessor in fitted.values():
        call_fit(postprocessor, rows, decisions)
        if unlabelled:
            if isinstance(postprocessor, AdaptingPostProcessor):
                call(postprocessor.adapt, *unlabelled)
            unlabelled = unlabelled[0], _applied(postprocessor, *unlabelled)
        decisions = _applied(postprocessor, rows, decisions)
    return fitted, decisions


def apply_all(chain: Chain, rows: Rows, decisions: Decisions) -> Decisions:
    for postprocessor in chain.values():
        decisions = _applied(postprocessor, rows, decisions)
    return decisions


def _applied(postprocessor: PostProcessor, rows: Rows, decisions: Decisions) -> Decisions:
    result = call(postprocessor.apply, rows, decisions)
    if not isinstance(result, Decisions):
        raise fault(postprocessor, f"returned {type(result).__name__} from `apply`, not aicd.Decisions.")
    for values in (result.probabilities, result.labels, result.verdicts, result.human_tails):
        if values is not None:
            require_count(postprocessor, "apply", values, len(decisions.labels))
    return result


def summaries(chain: Chain) -> dict[str, dict[str, float | bool | str]]:
    return {name: postprocessor.summary() for name, postprocessor in chain.items()}


def save_all(chain: Chain, folder: Path) -> None:
    for name, postprocessor in chain.items():
        postprocessor.save(folder / "postprocessors" / name)


def load_all(chain: Chain, folder: Path) -> None:
    for name, postprocessor in chain.items():
        postprocessor.load(folder / "postprocessors" / name)
