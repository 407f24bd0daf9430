"""Checks for a finder of evidence."""

from collections import defaultdict

import attrs

from aicd.code.languages import language_of_path
from aicd.code.lexing import split_lines
from aicd.core.plugin_calls import PluginError
from aicd.scan.find.finders import checked_findings
from aicd.scan.find.interface import Finder
from aicd.scan.values.documents import Assignment, Document, Submission, documents_of
from aicd.scan.values.findings import Finding
from aicd.scan.values.known import KnownCode
from aicd.testing.common import require

_ODD_TEXTS = ("", "\n", '"""', "/*", "\0", "é" * 5000, "a = 1\n" * 500)


def make_assignment(files: dict[str, str]) -> Assignment:
    """Return an assignment made from file contents by path. A path's first folder names its submission."""
    documents = [
        Document(
            language_of_path(path) or "",
            split_lines(text),
            path=path,
            inner_path=path.partition("/")[2],
            submission=path.partition("/")[0],
            reason=None if language_of_path(path) else "not source code",
        )
        for path, text in files.items()
    ]
    submissions = defaultdict(list)
    for document in documents:
        submissions[str(document.submission)].append(document)
    return Assignment(tuple(Submission(name, tuple(own)) for name, own in submissions.items()))


def finds_its_example(finder: Finder) -> None:
    require(_findings(finder, _sample_class(finder)), "It finds nothing in its `example`.")


def finds_the_same_in_any_order(finder: Finder) -> None:
    forward = _sample_class(finder)
    results = [
        sorted(repr(it.record()) for it in _findings(finder, attrs.evolve(forward, submissions=order)))
        for order in (forward.submissions, forward.submissions[::-1])
    ]
    require(results[0] == results[1], "Its findings change with the order of the submissions, or from call to call.")


def names_no_other_student(finder: Finder) -> None:
    assignment = _sample_class(finder)
    for it in _findings(finder, assignment):
        others = [one.name for one in assignment.submissions if one.name != it.place.document.submission]
        words = f"{it.label} {it.description} {it.quote} {it.details}"
        require(not any(name in words for name in others), "A finding names a classmate, whom a case file would show.")


def passes_over_starter_code(finder: Finder) -> None:
    assignment = _sample_class(finder)
    starter = KnownCode(it.lines for it in documents_of(assignment.submissions) if not it.reason)
    found = [it for it in _findings(finder, attrs.evolve(assignment, starter=starter)) if not it.place.document.reason]
    require(not found, "It reports starter code. `assignment.starter.find(lines, language)` gives the lines to skip.")


def takes_odd_files(finder: Finder) -> None:
    files = {f"s{at}/a{suffix}": text for at, text in enumerate(_ODD_TEXTS) for suffix in (".py", ".c", ".txt")}
    for assignment in (Assignment(()), Assignment((Submission("", ()),)), make_assignment(files)):
        _findings(finder, assignment)


def _sample_class(finder: Finder) -> Assignment:
    """Return a class in which two students handed in the finder's example."""
    files = {f"student-{number}/{path}": text for number in (1, 2) for path, text in finder.example.items()}
    return make_assignment(files | {f"student-{number}/main.py": f"print({number} * 7)" for number in (3, 4, 5)})


def _findings(finder: Finder, assignment: Assignment) -> list[Finding]:
    try:
        return checked_findings(finder, assignment)
    except PluginError as error:
        raise AssertionError(str(error)) from error
