"""Nothing that scores a row out of fold has learned from any of that row's code."""

import re
from pathlib import Path

import numpy as np
import pytest

import aicd
from aicd.detector.fitted import FittedModel
from aicd.detector.postprocessing import fit_all
from aicd_plugins.augmenters.splice.augmenter import Splice
from aicd_plugins.ensemblers.stack import Stack
from aicd_plugins.postprocessors.temperature import Temperature


def originals(rows):
    return set(re.findall(r"def (f\w+)", "".join(rows.code)))


def join_pairs(_, rows, rng):
    return aicd.Rows.concat([rows, rows.with_columns(code=rows.code + rng.permutation(rows.code))])


@pytest.fixture
def settings(sample_records, write_jsonl):
    """Each owner has parts of several groups."""
    records = sample_records(120, ("human", "machine", "hybrid"))
    records = [it | {"owner": f"o{(at + 1) // 12}"} for at, it in enumerate(records)]
    return {
        "classes": ["human", "machine", "hybrid"],
        "data": {"type": "table", "path": str(write_jsonl(Path("rows.jsonl"), records))},
        "ensemble": {"type": "stack", "head": "logistic", "folds": 3},
        "members.ngrams.phases.main.sampler": "natural",
        "postprocessors.threshold": None,
        "postprocessors.scale": "temperature",
    }


@pytest.mark.parametrize("fold_by", ["group", "owner"])
def test_a_row_made_from_several_stays_on_one_side_of_each_fold(settings, fold_by, monkeypatch):
    pairs, fit, score = [], FittedModel.fit, FittedModel.score
    monkeypatch.setattr(Splice, "augment", join_pairs)
    monkeypatch.setattr(FittedModel, "fit", lambda *it: pairs.append([it[1]]) or fit(*it))
    monkeypatch.setattr(FittedModel, "score", lambda *it: pairs[-1].append(it[1]) or score(*it))
    aicd.run("quickstart", settings=settings | {"augmenters.pairs": "splice", "ensemble.fold_by": fold_by})
    (everything, *_), *folds = pairs
    assert sum(len(held) for _, _, held, *_ in folds) == len(everything) == 2 * len(originals(everything))
    for trained, _, held, *_ in folds:
        held_groups = everything.where({"group": held["group"], "augmenter": [""]})
        assert not originals(trained) & (originals(held) | originals(held_groups))


@pytest.mark.parametrize("folds", [0, 3])
def test_postprocessors_learn_from_an_ensembler_that_never_saw_the_row(settings, folds, monkeypatch):
    """This ensembler gives a probability of 1 to exactly the rows that it was fitted on."""
    learned, seen = {}, []
    monkeypatch.setattr(Stack, "fit", lambda self, rows, _: learned.update({id(self): originals(rows)}))

    def combine(self, rows, _):
        knows = [bool(originals(row) & learned[id(self)]) for row in rows.batches(1)]
        return np.where(np.array(knows)[:, None], np.eye(3)[0], 1 / 3)

    monkeypatch.setattr(Stack, "combine", combine)
    monkeypatch.setattr(Splice, "augment", join_pairs)
    monkeypatch.setattr(Temperature, "fit", lambda _, __, decisions: seen.append(decisions.probabilities))
    aicd.run("quickstart", settings=settings | {"augmenters.pairs": "splice", "ensemble.folds": folds})
    assert seen[0].max() == 1 / 3


def test_each_postprocessor_is_fitted_on_the_output_of_the_one_before():
    rng = np.random.default_rng(0)
    labels = rng.integers(2, size=2000)
    odds = 6 * rng.normal(2 * labels - 1)
    decisions = aicd.Decisions.most_likely(aicd.Classes(), 1 / (1 + np.exp(np.stack([odds, -odds], axis=1))))
    fitted, _ = fit_all({"first": Temperature(), "second": Temperature()}, aicd.Rows({"label": labels}), decisions)
    assert [it.temperature for it in fitted.values()] == pytest.approx([3, 1], rel=0.1)
