"""The interface of a course platform, which says whose each file of its export is."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar, NamedTuple, Protocol

import attrs

from aicd.core.component import Component

# File systems allow 255 characters in a name. A zip allows far more, which would make patterns slow.
NAME_LENGTH = 300


class ExportItem(Protocol):
    """A file, folder or archive among the scanned ones."""

    @property
    def name(self) -> str: ...

    @property
    def stem(self) -> str:
        """The name without a file's or an archive's extension."""

    @property
    def is_folder(self) -> bool:
        """Whether it is a folder. An archive is not, though it has items."""

    @property
    def items(self) -> Mapping[str, "ExportItem"]:
        """What a folder or archive holds, by name."""

    def matching(self, pattern: str) -> Iterator[tuple["ExportItem", re.Match[str]]]:
        """Yield each item whose name starts with the regular expression, in any case, and the match."""

    def text(self) -> str:
        """Return a file's decoded text, or an empty one if it can't be read."""


class Person(NamedTuple):
    name: str
    ids: tuple[str, ...] = ()
    """Ids that stay the same from one assignment to the next. Write one that no roster lists as `PLATFORM:ID`."""

    def __str__(self) -> str:
        return f"{self.name} ({self.ids[0]})" if self.name and self.ids else self.name or self.ids[0]


@attrs.frozen
class Upload:
    """A file or folder that a student handed in."""

    path: str
    """Its name in the export's folder, or its path from there."""
    submission: str
    """The name of its submission, which all of that student's uploads share."""
    people: tuple[Person, ...] = ()
    """The student, or each member of a group. It is empty if the export doesn't say who they are."""
    is_unique: bool = attrs.field(default=True, kw_only=True)
    """Whether this submission's name means the same student in another folder, such as another section's."""
    attempt: int = attrs.field(default=0, kw_only=True)
    """It is higher for a later attempt, whose files replace the earlier ones that have the same `file_name`."""
    file_name: str = attrs.field(default="", kw_only=True)
    """The part of the name that the student chose."""


@attrs.define(kw_only=True, slots=False)
class Platform(Component, ABC):
    """Reads the names that a course platform gives to students' files."""

    kind = "platform"
    example: ClassVar[Mapping[str, str | None]] = {}
    """The paths of a small export, each with its submission or None. The conformance checks scan it."""
    is_distinctive: ClassVar[bool] = True
    """Set it to False if people make similar names by hand. A roster or another platform may then overrule it."""

    @abstractmethod
    def uploads(self, folder: ExportItem) -> Iterator[Upload]:
        """Yield an upload for each item that fits the platform. A scan asks this of folders of every kind."""

    def is_sure(self, folder: ExportItem, uploads: Sequence[Upload]) -> bool:
        """Return False if these uploads' names may mean something else. The scan then asks the user."""
        return True

    def skipped(self, folder: ExportItem) -> Mapping[str, str]:
        """Return the reason for each path in the folder that holds no student's work, such as a teacher's feedback."""
        return {}

    def needs(self, name: str) -> bool:
        """Return whether `uploads` reads the text of a file with this name. Archives keep no other text but code."""
        return False
