"""`aicd sweep`, and what the run's and the audit's pages put first."""

import html
import json
import re
import statistics
from pathlib import Path

import pandas as pd
import pytest

import aicd
from aicd.recipe.merging import parse_axis
from aicd.training.runs import running

SMALL = {"members.ngrams.encoder.bits": 10}


def test_a_sweep_keeps_its_report_rows_and_gives_means_with_their_spread(command):
    options = ["--set", "members.ngrams.encoder.bits=10", "--set", "members.ngrams.phases.main.sampler.type=natural"]
    options += ["--grid", "members.ngrams.phases.main.sampler.rows=12,60"]
    assert "+/-" in command("sweep", "quickstart", *options).out
    sweep = json.loads(Path("runs/quickstart-sweep/sweep.json").read_text())
    runs = [run for point in sweep["points"] for run in point["runs"]]
    assert [run["seed"] for run in runs] == [0, 1, 2] * 2
    assert len({tuple(pd.read_csv(Path(run["folder"], "predictions.csv")).key) for run in runs}) == 1
    few, many = ([run["macro_f1"] for run in point["runs"]] for point in sweep["points"])
    assert sweep["points"][0]["macro_f1"]["std"] == statistics.stdev(few) > 0
    assert sweep["points"][1]["gain"]["mean"] == pytest.approx(statistics.mean(many) - statistics.mean(few))


def test_a_sweep_resumes_and_reuses_only_what_is_still_right(monkeypatch, sample_records):
    pages, write = [], running.write_run_page

    def stopping_once(*arguments):
        pages.append(arguments[1]["seed"])
        if len(pages) == 2:
            raise KeyboardInterrupt
        write(*arguments)

    monkeypatch.setattr(running, "write_run_page", stopping_once)
    rows = sample_records(80)
    with pytest.raises(KeyboardInterrupt):
        aicd.sweep("ngrams", data=rows, seeds=[4, 5], settings=SMALL)
    aicd.sweep("ngrams", data=rows, seeds=[4, 5, 6], settings=SMALL)
    aicd.sweep("ngrams", data=rows[4:], seeds=[4], settings=SMALL)
    assert pages == [4, 5, 5, 6, 4]


def test_a_sweep_varies_overlays_and_no_fixed_setting_undoes_them(command):
    Path("narrow.toml").write_text("members.ngrams.encoder.bits = 8")
    Path("loose.toml").write_text("members.ngrams.head.c = 7.0")
    grid = 'overlay="none","narrow.toml",["narrow.toml","loose.toml"]'
    result = command(
        "sweep", "quickstart", "--seeds=1", "--set=members.ngrams.encoder.bits=10", "--grid", grid, "--json"
    )
    recipes = [aicd.check(Path(it["runs"][0]["folder"], "recipe.toml")) for it in json.loads(result.out)["points"]]
    members = [it.members["ngrams"] for it in recipes]
    assert [(it.encoder.bits, it.head.c == 7) for it in members] == [(10, False), (8, False), (8, True)]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--grid", "members.ngrams.head.c=1,-1"], "must be above 0"),
        (["--grid", "splits.tune_share=0.3,0.4"], "changes the report rows"),
        (["--grid", "overlay=none,no_such"], "no file or shipped recipe called no_such"),
        (["--grid", "seed=1,2"], "--seeds"),
        (["--grid", "seed"], "key=value,value"),
        (["--seeds", "0"], "at least one seed"),
        (["--seeds", "many"], "a count or a list"),
        (["--seeds", "1000000000000"], "up to 1,000"),
    ],
)
def test_a_bad_sweep_is_refused_before_any_run(command, options, message):
    result = command("sweep", "quickstart", *options)
    assert (result.status, message in result.err, Path("runs").exists()) == (2, True, False)


@pytest.mark.parametrize(
    ("text", "values"),
    [("1,2.5", [1, 2.5]), ("[1, 2]", [1, 2]), ("a, false", ["a", False]), ('["a"],["b","c"]', [["a"], ["b", "c"]])],
)
def test_a_grid_is_read_as_it_is_typed(text, values):
    assert parse_axis(f"key={text}") == ("key", values)


def test_the_report_shows_the_surest_mistakes_first_and_as_text(sample_records):
    test = [record | {"generator": ""} for record in sample_records(20, seed=3)]
    for record in test[1:7:2]:
        record |= {"label": "human", "code": record["code"] + "# </pre><script>\n"}
    run = aicd.run(
        "ngrams", data={"train": sample_records(80), "test": test}, settings=SMALL | {"splits.report": "test"}
    )
    page = (run.folder / "report.html").read_text()
    scores = pd.read_csv(run.folder / "predictions.csv").query("label != true_label").p_machine
    shown = [html.unescape(it) for it in re.findall(r"</summary>\s+<pre>(.*?)</pre>", page, re.DOTALL)]
    assert shown == [test[at]["code"] for at in scores.sort_values(ascending=False).index]
    assert len(shown) == 3 and "<script>" not in page


def test_the_audit_opens_with_its_worst_slices_and_marks_small_ones(command, ngram_run, sample_records, write_jsonl):
    records = [record | {"generator": "", "source": "good"} for record in sample_records(204, seed=9)]
    for at, record in enumerate(records[:104]):
        record["source"] = "noisy" if at < 100 else "tiny"
        if at < 40 or at >= 100:
            record["label"] = "human" if record["label"] == "machine" else "machine"
    write_jsonl(Path("rows.jsonl"), records)
    command("audit", "rows.jsonl", "-d", ngram_run.folder, "--by", "source", "--rewritten-rows", 0, "--html", "a.html")
    first_table = Path("a.html").read_text().partition("</table>")[0]
    rows = [re.sub(r"<.*?>", " ", row) for row in re.findall(r"<tr.*?</tr>", first_table, re.DOTALL)[1:]]
    assert "source: noisy" in rows[0] and "40.0%" in rows[0] and "too small" not in rows[0]
    assert "source: tiny" in rows[-1] and "too small: 2 human rows" in rows[-1]
