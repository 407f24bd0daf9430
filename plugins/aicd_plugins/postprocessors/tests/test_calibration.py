import numpy as np
import pytest
from scipy.special import expit, logit, ndtr

from aicd import Classes, Decisions, Rows
from aicd_plugins.postprocessors.abstain import Abstain
from aicd_plugins.postprocessors.temperature import Temperature


def sample(seed, size, sharpness=1.0, go_shift=0.0):
    """Rows with true log-odds, which `sharpness` overstates and `go_shift` raises in one small language."""
    rng = np.random.default_rng(seed)
    labels, languages = rng.integers(2, size=size), rng.choice(["c", "go"], size=size, p=[0.9, 0.1])
    odds = sharpness * 2 * rng.normal(2 * labels - 1) + go_shift * (languages == "go")
    rows = Rows({"code": ["x = 1\n" * 12] * size, "label": labels, "language": languages})
    return rows, Decisions.most_likely(Classes(), 1 / (1 + np.exp(np.stack([odds, -odds], axis=1))))


def test_temperature_undoes_overconfidence_and_keeps_labels():
    rows, decisions = sample(0, 20_000, sharpness=3)
    scaler = Temperature()
    scaler.fit(rows, decisions)
    assert scaler.temperature == pytest.approx(3, rel=0.05)
    assert np.array_equal(scaler.apply(rows, decisions).probabilities.argmax(axis=1), decisions.labels)


@pytest.mark.parametrize("seed", range(3))
def test_the_rate_holds_on_new_rows_without_abstaining_on_all(seed, tmp_path):
    fitted, reloaded = Abstain(), Abstain()
    fitted.fit(*sample(seed, 40_000))
    fitted.save(tmp_path)
    reloaded.load(tmp_path)
    rows, decisions = sample(seed + 10, 40_000)
    verdicts = reloaded.apply(rows, decisions).verdicts
    assert np.mean(verdicts[rows.labels == 0] == "likely-machine") == pytest.approx(0.01, abs=0.003)
    assert np.mean(verdicts[rows.labels == 1] == "likely-machine") > 0.33
    assert np.mean(verdicts[rows.labels == 1] == "likely-human") == pytest.approx(0.1, abs=0.01)


def test_a_slice_that_scores_high_raises_the_threshold():
    abstain = Abstain()
    abstain.fit(*sample(0, 60_000, go_shift=3))
    rows, decisions = sample(1, 60_000, go_shift=3)
    flagged = abstain.apply(rows, decisions).verdicts == "likely-machine"
    assert flagged[(rows.labels == 0) & (rows.languages == "go")].mean() == pytest.approx(0.03, abs=0.01)


def test_too_few_rows_accuse_nobody(caplog):
    abstain = Abstain()
    abstain.fit(*sample(0, 100))
    assert "likely-machine" not in abstain.apply(*sample(1, 1000, sharpness=20)).verdicts
    assert "too few" in caplog.text


def humans(odds, **columns):
    rows = Rows({"code": ["x = 1\n" * 12] * len(odds), "label": [0] * len(odds), "language": ["c"] * len(odds)})
    return rows.with_columns(**columns), Decisions.most_likely(Classes(), expit(np.stack([-odds, odds], axis=1)))


def fitted(odds, settings=None, **columns):
    abstain = Abstain(**settings or {})
    abstain.fit(*humans(odds, **columns))
    return abstain


def threshold(abstain):
    return logit(abstain.summary()["likely_machine_from"])


@pytest.mark.parametrize(
    "columns",
    [
        {"key": np.tile(np.arange(40), 3)},
        {"key": np.tile(np.arange(40), 3), "group": np.arange(120)},
        {"group": np.arange(300) // 30},
        {"owner": np.arange(300) // 30, "group": np.arange(300)},
        {"owner": np.arange(300), "group": np.arange(300) // 30},
    ],
)
def test_copies_and_rows_of_a_few_owners_unlock_no_verdict(columns, caplog):
    odds = np.random.default_rng(0).normal(size=len(next(iter(columns.values()))))
    assert threshold(fitted(odds, **columns)) == np.inf
    assert "too few" in caplog.text


def test_rows_without_an_owner_are_unrelated():
    odds = np.random.default_rng(0).normal(size=300)
    assert threshold(fitted(odds, owner=[""] * 300)) == threshold(fitted(odds)) < 4


@pytest.mark.parametrize("spread", [0.5, 0.95])
def test_the_rate_holds_for_new_owners_of_very_unequal_size(spread):
    """Scores are standard normal, and `spread` of each comes from its owner."""
    rates = []
    for rng in map(np.random.default_rng, range(60)):
        owners = np.repeat(np.arange(250), np.ceil(rng.lognormal(0, 1.2, 250)).astype(int))
        odds = spread * rng.normal(size=250)[owners] + np.sqrt(1 - spread**2) * rng.normal(size=len(owners))
        rates.append(ndtr(-threshold(fitted(odds, owner=owners))))
    assert 0.005 < np.mean(rates) < 0.011


def test_copies_that_score_low_do_not_lower_the_threshold():
    odds = np.random.default_rng(0).normal(size=500)
    with_copies = fitted(np.concatenate([odds, odds - 3, odds - 3]), key=np.tile(np.arange(500), 3))
    assert threshold(with_copies) == threshold(fitted(odds))


def test_each_kind_of_copy_can_be_a_slice():
    odds = np.random.default_rng(0).normal(size=1000)
    columns = {"key": np.tile(np.arange(1000), 3), "augmenter": np.repeat(["", "tidy", "stripped"], 1000)}
    abstain = fitted(np.concatenate([odds, odds + 2, odds - 2]), {"slices": {"augmenter": 0.01}}, **columns)
    assert np.mean(odds + 2 >= threshold(abstain)) == pytest.approx(0.01, abs=0.0011)


def test_shares_stay_finer_than_one_owner_past_the_threshold():
    abstain = fitted(np.random.default_rng(0).normal(size=5000), owner=np.arange(5000) // 25)
    tails = abstain.apply(*humans(np.linspace(-5, 8, 200))).human_tails
    assert tails[-1] == pytest.approx(1 / 5001)
    assert (np.diff(tails) <= 0).all()


def test_the_default_slices_need_no_language_column():
    rows, decisions = humans(np.random.default_rng(0).normal(size=300))
    abstain = Abstain()
    abstain.fit(Rows({"code": rows.code, "label": rows.labels}), decisions)
    assert threshold(abstain) < 4


def test_rows_that_a_scan_would_skip_set_no_threshold():
    odds = np.random.default_rng(0).normal(size=300)
    with_short_rows = fitted(np.append(odds, [9.0] * 50), code=["x = 1\n" * 12] * 300 + ["x"] * 50)
    assert threshold(with_short_rows) == threshold(fitted(odds))


def test_no_verdict_goes_against_even_odds():
    odds = np.random.default_rng(0).normal(size=600) + np.repeat([-9, 9], 300)
    abstain = fitted(odds, label=np.repeat([0, 1], 300))
    assert abstain.apply(*humans(np.array([-0.1, 0.1]))).verdicts.tolist() == ["likely-human", "likely-machine"]
    too_few = fitted(odds[290:], label=np.repeat([0, 1], [10, 300]))
    assert too_few.apply(*humans(np.array([0.1]))).verdicts.tolist() == ["uncertain"]


@pytest.mark.parametrize(("min_slice_rows", "counts"), [(5, True), (6, False)])
def test_a_slice_needs_enough_distinct_rows(min_slice_rows, counts):
    odds = np.append(np.random.default_rng(0).normal(size=2000), [6.0] * 10)
    columns = {"language": ["c"] * 2000 + ["go"] * 10, "key": [*range(2005), *range(2000, 2005)]}
    assert (threshold(fitted(odds, {"min_slice_rows": min_slice_rows}, **columns)) > 5) == counts


def test_one_large_owner_who_scores_low_does_not_lower_the_threshold_for_the_rest():
    odds = np.random.default_rng(0).normal(size=500)
    abstain = fitted(np.append(odds, [-5.0] * 5000), owner=np.minimum(np.arange(5500), 500))
    assert np.mean(odds >= threshold(abstain)) <= 0.01


def test_temperature_does_not_depend_on_how_common_each_class_is_in_its_rows():
    rows, decisions = sample(0, 2000, go_shift=5)
    temperatures = []
    for chosen in (np.arange(2000), np.repeat(np.arange(2000), np.where(rows.labels == 0, 5, 1))):
        scaler = Temperature()
        scaler.fit(rows.take(chosen), Decisions.most_likely(Classes(), decisions.probabilities[chosen]))
        temperatures.append(scaler.temperature)
    assert temperatures[0] == pytest.approx(temperatures[1], rel=1e-3)


def test_temperature_keeps_a_row_at_the_priors_at_even_odds():
    scaler, priors = Temperature(), np.array([0.9, 0.1])
    scaler.temperature = 3.0
    scaled = scaler.apply(Rows({"code": ["x"]}), Decisions.most_likely(Classes(), priors[None], priors))
    assert scaled.scores[0] == pytest.approx(0.5)


def test_a_confidence_bound_is_the_owners_mean_rate_plus_its_error():
    rng = np.random.default_rng(0)
    owners = rng.permutation(np.repeat(np.arange(150), rng.integers(5, 80, 150)))
    odds = 0.5 * rng.normal(size=150)[owners] + rng.normal(size=len(owners))
    cut = threshold(fitted(odds, {"confidence": 0.95}, owner=owners))

    def bound(cut):
        rates = np.bincount(owners, odds >= cut) / np.bincount(owners)
        return rates.mean() + 1.645 * rates.std(ddof=1) / np.sqrt(150)

    assert bound(cut + 0.005) <= 0.01 < bound(cut - 0.015)
    assert cut < threshold(fitted(odds, owner=owners))


def test_a_confidence_bound_needs_as_many_owners():
    odds = np.random.default_rng(0).normal(size=3000)
    assert threshold(fitted(odds, {"confidence": 0.95}, owner=np.arange(3000) // 50)) == np.inf


def test_rows_with_doubtful_labels_set_no_threshold():
    odds, era = np.random.default_rng(0).normal(size=2000), np.repeat(["old", "unverified"], [2000, 500])
    mixed = np.append(odds, [6.0] * 500)
    assert threshold(fitted(mixed, {"doubtful": {"era": ("unverified",)}}, era=era)) == threshold(fitted(odds)) < 3
    assert threshold(fitted(mixed, era=era)) > 6
