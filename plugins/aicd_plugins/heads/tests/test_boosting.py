import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.ensemble import HistGradientBoostingClassifier

from aicd import Classes, Examples, InputError, Rows
from aicd_plugins.heads.boosted import BoostedTrees

FEATURES = np.random.default_rng(0).normal(size=(400, 4)).astype(np.float32)
CLASSES = Classes(["human", "b", "c"])


def fitted(labels, features=FEATURES):
    head = BoostedTrees(rounds=15)
    head.fit(Examples(Rows({"label": labels}, CLASSES), [features]), np.random.default_rng(0))
    return head


@pytest.mark.parametrize("labels", [2 * (FEATURES[:, 0] * FEATURES[:, 1] > 0), FEATURES[:, :3].argmax(axis=1)])
def test_the_saved_arrays_score_as_scikit_learn_does(labels, tmp_path, monkeypatch):
    forests, fit = [], HistGradientBoostingClassifier.fit
    monkeypatch.setattr(HistGradientBoostingClassifier, "fit", lambda *it: forests.append(fit(*it)) or forests[-1])
    fitted(labels).save(tmp_path)
    reloaded = BoostedTrees(rounds=15)
    reloaded.load(tmp_path)
    found = reloaded.predict_proba(FEATURES)[:, np.unique(labels)]
    np.testing.assert_allclose(found, forests[0].predict_proba(FEATURES), atol=1e-9)


def test_contributions_add_up_and_name_the_feature_that_matters():
    head, rows = fitted((FEATURES[:, 2] > 0).astype(int)), np.array([[0, 0, 2, 0], [0, 0, -2, 0]], dtype=np.float32)
    machine, human = (head.contributions(row[None], 0)[1] for row in rows)
    odds = np.diff(np.log(head.predict_proba(rows)[:, :2]))[:, 0]
    assert (machine.argmax(), human.argmin()) == (2, 2)
    assert machine.sum() - human.sum() == pytest.approx(odds[0] - odds[1])


def test_sparse_features_are_refused():
    with pytest.raises(InputError, match="logistic"):
        fitted(np.arange(400) % 2, csr_array(FEATURES))


def test_a_missing_value_goes_the_way_that_was_learned():
    labels = np.arange(len(FEATURES)) % 2
    features = np.where(labels[:, None], np.nan, FEATURES)
    assert np.array_equal(fitted(labels, features).predict_proba(features).argmax(axis=1), labels)
