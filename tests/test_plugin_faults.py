"""A plugin that raises, or returns a row too few, is named. So is a misspelt value in a column that it adds."""

import runpy
from importlib.metadata import EntryPoint
from pathlib import Path

import attrs
import numpy as np
import pytest

import aicd
import aicd.testing
from aicd.core import registry
from aicd.recipe.convert import structure

PHASE = "members.ngrams.phases.main"
# The method, the component's place in the quickstart, and a built-in to break.
METHODS = [
    ("read", "data", aicd.Source, "demo"),
    ("encode", "members.ngrams.encoder", aicd.Encoder, "style"),
    ("predict_proba", "members.ngrams.head", aicd.Head, "logistic"),
    ("pool", "members.ngrams.chunker", aicd.Chunker, "lines"),
    ("annotate", f"{PHASE}.sampler", aicd.Sampler, "natural"),
    ("epochs", f"{PHASE}.sampler", aicd.Sampler, "natural"),
    ("rewrite", f"{PHASE}.augmenters.mine", aicd.Augmenter, "harmless_edits"),
    ("combine", "ensemble", aicd.Ensembler, "soft_vote"),
    ("apply", "postprocessors.threshold", aicd.PostProcessor, "threshold"),
]


def one_fewer(result):
    if isinstance(result, aicd.Decisions):
        return attrs.evolve(result, labels=result.labels[:-1])
    return result.take(slice(-1)) if isinstance(result, aicd.Rows) else result[:-1]


@pytest.mark.parametrize(("method", "place", "interface", "name"), METHODS, ids=[it[0] for it in METHODS])
def test_a_broken_plugin_is_named(method, place, interface, name, monkeypatch, command):
    cls = type(structure(name, interface))
    working = getattr(cls, method)

    def raising(self, *arguments):
        raise KeyError("oops")

    def short(self, *arguments):
        return one_fewer(working(self, *arguments))

    faults = {raising: "KeyError: 'oops'"} | ({} if method in ("read", "epochs") else {short: "results from"})
    for broken, message in faults.items():
        broken.__name__, broken.__code__ = method, broken.__code__.replace(co_name=method)
        monkeypatch.setattr(cls, method, broken)
        result = command("run", "quickstart", "--set", f"{place}.type={name}", "--overwrite")
        assert result.status == 2
        assert all(text in result.err for text in (f"{name!r} of aicd-detect", f"`{method}`", message)), result.err


@pytest.mark.parametrize("method", ["check", "summary", "save"])
def test_a_plugin_is_named_when_an_optional_method_raises(method):
    def broken(self, *arguments):
        raise KeyError("oops")

    cls = type("Broken", (type(structure("threshold", aicd.PostProcessor)),), {method: broken})
    with pytest.raises(aicd.PluginError, match=r"The postprocessor Broken failed .*test_plugin_faults.py, line"):
        aicd.run("quickstart", settings={"postprocessors.threshold": cls()})


def test_a_sampler_that_runs_out_is_named():
    class Empty(aicd.Sampler):
        def epochs(self, rows, rng):
            return iter(())

    with pytest.raises(aicd.PluginError, match="The sampler Empty ran out of epochs"):
        aicd.run("quickstart", settings={f"{PHASE}.sampler": Empty()})


@pytest.mark.parametrize("key", ["where", "without.rule"])
@pytest.mark.parametrize(("column", "value"), [("tone", "plian"), ("window", "Ture")])
def test_a_misspelt_value_in_an_added_column_is_refused(key, column, value):
    class Toned(aicd.Augmenter):
        def augment(self, rows, rng):
            return rows.with_columns(tone=np.resize(["plain", "fancy"], len(rows)))

    settings = {
        "augmenters.tone": Toned(),
        "augmenters.windows": "function_windows",
        f"{PHASE}.{key}.{column}": [value],
    }
    with pytest.raises(aicd.InputError, match=f"{key}: unknown `{column}` value '{value}'. Did you mean"):
        aicd.run("quickstart", settings=settings)


def test_false_unsets_a_setting_that_was_never_set():
    recipe = aicd.check("quickstart", settings=["splits.max_train=false", "members.ngrams.chunker=false"])
    assert recipe == aicd.check("quickstart")


def test_a_new_listener_passes_its_own_test(command, monkeypatch, tmp_path):
    assert command("new-plugin", "listener", "my-log").status == 0
    monkeypatch.syspath_prepend("aicd-my-log/src")
    runpy.run_path("aicd-my-log/tests/test_my_log.py")["test_it_logs_a_run"](tmp_path)
    assert '"aicd.listeners"]\nmy_log' in Path("aicd-my-log/pyproject.toml").read_text()
    assert aicd.check("quickstart", "aicd-my-log/recipe.toml") == aicd.check("quickstart")


@pytest.mark.parametrize("kind", ["token-encoder", "objective"])
def test_a_new_torch_plugin_conforms_and_trains_in_its_recipe(kind, command, monkeypatch, tiny_models):
    group, name = kind.removeprefix("token-"), f"new_{kind[0]}"
    assert command("new-plugin", kind, name).status == 0
    folder = Path(f"aicd-{name.replace('_', '-')}")
    monkeypatch.syspath_prepend(folder / "src")
    entry = EntryPoint(name, f"aicd_{name}:New{kind[0].upper()}", f"aicd.{group}s")
    installed = registry.entry_points
    monkeypatch.setattr(registry, "entry_points", lambda wanted: (*installed(wanted), *[entry] * (wanted == group)))
    aicd.testing.check_component(entry.load()())
    settings = {"members.ngrams.encoder.model": tiny_models / "codebert"} if kind == "objective" else {}
    run = aicd.run("quickstart", folder / "recipe.toml", settings=settings)
    assert f'type = "{name}"' in (run.folder / "recipe.toml").read_text()
    assert run.metrics["history"][-1]["loss"] > 0


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(
    ("features", "problem"),
    [(lambda count: np.full((count, 2), np.nan), "NaN or infinite"), (np.eye, r"\d+ features from `encode`, and then")],
)
def test_bad_features_are_blamed_on_the_encoder_and_not_the_head(features, problem):
    @attrs.define(kw_only=True, slots=False)
    class Faulty(aicd.FeatureEncoder):
        def encode(self, rows):
            return features(len(rows))

    with pytest.raises(aicd.PluginError, match=f"The encoder Faulty returned {problem}"):
        aicd.run("quickstart", settings={"members.ngrams.encoder": Faulty()})
