"""With a detector of more than two classes, every format gives each file's class and probabilities."""

import csv
import io
import json
from pathlib import Path

import pytest

import aicd
import aicd.scan

CLASSES = ("human", "machine", "hybrid", "adversarial")


@pytest.fixture(scope="module")
def function(sample_records):
    """Gives functions of a dozen lines or more, of each class in turn."""
    return [it["code"] + it["code"].partition("\n")[2] * 5 for it in sample_records(260, CLASSES)].__getitem__


@pytest.fixture(scope="module")
def four_classes(function, tmp_path_factory):
    rows = [{"code": function(at), "label": at % 4, "language": "python"} for at in range(240)]
    verdicts = {"type": "abstain", "false_positive_rate": 0.2}
    settings = {"members.ngrams.encoder.bits": 12, "postprocessors.verdicts": verdicts, "splits.tune_share": 0.5}
    return aicd.run("ngrams", "subtask_c", data=rows, settings=settings, out=tmp_path_factory.mktemp("four") / "run")


@pytest.fixture
def scanned(four_classes, function, write, command):
    """Scans a file of each class, named for it, and one that is too short to judge."""
    write({f"project/{name}.py": function(240 + at) for at, name in enumerate(CLASSES)} | {"project/short.py": "x = 1"})
    return lambda *options: command("scan", "project", "-d", four_classes.folder, *options).out


def test_records_hold_the_detectors_own_probabilities(scanned, four_classes, function):
    expected = four_classes.detector.predict_proba([function(240 + at) for at in range(4)], "python")
    records = {Path(it["path"]).stem: it for it in map(json.loads, scanned("--format", "jsonl").splitlines())}
    rows = {Path(it["path"]).stem: it for it in csv.DictReader(io.StringIO(scanned("--format", "csv")))}
    artifacts = json.loads(scanned("--format", "sarif"))["runs"][0]["artifacts"]
    properties = {Path(it["location"]["uri"]).stem: it["properties"] for it in artifacts}
    for name, probabilities in zip(CLASSES, expected, strict=True):
        assert records[name]["class"] == rows[name]["class"] == properties[name]["class"] == name
        assert records[name]["probabilities"] == pytest.approx(dict(zip(CLASSES, probabilities, strict=True)), abs=1e-5)
        assert records[name]["probabilities"] == properties[name]["probabilities"]
        assert records[name]["probabilities"] == {it: float(rows[name][f"p_{it}"]) for it in CLASSES}
    assert ("class" in records["short"], rows["short"]["class"], rows["short"]["p_human"]) == (False, "", "")


@pytest.mark.parametrize("kind", ["table", "markdown"])
def test_text_gives_the_class_and_then_the_likeliest_first(scanned, kind):
    line = [it for it in scanned("--format", kind).splitlines() if "hybrid.py" in it][-1]
    assert "hybrid hybrid 9" in " ".join(line.replace("(", "").replace("100%", "99%").split())


def test_the_page_has_a_column_of_classes_and_each_files_probabilities(scanned, browser):
    scanned("-o", "report.html")
    page = browser.new_page()
    page.goto(Path("report.html").resolve().as_uri())
    assert sorted(page.locator("td.predicted_class").all_inner_texts()) == sorted(["", *CLASSES])
    page.get_by_role("button", name="project/hybrid.py").click()
    assert "class hybrid (hybrid " in page.locator("#summary").inner_text()


def test_spans_show_where_a_mixed_files_machine_part_lies(four_classes, function, write):
    before, machine = f"{function(244)}\n", function(245)
    write({"mixed.py": f"{before}{machine}\n{function(248)}"})
    (span,) = aicd.scan.scan_paths(["mixed.py"], four_classes.folder).files[0].spans
    assert (span.start_line, span.end_line) == (before.count("\n") + 1, (before + machine).count("\n"))
