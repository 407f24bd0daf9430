import numpy as np
import pytest

from aicd import Classes, Decisions, Rows, SettingError
from aicd_plugins.postprocessors.threshold import Threshold

MACHINE = np.array([0.1, 0.55, 0.6, 0.62, 0.9, 0.95])
DECISIONS = Decisions.most_likely(Classes(), np.stack([1 - MACHINE, MACHINE], axis=1))
RIGHT = [0, 0, 0, 1, 1, 1]
INVERTED = [1, 1, 1, 0, 0, 0]


def fitted(labels, **settings):
    rows, threshold = Rows({"label": labels}), Threshold(**settings)
    threshold.fit(rows, DECISIONS)
    return threshold, threshold.apply(rows, DECISIONS)


def test_the_best_threshold_on_the_papers_grid_wins(caplog):
    threshold, decisions = fitted(RIGHT, flip="auto")
    assert threshold.summary() == {"threshold": 0.61, "flipped": False}
    assert decisions.labels.tolist() == RIGHT
    assert not caplog.text


def test_auto_flips_with_a_warning_and_keeps_probabilities_in_step(caplog):
    _, decisions = fitted(INVERTED, flip="auto")
    assert decisions.labels.tolist() == INVERTED
    assert decisions.probabilities[:, 0].tolist() == MACHINE.tolist()
    assert "Flipping" in caplog.text


def test_always_and_never_are_to_the_letter():
    assert fitted(RIGHT, flip="always", fixed=0.55)[1].labels.tolist() == [1, 0, 0, 0, 0, 0]
    assert fitted(INVERTED, flip="never", fixed=0.5)[1].labels.tolist() == [0, 1, 1, 1, 1, 1]
    assert not Threshold(fixed=0.5).learns


def test_with_more_classes_it_picks_the_likeliest_other_one():
    classes = Classes(["a", "human", "b"])
    decisions = Decisions.most_likely(classes, np.array([[0.25, 0.4, 0.35], [0.2, 0.6, 0.2]]))
    assert Threshold().apply(Rows({}), decisions).labels.tolist() == [2, 1]
    with pytest.raises(SettingError, match="two classes"):
        Threshold(flip="auto").check(classes)


def test_it_reloads(tmp_path):
    threshold, reloaded = fitted(INVERTED, flip="auto")[0], Threshold()
    threshold.save(tmp_path)
    reloaded.load(tmp_path)
    assert reloaded.summary() == {"threshold": 0.61, "flipped": True}


@pytest.mark.parametrize(("settings", "kept"), [({"ties": "first"}, 0.25), ({}, 0.49)])
def test_ties_chooses_among_thresholds_that_score_the_same(settings, kept):
    assert fitted([0, 1, 1, 1, 1, 1], **settings)[0].threshold == kept
