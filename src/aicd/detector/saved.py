"""The saved result of a run. Every command and the Python API score code through it."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import attrs
import numpy as np

from aicd.code.languages import EXTENSIONS, LANGUAGES, language_column
from aicd.core import registry
from aicd.core.decisions import Decisions, Evidence
from aicd.core.errors import InputError, choices
from aicd.core.identity import keys_of
from aicd.core.in_memory import rows_to_score
from aicd.core.interfaces import Ensembler, PostProcessor
from aicd.core.plugin_calls import call_for_probabilities
from aicd.core.rows import Array, Classes, Rows
from aicd.detector.checkpoint import Checkpoint
from aicd.detector.explaining import explain_rows
from aicd.detector.manifest import MANIFEST, read_settings, write_manifest
from aicd.detector.postprocessing import apply_all, load_all, save_all
from aicd.detector.transformers_voter import PREFIX, TransformersVoter
from aicd.detector.votes import votes_of
from aicd.output.files import read_json, replacing
from aicd.recipe.convert import structure, unstructure
from aicd.recipe.schema import components

DEFAULT = "fast"
BUNDLED = Path(__file__).parent / "bundled"

_SEEN = "seen.npy"


@attrs.frozen(kw_only=True)
class Measured:
    """The false-positive rate and recall of `likely-machine` on the run's report rows, which are held out."""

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
    """A trained detector. Voters give probabilities, an ensembler combines them, and post-processors decide."""

    def __init__(self, name: str, settings: Settings, voters: Mapping[str, Checkpoint], seen: Array) -> None:
        self.name = name
        self.settings = settings
        self.task = settings.classes
        self.voters = dict(voters)
        self.seen_keys = seen
        """The keys of the rows that it was trained or tuned on."""

    def __repr__(self) -> str:
        return f"Detector({self.name!r}, classes={self.classes})"

    @property
    def classes(self) -> tuple[str, ...]:
        """The class names, in the order of the labels and of the probabilities' columns."""
        return self.task.names

    @property
    def false_positive_limit(self) -> float | None:
        """The false-positive rate that `likely-machine` is calibrated to stay within, or None if uncalibrated."""
        limits = (it.false_positive_limit for it in reversed(self.settings.postprocessors.values()))
        return next((limit for limit in limits if limit is not None), None)

    def predict_proba(self, code: Any, languages: Iterable[str | None] | None = None) -> Array:
        """Return the probabilities, as rows x classes. `code` is a list of texts, or a table with a `code` column."""
        return self.decide(rows_to_score(code, languages, self.task)).probabilities

    def predict(self, code: Any, languages: Iterable[str | None] | None = None) -> Array:
        """Return each row's class id, after the post-processors."""
        return self.decide(rows_to_score(code, languages, self.task)).labels

    def decide(self, rows: Rows) -> Decisions:
        """Return the decisions for rows that have a `code` column and, optionally, a `language` column."""
        rows = self.inputs(rows)
        return self.decide_from_votes(rows, votes_of(self.voters, rows))

    def inputs(self, rows: Rows) -> Rows:
        """Return the rows with only `code` and `language`, so that no decision can depend on a label or metadata."""
        # A language that the detector never trained on counts as unknown, even if a later aicd has a lexer for it.
        untrained = EXTENSIONS.keys() - self.settings.languages
        languages = ["other" if language in untrained else language for language in language_column(rows.languages)]
        return Rows({"code": rows.cleaned().code, "language": languages}, self.task)

    def decide_from_votes(self, rows: Rows, votes: Mapping[str, Array]) -> Decisions:
        return apply_all(self.settings.postprocessors, rows, combine(self.settings, self.voters, rows, votes))

    def explain(self, code: str, language: str | None = None, limit: int = 5) -> list[Evidence]:
        """Return the strongest evidence for machine, then that for human. Voters that can't explain add none."""
        return self.explain_rows(rows_to_score([code], [language], self.task), limit)[0]

    def explain_rows(self, rows: Rows, limit: int = 5) -> list[list[Evidence]]:
        """Return the result of `explain` for each row. The rows are encoded together, which is much faster."""
        return explain_rows(self, self.inputs(rows), limit)

    def has_seen(self, rows: Rows) -> Array:
        """Return whether the detector was trained or tuned on each row's code."""
        return np.isin(rows["key"] if "key" in rows else keys_of(rows.code), self.seen_keys)

    def fingerprint(self) -> str:
        """Return a hash of all its settings and weights, which doesn't depend on its name or its folder."""
        with TemporaryDirectory() as scratch:
            self.save(folder := Path(scratch, "detector"))
            return str(read_json(folder / MANIFEST)["checksum"])

    def with_measured(self, measured: Measured | None) -> "Detector":
        """Return a copy that records these error rates."""
        return Detector(self.name, attrs.evolve(self.settings, measured=measured), self.voters, self.seen_keys)

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write the detector to a new folder."""
        if Path(folder).exists():
            raise InputError(f"{folder} exists already. Name a new folder.")
        with replacing(Path(folder)) as draft:
            for name, voter in self.voters.items():
                voter.copy_into(draft, name)
            self.settings.ensemble.save(draft / "ensemble")
            save_all(self.settings.postprocessors, draft)
            np.save(draft / _SEEN, self.seen_keys)
            every_setting = {"": self.settings} | {name: voter.settings for name, voter in self.voters.items()}
            parts = [part for _, part in components(every_setting)]
            write_manifest(draft, unstructure(self.settings, saved=True), parts)


def combine(settings: Settings, voters: Mapping[str, Checkpoint], rows: Rows, votes: Mapping[str, Array]) -> Decisions:
    """Return the ensemble's decisions, before the post-processors."""
    priors = settings.ensemble.priors({name: voter.priors for name, voter in voters.items()})
    shape = len(rows), len(settings.classes)
    probabilities = (
        call_for_probabilities(settings.ensemble.combine, rows, votes, shape=shape) if len(rows) else np.empty(shape)
    )
    return Decisions.most_likely(settings.classes, probabilities, priors)


def load(detector: str | os.PathLike[str] = DEFAULT, *, int8: bool = False, fp32: bool = False) -> Detector:
    """Open a bundled detector by name, the folder of a detector, a run or a checkpoint, or `hf:NAME_OR_FOLDER`.

    Gradient members score in bf16 where that is faster. `fp32` forces full precision. With `int8` they run on the CPU
    with 8-bit weights, which is the fastest there and the least precise.
    """
    if int8 and fp32:
        raise InputError("Choose int8 or fp32, and not both.")
    if isinstance(detector, str) and detector.startswith(PREFIX):
        return _open_classifier(detector)
    opened = open_folder(detector)
    with _opening(detector):
        for voter in opened.voters.values():
            voter.model  # noqa: B018 - Load it now, so that a damaged model fails here.
    for voter in opened.voters.values() if int8 or fp32 else ():
        voter.model.score_in("int8" if int8 else "fp32")
    return opened


def _open_classifier(name: str) -> Detector:
    voter = TransformersVoter(name)
    notice = "aicd doesn't know this classifier's training data, so it can't warn of rows that it has seen."
    settings = _single_voter_settings("classifier", voter, notice=notice)
    return Detector(voter.name, settings, {"classifier": voter}, voter.model.parts.encoder.seen_keys())


def _open_checkpoint(name: str, folder: Path) -> Detector:
    """Open one of a finished run's checkpoints, or one of a detector's voters, as a detector."""
    with _opening(name):
        whole = open_folder(folder.parents[1])
        voter = Checkpoint(folder, whole.task)
    settings = _single_voter_settings(
        folder.name, voter, notice=whole.settings.notice, languages=whole.settings.languages
    )
    return Detector(name, settings, {folder.name: voter}, whole.seen_keys)


def _single_voter_settings(name: str, voter: Checkpoint, **more: Any) -> Settings:
    """Return the settings of a detector with only this voter, which decides as the voter does in a run's report."""
    ensemble = registry.default("ensembler")()
    ensemble.fit(Rows({}), {name: np.empty((0, len(voter.classes)))})
    chain = voter.settings.postprocessors
    return Settings(classes=voter.classes, voters=(name,), ensemble=ensemble, postprocessors=chain, **more)


def open_folder(detector: str | os.PathLike[str]) -> Detector:
    """Open a saved detector without loading its voters' models yet."""
    folder = _find(os.fspath(detector))
    if Checkpoint.is_in(folder):
        return _open_checkpoint(os.fspath(detector), folder.resolve())
    with _opening(detector):
        settings = structure(read_settings(folder), Settings)
        settings.ensemble.load(folder / "ensemble")
        load_all(settings.postprocessors, folder)
        voters = {name: Checkpoint(folder / "voters" / name, settings.classes) for name in settings.voters}
        return Detector(os.fspath(detector), settings, voters, np.load(folder / _SEEN, allow_pickle=False))


@contextmanager
def _opening(detector: str | os.PathLike[str]) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"Can't open the detector {detector}: {error}") from error
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"Can't open the detector {detector}: it is damaged ({error!r}).") from error


def _find(name: str) -> Path:
    bundled = {manifest.parent.name: manifest.parent for manifest in BUNDLED.glob(f"*/{MANIFEST}")}
    # A bundled name takes precedence, so that a folder called `fast` among scanned code can't replace it.
    if name in bundled:
        return bundled[name]
    path = Path(name).expanduser()
    for folder in (path, path / "detector"):
        if (folder / MANIFEST).is_file():
            return folder
    if Checkpoint.is_in(path):
        return path
    if path.exists():
        raise InputError(f"{name} is not a detector's folder: it has no {MANIFEST}.")
    raise InputError(f"There is no folder or bundled detector called {name}. {choices(name, bundled)}")
