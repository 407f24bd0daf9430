import csv
import itertools
import json
import re
import shlex
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.metrics import classification_report

import aicd
from aicd.core.metrics import scores

HUMAN, MACHINE = "def g():\n    tmp = i + 1\n", "def g():\n    total_count = result_value + 1\n"


def read_csv(path):
    with Path(path).open(newline="", encoding="utf-8") as file:
        return list(csv.reader(file))


def test_the_quickstart_runs_without_torch_and_says_what_it_is():
    script = "import sys, aicd; aicd.run('quickstart').detector.predict(['x']); assert 'torch' not in sys.modules"
    subprocess.run([sys.executable, "-c", script], check=True)
    names = {path.name for path in Path("runs/quickstart").iterdir()}
    assert names == {
        "recipe.toml",
        "metrics.json",
        "predictions.csv",
        "report.html",
        "detector",
        "checkpoints",
        "logs",
    }
    assert "only a demonstration" in Path("runs/quickstart/report.html").read_text()
    assert [path.name for path in Path("runs").iterdir()] == ["quickstart"]


def test_help_imports_nothing_heavy():
    script = "import sys, aicd.cli.main; print(sorted({'numpy', 'rich', 'torch', 'datasets'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


def test_a_run_is_replaced_only_when_asked_and_only_by_a_finished_one(command):
    assert "macro-F1" in command("run", "quickstart", "--out", "run").out
    before = Path("run/metrics.json").read_text()
    refused = command("run", "quickstart", "--out", "run")
    failed = command("run", "quickstart", "--out", "run", "--overwrite", "--set", "splits.train=none")
    assert (refused.status, failed.status, Path("run/metrics.json").read_text()) == (2, 2, before)
    assert "--overwrite" in refused.err
    assert command("run", "quickstart", "--out", "run", "--overwrite", "--set", "seed=5").status == 0
    assert json.loads(Path("run/metrics.json").read_text())["seed"] == 5


@pytest.mark.parametrize("out", ["mine", "mine/thesis.tex", "."])
def test_overwrite_never_takes_a_users_files(command, out):
    Path("mine").mkdir()
    Path("mine/thesis.tex").write_text("years of work")
    assert command("run", "quickstart", "--out", out, "--overwrite").status == 2
    assert Path("mine/thesis.tex").read_text() == "years of work"


@pytest.mark.parametrize(
    "mine", ["exp.unfinished/notes.txt", "exp.unfinished/logs/a", "exp.unfinished", "exp/metrics.json"]
)
@pytest.mark.parametrize("options", [["--set", "splits.train=none"], ["--overwrite"], ["--resume"]])
def test_a_run_never_takes_over_a_folder_that_no_run_made(command, mine, options):
    Path(mine).parent.mkdir(parents=True, exist_ok=True)
    Path(mine).write_text("mine")
    result = command("run", "quickstart", "--out", "exp", *options)
    assert (result.status, Path(mine).read_text()) == (2, "mine")
    assert "choose another --out" in result.err


@pytest.mark.parametrize("has_data", [False, True])
def test_without_the_hub_one_message_names_all_that_is_missing_and_a_command_that_works(command, corpus, has_data):
    folder = corpus(("human", "machine", "hybrid", "adversarial"))
    settings = ["--set=members.codet5.encoder.max_length=64", "--set=seed=3", *[f"--set=data.path={folder}"] * has_data]
    result = command("run", "malto_subtask_c", *settings)
    assert result.status == 2
    assert all(name in result.err for name in ("microsoft/unixcoder-base", "Salesforce/codet5-base"))
    assert ("DaniilOr/SemEval-2026-Task13" in result.err) != has_data
    (advice,) = [line for line in result.err.splitlines() if line.startswith("  aicd run")]
    assert command(*shlex.split(advice.replace("FOLDER", str(folder)))[1:]).status == 0
    assert json.loads(Path("runs/malto_subtask_c-ngrams/metrics.json").read_text())["seed"] == 3


def test_the_report_stands_alone_and_keeps_text_as_text(sample_records, write_jsonl):
    records = [record | {"source": "<script>alert(1)</script>"} for record in sample_records(200)]
    run = aicd.run("codebert_baseline", "ngrams", settings={"data.path": write_jsonl(Path("a.jsonl"), records)})
    page = (run.folder / "report.html").read_text()
    assert all(text in page for text in ("&lt;script&gt;", "<svg", "Confusion", "some-model", "ngrams.main.best"))
    assert not any(text in page for text in ("<script>alert", "src=", "href="))


def test_predict_gives_each_row_one_label_in_order(command, ngram_run):
    rows = [("ID", "code"), ("007", MACHINE), ("b", ""), ("007", HUMAN), ("=1+1", "NA"), ("-5", MACHINE)]
    with Path("in.csv").open("w", newline="", encoding="utf-8-sig") as file:
        csv.writer(file, delimiter=";").writerows(rows)
    result = command("predict", "in.csv", "--detector", ngram_run.folder / "detector", "-o", "out.csv", "--scores")
    header, *written = read_csv("out.csv")
    assert header == ["ID", "label", "p_human", "p_machine"]
    assert [row[0] for row in written] == ["007", "b", "007", "'=1+1", "-5"]
    assert [row[1] for row in written[::2]] == ["1", "0", "1"]
    assert "0 human, 1 machine" in result.err


@pytest.mark.parametrize(("options", "header", "first"), [([], "id", 0), (["--column", "id=n"], "n", 10)])
def test_predict_numbers_rows_across_batches(command, ngram_run, write_jsonl, monkeypatch, options, header, first):
    monkeypatch.setattr("aicd_plugins.sources.table.readers.BATCH_ROWS", 2)
    write_jsonl(Path("in.jsonl"), [{"text": code, "n": 10 + n} for n, code in enumerate([HUMAN, MACHINE] * 3)])
    command("predict", "in.jsonl", "-d", ngram_run.folder, "-o", "out.csv", "--column", "code=text", *options)
    assert read_csv("out.csv") == [[header, "label"], *([str(first + n), str(n % 2)] for n in range(6))]


@pytest.mark.parametrize("out", ["in.csv", "old.csv"])
def test_a_failed_prediction_loses_nothing(command, ngram_run, out):
    Path("in.csv").write_text("id,code\n1,a\n2,b,c\n")
    Path("old.csv").write_text("earlier")
    assert command("predict", "in.csv", "-d", ngram_run.folder, "-o", out, "--overwrite").status == 2
    assert {path.name: path.read_text()[:7] for path in Path().iterdir()} == {
        "in.csv": "id,code",
        "old.csv": "earlier",
    }


@pytest.mark.parametrize(("name", "content"), [("keep.py", HUMAN), ("gold.csv", "id,label\n0,1\n")])
def test_predict_replaces_unasked_only_its_own_file(command, ngram_run, write_jsonl, name, content):
    arguments = ["predict", write_jsonl(Path("in.jsonl"), [{"code": HUMAN}]), "-d", ngram_run.folder, "-o", name]
    Path(name).write_text(content)
    refused = command(*arguments)
    assert (refused.status, Path(name).read_text()) == (2, content)
    assert "--overwrite" in refused.err
    assert (command(*arguments, "--overwrite").status, command(*arguments, "--scores").status) == (0, 0)
    assert read_csv(name)[1][:2] == ["0", "0"]


def test_predict_keeps_each_id_on_its_own_line(command, ngram_run, write_jsonl):
    ids = [9007199254740993, 0.5, "2024-01-01 00:00:00", "a\rb", 'x,"y"', "a;=1"]
    write_jsonl(Path("in.jsonl"), [{"ID": value, "code": HUMAN} for value in ids])
    command("predict", "in.jsonl", "-d", ngram_run.folder, "-o", "out.csv", "--id-header", "id")
    assert read_csv("out.csv") == [["id", "label"], *([str(value).replace("\r", r"\r"), "0"] for value in ids)]
    assert len(Path("out.csv").read_text().splitlines()) == 1 + len(ids)


def test_evaluate_maps_columns_and_labels(command, ngram_run, write_jsonl):
    records = [
        {"code": HUMAN, "y": "me"},
        {"code": MACHINE, "y": 1},
        {"code": MACHINE, "y": "me"},
        {"code": "", "y": "?"},
    ]
    options = ["--column", "label=y", "--label", "me=human", "--keep", "y=me,1", "--json"]
    result = json.loads(
        command("evaluate", write_jsonl(Path("a.jsonl"), records), "-d", ngram_run.folder, *options).out
    )
    assert (result["confusion"], result["macro_f1"], result["seen_rows"]) == (
        [[1, 1], [0, 1]],
        pytest.approx(2 / 3),
        0,
    )


def test_evaluate_says_when_the_detector_has_seen_the_rows(command, ngram_run, corpus):
    result = command("evaluate", corpus(), "--split", "train", "-d", ngram_run.folder)
    assert "trained or tuned on 96 of these 96 rows" in result.err
    assert "some-model" in result.out


@pytest.mark.parametrize("seed", range(5))
def test_scores_match_scikit_learns(seed):
    labels, predicted = np.random.default_rng(seed).integers(3, size=(2, 12))
    ours = scores(aicd.Rows({"label": labels}, aicd.Classes(["human", "1", "2", "absent"])), predicted)
    theirs = classification_report(labels, predicted, output_dict=True, zero_division=0)
    assert ours["macro_f1"] == pytest.approx(theirs["macro avg"]["f1-score"])
    assert list(ours["per_class"]["1"].values()) == pytest.approx(list(theirs["1"].values()))


def test_a_class_that_is_never_true_or_never_predicted_scores_zero():
    rows = aicd.Rows({"label": [0, 0, 1]}, aicd.Classes(["human", "missed", "imagined", "absent"]))
    found = [list(it.values()) for it in scores(rows, np.array([0, 2, 2]))["per_class"].values()]
    assert found == [[1, 0.5, 2 / 3, 2], [0, 0, 0, 1], [0, 0, 0, 0], [0, 0, 0, 0]]


def test_plugins_lists_settings_and_distributions(command):
    records = {(it["kind"], it["name"]): it for it in json.loads(command("plugins", "--json").out)}
    assert not [it["error"] for it in records.values() if it["error"]]
    assert records["encoder", "codet5"]["distribution"] == "aicd-detect"
    assert records["sampler", "hard_negative"]["settings"]["hard_share"]["default"] == 0.2
    assert "postprocessor threshold (aicd-detect)" in command("plugins").out


@pytest.mark.parametrize(
    "arguments",
    [
        ("check", "nothing"),
        ("check", "quickstart", "--set", "sead=1"),
        ("evaluate", "a.csv", "-d", "nothing"),
    ],
)
def test_bad_input_exits_with_2_and_a_message(command, arguments):
    result = command(*arguments)
    assert (result.status, result.out) == (2, "")
    assert result.err.startswith("aicd: ")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", "quikstart"], "There is no file or shipped recipe called quikstart. Did you mean 'quickstart'? Valid"),
        (["reproduce", "zzz"], "There is no file or shipped table called zzz. Valid: "),
        (["scan", ".", "--detector", "zzz"], "There is no folder or bundled detector called zzz. Valid: fast"),
    ],
)
def test_a_name_that_is_neither_a_path_nor_shipped_is_said_plainly(command, arguments, message):
    assert message in command(*arguments).err


def test_the_report_puts_counts_and_switches_in_words(command, monkeypatch):
    monkeypatch.setattr("aicd.training.runs.running.time", SimpleNamespace(monotonic=itertools.count().__next__))
    assert command("run", "quickstart", "--set", "postprocessors.cut.type=threshold").status == 0
    page = Path("runs/quickstart/report.html").read_text()
    assert ", 1 second." in page
    assert re.search(r"Post-processor cut: threshold [\d.]+, not flipped\.", page)


def test_version(command):
    assert command("--version").out == f"aicd {version('aicd-detect')}\n"
