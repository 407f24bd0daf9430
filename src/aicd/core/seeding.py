"""An independent random stream for each named piece of work, so that changing one doesn't affect the others."""

import zlib

import attrs
import numpy as np


@attrs.frozen
class Seed:
    """A named random stream. Derive one with `/`, as in `Seed(42) / "codet5" / "mining"`."""

    root: int
    path: tuple[int, ...] = ()

    def __truediv__(self, name: str | int) -> "Seed":
        return Seed(self.root, (*self.path, zlib.crc32(str(name).encode())))

    def rng(self) -> np.random.Generator:
        return np.random.default_rng(np.random.SeedSequence(self.root, spawn_key=self.path))

    def __int__(self) -> int:
        return int(self.rng().integers(2**31))
