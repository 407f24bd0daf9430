import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn import linear_model

from aicd import Classes, Examples, Rows
from aicd_plugins.heads.logistic.columns import class_contrast
from aicd_plugins.heads.logistic.head import LogisticRegression


def problem(class_count):
    rng = np.random.default_rng(0)
    features = (rng.normal(size=(300, 6)) * (rng.random((300, 6)) < 0.5)).astype(np.float32)
    labels = (features[:, :class_count] + rng.normal(size=(300, class_count))).argmax(axis=1)
    weights = rng.uniform(0.5, 1.5, 300)
    classes = Classes(["human", "b", "c"][:class_count])
    return features, Rows({"label": labels, "weight": weights / weights.mean()}, classes)


def fitted(rows, blocks, **options):
    head = LogisticRegression(c=1.0)
    head.fit(Examples(rows, blocks, **options), np.random.default_rng(0))
    return head


@pytest.mark.parametrize("class_count", [2, 3])
@pytest.mark.parametrize("memory_bytes", [0, 10**9])
def test_it_matches_scikit_learn_from_memory_or_disk(class_count, memory_bytes, monkeypatch):
    monkeypatch.setattr("aicd.core.examples.BLOCK_BYTES", 1)
    features, rows = problem(class_count)
    head = fitted(rows, [csr_array(features[:100]), csr_array(features[100:])], memory_bytes=memory_bytes)
    peer = linear_model.LogisticRegression(C=1.0, tol=1e-8).fit(features, rows.labels, rows.weights)
    np.testing.assert_allclose(head.predict_proba(features), peer.predict_proba(features), atol=3e-3)


def test_dense_features_may_have_any_scale():
    features, rows = problem(2)
    rescaled = np.hstack([features * [1e3, 1e-3, 1, 1, 1, 1] + [500, 0, 0, 0, 0, 0], np.full((300, 1), 7)])
    expected = fitted(rows, [features]).predict_proba(features)
    np.testing.assert_allclose(fitted(rows, [rescaled]).predict_proba(rescaled), expected, atol=3e-3)


def test_a_class_without_rows_keeps_its_column(tmp_path):
    features, rows = problem(2)
    head, reloaded = (
        fitted(Rows(rows.columns, Classes(["human", "b", "c"])), [features]),
        LogisticRegression(),
    )
    head.save(tmp_path)
    reloaded.load(tmp_path)
    assert head.predict_proba(features)[:, 2].max() < 0.01
    assert np.array_equal(reloaded.predict_proba(features), head.predict_proba(features))


def test_a_sparse_feature_of_one_group_gets_no_weight():
    features = csr_array(np.array([[1, 1, 0]] * 9 + [[1, 0, 0], [0, 0, 1], [0, 0, 1]], dtype=np.float32))
    head = fitted(Rows({"label": [1] * 10 + [0, 0], "group": ["a"] * 9 + ["b", "c", "d"]}), [features])
    columns, weights = head.contributions(features[:1], 0)
    assert (columns.tolist(), np.sign(weights).tolist()) == ([0, 1], [1, 0])


def test_contrast_favours_the_feature_that_one_class_holds():
    features = csr_array(np.array([[1, 1], [0, 1], [1, 1], [0, 0], [1, 0], [0, 1]] * 20, dtype=np.float32))
    scale = class_contrast(Examples(Rows({"label": [1, 0] * 60}), [features]), np.arange(2), 0.5)
    assert scale[0] > 1 > scale[1]
