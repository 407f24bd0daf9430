import numpy as np
import pytest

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
