"""Every built-in and every new plugin passes the suite, and a broken plugin fails each check."""

import pickle
import runpy
import subprocess
import sys
from importlib.metadata import EntryPoint
from pathlib import Path

import attrs
import numpy as np
import pytest
import torch

import aicd
from aicd import testing
from aicd.core import registry
from aicd.recipe.convert import structure
from aicd.scan import scan_paths

TOKENS = {"type": "transformer", "model": "MODELS/codebert", "max_length": 32}
SETTINGS = {
    "transformer": TOKENS,
    **{name: {"model": f"MODELS/{name}", "max_length": 32} for name in ("codebert", "unixcoder", "codet5")},
    "frozen": {"encoder": TOKENS},
    "lora": {"encoder": TOKENS},
    "classifier": {"model": "MODELS/classifier", "max_length": 32},
    "detector": {"name": "hf:MODELS/classifier,max_length=32"},
    **{name: {"model": "MODELS/decoder", "max_length": 32} for name in ("log_likelihood", "fast_detect_gpt")},
    "binoculars": {"model": "MODELS/decoder", "performer": "MODELS/other_decoder", "max_length": 32},
    "hashed_ngrams": {"bits": 12, "comment_characters": 4},
    "joined": {"encoders": {"a": "style", "b": {"type": "hashed_ngrams", "bits": 10}}},
    "boosted": {"rounds": 5, "min_leaf_rows": 2},
    "stack": {"head": "logistic", "sampler": "balanced", "by_length": True},
    "experts": {"experts": {"one": {"weights": {"a": 0.5}, "per_log_length": 0.2}, "other": {"members": ["a", "b"]}}},
    "combined": {"sources": {"a": "demo"}},
    "table": {"path": "rows.jsonl"},
    "git": {"paths": ["repository"]},
}
BUILT_IN = [
    (kind, entry.name) for kind in (*registry.KINDS, *registry.SCAN_KINDS) for entry in registry.entry_points(kind)
]


def with_models(value, folder):
    if isinstance(value, dict):
        return {key: with_models(item, folder) for key, item in value.items()}
    return value.replace("MODELS", str(folder)) if isinstance(value, str) else value


@pytest.mark.parametrize(("kind", "name"), BUILT_IN)
def test_a_built_in_conforms(kind, name, tiny_models, sample_records, write_jsonl):
    write_jsonl(Path("rows.jsonl"), sample_records(5))
    if name == "git":
        Path("repository").mkdir()
        Path("repository/a.py").write_text("".join(record["code"] for record in sample_records(5)))
        script = (
            "git init -q; git add .; GIT_COMMITTER_DATE=$D git -c user.name=a -c user.email=a@b commit -qm a --date=$D"
        )
        subprocess.run(f"D=2020-01-01T00:00:00; {script}", shell=True, cwd="repository", check=True)
    settings = with_models({} if kind == "format" else SETTINGS.get(name, {}), tiny_models) | {"type": name}
    component = structure(settings, registry.find(kind, name))
    assert len(testing.checks_for(component)) > 2
    testing.check_component(component)


@pytest.mark.parametrize("kind", registry.KINDS)
def test_a_new_plugin_conforms_and_runs_in_its_recipe(kind, command, monkeypatch, tiny_models):
    assert command("new-plugin", kind, "my-part").status == 0
    monkeypatch.syspath_prepend("aicd-my-part/src")
    monkeypatch.delitem(sys.modules, "aicd_my_part", raising=False)
    register(monkeypatch, EntryPoint("my_part", "aicd_my_part:MyPart", f"aicd.{kind}s"))
    testing.check_component(runpy.run_path("aicd-my-part/tests/test_my_part.py")["MyPart"]())
    settings = {"members.ngrams.encoder.model": tiny_models / "codebert"} if kind == "objective" else {}
    run = aicd.run("quickstart", "aicd-my-part/recipe.toml", settings=settings)
    assert 'type = "my_part"' in (run.folder / "recipe.toml").read_text()
    assert run.detector.predict_proba(["x = 1"]).shape == (1, 2)


def test_a_new_platform_conforms_and_groups_a_scan(command, monkeypatch):
    assert command("new-plugin", "platform", "my-site").status == 0
    monkeypatch.syspath_prepend("aicd-my-site/src")
    broken_one = EntryPoint("gone", "absent_package:Gone", "aicd.platforms")
    register(monkeypatch, EntryPoint("my_site", "aicd_my_site:MySite", "aicd.platforms"), broken_one)
    platform = runpy.run_path("aicd-my-site/tests/test_my_site.py")["MySite"]()
    testing.check_component(platform)
    Path("export").mkdir()
    for name in platform.example:
        Path("export", name).touch()
    for group in ("auto", "my_site"):
        assert [it.submission for it in scan_paths("export", group=group).files] == list(platform.example.values())
    assert "platform my_site" in command("plugins").out
    assert "failed to load" in command("scan", "export", "--group", "gone").err


@pytest.mark.parametrize("arguments", [("encodr", "a"), ("encoder", "../a"), ("encoder", "style"), ("head", "taken")])
def test_new_plugin_refuses_a_bad_kind_or_name(command, arguments):
    Path("aicd-taken").mkdir()
    assert command("new-plugin", *arguments).status == 2
    assert [path.name for path in Path().rglob("*")] == ["aicd-taken"]


def register(monkeypatch, *extra):
    real = registry.entry_points
    monkeypatch.setattr(
        registry, "entry_points", lambda kind: (*real(kind), *(it for it in extra if it.group == f"aicd.{kind}s"))
    )


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        (EntryPoint("gone", "absent_package:Gone", "aicd.encoders"), "'gone' of absent_package failed to load"),
        (EntryPoint("odd", "json:loads", "aicd.encoders"), "'odd' of json is not a subclass"),
        (EntryPoint("style", "rival:Style", "aicd.encoders"), "registered by aicd-detect and rival"),
    ],
)
def test_a_broken_or_clashing_plugin_is_named_and_stops_nothing_else(monkeypatch, command, entry, message):
    register(monkeypatch, entry)
    assert message in command("check", "quickstart", "--set", f"members.ngrams.encoder.type={entry.name}").err
    assert message in command("plugins").out
    assert command("check", "quickstart").status == 0


def test_a_broken_listener_is_named_and_the_run_goes_on(monkeypatch):
    Path("loud.py").write_text(
        "import aicd\nclass Fails:\n    @aicd.hookimpl\n    def aicd_progress(self, task): 1 / 0\n"
        "class Typo:\n    @aicd.hookimpl\n    def aicd_epoch_finish(self): pass\n"
    )
    monkeypatch.syspath_prepend(".")
    register(monkeypatch, *(EntryPoint(name, f"loud:{name}", "aicd.listeners") for name in ("Fails", "Typo")))
    warnings = aicd.run("quickstart").metrics["warnings"]
    assert [warning.split(" failed")[0] for warning in warnings] == [
        f"The listener {it!r} of loud" for it in ("Typo", "Fails")
    ]


def broken(interface, doc="Broken on purpose.", fields=None, **methods):
    cls = type("Broken", (interface,), {"__doc__": doc, **methods})
    return attrs.make_class("Broken", fields or {}, (cls,), {"__doc__": doc}, kw_only=True)()


def encoder(encode=lambda self, rows: np.ones((len(rows), 1)), **more):
    return broken(aicd.FeatureEncoder, encode=encode, **more)


def column(values):
    return np.array(values, dtype=float)[:, None]


def augmenter(augment, **more):
    return broken(aicd.Augmenter, augment=lambda self, rows, rng: augment(rows), **more)


def source(code):
    return broken(
        aicd.Source, splits=lambda self: ["train"], read=lambda self, split: iter([aicd.Rows({"code": code()})])
    )


def platform(name_of):
    def uploads(self, folder):
        return (aicd.Upload(name, name_of(name)) for name in folder.items)

    return broken(aicd.Platform, uploads=uploads, example={"aa_1.py": "aa", "bb_1.py": "bb"})


def save_pickle(self, folder):
    folder.mkdir()
    (folder / "state").write_bytes(pickle.dumps(1))


class SumHead(torch.nn.Linear):
    def forward(self, states, mask):
        return super().forward(states.sum(dim=1))


GRADIENT_HEAD = {"build": lambda self, width, count: SumHead(width, count)}
WHOLE = {"parent": np.arange(18), "start_line": np.ones(18), "end_line": np.ones(18)}
BROKEN = [
    ("settings_fit_a_recipe", encoder(fields={"odd": attrs.field(default=len)})),
    ("has_a_summary", encoder(doc=None)),
    ("gives_a_result_per_row", encoder(lambda self, rows: np.ones((1, 1)))),
    ("takes_odd_input", encoder(lambda self, rows: column([1 / len(code) for code in rows.code]))),
    ("ignores_batching", encoder(lambda self, rows: column([len(rows)] * len(rows)))),
    ("ignores_batching", broken(aicd.GradientHead, **GRADIENT_HEAD)),
    ("ignores_order", encoder(lambda self, rows: column(range(len(rows))))),
    ("is_repeatable", encoder(lambda self, rows: np.random.default_rng().random((len(rows), 1)))),
    (
        "survives_saving",
        encoder(lambda self, rows: column([self.n] * len(rows)), fit=lambda self, _: setattr(self, "n", 1)),
    ),
    ("survives_saving", encoder(save=save_pickle)),
    (
        "tokens_are_ids",
        broken(aicd.TokenEncoder, build=None, tokenize=lambda _, rows: [np.arange(len(it)) for it in rows.code]),
    ),
    (
        "loss_is_per_row_and_has_gradients",
        broken(aicd.GradientHead, loss=lambda _, logits, labels: logits.sum(), **GRADIENT_HEAD),
    ),
    ("objective_is_one_number_with_gradients", broken(aicd.Objective, build=lambda *_: lambda batch: batch.logits)),
    ("gives_probabilities", broken(aicd.Ensembler, combine=lambda self, rows, votes: sum(votes.values()))),
    ("reads_its_example", platform(str.upper)),
    ("ignores_what_students_call_their_files", platform(lambda name: name.rpartition("_")[0])),
    ("passes_over_other_files", platform(lambda name: name.partition("_")[0])),
    ("source_gives_code", source(lambda: [None])),
    ("source_is_repeatable", source(lambda: [str(np.random.default_rng().random())])),
    ("annotation_keeps_the_rows", augmenter(lambda rows: rows, annotate=lambda self, rows, context: rows.take([0]))),
    ("follows_its_seed", augmenter(lambda rows: rows.take(np.random.default_rng().permutation(len(rows))))),
    ("leaves_its_input_alone", augmenter(lambda rows: rows.code.fill("") or rows)),
    ("augmenter_keeps_rows_traceable", augmenter(lambda rows: rows.with_columns(group=["new"] * len(rows)))),
    ("augmenter_takes_odd_input", augmenter(lambda rows: rows.with_columns(code=[it[0] for it in rows.code]))),
    ("sampler_yields_epochs_of_its_rows", broken(aicd.Sampler, epochs=lambda self, rows, rng: iter([rows]))),
    (
        "chunks_cover_each_row",
        broken(aicd.Chunker, pool=None, split=lambda _, rows, it: rows.with_columns(code=["x"] * 18, **WHOLE)),
    ),
]


@pytest.mark.parametrize(("name", "component"), BROKEN, ids=[name for name, _ in BROKEN])
def test_a_broken_plugin_fails_its_check(name, component):
    (check,) = [check for check in testing.checks_for(component) if check.__name__ == name]
    with pytest.raises(AssertionError):
        check(component)


def test_every_check_has_a_broken_plugin():
    """The broken finders and formats are in those plugins' own tests."""
    checks = [it for kinds, own in testing.CHECKS.items() for it in own if not {aicd.Finder, aicd.Format} & {*kinds}]
    assert {check.__name__ for check in checks} == {name for name, _ in BROKEN}
