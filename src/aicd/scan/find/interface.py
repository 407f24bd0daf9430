"""The interface of finder plugins."""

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
    """Example files, as text by path, for the conformance checks.

    It must find something if two students submit them.
    """

    @abstractmethod
    def find(self, assignment: Assignment) -> Iterable[Finding]:
        """Yield what is found in the submissions. A project or a change arrives in parts, each as one submission."""

    def reads(self, path: str) -> bool:
        """Return whether the finder needs the text of this file, which is not source code."""
        return False


def is_searched(document: Document) -> bool:
    """Return whether finders should search this document. Skipped files and those named like libraries are left out."""
    return not document.reason and (document.exemptions is Exemptions.NONE or not exclusion_reason(document.inner_path))


def once_per_assignment(function: Callable[[Assignment], Result]) -> Callable[[Assignment], Result]:
    """Cache a function's result for as long as its assignment lives. The result must not refer to the assignment."""
    results: WeakKeyDictionary[Assignment, Result] = WeakKeyDictionary()

    @wraps(function)
    def remembering(assignment: Assignment) -> Result:
        if assignment not in results:
            results[assignment] = function(assignment)
        return results[assignment]

    return remembering
