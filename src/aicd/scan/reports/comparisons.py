"""What a class was compared with, and what that can and can't show, in words."""

from aicd.core.decisions import LIKELY_MACHINE
from aicd.output.text import about, counted
from aicd.scan.compare.results import Cohort
from aicd.scan.compare.standings import needed_for
from aicd.scan.results import Scan
from aicd.scan.score.rollup import Rollup

_SURPRISING_SHARE = 0.25


def comparisons(scan: Scan) -> list[str]:
    """A paragraph on the model answers, and one on the reference, if either was given."""
    if not (cohort := scan.cohort) or not (cohort.answers.scores or cohort.reference.scores):
        return []
    return [it for it in (_of_answers(cohort), _of_reference(cohort, scan.false_positive_limit or 0)) if it]


def _of_answers(cohort: Cohort) -> str:
    if not cohort.answers.scores:
        return ""
    answers = counted(len(cohort.answers.scores), "model answer")
    people = "the reference" if cohort.is_calibrated else "the class"
    if cohort.auroc is None:
        return (
            f"A fit could not reliably tell {answers} from {people}, so the scores are the detector's own. "
            "More answers, or more submissions, may help."
        )
    return (
        f"A submission's score includes a fit that tells {answers} from {people}. On files that it had left out, it "
        f"put an answer above a submission in {int(100 * cohort.auroc)}% of pairs."
    )


def _of_reference(cohort: Cohort, limit: float) -> str:
    size = len(cohort.reference.scores)
    no_rate = "only the detector flags anyone, and no error rate was measured for the ranks"
    if not size:
        return f"There is no reference of known-human work, so {no_rate}. Someone is first in an honest class too."
    if cohort.misfit:
        return f"The reference was set aside, because {cohort.misfit}. So {no_rate}."
    text = f"The verdicts rest on {counted(size, 'reference submission')}, which you gave as known to be human."
    if cohort.threshold is None:
        return (
            f"{text} That is too few to flag anyone: an honest student scores above them all about one time in "
            f"{size + 1:,}, and a limit of {limit * 100:g}% needs {needed_for(limit):,}."
        )
    flagged = sum(it.verdict == LIKELY_MACHINE for it in cohort.standings.values())
    if len(cohort.standings) > 1 and flagged > max(_SURPRISING_SHARE * len(cohort.scores), 3):
        text += " With so many flagged, check that the assignment, the teaching and the tools haven't changed since."
    return text


def chance_of_error(cohort: Cohort, submission: Rollup) -> str:
    """How often an honest class holds a submission like this one. A student is picked for scoring high."""
    if not submission.p_value:
        return ""
    size = len(cohort.scores)
    chance = 1 - (1 - submission.p_value) ** size
    as_high = (
        "score this high" if cohort.is_calibrated or cohort.auroc is None else "score this high with the detector alone"
    )
    basis = (
        "That holds if the reference is human, and was written under the same conditions."
        if cohort.is_calibrated
        else "That rests on people's code from elsewhere, and was not measured for this course."
    )
    percent = "over 99%" if chance > 0.99 else "under 0.1%" if chance < 0.001 else f"about {100 * chance:.2g}%"
    if size == 1:
        return (
            f"The chance that one honest submission would {as_high} is {percent}. "
            "If it was picked from a class, the chance that someone there does is many times that: "
            f"scan the whole class to count it. {basis}"
        )
    return (
        f"This submission was picked from a class of {size:,}. If all of them were honest, "
        f"{about(size * submission.p_value)} would {as_high}, and the chance that at least one does is "
        f"{percent}. {basis}"
    )
