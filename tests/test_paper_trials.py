"""The headline commands, with no overlay and no --set, on tiny weights from a stand-in Hub."""

import json
import re
import subprocess
from types import SimpleNamespace

import pandas as pd
import pytest
from tests.paper_trials import server, task_data, trials

MALTO_PHASES = ["unixcoder.phase1", "unixcoder.phase2", "unixcoder.phase3", "codet5.phase1", "codet5.phase2"]
MALTO_VOTERS = ["unixcoder.phase2.best", "unixcoder.phase3.latest", "codet5.phase2.best"]


@pytest.fixture(scope="module")
def done(tmp_path_factory, sample_records):
    def table(seed):
        rows = pd.DataFrame(sample_records(264, task_data.CLASSES["c"], seed))
        families = task_data.CLASSES["b"][1:] * len(rows)
        return rows.assign(origin=rows.label, family=rows.label.where(rows.label == "human", families[: len(rows)]))

    work = tmp_path_factory.mktemp("trials")
    trials.prepare(work, table(1), table(2), tiny=True)
    commands = [
        command
        for letter in trials.RECIPES
        for command in (
            trials.run_command(letter),
            trials.predict_command(letter, f"{letter}-kaggle.csv"),
            trials.predict_command(letter, f"{letter}-official.csv", "--id-header", "id"),
        )
    ]
    with server.serving(work / "hub") as hub:
        process = subprocess.run(**trials.confined(commands, work, hub.url), capture_output=True, text=True)
    # The process stops with 3 if it is about to ask any other server.
    assert process.returncode == 0, process.stderr
    return SimpleNamespace(work=work, requests=hub.requests)


@pytest.mark.parametrize(
    ("letter", "phases", "voters"),
    [
        ("a", ["codebert.main"], ["codebert.main.best"]),
        ("b", MALTO_PHASES, MALTO_VOTERS),
        ("c", MALTO_PHASES, MALTO_VOTERS),
    ],
)
def test_a_trial_runs_every_phase(done, letter, phases, voters):
    metrics = json.loads((done.work / f"runs/{trials.RECIPES[letter]}-trial/metrics.json").read_text())
    assert [f"{epoch['member']}.{epoch['phase']}" for epoch in metrics["history"]] == phases
    assert list(metrics["voters"]) == voters
    assert max(epoch["rows"] for epoch in metrics["history"]) <= 64


@pytest.mark.parametrize("letter", trials.RECIPES)
@pytest.mark.parametrize(("judge", "id_header"), [("kaggle", "ID"), ("official", "id")])
def test_a_submission_passes_the_format_rules(done, letter, judge, id_header):
    task_data.check_submission(done.work / f"{letter}-{judge}.csv", done.work / "test.parquet", letter, id_header)


def test_bin_weights_load_without_a_request_to_convert_them(done):
    assert sum(bool(re.fullmatch(r"GET .*/pytorch_model\.bin", request)) for request in done.requests) == 3
    # Transformers starts a conversion by looking for an earlier one among the commits and pull requests.
    assert not [request for request in done.requests if re.search("/commits|/discussions|/refs/pr", request)]


def test_the_test_split_is_never_downloaded(done):
    downloads = [request for request in done.requests if re.fullmatch(r"GET .*/resolve/.*\.parquet", request)]
    assert len(downloads) == 6
    assert not any("test_set" in request for request in downloads)
