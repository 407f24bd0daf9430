"""The interface of a course platform, which tells which student submitted each file of an export."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar, NamedTuple, Protocol

import attrs

from aicd.core.component import Component

# File systems allow 255 characters in a name. A zip allows far more, which would make patterns slow.
NAME_LENGTH = 300


class ExportItem(Protocol):
    """A file, folder or archive in the scanned input."""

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
        """Yield each item whose name starts with a match of the pattern, ignoring case, and the match."""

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
    """Its path, relative to the export's folder."""
    submission: str
    """The name of its submission, which all of that student's uploads share."""
    people: tuple[Person, ...] = ()
    """The student, or each member of a group. It is empty if the export doesn't say who they are."""
    is_unique: bool = attrs.field(default=True, kw_only=True)
    """Whether this submission's name identifies the same student in other folders, such as another section's."""
    attempt: int = attrs.field(default=0, kw_only=True)
    """The attempt's number. A later attempt's files replace earlier ones that have the same `file_name`."""
    file_name: str = attrs.field(default="", kw_only=True)
    """The part of the name that the student chose."""


@attrs.define(kw_only=True, slots=False)
class Platform(Component, ABC):
    """Recognises a course platform's export by its file names, and assigns the files to students."""

    kind = "platform"
    example: ClassVar[Mapping[str, str | None]] = {}
    """An example export for the conformance checks: each path, with its submission's name or None."""
    is_distinctive: ClassVar[bool] = True
    """Set it to False if people make similar names by hand. A roster or another platform may then overrule it."""

    @abstractmethod
    def uploads(self, folder: ExportItem) -> Iterator[Upload]:
        """Yield an upload for each item that follows the platform's naming.

        A scan calls this on all kinds of folder.
        """

    def is_sure(self, folder: ExportItem, uploads: Sequence[Upload]) -> bool:
        """Return False if these uploads' names are ambiguous. The scan then asks the user."""
        return True

    def skipped(self, folder: ExportItem) -> Mapping[str, str]:
        """Return the reason for each path in the folder that holds no student's work, such as a teacher's feedback."""
        return {}

    def needs(self, name: str) -> bool:
        """Return whether `uploads` reads a file with this name. Other non-code files in archives are not kept."""
        return False
