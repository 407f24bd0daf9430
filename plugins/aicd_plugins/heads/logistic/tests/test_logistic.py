import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn import linear_model

from aicd import Classes, Examples, Rows
from aicd_plugins.heads.logistic.columns import class_contrast, group_consistency, scaled_by_rarity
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


def test_a_habit_of_many_groups_outweighs_the_vocabulary_of_one():
    groups, labels = np.arange(400) // 20, np.arange(400) // 200
    # Each of the two features is in a tenth of the machine rows: in two rows of every group, or in all of one group.
    features = np.column_stack([labels & (np.arange(400) % 10 == 0), groups == 19]).astype(np.float32)
    examples = Examples(Rows({"label": labels, "owner": groups}), [csr_array(features)])
    habit, vocabulary = group_consistency(examples, np.arange(2), "owner", 1.0)
    assert habit > 10 * vocabulary


@pytest.mark.parametrize("pool_rare", [False, True])
def test_rare_features_share_a_weight_only_if_pooled(pool_rare):
    labels = np.arange(200) % 2
    own_words = np.kron(np.diag(1 - labels), np.ones(50))
    head = LogisticRegression(pool_rare=pool_rare)
    head.fit(Examples(Rows({"label": labels}), [csr_array(np.column_stack([np.ones(200), own_words]))]), None)
    (weight,) = np.unique(head.coefficients[1:])
    assert weight < 0 if pool_rare else weight == 0


@pytest.mark.parametrize("class_count", [2, 3])
def test_human_weight_leaves_the_prior_alone(class_count):
    _, rows = problem(class_count)
    head = LogisticRegression(human_weight=6)
    head.fit(Examples(rows, [np.zeros((len(rows), 1))]), None)
    shares = np.bincount(rows.labels, rows.weights) / len(rows)
    np.testing.assert_allclose(head.predict_proba(np.zeros((1, 1)))[0], shares, atol=0.005)


@pytest.mark.parametrize("class_count", [2, 3])
def test_preconditioning_reaches_the_same_optimum_sooner(class_count):
    rng = np.random.default_rng(0)
    features = csr_array((rng.random((600, 300)) < np.geomspace(0.99, 0.02, 300)).astype(np.float32))
    logits = (features - features.mean(axis=0)) @ rng.normal(size=(300, class_count))
    rows = Rows({"label": logits.argmax(axis=1)}, Classes(["human", "b", "c"][:class_count]))

    def probabilities(**settings):
        head = LogisticRegression(c=0.3, **settings)
        head.fit(Examples(rows, [features]), None)
        return head.predict_proba(features)

    optimum = probabilities(max_iterations=1000)
    plain, quick = (abs(probabilities(max_iterations=10, precondition=it) - optimum).mean() for it in (False, True))
    assert quick < plain / 5
    np.testing.assert_allclose(probabilities(precondition=True), optimum, atol=0.02)


def test_rarity_raises_the_rare_feature_and_keeps_the_total_size():
    features = csr_array(np.column_stack([np.arange(100) < 80, np.arange(100) < 5]).astype(np.float32))
    examples = Examples(Rows({"label": np.arange(100) % 2}), [features])
    common, rare = scaled_by_rarity(examples, np.full(100, 0.01), np.arange(2), np.ones(2), 0.25)
    assert rare / common == pytest.approx(2, rel=0.01)
    assert 0.8 * common**2 + 0.05 * rare**2 == pytest.approx(0.85)
