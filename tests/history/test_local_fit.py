import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.kernel_ridge import KernelRidge

from aicd.scan.compare.features import features_of, part_comments
from aicd.scan.compare.ridge import auroc, conformal_p, fit_locally


def examples(shift, people=60, models=12, seed=0):
    rng = np.random.default_rng(seed)
    is_model = np.arange(people + models) >= people
    features = (rng.normal(size=(len(is_model), 30)) + shift * is_model[:, None]) / 6
    return csr_array(features), is_model, rng.normal(size=len(is_model))


@pytest.mark.parametrize("group_size", [1, 3])
def test_held_out_scores_equal_a_refit_without_the_group(group_size):
    features, is_model, detector = examples(shift=1)
    groups = np.arange(len(is_model)) // group_size
    fit = fit_locally(features, is_model, detector, groups=list(groups))
    kernel = (features @ features.T).toarray() + 1
    targets, weights = np.where(is_model, 1, -1), 0.5 / np.where(is_model, is_model.mean(), 1 - is_model.mean())

    def refit(kept):
        model = KernelRidge(alpha=0.2, kernel="precomputed").fit(kernel[kept][:, kept], targets[kept], weights[kept])
        return detector + fit.weight * model.predict(kernel[:, kept])

    assert fit.weight > 0
    assert fit.scores(features, detector) == pytest.approx(refit(groups >= 0))
    for group in (0, groups[-1]):
        assert fit.held_out[groups == group] == pytest.approx(refit(groups != group)[groups == group])


def test_a_fit_that_learns_nothing_seldom_gets_any_weight():
    assert sum(fit_locally(*examples(shift=0, seed=seed)).weight > 0 for seed in range(40)) <= 3


def test_only_the_checked_examples_choose_the_weight():
    features, is_recent, detector = examples(shift=2, people=40, models=40)
    is_model = is_recent & (np.arange(80) % 2 == 0)
    assert fit_locally(features, is_model, detector).weight > 0
    assert fit_locally(features, is_model, detector, checked=is_recent).weight == 0


def test_the_limit_holds_for_new_people_and_models_are_caught():
    flagged, caught = [], []
    for seed in range(20):
        features, is_model, detector = examples(shift=1, people=100, seed=seed)
        fit = fit_locally(features, is_model, detector)
        features, is_new_model, detector = examples(shift=1, people=300, seed=100 + seed)
        is_flagged = conformal_p(fit.held_out[~is_model], fit.scores(features, detector)) <= 0.05
        flagged.append(is_flagged[~is_new_model].mean())
        caught.append(is_flagged[is_new_model].mean())
    assert np.mean(flagged) < 0.06
    assert np.mean(caught) > 0.95


def test_ties_count_against_a_flag():
    assert conformal_p(np.array([1, 2, 3]), np.array([0, 3, 4])).tolist() == [1, 0.5, 0.25]
    assert auroc(np.array([1, 1, 0]), np.array([True, False, False])) == 0.75


def test_a_rows_features_depend_on_it_alone():
    pieces = [("total = add(1, 2)  # sum\n", "python"), ("", "c"), ("int x;\n", "c")]
    together = features_of(pieces).toarray()
    assert all((features_of([piece]).toarray() == row).all() for piece, row in zip(pieces, together, strict=True))
    assert np.linalg.norm(together[[0, 2]], axis=1) == pytest.approx(1)
    assert features_of([]).shape[0] == 0


CODE = "def add(a, b):\n    total = a + b\n\n    return total\n"


@pytest.mark.parametrize(
    "changed",
    [
        "# Copyright 2020\n# All rights reserved\n\n" + CODE,
        CODE.replace("    total", "    # Compute the sum of both values\n    # and keep it\n    total"),
        CODE.replace("a + b", "a + b  # \u8ba1\u7b97\u603b\u548c"),
        CODE.replace("    total", '    """Return the sum."""\n    total'),
    ],
)
def test_a_header_or_a_lone_comment_changes_no_feature(changed):
    plain, commented = features_of([(CODE, "python"), (changed, "python")]).toarray()
    assert (plain == commented).all()


def test_comments_count_by_where_they_stand_and_not_by_their_script():
    def with_comments(text):
        return CODE.replace("\n", f"  # {text}\n", 2), "python"

    russian, korean, english = features_of([with_comments(it) for it in ("\u0434\u0430", "\ud569", "sum")]).toarray()
    assert (russian == korean).all()
    assert (russian != english).any()
    assert part_comments('s = "# no" /* a */ + 1; // b\n  // c\nf();', "c") == (
        's = "# no" + 1;\nf();',
        ["/* a */", "// b"],
    )
