"""`aicd reproduce`: the papers' tables, on tiny checkpoints."""

import csv
import json
from pathlib import Path

import pytest

import aicd
from aicd.recipe.loading import as_toml
from aicd.recipe.merging import SHIPPED

CLASSES = ("human", "machine", "hybrid", "adversarial")


def metrics_of(row):
    return json.loads(Path(row["runs"][0], "metrics.json").read_text())


@pytest.mark.parametrize("table", sorted(SHIPPED.glob("tables/*.csv")), ids=lambda path: path.stem)
def test_a_tables_systems_are_valid_and_differ_and_share_their_task(table):
    rows = csv.DictReader(line for line in table.read_text().splitlines() if not line.startswith("#"))
    recipes = [aicd.check(*system.split()) for system in {row["recipe"] for row in rows}]
    assert len(set(map(as_toml, recipes))) == len(recipes)
    assert len({(it.classes, it.data.subset, it.splits, it.seed) for it in recipes}) == 1


def test_subtask_as_epochs_stand_beside_the_papers(command, corpus, tiny):
    settings = tiny | {"data.path": corpus(train=32, validation=40), "members.*.phases.main.epochs": 2}
    result = command("reproduce", "a_epochs", *(f"--set={key}={value}" for key, value in settings.items()))
    rows = {row["name"]: row for row in json.loads(Path("runs/tables/a_epochs.json").read_text())["rows"]}
    second = metrics_of(rows["epoch 2: recall"])["history"][1]
    assert rows["epoch 2: recall"]["ours"]["mean"] == second["tune"]["macro_recall"]
    lines = [" ".join(line.split()) for line in result.out.splitlines()]
    assert f"epoch 2: threshold {second['postprocessors']['threshold']['threshold']:.3f} 0.56 -" in lines
    assert "epoch 3: macro-F1 - 0.874 -" in lines


def test_maltos_results_come_from_two_runs(corpus, tiny):
    settings = tiny | {"data.path": corpus(CLASSES, train=32, validation=40), "members.*.phases.*.epochs": 1}
    baseline, codet5, *others = aicd.reproduce("c_results", settings=settings)["rows"]
    assert len(list(Path("runs/tables").glob("*/metrics.json"))) == 2
    assert list(metrics_of(baseline)["voters"]) == ["codebert.main.best"]
    assert codet5["ours"]["mean"] == metrics_of(codet5)["voters"]["codet5.phase2.best"]["macro_f1"]
    assert codet5["published"]["paper: hidden test"] == "0.600"
    assert all(row["ours"] for row in others)


@pytest.mark.parametrize("text", ["", "name,recipe\na,quickstart", "name,recipe,figure\na,quickstart,macro_f1,0.5"])
def test_a_broken_table_is_refused(command, text):
    Path("mine.csv").write_text(text)
    result = command("reproduce", "mine.csv")
    assert (result.status, "Each row needs a name" in result.err, Path("runs").exists()) == (2, True, False)
    assert "Did you mean 'a_ablations'" in command("reproduce", "a_ablation").err
