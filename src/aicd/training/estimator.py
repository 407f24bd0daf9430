"""A recipe as a scikit-learn classifier."""

import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import attrs
import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d

from aicd.core.errors import InputError
from aicd.core.in_memory import InMemory, is_table, rows_to_score
from aicd.core.interfaces import TokenEncoder
from aicd.core.rows import Array, Classes, Rows
from aicd.detector.saved import Detector, load
from aicd.recipe.loading import Layer, check
from aicd.recipe.objects import as_settings, data_settings
from aicd.recipe.schema import Recipe
from aicd.training.ensemble import needs_tune_rows, train
from aicd.training.roles import load_roles
from aicd.training.runs.requirements import prepare_inputs


class Classifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A scikit-learn classifier that trains a recipe on `X` and `y`, for `cross_val_score` and `GridSearchCV`.

    `X` is a list of texts, or a table with a `code` column. `human` is the value in `y` that means human-written, and
    is needed unless `y` has the recipe's class names or ids. `set_params` also takes any of the recipe's keys, with
    `__` or `.` between their names, and keeps them in `settings`.
    """

    def __init__(
        self,
        recipe: Layer = "ngrams",
        overlays: Sequence[Layer] = (),
        settings: Mapping[str, Any] | None = None,
        human: Any = None,
    ) -> None:
        self.recipe = recipe
        self.overlays = overlays
        self.settings = settings
        self.human = human

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        inner = {key.replace(".", "__"): value for key, value in (self.settings or {}).items() if deep}
        return dict(inner | super().get_params(deep=False))

    def set_params(self, **params: Any) -> Self:
        own = super().get_params(deep=False)
        super().set_params(**{key: value for key, value in params.items() if key in own})
        # Shorter keys go first, so that a component is in place before one of its settings changes.
        inner = {key.replace("__", "."): value for key, value in params.items() if key not in own}
        if inner:
            earlier = {key: value for key, value in (self.settings or {}).items() if key not in inner}
            self.settings = earlier | dict(sorted(inner.items(), key=lambda item: item[0].count(".")))
        return self

    def fit(self, X: Any, y: Any, groups: Any = None, unlabelled: Any = None) -> Self:
        """Train on every row, except those that the recipe needs for tuning. `groups` keeps related rows together."""
        y = column_or_1d(y)
        check_classification_targets(y)
        values, positions = np.unique(y, return_inverse=True)
        table = _as_rows(X).with_columns(**({} if groups is None else {"group": np.asarray(groups)}))
        extra = {"splits.unlabelled": "unlabelled"} if unlabelled is not None else {}
        task = _task(values.tolist(), self._checked(table, extra).task, self.human)
        data = {"train": table.with_columns(label=np.array(task.names, dtype=object)[positions])}
        data |= {} if unlabelled is None else {"unlabelled": _as_rows(unlabelled)}
        splits = {"train": "train", "tune": None, "report": None, "report_share": 0}
        changes = {"classes": task.names, "human": task.human, "splits": splits}
        recipe = self._checked(data, changes | extra)
        if not _tunes(recipe):
            recipe = attrs.evolve(recipe, splits=attrs.evolve(recipe.splits, tune_share=0.0))
        prepare_inputs(recipe, [recipe], ())
        with tempfile.TemporaryDirectory(prefix="aicd-fit-") as scratch:
            detector, _ = train(recipe, load_roles(recipe), Path(scratch))
            detector.save(self._new_folder())
        self.detector_: Detector = load(self._folder.name)
        self.classes_ = values
        return self

    def predict_proba(self, X: Any) -> Array:
        """Return the probabilities, with a column for each of `classes_`."""
        check_is_fitted(self)
        return self.detector_.decide(rows_to_score(X, None, self.detector_.task)).probabilities

    def predict(self, X: Any) -> Array:
        """Return a value of `classes_` for each row, after the recipe's post-processors."""
        check_is_fitted(self)
        return np.asarray(self.classes_[self.detector_.decide(rows_to_score(X, None, self.detector_.task)).labels])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.one_d_array = True
        return tags

    def __getstate__(self) -> dict[str, Any]:
        """Include the detector's files in the pickle, since another process may not see its folder."""
        state = {name: it for name, it in vars(self).items() if name not in ("detector_", "_folder")}
        if "_folder" in vars(self):
            folder = Path(self._folder.name)
            state["_files"] = {it.relative_to(folder): it.read_bytes() for it in folder.rglob("*") if it.is_file()}
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update({name: it for name, it in state.items() if name != "_files"})
        if "_files" in state:
            as_settings([self.recipe, *self.overlays, self.settings])  # This registers a notebook's classes.
            folder = self._new_folder().parent
            for name, content in state["_files"].items():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(content)
            self.detector_ = load(folder)

    def _checked(self, data: Any, changes: Mapping[str, Any]) -> Recipe:
        overlays = [self.overlays] if isinstance(self.overlays, str) else self.overlays
        # Drop the recipe's own data first, since its column mapping would not suit `X`.
        own = [("data", None), ("data", data_settings(data)), ("data.columns.split", ""), *changes.items()]
        return check(self.recipe, *overlays, settings=[*(self.settings or {}).items(), *own])

    def _new_folder(self) -> Path:
        """Return a temporary path for the detector, which lasts as long as this classifier."""
        self._folder = tempfile.TemporaryDirectory(prefix="aicd-classifier-")
        return Path(self._folder.name, "detector")


def _as_rows(X: Any) -> Rows:
    """Return `X` as rows. A table keeps its other columns for samplers, except `label`, which only `y` gives."""
    rows = rows_to_score(X, None, Classes())
    if not is_table(X):
        return Rows({"code": rows.code})
    table = Rows.concat([Rows(batch) for batch in InMemory(X).batches("train")])
    return Rows({name: it for name, it in table.columns.items() if name.strip().lower() != "label"})


def _task(values: list[Any], of_recipe: Classes, human: Any) -> Classes:
    """Return the classes, with a name for each value of `y` in the same order."""
    names = [str(value) for value in values]
    if human is not None:
        if human not in values:
            raise InputError(f"human={human!r} is not among the values of y: {', '.join(names)}.")
        return Classes(names, names[values.index(human)])
    if all(isinstance(value, int | float) and 0 <= value < len(of_recipe) for value in values):
        names = [of_recipe.names[int(value)] for value in values]
    names = [next((it for it in of_recipe.names if it.lower() == name.lower()), name) for name in names]
    if of_recipe.human not in names:
        raise InputError(f"Say which value of y means human, as in Classifier(human={values[0]!r}). It has {names}.")
    return Classes(names, of_recipe.human)


def _tunes(recipe: Recipe) -> bool:
    """Return whether the recipe uses tune rows. A gradient member picks its best epoch on them."""
    return needs_tune_rows(recipe) or any(isinstance(it.encoder, TokenEncoder) for it in recipe.members.values())
