"""The overlays for public data sets, on made-up rows in each one's published layout."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import aicd
from aicd.training.roles import load_roles

DROID_LABELS = ["HUMAN_GENERATED", "MACHINE_GENERATED", "MACHINE_REFINED", "MACHINE_GENERATED_ADVERSARIAL"]
ROWS = 24


def code_of(split):
    return [f"{split}_{number} = 1" for number in range(ROWS)]


def write_repository(folder, tables, configs):
    (folder / "data").mkdir(parents=True)
    for name, table in tables.items():
        table.to_parquet(folder / name)
    (folder / "README.md").write_text(f"---\n{json.dumps({'configs': configs}) if configs else 'license: mit'}\n---\n")


def droid(folder):
    def table(split):
        columns = {
            "Code": code_of(split),
            "Label": np.resize(DROID_LABELS, ROWS),
            "Language": "Python",
            "Source": "TACO",
        }
        return pd.DataFrame(columns | {"Generator": np.resize(["Human", *["gpt-4o-mini"] * 3], ROWS)})

    splits = ("train", "dev", "test")
    files = [{"split": split, "path": f"data/{split}-*"} for split in splits]
    tables = {f"data/{split}-00000-of-00001.parquet": table(split) for split in splits}
    write_repository(folder, tables, [{"config_name": "default", "data_files": files}])


def codet_m4(folder):
    def table(split):
        code = {"code": [f"# A comment.\n{it}" for it in code_of(split)], "cleaned_code": code_of(split)}
        labels = {"target": np.resize(["human", "ai"], ROWS), "model": np.resize(["human", "gpt"], ROWS)}
        return pd.DataFrame(code | labels | {"language": "cpp", "split": split, "features": [{"lines": 1}] * ROWS})

    write_repository(folder, {"dataset_without_comments.parquet": pd.concat(map(table, ("train", "val", "test")))}, [])


def aicd_bench(folder):
    tables, configs = {}, []
    for task, classes in {"T1": 2, "T2": 12, "T3": 4}.items():
        paths = {split: f"data/{task}-{split}.parquet" for split in ("train", "validation", "test")}
        tables |= {
            it: pd.DataFrame({"code": code_of(split), "label": np.arange(ROWS) % classes})
            for split, it in paths.items()
        }
        configs.append(
            {"config_name": task, "data_files": [{"split": split, "path": it} for split, it in paths.items()]}
        )
    write_repository(folder, tables, configs)


@pytest.mark.parametrize(
    ("recipe", "overlay", "write", "labels"),
    [
        ("malto_subtask_c", "droid_collection", droid, [0, 1, 2, 3]),
        ("udaythalavesh_subtask_a", "droid_binary", droid, [0, 1, 1, 1]),
        ("codebert_baseline", "codet_m4", codet_m4, [0, 1]),
        ("codebert_baseline", "aicd_bench_1", aicd_bench, [0, 1]),
        ("malto_subtask_b", "aicd_bench_2", aicd_bench, range(12)),
        ("malto_subtask_c", "aicd_bench_3", aicd_bench, range(4)),
    ],
)
def test_each_split_has_its_role_and_each_label_its_class(recipe, overlay, write, labels):
    checked = aicd.check(recipe, overlay)
    write(Path(checked.data.path))  # A local folder of the Hub's name stands in for the data set.
    roles = load_roles(checked)
    assert (roles.train.code.tolist(), roles.report.code.tolist()) == (code_of("train"), code_of("test"))
    assert [it.labels.tolist() for it in roles.named().values()] == [np.resize(labels, ROWS).tolist()] * 3
