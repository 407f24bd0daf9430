"""Ask the platform plugins whether a folder is their export, and whose files it contains."""

from functools import cache, cached_property

import attrs

from aicd.core import registry
from aicd.core.errors import InputError
from aicd.core.events import note
from aicd.core.platforms import ExportItem, Platform, Upload
from aicd.core.plugin_calls import blaming


@attrs.frozen(slots=False)
class Export:
    """The uploads that one platform plugin recognises in a folder."""

    option: str
    """The platform's name, which `--group` takes."""
    platform: Platform
    uploads: list[Upload]
    skipped: dict[str, str]
    is_sure: bool

    @cached_property
    def names(self) -> set[str]:
        """The names of the folder's items that the platform recognises."""
        return {path.partition("/")[0] for path in (*(it.path for it in self.uploads), *self.skipped)}

    @cached_property
    def submissions(self) -> set[str]:
        return {it.submission for it in self.uploads}


def platform_names() -> list[str]:
    return [entry.name for entry in registry.entry_points(Platform.kind)]


@cache
def _load(name: str) -> Platform | None:
    try:
        return platform_named(name)
    except InputError as error:
        note(f"Not every platform's exports are recognised: {error}", warning=True)
        return None


def platform_named(name: str) -> Platform:
    with blaming():
        platform = registry.find(Platform.kind, name)()
    assert isinstance(platform, Platform)
    return platform


def platforms() -> dict[str, Platform]:
    """Return the installed platforms that load, by name."""
    return {name: platform for name in platform_names() if (platform := _load(name))}


def is_read_by_a_platform(name: str) -> bool:
    """Return whether a platform reads the files with this name."""
    with blaming():
        return any(platform.needs(name) for platform in platforms().values())


def read_export(option: str, platform: Platform, folder: ExportItem) -> Export:
    with blaming(platform, "uploads"):
        if not (uploads := list(platform.uploads(folder))):
            return Export(option, platform, [], {}, is_sure=False)
        return Export(option, platform, uploads, dict(platform.skipped(folder)), platform.is_sure(folder, uploads))


def exports_of(folder: ExportItem, names: set[str]) -> list[Export]:
    """Return the exports that fit most of the names, or half of them with several students, best first."""
    every = (read_export(option, platform, folder) for option, platform in platforms().items())
    fitting = [it for it in every if 2 * len(it.names) + (len(it.submissions) > 1) > len(names | it.names)]
    return sorted(fitting, key=lambda it: (-len(it.names & names), not it.platform.is_distinctive))
