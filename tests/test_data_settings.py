"""A setting that names a column or a value either does something, or is refused."""

from pathlib import Path

import pytest

import aicd
from aicd.detector.fitted import FittedModel
from aicd_plugins.postprocessors.abstain import Abstain

PHASE = "members.ngrams.phases.main"
TABS = {"augmenters.tabs": {"type": "reformat", "styles": ["tabs"], "probability": 0.5}}


@pytest.fixture
def run(sample_records, write_jsonl):
    """One row alone has the source `rare`."""
    records = [it | {"source": "common" if at else "rare"} for at, it in enumerate(sample_records(200))]
    path = write_jsonl(Path("rows.jsonl"), records)
    base = {"data": {"type": "table", "path": str(path)}, "postprocessors.verdicts": "abstain"}
    return lambda settings, **options: aicd.run("quickstart", settings=base | settings, **options)


@pytest.mark.parametrize("augmenters", [{}, TABS])
@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"postprocessors.verdicts.slices.langauge": 0.1}, "verdicts.slices: .*Did you mean 'language'"),
        ({"postprocessors.verdicts.related_by": ["sorce"]}, "related_by: .*Did you mean 'source'"),
        ({f"{PHASE}.where.source": ["common", "rar"]}, "where: .*Did you mean 'rare'"),
        ({f"{PHASE}.without.odd.source": ["rar"]}, "without.odd: .*Did you mean 'rare'"),
        ({f"{PHASE}.without.odd.sorce": ["rare"]}, "Did you mean 'source'"),
        ({f"{PHASE}.without.odd.language": ["pyhton"]}, "Did you mean 'python'"),
        ({f"{PHASE}.sampler": {"type": "balanced", "emphasis": {"source": {"rar": 2}}}}, "Did you mean 'rare'"),
        ({f"{PHASE}.sampler": {"type": "balanced", "emphasis": {"label": {"humen": 2}}}}, "Did you mean 'human'"),
        (TABS | {f"{PHASE}.without.odd.rewritten": ["true"]}, "Did you mean 'True'"),
        (TABS | {f"{PHASE}.without.odd.augmenter": ["tab"]}, "Did you mean 'tabs'"),
        (TABS | {"postprocessors.verdicts.slices.rewritten": 0.1}, "set `ensemble.folds`"),
    ],
)
def test_a_misspelling_is_refused_before_any_training(run, augmenters, settings, message, monkeypatch):
    monkeypatch.delattr(FittedModel, "fit")
    with pytest.raises(aicd.InputError, match=message):
        run(augmenters | settings)


@pytest.mark.parametrize("trial", [False, True])
def test_a_value_may_be_missing_from_a_fold_or_a_trial(run, trial):
    settings = {
        f"{PHASE}.sampler": {"type": "balanced", "emphasis": {"source": {"rare": 2}}},
        f"{PHASE}.where": {"source": ["rare", "common"], "language": ["python", "go"]},
        "ensemble.folds": 2,
    }
    assert run(settings, trial=trial).metrics["rows"]


def test_each_copy_names_the_augmenter_that_made_it(run, monkeypatch):
    seen, fit = [], Abstain.fit
    monkeypatch.setattr(Abstain, "fit", lambda *it: seen.append(it[1]) or fit(*it))
    crlf = {"augmenters.crlf": {"type": "reformat", "styles": ["crlf"]}}
    run(TABS | crlf | {"ensemble.folds": 2, "postprocessors.verdicts.slices.augmenter": 0.01})
    makers = ["crlf" if "\r" in code else "tabs" if "\t" in code else "" for code in seen[0].code]
    assert seen[0]["augmenter"].tolist() == makers
    assert set(makers) == {"", "tabs", "crlf"}
