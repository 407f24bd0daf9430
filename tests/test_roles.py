from itertools import combinations

import numpy as np
import pytest

import aicd
from aicd.training.roles import load_roles
from aicd.training.splitting import assign_folds, cap, set_aside, with_groups


def roles_of(path, *settings):
    return load_roles(aicd.check("udaythalavesh_subtask_a", "ngrams", settings=[f"data.path={path}", *settings]))


def test_a_tenth_of_validation_is_kept_to_report_on(corpus):
    roles = roles_of(corpus(validation=400))
    assert (len(roles.train), len(roles.tune), len(roles.report)) == (96, 360, 40)
    assert not set(roles.tune["group"]) & set(roles.report["group"])


def test_code_in_two_splits_is_reported_and_keeps_one_role(tmp_path, sample_records, write_jsonl, caplog):
    train, validation = sample_records(40, seed=1), sample_records(40, seed=2)
    copies = [record | {"code": record["code"].replace("\n", "\r\n"), "group": ""} for record in train[:5] + validation]
    write_jsonl(tmp_path / "train.jsonl", train)
    write_jsonl(tmp_path / "validation.jsonl", validation + copies)
    roles = roles_of(tmp_path, "splits.report_share=0.5")
    assert "5 of 85 validation rows are also train rows" in caplog.text
    for one, other in combinations((roles.train, roles.tune, roles.report), 2):
        assert not {code.replace("\r", "") for code in one.code} & {code.replace("\r", "") for code in other.code}


def test_labels_may_be_ids_or_names(tmp_path, write_jsonl):
    labels = [0, "1", "Human", " machine ", 1.0]
    write_jsonl(tmp_path / "a.jsonl", [{"code": f"x{index}", "label": label} for index, label in enumerate(labels)])
    assert roles_of(tmp_path / "a.jsonl", "splits.tune_share=0").train.labels.tolist() == [0, 1, 0, 1, 1]


@pytest.mark.parametrize(
    ("label", "message"), [(2, "unknown label '2'"), ("", "has no label"), ("ai", "data.labels.ai=")]
)
def test_a_label_outside_the_classes_is_refused(tmp_path, write_jsonl, label, message):
    with pytest.raises(aicd.InputError, match=message):
        roles_of(write_jsonl(tmp_path / "a.jsonl", [{"code": "x", "label": label}]))


def test_one_label_that_contradicts_its_generator_is_refused(tmp_path, sample_records, write_jsonl):
    records = sample_records(20)
    records[1]["label"] = "human"
    with pytest.raises(aicd.InputError, match="In 1 of 20 rows"):
        roles_of(write_jsonl(tmp_path / "a.jsonl", records))
    assert len(roles_of(tmp_path / "a.jsonl", "data.columns.generator=", "splits.tune_share=0").train) == 20


def test_the_official_trial_file_is_refused_with_a_fix_that_works(shared):
    path = shared / "official" / "task_a_trial.parquet"
    with pytest.raises(aicd.InputError, match="look inverted") as error:
        roles_of(path)
    rows = roles_of(path, *str(error.value).split(" --set ")[1:]).train
    assert np.array_equal(rows.labels == 0, rows["generator"] == "Human")


@pytest.mark.parametrize("seed", range(10))
def test_splitting_loses_no_row_and_parts_no_group(seed):
    rng = np.random.default_rng(seed)
    labels = rng.choice(3, size=200, p=[0.85, 0.1, 0.05])
    rows = aicd.Rows({"code": np.arange(200), "label": labels, "group": rng.integers(70, size=200)})
    rest, aside = set_aside(rows, 0.2, rng)
    assert sorted([*rest.code, *aside.code]) == list(range(200))
    assert not set(rest["group"]) & set(aside["group"])
    assert set(aside.labels) == set(cap(rows, 5, rng).labels) == {0, 1, 2}
    assert len(set(zip(rows["group"], assign_folds(rows, 4, rng), strict=True))) == len(set(rows["group"]))


@pytest.mark.parametrize("split", ["validation", "test"])
def test_a_group_is_in_one_role_even_across_named_splits(tmp_path, sample_records, write_jsonl, split, caplog):
    splits = {name: sample_records(40, seed=seed) for seed, name in enumerate(["train", "validation", "test"])}

    def roles_with(count, *settings):
        splits[split][:count] = [record | {"group": "g0-0"} for record in splits[split][:count]]
        for name, records in splits.items():
            write_jsonl(tmp_path / f"{name}.jsonl", records)
        return roles_of(tmp_path, "splits.report=test", *settings)

    roles = roles_with(10)
    assert (len(roles.train), len(roles.tune) + len(roles.report)) == (40, 70)
    assert f"10 of 40 {split} rows share a `group` with train rows" in caplog.text
    with pytest.raises(aicd.InputError, match="none is left"):
        roles_with(40)
    roles = roles_with(40, "splits.keep_groups_apart=false")
    assert len(roles.tune) == len(roles.report) == 40
    assert "with train rows, which may inflate the scores" in caplog.text


@pytest.mark.parametrize(("groups", "count"), [(1, 5), (3, 5), (4, 4), (40, 4)])
def test_folds_are_even_in_groups_and_classes(groups, count):
    rows = aicd.Rows({"label": np.arange(groups) % 2, "group": np.arange(groups)})
    folds = assign_folds(rows, count, np.random.default_rng(0))
    assert np.bincount(folds).tolist() == [max(groups // count, 1)] * min(groups, count)
    assert groups < 40 or np.bincount(folds, rows.labels).tolist() == [5] * 4


def test_each_cap_applies_to_its_own_role(corpus):
    roles = roles_of(corpus(), "splits={max_train=30, max_tune=20, max_report=5}")
    assert (len(roles.train), len(roles.tune), len(roles.report)) == (30, 20, 5)


def test_rows_without_a_group_share_one_with_their_duplicates():
    rows = with_groups(aicd.Rows({"key": [1, 2, 1, 1], "group": ["", "", "", "named"]}))
    assert rows.cells(["group"]).tolist() == [0, 1, 0, 2]


@pytest.mark.parametrize("share", [0.01, 0.99])
def test_a_class_with_two_groups_is_on_both_sides(share):
    rows = aicd.Rows({"label": [0, 0, 1, 1], "group": np.arange(4)})
    assert [it.labels.tolist() for it in set_aside(rows, share, np.random.default_rng(0))] == [[0, 1], [0, 1]]


def test_a_run_from_before_groups_were_kept_apart_repeats_and_resumes(tmp_path, sample_records, write_jsonl):
    for seed, split in enumerate(["train", "validation"]):
        records = [record | {"group": f"g{at // 4}"} for at, record in enumerate(sample_records(80, seed=seed))]
        write_jsonl(tmp_path / "data" / f"{split}.jsonl", records)
    data, out = tmp_path / "data", tmp_path / "run"
    first = aicd.run("ngrams", data=data, settings={"splits.keep_groups_apart": False}, out=out)
    stored = out / "recipe.toml"
    stored.write_text(stored.read_text().replace("keep_groups_apart = false\n", ""))
    assert aicd.run(stored, out=tmp_path / "again").metrics["data"] == first.metrics["data"]
    for _ in range(2):
        out.rename(tmp_path / "run.unfinished")
        resumed = aicd.run("ngrams", data=data, out=out, resume=True)
        assert resumed.metrics["data"] == first.metrics["data"]
    assert any("may inflate" in warning for warning in resumed.metrics["warnings"])
