"""Large files that training never changes, such as the base model under LoRA.

A run's checkpoints only record where such files came from. A detector holds one copy in `shared/`, however many voters
use it, so that opening the detector downloads nothing.
"""

from pathlib import Path

import attrs

from aicd.core.errors import InputError
from aicd.detector.manifest import MANIFEST, ORIGIN
from aicd.output.files import read_json, write_json

_REFERENCE = "shared.json"


@attrs.frozen
class Shared:
    """A file or folder that a component refers to in `save`, and writes in `save_shared`."""

    name: str
    """Its name within a detector. Items with the same name are stored once."""
    origin: str
    """Where to read it from now."""

    def path_in(self, detector: Path) -> Path:
        return detector / "shared" / Path(self.name).name

    def save(self, folder: Path) -> None:
        write_json(folder / _REFERENCE, {"name": self.name})
        write_json(folder / ORIGIN, {"origin": self.origin})

    @classmethod
    def load(cls, folder: Path) -> "Shared | None":
        """Return the reference that `save` wrote to this folder, or None.

        It prefers a detector's copy to the origin.
        """
        if not (folder / _REFERENCE).is_file():
            return None
        shared, parents = cls(read_json(folder / _REFERENCE)["name"], ""), folder.resolve().parents
        for parent in parents:
            if (parent / MANIFEST).is_file():
                if not shared.path_in(parent).exists():
                    raise InputError(f"{shared.path_in(parent)} is missing.")
                return cls(shared.name, str(shared.path_in(parent)))
            if parent.name == "checkpoints":
                if (copy := shared.path_in(parent.parent / "detector")).exists():
                    return cls(shared.name, str(copy))
                break
        return cls(shared.name, read_json(folder / ORIGIN)["origin"])
