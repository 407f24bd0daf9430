from collections import Counter
from itertools import islice

import numpy as np
import pytest

from aicd import Classes, Rows, SettingError
from aicd_plugins.samplers.balanced import Balanced
from aicd_plugins.samplers.hard_negative import HardNegative
from aicd_plugins.samplers.natural import Natural
from aicd_plugins.samplers.stratified import Stratified

CLASSES = Classes(["human", "machine", "hybrid"])
ROWS = Rows(
    {
        "code": [str(index) for index in range(1000)],
        "label": np.repeat([0, 1, 2], [800, 150, 50]),
        "language": ["go", "go", "go", "go", "c"] * 200,
        "group": ["large"] * 400 + [str(index) for index in range(600)],
    },
    CLASSES,
)


def epochs(sampler, rows=ROWS, count=2, seed=0):
    return list(islice(sampler.epochs(rows, np.random.default_rng(seed)), count))


class LossIsPosition:
    calls = 0

    def losses(self, rows, *, epochs, max_rows=None):
        self.calls += 1
        return np.arange(len(rows), dtype=float)


def test_natural_gives_every_row_once_in_a_new_order():
    first, second = epochs(Natural())
    assert sorted(first.code) == sorted(second.code) == sorted(ROWS.code)
    assert first.code.tolist() != second.code.tolist()


@pytest.mark.parametrize(("sampler", "size"), [(Natural(rows=70), 70), (Stratified(per_stratum=30), 90)])
def test_a_subset_is_drawn_once(sampler, size):
    first, second = epochs(sampler)
    assert set(first.code) == set(second.code)
    assert len(set(first.code)) == len(first) == size


@pytest.mark.parametrize(("settings", "each"), [({}, 50), ({"per_stratum": 100_000}, 50), ({"oversample": True}, 800)])
def test_stratified_evens_the_classes(settings, each):
    assert np.bincount(epochs(Stratified(**settings))[0].labels).tolist() == [each] * 3


def test_stratified_by_label_and_language():
    sample = epochs(Stratified(by=("label", "language")))[0]
    assert list(Counter(zip(sample.labels, sample.languages, strict=True)).values()) == [10] * 6


def test_mining_flags_the_highest_losses_once():
    context, sampler = LossIsPosition(), HardNegative(hard_share=0.2)
    rows = sampler.annotate(sampler.annotate(ROWS, context), context)
    assert np.flatnonzero(rows["hard"]).tolist() == list(range(800, 1000))
    assert context.calls == 1


def test_hard_rows_of_the_named_classes_are_drawn_more_often():
    rows = ROWS.with_columns(hard=np.arange(1000) % 2 == 0)
    drawn = Rows.concat(epochs(HardNegative(hard_classes=("hybrid",), rarity_power=0.5), rows, count=200))
    counts = Counter(zip(drawn.labels.tolist(), drawn["hard"].tolist(), strict=True))
    assert counts[2, True] / counts[2, False] == pytest.approx(3, rel=0.05)
    assert counts[1, True] / counts[1, False] == pytest.approx(1, rel=0.05)
    assert counts[0, False] / counts[2, False] == pytest.approx((800 / 50) ** 0.5, rel=0.05)


def test_an_unknown_hard_class_is_named():
    with pytest.raises(SettingError, match="Did you mean 'hybrid'"):
        HardNegative(hard_classes=("hybird",)).check(CLASSES)


def test_balanced_evens_the_classes_within_each_language_and_damps_groups():
    sample = epochs(Balanced(within=("language",), group_power=0.5))[0]
    for language in ("go", "c"):
        part = sample.where({"language": [language]})
        assert np.ptp(np.bincount(part.labels, part.weights)) < 1e-9
    humans = sample.where({"language": ["go"], "label": ["human"]})
    large = humans["group"] == "large"
    assert humans.weights[large].sum() / humans.weights[~large][0] == pytest.approx(320**0.5)


def test_emphasis_shifts_weight_within_a_class():
    sample = epochs(Balanced(emphasis={"language": {"c": 3.0}}))[0].where({"label": ["human"]})
    assert sample.where({"language": ["c"]}).weights[0] == pytest.approx(
        3 * sample.where({"language": ["go"]}).weights[0]
    )
    assert sample.weights.sum() == pytest.approx(1000 / 3)


def test_a_later_phase_applies_its_own_share_and_mines_again_only_if_it_would_differ():
    context = LossIsPosition()
    rows = HardNegative(hard_share=0.5).annotate(HardNegative(hard_share=0.2).annotate(ROWS, context), context)
    assert (rows["hard"].sum(), context.calls) == (500, 1)
    HardNegative(mining_epochs=2).annotate(rows, context)
    assert context.calls == 2


def test_a_combination_with_one_class_weighs_less():
    rows = Rows({"code": ["a", "b", "c"], "label": [0, 1, 0], "source": ["both", "both", "one"]})
    sample = epochs(Balanced(within=("source",), one_class_weight=0.25), rows)[0]
    weights = dict(zip(sample.code, sample.weights, strict=True))
    assert weights["c"] == pytest.approx(0.25 * weights["a"])
