"""The saved result of a run. Every command and the Python API score code through it."""

import os
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path

import attrs
import numpy as np

from aicd.code.languages import EXTENSIONS, LANGUAGES, language_column
from aicd.core.decisions import Decisions, Evidence
from aicd.core.errors import InputError, unknown
from aicd.core.identity import keys_of
from aicd.core.interfaces import Ensembler, PostProcessor
from aicd.core.rows import Array, Classes, Rows
from aicd.detector.checkpoint import FOR_TRAINING_ONLY, Checkpoint
from aicd.detector.manifest import MANIFEST, read_settings, write_manifest
from aicd.detector.postprocessing import apply_all, load_all, save_all
from aicd.detector.votes import votes_of
from aicd.output.files import replacing
from aicd.recipe.convert import structure, unstructure
from aicd.recipe.schema import components

DEFAULT = "fast"
BUNDLED = Path(__file__).parent / "bundled"

_SEEN = "seen.npy"


@attrs.frozen(kw_only=True)
class Measured:
    """How often the run's report rows, which nothing was fitted on, were called `likely-machine`."""

    human_rows: int
    false_positive_rate: float
    other_rows: int
    recall: float
    recall_on: dict[str, float] = attrs.field(factory=dict)
    """The recall on each kind of code that the recipe's `recall_on` names, as a mean over its sources."""


@attrs.frozen(kw_only=True)
class Settings:
    notice: str = ""
    classes: Classes
    languages: tuple[str, ...] = LANGUAGES
    """The languages in which it gives verdicts."""
    voters: tuple[str, ...]
    ensemble: Ensembler
    postprocessors: dict[str, PostProcessor]
    measured: Measured | None = None


class Detector:
    """Scores code: its voters give probabilities, its ensembler joins them, and its post-processors decide."""

    def __init__(self, name: str, settings: Settings, voters: Mapping[str, Checkpoint], seen: Array) -> None:
        self.name = name
        self.settings = settings
        self.task = settings.classes
        self.voters = dict(voters)
        self._seen = seen

    def __repr__(self) -> str:
        return f"Detector({self.name!r}, classes={self.classes})"

    @property
    def classes(self) -> tuple[str, ...]:
        """The class names, in the order of the labels and of the probabilities' columns."""
        return self.task.names

    @property
    def false_positive_limit(self) -> float | None:
        """The share of human code that `likely-machine` is calibrated to stay within. None if it isn't calibrated."""
        limits = (it.false_positive_limit for it in reversed(self.settings.postprocessors.values()))
        return next((limit for limit in limits if limit is not None), None)

    def predict_proba(self, code: Iterable[str], languages: Iterable[str | None] | None = None) -> Array:
        """The probability of each class for each text, as an array of rows x classes."""
        return self.decide(self._rows(code, languages)).probabilities

    def predict(self, code: Iterable[str], languages: Iterable[str | None] | None = None) -> Array:
        """Each row's class id, after the post-processors."""
        return self.decide(self._rows(code, languages)).labels

    def decide(self, rows: Rows) -> Decisions:
        """Decisions on rows that have a `code` column, and perhaps a `language`."""
        rows = self.inputs(rows)
        return self.decide_from_votes(rows, votes_of(self.voters, rows))

    def inputs(self, rows: Rows) -> Rows:
        """The rows with only `code` and `language`, so that no decision can depend on a label or other metadata."""
        # A language that the detector never trained on counts as unknown, even if a later aicd has a lexer for it.
        untrained = EXTENSIONS.keys() - self.settings.languages
        languages = ["other" if language in untrained else language for language in language_column(rows.languages)]
        return Rows({"code": rows.cleaned().code, "language": languages}, self.task)

    def decide_from_votes(self, rows: Rows, votes: Mapping[str, Array]) -> Decisions:
        return apply_all(self.settings.postprocessors, rows, combine(self.settings, self.voters, rows, votes))

    def explain(self, code: str, language: str | None = None, limit: int = 5) -> list[Evidence]:
        """The strongest evidence for machine, then that for human. Voters that can't explain add none."""
        row = self.inputs(self._rows([code], [language]))
        influence = self.settings.ensemble.influence(row, votes_of(self.voters, row))
        merged: dict[str, Evidence] = {}
        for name, voter in self.voters.items():
            for it in voter.model.explain(row, 2 * limit):
                earlier = merged[it.text].weight if it.text in merged else 0.0
                merged[it.text] = attrs.evolve(it, weight=earlier + it.weight * influence[name])
        sign = -1 if any(it.reverses for it in self.settings.postprocessors.values()) else 1
        ranked = sorted(
            (attrs.evolve(it, weight=sign * it.weight) for it in merged.values()), key=lambda it: -abs(it.weight)
        )
        return [it for it in ranked if it.weight > 0][:limit] + [it for it in ranked if it.weight < 0][:limit]

    def has_seen(self, rows: Rows) -> Array:
        """For each row, whether the detector was trained or tuned on its code."""
        return np.isin(rows["key"] if "key" in rows else keys_of(rows.code), self._seen)

    def with_measured(self, measured: Measured | None) -> "Detector":
        """A copy that records these error rates."""
        return Detector(self.name, attrs.evolve(self.settings, measured=measured), self.voters, self._seen)

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write the detector to a new folder."""
        if Path(folder).exists():
            raise InputError(f"{folder} exists already.")
        with replacing(Path(folder)) as draft:
            for name, voter in self.voters.items():
                shutil.copytree(
                    voter.folder, draft / "voters" / name, ignore=shutil.ignore_patterns(*FOR_TRAINING_ONLY)
                )
            self.settings.ensemble.save(draft / "ensemble")
            save_all(self.settings.postprocessors, draft)
            np.save(draft / _SEEN, self._seen)
            every_setting = {"": self.settings} | {name: voter.settings for name, voter in self.voters.items()}
            parts = [part for _, part in components(every_setting)]
            write_manifest(draft, unstructure(self.settings, saved=True), parts)

    def _rows(self, code: Iterable[str], languages: Iterable[str | None] | None) -> Rows:
        if isinstance(code, str | bytes):
            raise InputError("Give a list of texts, such as [code], not one text.")
        texts = list(code)
        for text in texts:
            if not isinstance(text, str):
                raise InputError(f"Each row of code must be a str, not {type(text).__name__}.")
        if languages is None or isinstance(languages, str):
            languages = [languages] * len(texts)
        names = [name if isinstance(name, str) else "" for name in languages]
        return Rows({"code": texts, "language": names}, self.task)


def combine(settings: Settings, voters: Mapping[str, Checkpoint], rows: Rows, votes: Mapping[str, Array]) -> Decisions:
    """The ensemble's decisions, before the post-processors."""
    priors = settings.ensemble.priors({name: voter.priors for name, voter in voters.items()})
    probabilities = settings.ensemble.combine(rows, votes) if len(rows) else np.empty((0, len(settings.classes)))
    return Decisions.most_likely(settings.classes, probabilities, priors)


def load(detector: str | os.PathLike[str] = DEFAULT, *, int8: bool = False) -> Detector:
    """Open a bundled detector by name, a detector's folder, or a run's folder.

    With `int8`, gradient members run on the CPU with 8-bit weights, which is quicker and not exact.
    """
    opened = _open(detector)
    for voter in opened.voters.values() if int8 else ():
        voter.model = voter.model.in_int8()
    return opened


def _open(detector: str | os.PathLike[str]) -> Detector:
    folder = _find(os.fspath(detector))
    try:
        settings = structure(read_settings(folder), Settings)
        settings.ensemble.load(folder / "ensemble")
        load_all(settings.postprocessors, folder)
        voters = {name: Checkpoint(folder / "voters" / name, settings.classes) for name in settings.voters}
        for voter in voters.values():
            voter.model  # noqa: B018 - A fault must show now, and not at the first prediction.
        return Detector(os.fspath(detector), settings, voters, np.load(folder / _SEEN, allow_pickle=False))
    except InputError as error:
        raise InputError(f"Can't open the detector {detector}: {error}") from error
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"Can't open the detector {detector}: it is damaged ({error!r}).") from error


def _find(name: str) -> Path:
    bundled = {manifest.parent.name: manifest.parent for manifest in BUNDLED.glob(f"*/{MANIFEST}")}
    # A bundled name wins, so that a folder called `fast` among scanned code can't stand in for it.
    if name in bundled:
        return bundled[name]
    path = Path(name).expanduser()
    for folder in (path, path / "detector"):
        if (folder / MANIFEST).is_file():
            return folder
    if path.exists():
        raise InputError(f"{name} is not a detector's folder: it has no {MANIFEST}.")
    raise InputError(f"There is no folder {name}, and it is an {unknown('bundled detector', name, bundled)}")
