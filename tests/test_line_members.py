"""Members whose score is the sum of their lines' evidence."""

import numpy as np
import pytest

import aicd
from aicd.detector.reading import Reading
from aicd.scan import scan_paths

HUMAN = "".join(f"    tmp = xs + {number}\n    cnt = buf + {number}\n" for number in range(8))
MACHINE = "".join(f"    total_count = input_data + {it}\n    is_valid = max_length + {it}\n" for it in range(8))


@pytest.fixture(scope="module", params=[("human", "machine"), ("machine", "human")], ids="-".join)
def run(request, tmp_path_factory, corpus):
    settings = {
        "classes": request.param,
        "data.type": "table",
        "data.path": corpus(train=200),
        "members.ngrams.encoder": {"type": "line_ngrams", "bits": 14},
    }
    return aicd.run("quickstart", settings=settings, out=tmp_path_factory.mktemp("lines") / "run")


def rows_of(*code):
    return aicd.Rows({"code": code, "language": ["python"] * len(code)})


def test_it_learns(run):
    assert run.metrics["macro_f1"] == 1


def test_a_reading_gives_the_detectors_scores_and_tells_parts_apart(run):
    rows = rows_of("", HUMAN + MACHINE, MACHINE)
    reading = Reading(run.detector, rows)
    np.testing.assert_allclose(reading.wholes().scores, run.detector.decide(rows).scores)
    human, machine = reading.parts([(1, range(16)), (1, range(16, 32))]).scores
    assert human < 0.4 < 0.6 < machine


def test_a_part_stands_out_only_from_lines_that_lean_the_other_way(run):
    reading, parts = Reading(run.detector, rows_of(HUMAN + MACHINE, MACHINE * 2, MACHINE)), [(0, range(16, 32))]
    parts += [(1, range(16)), (2, range(16))]
    alone, against_rest = (reading.parts(parts, against_rest=it).scores for it in (False, True))
    assert np.sign((against_rest - alone).round(9)).tolist() == [1, -1, 0]


def test_the_evidence_quotes_its_lines(run):
    lines = (HUMAN + MACHINE).splitlines()
    evidence = run.detector.explain(HUMAN + MACHINE, "python", limit=2)
    assert [(it.weight > 0, it.line > 16) for it in evidence] == [(True, True)] * 2 + [(False, False)] * 2
    assert all(it.quote == lines[it.line - 1].strip() and it.quote in it.text for it in evidence)


def test_more_than_two_classes_are_refused_before_training():
    with pytest.raises(aicd.InputError, match="two classes"):
        aicd.check("malto_subtask_c", "ngrams", settings=["members.ngrams.encoder.type=line_ngrams"])


def test_recall_on_a_kind_of_code_is_a_mean_over_its_sources(sample_records, write_jsonl, tmp_path):
    def long(records, source):
        return [it | {"code": it["code"] * 5, "source": source, "group": ""} for it in records]

    missed = [it | {"label": "machine", "generator": "a-model"} for it in sample_records(4, ("human",), seed=5)]
    write_jsonl(tmp_path / "train.jsonl", long(sample_records(600), "known"))
    write_jsonl(tmp_path / "test.jsonl", long(sample_records(80, seed=3), "easy") + long(missed, "hard"))
    settings = {
        "data.type": "table",
        "data.path": tmp_path,
        "splits": {"report": "test", "tune_share": 0.5},
        "postprocessors.verdicts": "abstain",
        "recall_on.answers.source": ["easy", "hard"],
    }
    measured = aicd.run("quickstart", settings=settings).detector.settings.measured
    assert (measured.recall, measured.recall_on) == (40 / 44, {"answers": 0.5})


def test_members_that_read_whole_rows_abstain_on_parts_and_all_share_one_reading(tmp_path, corpus, monkeypatch):
    settings = {
        "data.type": "table",
        "data.path": corpus(train=200),
        "members.ngrams.encoder": {"type": "line_ngrams", "bits": 14},
        "members.bounded": {"encoder": {"type": "line_ngrams", "bits": 14, "max_strongest": 0.1}, "head": "logistic"},
        "members.whole": {"encoder": "style", "head": "logistic"},
    }
    detector, rows = aicd.run("quickstart", settings=settings, out=tmp_path / "run").detector, rows_of(HUMAN + MACHINE)
    expected, kind, read = detector.decide(rows).scores, type(detector.voters["ngrams.main.best"].model.encoder), []
    encode = kind.encode_lines
    monkeypatch.setattr(kind, "encode_lines", lambda self, rows: read.append(rows) or encode(self, rows))
    reading = Reading(detector, rows)
    np.testing.assert_allclose(reading.wholes().scores, expected, rtol=1e-6)
    human, machine = reading.parts([(0, range(16)), (0, range(16, 32))]).scores
    assert 1 / 7 < human < 0.5 < machine < 6 / 7
    assert len(read) == 1


def test_a_scan_shades_just_the_function_that_stands_out(sample_records, write_jsonl, tmp_path):
    write_jsonl(tmp_path / "train.jsonl", [it | {"code": it["code"] * 5, "group": ""} for it in sample_records(2000)])
    settings = {
        "data.type": "table",
        "data.path": tmp_path / "train.jsonl",
        "splits.tune_share": 0.8,
        "members.ngrams.encoder": {"type": "line_ngrams", "bits": 14},
        "postprocessors.verdicts": "abstain",
    }
    detector = aicd.run("quickstart", settings=settings, out=tmp_path / "run").detector
    bodies = [HUMAN, MACHINE, HUMAN.replace("tmp", "res").replace("cnt", "xs"), HUMAN.replace("buf", "n")]
    (tmp_path / "a.py").write_text("\n".join(f"def f():\n{body}" for body in bodies))
    (file,) = scan_paths(tmp_path / "a.py", detector).files
    assert [(it.start_line, it.end_line) for it in file.spans] == [(19, 35)]
