"""The `detector` encoder."""

from hashlib import sha256
from pathlib import Path
from typing import ClassVar

import attrs
import numpy as np

from aicd import (
    Array,
    Classes,
    Detector,
    FeatureEncoder,
    Features,
    InputError,
    Rows,
    Shared,
    in_classes,
    learned,
    load,
    transient,
)

_PROBES = ["def add(a, b):\n    return a + b\n", "// Count down.\nwhile (n--) { puts(s); }\n"]


@attrs.define(kw_only=True, slots=False)
class DetectorScores(FeatureEncoder):
    """Gives the log-probabilities of another detector. `name` is anything that `--detector` accepts.

    They are rescaled as if the classes were equally common, as a scan's scores are.
    """

    copied_paths: ClassVar[tuple[str, ...]] = ("name",)

    name: str

    # A run's checkpoint only refers to the detector, so its scores on `_PROBES` are kept to detect a change.
    probe_scores: Array = learned()
    _shared: Shared | None = transient()
    _detector: Detector | None = transient()

    @property
    def parallel(self) -> bool:
        return False

    @property
    def gives_class_scores(self) -> bool:
        return True

    def prepare(self) -> None:
        self._opened()

    def seen_keys(self) -> Array:
        return self._opened().seen_keys

    def encode(self, rows: Rows) -> Features:
        decisions = self._opened().decide(rows)
        if len(rows.classes) == 2:
            return in_classes(np.column_stack([1 - decisions.scores, decisions.scores]), Classes(), rows.classes)
        odds = decisions.probabilities / np.maximum(decisions.priors, 1e-9)
        return in_classes(odds / odds.sum(axis=1, keepdims=True), decisions.classes, rows.classes)

    def save(self, folder: Path) -> None:
        self.probe_scores = self._opened().predict_proba(_PROBES)
        super().save(folder)
        self._pointer().save(folder)

    def save_shared(self, detector: Path) -> None:
        if not (copy := self._pointer().path_in(detector)).exists():
            self._opened().save(copy)

    def load(self, folder: Path) -> None:
        super().load(folder)
        self._shared = Shared.load(folder)
        if not self._shared:
            raise InputError(f"{folder} doesn't say where its detector is. Add --retrain.")
        scores = self._opened().predict_proba(_PROBES)
        is_own_copy = Path(self._shared.origin).name == self._shared.name
        same = scores.shape == self.probe_scores.shape and np.allclose(scores, self.probe_scores, atol=0.01)
        if not (same or is_own_copy):
            raise InputError(f"The detector {self.name} has changed since {folder} was saved. Add --retrain.")

    def _pointer(self) -> Shared:
        return self._shared or Shared(sha256(self.name.encode()).hexdigest()[:32], self.name)

    def _opened(self) -> Detector:
        self._detector = self._detector or load(self._pointer().origin)
        return self._detector
