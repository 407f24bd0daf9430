"""What each kind of found evidence is called in a summary, and whether it points to a model."""

from collections.abc import Iterable

from aicd.scan.find.results import CLASSMATE, MODEL_ANSWER, SharedCode
from aicd.scan.results import Finding

_NAMES = {
    MODEL_ANSWER: "a match with a model answer",
    CLASSMATE: "a match with a classmate",
    "notice": "a notice that a model wrote it",
    "agent-file": "a coding agent's files",
    "declared-agent": "a commit that names an agent",
    "comments-deleted": "an earlier version that looks machine-written",
}


def points_to_a_model(finding: Finding) -> bool:
    return not isinstance(finding, SharedCode) and finding.kind != CLASSMATE


def found_in(findings: Iterable[Finding]) -> str:
    """Code that most of the class shares counts against nobody, and is left out."""
    names = (_NAMES.get(it.kind, "chat residue") for it in findings if not isinstance(it, SharedCode))
    return ", ".join(dict.fromkeys(names))
