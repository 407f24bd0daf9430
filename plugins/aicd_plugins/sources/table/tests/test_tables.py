import csv
import io
import json

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from aicd import InputError, Rows
from aicd_plugins.sources.table.source import TableSource

CODE = ["NA", "null", 'a = "x;y",\r\n\n\tb', "None", "", " 007 ", "# café, déjà vu à Noël"]
IDS = ["007", "8", "9", "1e3", "11", "12", "13"]


def read(path, split="train", **settings):
    return Rows.concat(list(TableSource(path=str(path), **settings).read(split)))


def as_csv(rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_csv_as_people_save_it(tmp_path, delimiter, encoding):
    body = list(zip(IDS, CODE, strict=True))
    rows = [("My export",), (), ("ID", " Code "), *body[:2], (), ("", ""), *body[2:], ("", "")]
    path = tmp_path / "data [1].CSV"
    path.write_bytes(as_csv(rows, delimiter).encode(encoding))
    assert (read(path)["ID"].tolist(), read(path).code.tolist()) == (IDS, CODE)


def test_a_lone_code_column_keeps_its_empty_cells(tmp_path):
    (tmp_path / "a.csv").write_text(as_csv([("code",), *zip(CODE)]), encoding="utf-8-sig", newline="")
    assert read(tmp_path / "a.csv").code.tolist() == CODE


@pytest.mark.parametrize("seed", range(3))
def test_any_text_survives_each_format(tmp_path, seed):
    rng = np.random.default_rng(seed)
    code = ["".join(rng.choice(list("a,;\"'\n\r\t\\ é漢#"), size=rng.integers(1, 30))) for _ in range(60)]
    (tmp_path / "a.csv").write_text(as_csv([("id", "code"), *enumerate(code)]), encoding="utf-8", newline="")
    (tmp_path / "a.jsonl").write_text("\n\n".join(json.dumps({"code": text}) for text in code), encoding="utf-8-sig")
    pq.write_table(pa.table({"code": code}), tmp_path / "a.parquet")
    for path in tmp_path.iterdir():
        assert read(path).code.tolist() == code


def test_jsonl_with_mixed_types_and_gaps(tmp_path, write_jsonl):
    records = [
        {"id": 1, "code": "a", "label": 0},
        {"id": "b", "code": None, "label": "machine", "language": "C++"},
    ]
    rows = read(write_jsonl(tmp_path / "a.jsonl", records))
    found = [rows[name].tolist() for name in ("id", "code", "label", "language")]
    assert found == [["1", "b"], ["a", ""], ["0", "machine"], ["", "cpp"]]


def test_columns_labels_and_rows_are_mapped(tmp_path):
    table = {
        "Text": ["a", "b", "c"],
        "y": [1, 0, 1],
        "label": ["x"] * 3,
        "kind": list("ppq"),
        "weight": [9, 9, 9],
    }
    pq.write_table(pa.table(table), tmp_path / "a.parquet")
    columns, labels = {"code": "text", "label": "y"}, {"1": "human", "0": "machine"}
    rows = read(tmp_path / "a.parquet", columns=columns, labels=labels, keep={"kind": ("p",)})
    assert (rows.code.tolist(), rows["label"].tolist(), rows.weights.tolist()) == (
        ["a", "b"],
        ["human", "machine"],
        [1, 1],
    )


def test_a_folder_has_a_split_per_name_and_shards_join(tmp_path, write_jsonl):
    for name in ("train-00001-of-00002", "train-00000-of-00002", "validation"):
        write_jsonl(tmp_path / f"{name}.jsonl", [{"code": name}])
    assert TableSource(path=str(tmp_path)).splits() == ["train", "validation"]
    assert read(tmp_path).code.tolist() == ["train-00000-of-00002", "train-00001-of-00002"]


def test_the_hub_layout_gives_one_subset_and_reads_only_the_wanted_split(tmp_path, write_jsonl):
    card = "".join(
        f"- config_name: {name}\n  data_files:\n"
        + "".join(f"  - split: {split}\n    path: {name}/{split}.jsonl\n" for split in ("train", "test"))
        for name in "AB"
    )
    (tmp_path / "README.md").write_text(f"---\nconfigs:\n{card}---\n")
    for name in "AB":
        write_jsonl(tmp_path / name / "train.jsonl", [{"code": name}])
        (tmp_path / name / "test.jsonl").write_text("unreadable")
    assert read(tmp_path, subset="B").code.tolist() == ["B"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "id,text\n1,a\n", "no column 'code'.*id,text"),
        ("a.csv", "id,code\n1,f(a,b)\n2,g(a,b)\n", "Expected 2 fields in line 2"),
        ("a.csv", 'id,code\n1,"never closed\n', "EOF inside string"),
        ("a.csv", "code,Code\na,b\n", "two columns named 'code'"),
        ("a.csv", "", "is empty"),
        ("a.jsonl", '{"code": "a"}\n{"code": \n', "Can't read .* as JSON"),
        ("a.jsonl", '{"text": "a"}\n', "no column 'code'; it has text"),
        ("a.json", '{"code": {"0": "a", "1": "b"}}', "one record for each row"),
        ("a.parquet", "not parquet", "Can't read .* as PARQUET"),
        ("a.xlsx", "a", "unknown file type"),
    ],
)
def test_a_bad_file_gets_its_cause(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=message):
        read(tmp_path / name)


@pytest.mark.parametrize("path", ["nobody/nothing", "missing/train.csv"])
def test_data_out_of_reach_names_the_local_option(path):
    with pytest.raises(InputError, match=r"--set data\.path=PATH"):
        TableSource(path=path).splits()


@pytest.mark.parametrize(
    "ids",
    [
        ["9007199254740993", "null", "1.10", "1e3", "123456789012345678901234567890"],
        ['"2024-01-01T00:00:00"', '"2024-01-01 10:00:00"', '"2024-01-02"', '"2024-01-01T10:00:00+02:00"'],
    ],
)
def test_json_ids_stay_as_they_are_written(tmp_path, ids):
    (tmp_path / "a.jsonl").write_text("".join(f'{{"id": {value}, "code": "x"}}\n' for value in ids))
    assert read(tmp_path / "a.jsonl")["id"].tolist() == [value.strip('"').replace("null", "") for value in ids]


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("as_list", [False, True])
def test_json_records_may_span_lines_and_chunks(tmp_path, monkeypatch, indent, as_list):
    monkeypatch.setattr("aicd_plugins.sources.table.json_records._CHUNK_CHARACTERS", 5)
    records = [{"code": code, "tags": [1, {"a": True}]} for code in CODE]
    text = "\r\n".join(json.dumps(value, indent=indent) for value in ([records] if as_list else records))
    (tmp_path / "a.json").write_text(text, encoding="utf-8-sig")
    assert read(tmp_path / "a.json").code.tolist() == CODE


def test_a_json_mistake_is_reported_with_its_line(tmp_path, monkeypatch):
    monkeypatch.setattr("aicd_plugins.sources.table.json_records._CHUNK_CHARACTERS", 20)
    (tmp_path / "a.jsonl").write_text('{"code": "a"}\n' * 6 + "{'code': 1}\n")
    with pytest.raises(InputError, match="line 7: Expecting property name"):
        read(tmp_path / "a.jsonl")


@pytest.mark.parametrize("inner", ["", "task_{}"])
def test_the_organisers_names_are_splits(tmp_path, write_jsonl, inner):
    for letter in "ab":
        for name in ("training_set_1", "training_set_2", "validation_set", "test_set_sample", "trial"):
            write_jsonl(tmp_path / inner.format(letter) / f"task_{letter}_{name}.jsonl", [{"code": f"{letter} {name}"}])
    assert read(tmp_path, subset="B").code.tolist() == ["b training_set_1", "b training_set_2"]
    assert read(tmp_path, "validation", subset="A").code.tolist() == ["a validation_set"]
    assert read(tmp_path, "task_a_validation_set", subset="A").code.tolist() == ["a validation_set"]


def test_another_subtasks_files_are_not_taken_for_the_wanted_ones(tmp_path, write_jsonl):
    write_jsonl(tmp_path / "task_a_training_set_1.jsonl", [{"code": "a"}])
    assert TableSource(path=str(tmp_path)).splits() == ["train"]
    assert "train" not in TableSource(path=str(tmp_path), subset="C").splits()


def test_a_misspelt_value_to_keep_is_refused_but_an_absent_one_is_not(tmp_path, write_jsonl):
    write_jsonl(tmp_path / "train.jsonl", [{"code": "a", "by": name} for name in ("human", "gpt-4o", "leetcode")])
    write_jsonl(tmp_path / "validation.jsonl", [{"code": "b", "by": "gpt-4"}])
    write_jsonl(tmp_path / "test.jsonl", [{"code": "c"}])

    def kept(value):
        return [
            it["by"].tolist() for it in TableSource(path=str(tmp_path), keep={"by": ("human", value)}).read("train")
        ]

    assert kept("gpt-4") == kept("gemma") == [["human"]]
    for value in ("leetcod", "LeetCode"):
        with pytest.raises(InputError, match="Did you mean 'leetcode'"):
            kept(value)
