"""A third party's plugin, as runs and detectors record it."""

import json
import shutil
import sys
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path

import pytest

import aicd
from aicd.core import registry
from aicd.training.runs import running

SOURCE = """
from pathlib import Path

import attrs
import numpy as np

import aicd


@attrs.define(kw_only=True, slots=False)
class Words(aicd.FeatureEncoder):
    words: str

    def encode(self, rows):
        words = Path(self.words).read_text().split()
        return np.array([[code.count(word) for word in words] for code in rows.code], dtype=float)
"""
FILES = {
    "project/wordy/__init__.py": "",
    "project/wordy/encoders/__init__.py": SOURCE,
    "project/wordy/helpers/deep.py": "",
    "project/wordy/table.txt": "",
    "project/beside.py": "",
    "project/wordy-1.2.dist-info/METADATA": "Name: wordy\nVersion: 1.2\n",
    "project/wordy-1.2.dist-info/entry_points.txt": "[aicd.encoders]\nwords = wordy.encoders:Words\n",
    "core/__init__.py": "",
    "words.txt": "if for return",
}


@pytest.fixture
def run(monkeypatch, tmp_path):
    for name, text in FILES.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    monkeypatch.syspath_prepend(tmp_path / "project")
    monkeypatch.setattr(registry, "_all_entry_points", cache(entry_points))
    monkeypatch.setattr(registry, "entry_points", cache(registry.entry_points.__wrapped__))
    monkeypatch.setattr(aicd, "__file__", str(tmp_path / "core/__init__.py"))
    encoder = {"members.ngrams.encoder": {"type": "words", "words": str(tmp_path / "words.txt")}}
    yield lambda out, **options: aicd.run("quickstart", settings=encoder | {"notice": out}, out=out, **options)
    for name in ("wordy", "wordy.encoders"):
        sys.modules.pop(name, None)


def change(name):
    Path(name).write_text(FILES[name].replace("1.2", "1.3") + "\n")


def test_its_absolute_path_and_its_version_are_saved(run):
    result = run("first")
    assert result.detector.predict_proba(["if x"]).shape == (1, 2)
    assert result.metrics["versions"]["wordy"] == "1.2"
    assert json.loads(Path("first/detector/detector.json").read_text())["versions"]["wordy"] == "1.2"


@pytest.mark.parametrize("changed", [None, *(name for name in FILES if "entry_points" not in name)])
def test_a_member_is_reused_only_while_its_code_and_files_are_unchanged(run, changed, caplog):
    caplog.set_level("INFO")
    run("first")
    if changed:
        change(changed)
    run("second")
    assert ("Reusing" in caplog.text) == (changed is None)


def test_a_member_that_was_resumed_after_a_change_is_not_reused(run, monkeypatch, caplog):
    caplog.set_level("INFO")
    with monkeypatch.context() as broken, pytest.raises(TypeError):
        broken.setattr(running, "write_run_page", None)
        run("first")
    change("project/beside.py")
    run("first", resume=True)
    run("second")
    assert "Reusing" not in caplog.text


@pytest.mark.parametrize("wrapper", [None, "frozen"])
def test_a_local_model_leaves_no_path_in_the_detector_and_a_change_to_it_is_noticed(tiny_models, wrapper, caplog):
    caplog.set_level("INFO")
    model = shutil.copytree(tiny_models / "codebert", Path("private-folder/model").absolute())
    encoder = {"type": "codebert", "model": str(model), "max_length": 8}
    member = {"encoder": {"type": wrapper, "encoder": encoder}, "head": "logistic"}
    member = member if wrapper else {"encoder": encoder, "head": "first_token"}
    settings = {"members.ngrams": None, "members.m": member, "splits.max_train": 8}
    aicd.run("quickstart", settings=settings, out="first")
    assert not [it for it in Path("first/detector").rglob("*") if it.is_file() and b"private-folder" in it.read_bytes()]
    (model / "pytorch_model.bin").touch()
    aicd.run("quickstart", settings=settings | {"notice": "again"}, out="second")
    assert "Reusing" not in caplog.text
