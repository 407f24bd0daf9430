"""Data in memory, components without a package, and the scikit-learn classifier."""

import pickle
import subprocess
import sys
from pathlib import Path

import attrs
import datasets
import numpy as np
import pandas as pd
import pyarrow
import pytest
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV, GroupKFold, cross_val_score

import aicd
from aicd_plugins.heads.logistic.head import LogisticRegression

SMALL = {"members.ngrams.encoder.bits": 10}
FORMS = {
    "records": lambda frame: frame.to_dict("records"),
    "columns": lambda frame: {name: frame[name].to_numpy() for name in frame},
    "frame": lambda frame: frame.convert_dtypes().set_index(frame.index[::-1]),
    "arrow": pyarrow.Table.from_pandas,
    "dataset": lambda frame: datasets.Dataset.from_pandas(frame).with_format("numpy"),
    "stream": lambda frame: datasets.Dataset.from_pandas(frame).to_iterable_dataset(),
    "class label": lambda frame: datasets.Dataset.from_pandas(
        frame.assign(label=(frame.label == "human").astype(int))
    ).cast_column("label", datasets.ClassLabel(names=["machine", "human"])),
}


@pytest.fixture(scope="module")
def frame(sample_records):
    frame = pd.DataFrame(sample_records(120, seed=5))
    frame.loc[3, "language"] = None
    return frame


def counting(mark):
    @attrs.define(kw_only=True, slots=False)
    class Marks(aicd.FeatureEncoder):
        scale: int = 1

        def encode(self, rows):
            return np.array([[self.scale * code.count(mark), len(code)] for code in rows.code], dtype=float)

    return Marks


@pytest.mark.parametrize("form", FORMS)
def test_a_table_in_memory_gives_what_its_file_gives(form, frame, ngram_run):
    frame.to_parquet("rows.parquet")
    table, detector = FORMS[form](frame), ngram_run.detector
    assert aicd.evaluate(table, ngram_run) == aicd.evaluate("rows.parquet", ngram_run)
    assert aicd.predict(table, "labels.csv", detector) == len(frame)
    assert (detector.predict_proba(table) == detector.predict_proba(list(frame.code), list(frame.language))).all()


def test_a_run_on_tables_is_the_run_on_their_files(frame):
    splits = {"train": frame[:80], "validation": frame[80:]}
    Path("data").mkdir()
    for name, rows in splits.items():
        rows.to_parquet(f"data/{name}.parquet")
    as_datasets = datasets.DatasetDict({name: datasets.Dataset.from_pandas(it) for name, it in splits.items()})
    runs = [
        aicd.run("ngrams", data="data", settings=SMALL, out="files"),
        aicd.run("ngrams", data=as_datasets, settings=SMALL, out="datasets"),
        aicd.run("ngrams", {"data": splits}, settings=SMALL, out="overlay"),
    ]
    assert len({(run.folder / "predictions.csv").read_text() for run in runs}) == 1
    with pytest.raises(aicd.InputError, match="ran on data in memory"):
        aicd.run("overlay/recipe.toml")


def test_columns_are_mapped_and_audited_in_memory(frame, ngram_run):
    renamed = frame.rename(columns={"code": "text", "label": "who"})
    audit = aicd.audit_detector(renamed, ngram_run, columns={"code": "text", "label": "who"}, rewritten_rows=0)
    assert audit["sections"][0]["all"]["auroc"]["value"] > 0.95
    recipe = {"members": {"m": {"encoder": counting("_")(), "head": "logistic"}}}
    assert aicd.audit_recipe(recipe, data=frame, by=["group"], folds=2, rewritten_rows=0)["rows"] > 100


@pytest.mark.parametrize("table", [pd.DataFrame({"text": ["x = 1"]}), {"text": ["x = 1"]}, {"a": "x = 1"}])
def test_column_names_are_never_scored(table, ngram_run):
    with pytest.raises(aicd.InputError, match="code"):
        ngram_run.detector.predict(table)


def test_numpy_numbers_are_settings():
    head = LogisticRegression(c=np.float32(0.1), pool_rare=np.True_)
    recipe = aicd.check("quickstart", settings={"seed": np.int64(3), "members.ngrams.head": head})
    assert (recipe.seed, recipe.members["ngrams"].head) == (3, LogisticRegression(c=0.1, pool_rare=True))
    with pytest.raises(aicd.InputError, match="seed: must be a whole number"):
        aicd.check("quickstart", settings={"seed": np.float64(2.5)})


def test_a_redefined_class_is_trained_anew_and_needs_registering_elsewhere(frame, caplog):
    caplog.set_level("INFO")
    first, second = counting("_"), counting("+")
    for index, (cls, is_reused) in enumerate([(first, False), (first, True), (second, False)]):
        caplog.clear()
        settings = {"members.ngrams.encoder": cls(), "members.ngrams.encoder.scale": 2, "notice": str(index)}
        run = aicd.run("ngrams", data=frame, settings=settings, out=f"run{index}")
        assert ("Reusing" in caplog.text) == is_reused
    assert run.detector.voters["ngrams.main.best"].model.encoder == second(scale=2)
    assert aicd.load("run0").voters["ngrams.main.best"].model.encoder == first(scale=2)
    elsewhere = subprocess.run([sys.executable, "-c", "import aicd; aicd.load('run2')"], capture_output=True, text=True)
    assert "aicd.register(Marks)" in elsewhere.stderr


def test_settings_or_state_that_would_be_lost_are_refused(frame):
    class OwnInit(counting("_")):
        def __init__(self, size=3):
            self.size = size

    class Forgetful(counting("_")):
        def fit(self, rows):
            self.scale_of_rows = len(rows)

    for encoder, message in ((OwnInit(), "__init__ of its own"), (Forgetful(), "`scale_of_rows` in `fit`")):
        with pytest.raises(aicd.InputError, match=message):
            aicd.run("ngrams", data=frame, settings={"members.ngrams.encoder": encoder})


def test_the_classifier_is_cross_validated_and_searched(frame):
    classifier = aicd.Classifier(settings=SMALL)
    assert cross_val_score(classifier, list(frame.code), frame.label, cv=2, scoring="roc_auc").min() > 0.95
    grid = {"members__ngrams__encoder": [counting("@")(), counting("_")()], "members.ngrams.head.c": np.array([1.0])}
    search = GridSearchCV(aicd.Classifier(), grid, cv=GroupKFold(2), scoring="neg_log_loss", error_score="raise")
    search.fit(frame, frame.label, groups=frame.group)
    assert search.best_index_ == 1
    assert clone(search.best_estimator_).get_params()["members__ngrams__head__c"] == 1
    assert classifier.settings == SMALL


@pytest.mark.parametrize(("values", "human"), [((0, 1), None), (("Human", "ai"), None), ((7, -1), 7), ((1, 0), 1)])
def test_the_classifier_answers_in_the_values_of_y_and_pickles(frame, values, human):
    y = np.where(frame.label == "human", *values)
    table = frame.assign(label=frame.label[::-1].to_numpy())  # Only y may give the labels.
    classifier = pickle.loads(pickle.dumps(aicd.Classifier(settings=SMALL, human=human).fit(table, y)))
    assert (classifier.predict(frame) == y).all()
    assert (classifier.classes_[classifier.predict_proba(frame).argmax(axis=1)] == y).all()
    assert classifier.classes_[classifier.detector_.task.human_id] == values[0]


def test_the_classifier_asks_which_value_is_human(frame):
    with pytest.raises(aicd.InputError, match="which value of y means human"):
        aicd.Classifier().fit(frame.code, np.where(frame.label == "human", "a", "b"))


def test_a_class_without_a_package_is_swept_and_searched(frame):
    recipe = {"members": {"mine": {"encoder": counting("_")(), "head": "logistic"}}}
    aicd.sweep(recipe, data=frame, grid={"members.mine.encoder.scale": [1, 2]}, seeds=1, out="sweep")
    assert len(list(Path("sweep").glob("*/metrics.json"))) == 2
    search = GridSearchCV(aicd.Classifier(recipe), {"members__mine__head__c": np.logspace(-1, 1, 2)}, cv=2)
    search.fit(frame, frame.label).best_estimator_.detector_.save("best")
    assert search.best_score_ > 0.6


def test_the_cells_of_one_row_are_never_scored(frame, ngram_run):
    with pytest.raises(aicd.InputError, match="one row of a table"):
        ngram_run.detector.predict(frame.iloc[0])
