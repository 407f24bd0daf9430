"""`aicd evaluate --spans` counts the lines of a scan's own spans against each kind of labels."""

import json
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import aicd
from aicd import scan


@pytest.fixture(scope="module")
def function(sample_records):
    """Gives functions of a dozen lines or more, by a person and by a model in turn."""
    return [it["code"] + it["code"].partition("\n")[2] * 5 for it in sample_records(400)].__getitem__


@pytest.fixture(scope="module")
def detector(function, tmp_path_factory):
    rows = [{"code": function(at), "label": at % 2, "language": "python"} for at in range(300)]
    settings = {
        "members.ngrams.encoder.bits": 12,
        "postprocessors.verdicts": {"type": "abstain", "false_positive_rate": 0.2},
    }
    return aicd.run("ngrams", data=rows, settings=settings, out=tmp_path_factory.mktemp("lines") / "run").folder


@pytest.fixture
def files(function):
    """Each file's text, and a label for each of its lines."""

    def joined(numbers):
        parts = [(function(at) + "\n", "AI" if at % 2 else "Human") for at in numbers]
        return "".join(text for text, _ in parts), [label for text, label in parts for _ in text.splitlines()]

    return [joined(numbers) for numbers in np.random.default_rng(0).permutation(range(300, 330)).reshape(10, 3)]


def test_the_counts_are_those_of_a_scan(detector, files):
    outcomes = []
    for text, labels in files:
        Path("file.py").write_text(text)
        marked = {
            at
            for it in scan.scan_paths(["file.py"], detector).files[0].spans
            for at in range(it.start_line, it.end_line + 1)
        }
        outcomes += [
            (label == "AI", at in marked)
            for at, (line, label) in enumerate(zip(text.splitlines(), labels, strict=True), 1)
            if line
        ]
    truth, found = np.array(outcomes).T
    result = aicd.evaluate_spans(
        [{"code": text, "line_labels": it, "language": "python"} for text, it in files], detector
    )
    assert result["recall"]["value"] == found[truth].mean() > 0.5
    assert result["precision"]["value"] == truth[found].mean() > truth.mean()
    assert result["f1"] == pytest.approx(2 * (truth & found).sum() / (truth.sum() + found.sum()))


def test_every_way_to_write_the_labels_gives_the_same(detector, files, command):
    table = pd.DataFrame(files, columns=["AICode", "Attribution"]).assign(Language="Python")
    columns = {"code": "AICode", "line_labels": "Attribution"}
    expected = aicd.evaluate_spans(table, detector, columns=columns)
    table.to_csv("rows.csv")
    table.to_parquet("rows.parquet")
    table.assign(Attribution=[[it == "AI" for it in labels[:-1]] for _, labels in files]).to_json(
        "rows.jsonl", orient="records", lines=True
    )
    for data in ("rows.csv", "rows.parquet", "rows.jsonl", pd.read_parquet("rows.parquet")):
        assert aicd.evaluate_spans(data, detector, columns=columns) == expected
    shown = command(
        "evaluate", "rows.csv", "--spans", "-d", detector, "--column=code=AICode", "--column=line_labels=Attribution"
    )
    assert f"F1 {expected['f1']:.3f}" in shown.out


def test_git_ai_notes_label_only_the_lines_that_they_claim(detector, files):
    def git(*arguments):
        subprocess.run(
            ["git", "-c", "user.name=a", "-c", "user.email=a@example.org", *arguments], check=True, capture_output=True
        )

    git("init")
    text, labels = next(it for it in files if len(set(it[1])) == 2)
    Path("file.py").write_text(text)
    git("add", "file.py")
    git("commit", "-m", "Add a file")
    with pytest.raises(aicd.InputError, match="fetch its notes"):
        aicd.evaluate_spans(".", detector)
    labels[:2] = [None, None]
    claimed = {who: ",".join(str(at) for at, it in enumerate(labels, 1) if it == who) for who in ("AI", "Human")}
    about = {"schema_version": "authorship/3.0.0", "prompts": {"abc": {"agent_id": {"tool": "cursor"}}}}
    git(
        "notes",
        "--ref=ai",
        "add",
        "-m",
        f"file.py\n  abc {claimed['AI']}\n  h_1 {claimed['Human']}\n---\n{json.dumps(about)}",
    )
    expected = aicd.evaluate_spans([{"code": text, "line_labels": labels, "language": "python"}], detector)
    assert aicd.evaluate_spans(".", detector) == expected


def test_labels_that_do_not_fit_are_reported(detector, files, ngram_run, caplog):
    def evaluate(*labels, detector=detector):
        return aicd.evaluate_spans([{"code": files[0][0], "line_labels": it} for it in labels], detector)

    result = evaluate(["ai"] * len(files[0][1]), ["ai"], ["ai"] * 500)
    assert "2 of 3 rows don't have one label for each line" in caplog.text
    assert (result["files"], result["precision"]["value"], result["f1"]) == (1, None, None)
    for labels, problem in (("1-4", "must be a list"), (["robot"], "unknown line label 'robot'")):
        with pytest.raises(aicd.InputError, match=problem):
            evaluate(labels)
    with pytest.raises(aicd.InputError, match="gives no verdicts"):
        evaluate(files[0][1], detector=ngram_run.folder)
