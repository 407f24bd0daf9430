"""What a finder of evidence must provide."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from functools import wraps
from typing import ClassVar, TypeVar
from weakref import WeakKeyDictionary

import attrs

from aicd.code.exclusions import exclusion_reason
from aicd.core.component import Component
from aicd.scan.values.documents import Assignment, Document, Exemptions
from aicd.scan.values.findings import Finding

Result = TypeVar("Result")


@attrs.define(kw_only=True, slots=False)
class Finder(Component, ABC):
    """Looks for evidence that anyone can check by reading. Every scan runs every installed finder."""

    kind: ClassVar[str] = "finder"
    example: ClassVar[Mapping[str, str]] = {}
    """Files' texts by path, in which it finds something if two students hand them in. The conformance checks use it."""

    @abstractmethod
    def find(self, assignment: Assignment) -> Iterable[Finding]:
        """Yield what is found in the submissions. A project or a change arrives in parts, each as one submission."""

    def reads(self, path: str) -> bool:
        """Return whether it needs the text of this file, which is not source code."""
        return False


def is_searched(document: Document) -> bool:
    """Return whether a document holds code to look for evidence in. A file named as a library does not."""
    return not document.reason and (document.exemptions is Exemptions.NONE or not exclusion_reason(document.inner_path))


def once_per_assignment(function: Callable[[Assignment], Result]) -> Callable[[Assignment], Result]:
    """Keep a function's result for as long as its assignment lives. The result must not refer to the assignment."""
    results: WeakKeyDictionary[Assignment, Result] = WeakKeyDictionary()

    @wraps(function)
    def remembering(assignment: Assignment) -> Result:
        if assignment not in results:
            results[assignment] = function(assignment)
        return results[assignment]

    return remembering
