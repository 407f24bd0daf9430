"""UdayThalavesh's threshold search and label flip."""

from typing import Literal

import attrs
import numpy as np

from aicd import (
    Classes,
    Decisions,
    PostProcessor,
    Rows,
    SettingError,
    fraction,
    learned,
    macro_f1,
    note,
    positive,
)


@attrs.define(kw_only=True, slots=False)
class Threshold(PostProcessor):
    """Labels a row non-human if 1 - P(human) reaches a threshold, which is tuned for macro-F1 unless it is `fixed`.

    `flip` swaps the two classes afterwards: `always`, `never`, or `auto` if that scores better. Of thresholds that
    score the same, `ties` keeps the `first` (lowest) or the `middle` one (nearest to 0.5).
    """

    start: float = attrs.field(default=0.25, validator=fraction)
    stop: float = attrs.field(default=0.73, validator=fraction)
    step: float = attrs.field(default=0.02, validator=positive)
    fixed: float | None = attrs.field(default=None, validator=fraction)
    flip: Literal["auto", "always", "never"] = "never"
    ties: Literal["first", "middle"] = "middle"

    threshold: float = learned(0.5)
    flipped: bool = learned(False)

    @property
    def learns(self) -> bool:
        return self.fixed is None or self.flip == "auto"

    @property
    def reverses(self) -> bool:
        return self.flipped

    def check(self, classes: Classes) -> None:
        if self.flip != "never" and len(classes) != 2:
            raise SettingError("flip", f"needs two classes, and the recipe has {len(classes)}.")
        if not 0 <= (self.stop - self.start) / self.step <= 10_000:
            raise SettingError("stop", "must be at least `start`, and within 10,000 steps of it.")

    def fit(self, rows: Rows, decisions: Decisions) -> None:
        grid = np.arange(self.start, self.stop + self.step / 2, self.step).round(10).tolist()
        thresholds = [value for value in grid if value <= self.stop] if self.fixed is None else [self.fixed]
        flips = {"auto": (False, True), "always": (True,), "never": (False,)}[self.flip]
        if self.ties == "middle":
            thresholds.sort(key=lambda value: abs(value - 0.5))
        # `max` keeps the earliest of tied choices, so a flip must score strictly better to win.
        choices = [(value, flip) for flip in flips for value in thresholds]
        if self.learns:
            choices = [max(choices, key=lambda choice: macro_f1(rows.labels, _decide(decisions, *choice).labels))]
        self.threshold, self.flipped = choices[0]
        if self.flipped and self.flip == "auto":
            note(
                "Flipping the labels scores better on the tune rows. Either their labels disagree with those of "
                "the train rows, or the model has learned nothing yet.",
                warning=True,
            )

    def apply(self, rows: Rows, decisions: Decisions) -> Decisions:
        return _decide(decisions, self.threshold, self.flipped)

    def summary(self) -> dict[str, float | bool | str]:
        return {"threshold": self.threshold, "flipped": self.flipped}


def _decide(decisions: Decisions, threshold: float, flip: bool) -> Decisions:
    human = decisions.classes.human_id
    others = decisions.probabilities.copy()
    others[:, human] = 0
    reached = others.sum(axis=1) >= threshold
    others[:, human] = -1
    labels = np.where(reached, others.argmax(axis=1), human)
    if flip:
        swapped = decisions.probabilities[:, ::-1]
        return attrs.evolve(decisions, labels=1 - labels, probabilities=swapped, priors=decisions.priors[::-1])
    return attrs.evolve(decisions, labels=labels)
