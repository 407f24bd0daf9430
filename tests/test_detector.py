import json
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import numpy as np
import pytest

import aicd
from aicd_plugins.sources.table.source import TableSource


@pytest.fixture
def folder(ngram_run):
    return shutil.copytree(ngram_run.folder / "detector", Path("detector"))


@pytest.fixture(scope="module")
def bundled():
    return aicd.load()


def edit_manifest(folder, **changes):
    path = folder / "detector.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def as_format_1(folder):
    manifest = json.loads((folder / "detector.json").read_text())
    del manifest["checksum"], manifest["versions"]
    (folder / "detector.json").write_text(json.dumps(manifest | {"format": 1}))
    return manifest


def test_any_text_gets_probabilities(folder):
    detector = aicd.load(folder)
    probabilities = detector.predict_proba(["", "\0", "\ud800", "漢" * 9999], ["Python", None, "C++", "cobol"])
    np.testing.assert_allclose(probabilities.sum(axis=1), np.ones(4))
    assert detector.predict_proba([]).shape == (0, 2)


@pytest.mark.parametrize(("code", "languages"), [("one text", None), ([None], None), (["a", "b"], ["c"])])
def test_a_wrong_call_is_refused(folder, code, languages):
    with pytest.raises(aicd.InputError):
        aicd.load(folder).predict_proba(code, languages)


def test_a_damaged_detector_is_refused_by_name(folder):
    next(folder.glob("voters/*/head/state.npz")).write_bytes(b"cut short")
    with pytest.raises(aicd.InputError, match=r"damaged: voters/.*/head/state\.npz is changed"):
        aicd.load(folder)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"format": 3}, "format 3.*Upgrade"),
        ({"plugins": {"aicd.encoders:theirs": "their-package"}}, "encoder 'theirs'. Install their-package"),
        ({"files": 3}, "damaged"),
    ],
)
def test_a_detector_that_cannot_open_says_why(folder, changes, message):
    as_format_1(folder)
    edit_manifest(folder, **changes)
    with pytest.raises(aicd.InputError, match=message):
        aicd.load(folder)


SWAPPED = {"classes": {"names": ["machine", "human"], "human": "human"}}


@pytest.mark.parametrize("change", [SWAPPED, {"postprocessors": {}}, {"languages": ["go"]}])
@pytest.mark.parametrize("claimed_format", [1, 2])
def test_changed_settings_are_refused(folder, change, claimed_format):
    settings = json.loads((folder / "detector.json").read_text())["settings"]
    edit_manifest(folder, settings=settings | change, format=claimed_format)
    with pytest.raises(aicd.InputError, match=r"detector\.json is changed"):
        aicd.load(folder)


def test_a_new_layout_of_the_manifest_and_stray_notes_do_no_harm(folder):
    edit_manifest(folder)
    for name in ("README.md", "notes.json", "voters/._state.npz", "voters/.DS_Store"):
        (folder / name).write_text("x")
    assert aicd.load(folder).classes == ("human", "machine")
    assert json.loads((folder / "detector.json").read_text())["versions"].keys() == {"aicd-detect"}


@pytest.mark.parametrize("change", [SWAPPED, {"postprocessors": {}}, {"voters": []}])
def test_format_1_is_checked_against_its_files_and_its_run(ngram_run, change):
    folder = shutil.copytree(ngram_run.folder, Path("run")) / "detector"
    settings = as_format_1(folder)["settings"]
    aicd.load(folder)
    edit_manifest(folder, settings=settings | change)
    with pytest.raises(aicd.InputError, match="damaged"):
        aicd.load(folder)


def test_scores_assume_equal_priors():
    decisions = aicd.Decisions.most_likely(aicd.Classes(), np.array([[0.9, 0.1], [0.5, 0.5]]), np.array([0.9, 0.1]))
    assert decisions.scores.tolist() == pytest.approx([0.5, 0.9])


SAMPLE = (
    "# Caf\u00e9 prices.\ndef total(prices):\n"
    + "    if prices:\n        prices = prices[1:]  # drop one\n" * 5
    + "    return 0\n"
)


@pytest.mark.parametrize("language", ["python", None])
@pytest.mark.parametrize(
    "saved",
    [
        SAMPLE.replace("    ", "\t"),
        SAMPLE.replace("    ", "  "),
        SAMPLE.replace("\n", "\r\n"),
        SAMPLE.replace("\n", "\r\r\n"),
        "\ufeff" + SAMPLE,
        SAMPLE.rstrip(),
        SAMPLE.replace("\u00e9", "e\u0301"),
    ],
)
def test_the_bundled_detector_ignores_how_a_file_was_saved(bundled, saved, language):
    assert np.array_equal(bundled.predict_proba([saved], language), bundled.predict_proba([SAMPLE], language))


def test_the_bundled_detector_scores_without_heavy_libraries():
    script = "import sys, aicd; aicd.load().predict(['x']); print({'torch', 'sklearn', 'datasets'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_the_bundled_detector_seldom_flags_the_standard_library(bundled):
    code = [path.read_text(encoding="utf-8") for path in sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))]
    verdicts = bundled.decide(aicd.Rows({"code": code, "language": ["python"] * len(code)})).verdicts
    assert np.mean(verdicts == aicd.LIKELY_MACHINE) <= 0.02 < 0.5 < np.mean(verdicts == aicd.LIKELY_HUMAN)


def test_the_bundled_detector_trained_on_the_shipped_coursework_but_not_on_its_test_split(bundled):
    source = TableSource(path="fast_coursework.parquet")
    train, test = (bundled.has_seen(aicd.Rows.concat(list(source.read(split)))) for split in ("train", "test"))
    assert train.all()
    assert not test.any()


def test_the_false_positive_limit_survives_a_later_postprocessor():
    later = {"postprocessors.verdicts": "abstain", "postprocessors.scale": "temperature"}
    assert aicd.run("quickstart", settings=later).detector.false_positive_limit == 0.01
