from pathlib import Path

import pytest

import aicd
from aicd.recipe.convert import flatten, unstructure
from aicd.recipe.loading import as_toml
from aicd.recipe.merging import SHIPPED

PAPERS = {"a": "udaythalavesh_subtask_a", "b": "malto_subtask_b", "c": "malto_subtask_c"}


def changed(recipe, *overlays):
    before, after = flatten(unstructure(aicd.check(recipe))), flatten(unstructure(aicd.check(recipe, *overlays)))
    return {key for key in before | after if before.get(key) != after.get(key)}


def mistakes(recipe="malto_subtask_c", *overlays, settings=()):
    with pytest.raises(aicd.InputError) as error:
        aicd.check(recipe, *overlays, settings=settings)
    return str(error.value)


@pytest.mark.parametrize("recipe", sorted(SHIPPED.glob("*.toml")), ids=lambda path: path.stem)
def test_a_shipped_recipe_means_the_same_when_written_out(recipe):
    checked = aicd.check(recipe)
    Path("written.toml").write_text(as_toml(checked))
    assert unstructure(aicd.check("written.toml")) == unstructure(checked)
    assert aicd.check("written.toml").voters == checked.voters


@pytest.mark.parametrize("overlay", sorted(SHIPPED.glob("ablations/**/*.toml")), ids=lambda path: path.stem)
def test_an_ablation_changes_one_part(overlay):
    parts = (".sampler.", ".encoder.", ".threshold.", ".augmenters.", ".head.", ".phase1.", ".phase3.", "ensemble.")
    for letter in "bc" if overlay.parent.name == "malto" else "a":
        keys = changed(PAPERS[letter], overlay.stem)
        keys = {key for key in keys if not key.startswith("ensemble.")} or keys
        assert any(keys and all(part in key for key in keys) for part in parts)


@pytest.mark.parametrize("letter", PAPERS)
def test_small_and_the_corpus_overlays_keep_to_their_own_settings(letter):
    assert all(".encoder." in key or key.startswith("splits.max_") for key in changed(PAPERS[letter], "small"))
    assert all(key.startswith("data.") for key in changed(PAPERS[letter], f"corpus_{letter}"))


def test_the_recipes_hold_the_papers_settings():
    a, b, c = map(aicd.check, PAPERS.values())
    codebert = a.members["codebert"]
    assert (codebert.encoder.model, codebert.encoder.max_length) == ("microsoft/codebert-base", 384)
    assert (codebert.optimizer.batch_size, codebert.phases["main"].sampler.per_stratum) == (256, 100_000)
    assert b.ensemble.weights == (0.40, 0.18, 0.42)
    plan = {
        name: (it.optimizer.batch_size, [phase.epochs for phase in it.phases.values()])
        for name, it in c.members.items()
    }
    assert plan == {"unixcoder": (128, [2, 3, 1]), "codet5": (32, [2, 3])}
    assert len(aicd.check("codebert_baseline", "subtask_b").classes) == 11


def test_later_layers_win_and_a_named_table_beats_a_pattern():
    Path("mine.toml").write_text(
        'seed = 1\r\n[members.codet5.encoder]\r\nmax_length = 9\r\n[members."*".encoder]\r\nmax_length = 7\r\n',
        encoding="utf-8-sig",
    )
    recipe = aicd.check("malto_subtask_c", "mine.toml", settings=["seed=2", "data.path=2024-01-01", "notice=a=b"])
    assert [member.encoder.max_length for member in recipe.members.values()] == [7, 9]
    assert (recipe.seed, recipe.data.path, recipe.notice) == (2, "2024-01-01", "a=b")


def test_a_new_type_drops_the_old_settings_and_false_removes_a_table():
    settings = [
        "members.*.phases.phase1.sampler.type=natural",
        "members.*.phases.phase1.augmenters.canonical=false",
    ]
    phase = aicd.check("malto_subtask_c", settings=settings).members["codet5"].phases["phase1"]
    assert (unstructure(phase.sampler), phase.augmenters) == ({"type": "natural"}, {})


def test_every_mistake_names_its_file_its_key_and_the_nearest_name():
    Path("mine.toml").write_text('[members.codet5]\nhead.type = "meanmax"\noptimizer.learning_rte = 1\n')
    assert [
        line.split(" Valid")[0] for line in mistakes("malto_subtask_c", "mine.toml", settings=["sed=1"]).splitlines()
    ] == [
        "mine.toml: members.codet5.head.type: unknown head 'meanmax'. Did you mean 'mean_max'?",
        "mine.toml: members.codet5.optimizer.learning_rte: unknown setting 'learning_rte'. "
        "Did you mean 'learning_rate'?",
        "--set: sed: unknown setting 'sed'. Did you mean 'seed'?",
    ]


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("seed=1.5", "seed: must be a whole number, not 1.5"),
        ("seed=true", "seed: must be a whole number"),
        ("format=2", "Upgrade aicd"),
        ("human=person", "human: unknown class 'person'"),
        ("splits.report=train", "splits.report: is also trained or tuned on"),
        ("members.codet5.phases.phase2.epochs=0", "epochs: must be above 0"),
        ("members.codet5.optimizer.learning_rate=nan", "must be above 0"),
        ("members.codet5.optimizer.schedule=linar", "Did you mean 'linear'"),
        ("members.codet5.head.type=logistic", "head: takes features"),
        ("members.codet6.head.type=logistic", "members.codet6.encoder: is required"),
        ("members.unixcoder.phases.phase3.monitor.patience=1", "monitor: would be fitted on the tune rows"),
        ("ensemble.voters=['codet5.phase2.bst', 'a']", "Did you mean 'codet5.phase2.best'"),
        ("ensemble.weights=[1]", "1 numbers for"),
        ("data.labels.0=humn", "Did you mean 'human'"),
        ("seed", "key=value"),
    ],
)
def test_a_bad_setting_is_explained(setting, message):
    assert message in mistakes(settings=[setting])


def test_a_missing_or_broken_file_is_explained():
    Path("broken.toml").write_text("seed = \n")
    assert "Did you mean 'malto_subtask_c'" in mistakes("malto_subtsk_c")
    assert "broken.toml is not valid TOML" in mistakes("broken.toml")
