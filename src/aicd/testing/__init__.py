"""The conformance suite for plugin authors. It downloads nothing, and needs no other plugin.

@aicd.testing.parametrize_with_checks(MyEncoder())
def test_conformance(component, check):
    check(component)
"""

from collections.abc import Callable
from typing import Any

from aicd.core.component import Component
from aicd.core.interfaces import (
    Augmenter,
    Chunker,
    Encoder,
    Ensembler,
    FittedHead,
    GradientHead,
    Head,
    PostProcessor,
    Sampler,
    Source,
    TokenEncoder,
)
from aicd.core.objectives import Objective
from aicd.core.platforms import Platform
from aicd.scan.find.interface import Finder
from aicd.scan.reports.formats import Format
from aicd.testing import common, finding, modelling, platforms, reporting, shaping
from aicd.testing.by_hand import make_decisions, make_examples, make_rows
from aicd.testing.finding import make_assignment
from aicd.testing.reporting import sample_scan
from aicd.testing.samples import sample_rows

__all__ = [
    "check_component",
    "checks_for",
    "make_assignment",
    "make_decisions",
    "make_examples",
    "make_rows",
    "parametrize_with_checks",
    "sample_rows",
    "sample_scan",
]

Check = Callable[[Any], None]

CHECKS: dict[tuple[type, ...], list[Check]] = {
    (Component,): [common.settings_fit_a_recipe, common.has_a_summary],
    (Finder,): [
        finding.finds_its_example,
        finding.finds_the_same_in_any_order,
        finding.names_no_other_student,
        finding.passes_over_starter_code,
        finding.takes_odd_files,
    ],
    (Format,): [
        reporting.has_valid_suffixes,
        reporting.reports_the_flagged_file,
        reporting.writes_only_to_its_file,
        reporting.takes_odd_scans,
        reporting.escapes_control_characters,
    ],
    (Source,): [shaping.source_gives_code, shaping.source_is_repeatable],
    (Augmenter, Sampler): [shaping.annotation_keeps_the_rows, shaping.follows_its_seed, shaping.leaves_its_input_alone],
    (Augmenter,): [shaping.augmenter_keeps_rows_traceable, shaping.augmenter_takes_odd_input],
    (Sampler,): [shaping.sampler_yields_epochs_of_its_rows],
    (Chunker,): [shaping.chunks_cover_each_row],
    (Encoder, Head, Ensembler, PostProcessor): [
        modelling.gives_a_result_per_row,
        modelling.takes_odd_input,
        modelling.ignores_batching,
        modelling.ignores_order,
        modelling.is_repeatable,
        modelling.survives_saving,
    ],
    (TokenEncoder,): [modelling.tokens_are_ids],
    (GradientHead,): [modelling.loss_is_per_row_and_has_gradients],
    (Objective,): [modelling.objective_is_one_number_with_gradients],
    (FittedHead, Ensembler, PostProcessor): [modelling.gives_probabilities],
    (Platform,): [
        platforms.reads_its_example,
        platforms.ignores_what_students_call_their_files,
        platforms.passes_over_other_files,
    ],
}


def checks_for(component: Component) -> list[Check]:
    """Return the checks for this component. Each takes it, and raises `AssertionError` with what is wrong."""
    return [check for interfaces, checks in CHECKS.items() if isinstance(component, interfaces) for check in checks]


def check_component(component: Component) -> None:
    """Run every check on the component. It works in any test runner."""
    for check in checks_for(component):
        check(component)


def parametrize_with_checks(*components: Component) -> Any:
    """Return a pytest mark that gives the arguments `component` and `check`, with a named case for each pair."""
    import pytest

    cases = [(component, check) for component in components for check in checks_for(component)]
    names = [f"{type(component).__name__}-{check.__name__}" for component, check in cases]
    return pytest.mark.parametrize(("component", "check"), cases, ids=names)
