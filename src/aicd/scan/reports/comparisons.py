"""Describe what a class was compared with, and what the comparison can and can't show."""

from aicd.output.text import counted
from aicd.scan.compare.results import FEWEST_IN_A_CLASS, Comparison
from aicd.scan.decide.results import Rollup
from aicd.scan.reports.wording import MATCHING_CODE, in_words
from aicd.scan.results import Scan

_AMPLE_ANSWERS = 5
_RANKS = "Ranks go by signs of AI alone, so code that matches another person's does not raise one."


def comparisons(scan: Scan) -> list[str]:
    """Return a paragraph each on a class that scores high, the AI answers, the reference, and matches in the ranks."""
    if not (comparison := scan.comparison):
        return []
    answers = _of_answers(comparison, is_case=scan.is_case)
    ranks = _RANKS if not scan.is_case and any(in_words(scan, it) == MATCHING_CODE for it in scan.submissions) else ""
    return [it for it in (_of_high_class(scan), answers, _of_reference(comparison), ranks) if it]


def _of_high_class(scan: Scan) -> str:
    if not scan.high_class:
        return ""
    return (
        f"Much of this class scores high: {scan.high_class}. Either the "
        "assignment leads to code that looks machine-written, as a style guide or a worked example can, or many "
        "students used AI. So a score alone is not evidence either way here. To settle it, scan a "
        "class that did this assignment before 2022, or ask a few students to explain their code."
    )


def _of_answers(comparison: Comparison, *, is_case: bool) -> str:
    if not comparison.answers.scores:
        advice = "Pasted work stands out far more if you give about five AI answers to the task, with --model-answers."
        return advice if comparison.is_class and not comparison.is_calibrated and not is_case else ""
    answers = counted(len(comparison.answers.scores), "AI answer")
    if not comparison.uses_answers:
        return (
            f"The scores don't use the {answers}, because that needs at least {FEWEST_IN_A_CLASS} submissions "
            "that aren't pasted."
        )
    advice = " Add a few more to sharpen this list." * (len(comparison.answers.scores) < _AMPLE_ANSWERS and not is_case)
    return f"A submission's score includes how much it resembles the {answers}.{advice}"


def _of_reference(comparison: Comparison) -> str:
    if comparison.misfit:
        return f"The reference was not used, because {comparison.misfit}."
    size = counted(len(comparison.reference.scores), "reference submission")
    return f"The verdicts rest on {size}, which you gave as known to be human." if comparison.is_calibrated else ""


def chance_of_error(comparison: Comparison, submission: Rollup) -> str:
    """Return a paragraph on how often an honest class has a score this high, or "" without a reference."""
    if not submission.p_value:
        return ""
    size = len(comparison.scores)
    chance = 1 - (1 - submission.p_value) ** size
    basis = "That holds if the reference is human, and was written under the same conditions."
    percent = "over 99%" if chance > 0.99 else "under 0.1%" if chance < 0.001 else f"about {100 * chance:.2g}%"
    if size == 1:
        return (
            f"The chance that one honest submission would score this high is {percent}. "
            "If it was picked from a class, the chance that someone there does is many times that: "
            f"scan the whole class to count it. {basis}"
        )
    return (
        f"This submission was picked from a class of {size:,}. If all of them were honest, the chance that someone "
        f"would score this high is {percent}. {basis}"
    )
