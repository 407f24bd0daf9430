import numpy as np
import pytest

from aicd import Rows
from aicd_plugins.samplers.balanced import Balanced


def test_the_classes_weigh_the_same_within_each_kind():
    labels = np.array([0] * 2 + [1] * 18 + [0] * 27 + [1] * 3)
    rows = Rows({"label": labels, "source": ["a"] * 10 + ["b"] * 40, "domain": ["x"] * 20 + ["y"] * 30})
    sampler = Balanced(kinds={"first": {"source": ("a",), "domain": ("x",)}})
    epoch = next(sampler.epochs(rows, np.random.default_rng(0)))
    for domain in "xy":
        part = epoch.where({"domain": [domain]})
        human, machine = np.bincount(part.labels, part.weights)
        assert human == pytest.approx(machine)
