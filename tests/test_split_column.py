"""A table's `split` column divides it, so that no run trains or tunes on the rows that it keeps for testing."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import aicd
from aicd.training.roles import load_roles

SMALL = {"members.ngrams.encoder.bits": 10}


@pytest.fixture
def table(sample_records):
    rows = pd.DataFrame(sample_records(120)).drop(columns="group")
    return rows.assign(Split=np.random.default_rng(0).choice(["train", " Training", "val", "TEST"], len(rows)))


def code_by_role(data, **settings):
    roles = load_roles(aicd.check("ngrams", data=data, settings=settings))
    return {role: set(rows.code) for role, rows in roles.named().items()}


@pytest.mark.parametrize("stored", ["rows.csv", "rows.parquet", "folder/data.parquet", None])
def test_each_row_has_the_role_that_its_column_gives(table, stored):
    if stored:
        Path(stored).parent.mkdir(exist_ok=True)
        getattr(table, f"to_{Path(stored).suffix[1:]}")(stored, index=False)
    roles = code_by_role(Path(stored).parts[0] if stored else table, **{"splits.report": "test"})
    wanted = {"train": ["train", " Training"], "tune": ["val"], "report": ["TEST"]}
    assert roles == {role: set(table.code[table.Split.isin(names)]) for role, names in wanted.items()}


def test_by_default_the_test_rows_have_no_role(table):
    assert set().union(*code_by_role(table).values()) == set(table.code[table.Split != "TEST"])


def test_the_column_can_be_named_ignored_or_chosen_by(table):
    def count(data, **settings):
        return sum(map(len, code_by_role(data, **settings).values()))

    assert count(table.rename(columns={"Split": "fold"}), **{"data.columns.split": "fold"}) == sum(
        table.Split != "TEST"
    )
    assert count(table, **{"data.columns.split": ""}) == count(table.assign(Split="easy")) == len(table)
    assert count(table, **{"data.keep.Split": ["train", "val"]}) == table.Split.isin(["train", "val"]).sum()
    with pytest.raises(aicd.InputError, match="unknown column 'fold'"):
        count(table, **{"data.columns.split": "fold"})


def test_rows_without_a_split_are_reported(table, caplog):
    code_by_role(table.assign(Split=table.Split.replace("TEST", None)))
    assert f"{sum(table.Split == 'TEST')} rows have an empty `split`" in caplog.text


def test_one_file_of_several_may_not_mix_train_and_test_rows(table):
    with pytest.raises(aicd.InputError, match="holds both train and test rows"):
        code_by_role({"train": table[:100], "validation": table[100:]})


def test_commands_and_the_classifier_take_the_whole_table_unless_a_split_is_named(table, ngram_run):
    assert aicd.evaluate(table, ngram_run.folder)["rows"] == len(table)
    assert aicd.evaluate(table, ngram_run.folder, split="test")["rows"] == sum(table.Split == "TEST")
    assert len(aicd.Classifier("ngrams", settings=SMALL).fit(table, table.label).detector_.seen_keys) == len(table)
