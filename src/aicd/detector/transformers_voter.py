"""`hf:NAME_OR_FOLDER`: a Transformers classifier as a detector's only voter."""

import re
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from aicd.core import registry
from aicd.core.errors import InputError, needing_extra
from aicd.detector.checkpoint import Checkpoint, Settings
from aicd.detector.member import Parts, create_model
from aicd.recipe.convert import default_name, structure

PREFIX = "hf:"
_SETTING = re.compile(r",(\w+)=")


class TransformersVoter(Checkpoint):
    """A voter that has no folder until its detector is saved. `name` is as in `hf:org/model,human=LABEL_0`."""

    def __init__(self, name: str) -> None:
        model, *pairs = _SETTING.split(name.removeprefix(PREFIX))
        if not model:
            raise InputError(f"Put a model's name or folder after {PREFIX}, as in {PREFIX}org/model.")
        given = {key: int(it) if it.isdecimal() and key == "max_length" else it for key, it in _pairs(pairs)}
        with needing_extra("neural", "A Transformers classifier"):
            table = {"type": default_name("classifier"), "model": model} | given
            encoder: Any = structure(table, registry.default("classifier"))
        # Reports show this name, and an absolute path could reveal a user name.
        self.name = name.replace(model, PurePath(model).name, 1) if PurePath(model).is_absolute() else name
        self.classes = encoder.own_classes()[0]
        self.priors = np.full(len(self.classes), 1 / len(self.classes))
        parts = Parts(encoder=encoder, head=registry.default("untrained_head")())
        self.settings = Settings(parts=parts, epoch=0, priors=tuple(self.priors.tolist()), postprocessors={})
        self.model = create_model(parts, len(self.classes))
        self.encoder_is_stateless = False
        encoder.built()

    def copy_into(self, detector: Path, name: str) -> None:
        with TemporaryDirectory() as scratch:
            self.folder = Path(scratch, name)
            self.write(self.folder, self.model, self.settings, self.model.parts.encoder.seen_keys(), None)
            super().copy_into(detector, name)


def _pairs(words: list[str]) -> list[tuple[str, str]]:
    return list(zip(words[::2], words[1::2], strict=True))
