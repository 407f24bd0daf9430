"""What a user stored with an earlier release opens, whole, and computes what it did. Never regenerate a fixture."""

import json
import pickle
import shutil
from hashlib import sha256
from pathlib import Path

import numpy as np
import pytest

import aicd
from aicd.detector.manifest import checksum

RUNS = sorted((Path(__file__).parent / "fixtures").glob("format-*"))


@pytest.fixture(params=RUNS, ids=lambda path: path.name)
def run(request):
    return request.param


def test_a_stored_detector_gives_its_stored_predictions(run):
    expected, detector = json.loads((run / "expected.json").read_text(encoding="utf-8")), aicd.load(run / "detector")
    rows = aicd.Rows({"code": expected["code"], "language": expected["languages"]})
    for name, voter in detector.voters.items():
        np.testing.assert_allclose(voter.model.predict_proba(rows), expected["votes"][name], atol=1e-4, err_msg=name)
    decisions = detector.decide(rows)
    np.testing.assert_allclose(decisions.probabilities, expected["probabilities"], atol=1e-3)
    assert (decisions.labels.tolist(), decisions.verdicts.tolist()) == (expected["labels"], expected["verdicts"])


def test_a_stored_recipe_and_run_open(run):
    assert len(aicd.check(run / "recipe.toml").members) == 4
    assert aicd.compare(run, run)["runs"][1]["gain"]["value"] == 0


class Trap:
    def __reduce__(self):
        return Path("ran").touch, ()


def tampered(run, pattern, change):
    """A stranger's detector, with checksums that match."""
    folder = shutil.copytree(run / "detector", Path("detector"))
    path, manifest = next(folder.glob(pattern)), json.loads((folder / "detector.json").read_text())
    change(path)
    manifest["files"][path.relative_to(folder).as_posix()] = sha256(path.read_bytes()).hexdigest()
    manifest |= {"checksum": checksum(manifest)} if "checksum" in manifest else {}
    (folder / "detector.json").write_text(json.dumps(manifest))
    return folder


@pytest.mark.parametrize("pattern", ["seen.npy", "voters/*/head/state.npz", "voters/*/weights.safetensors"])
def test_a_pickle_in_a_detector_is_refused_and_never_run(run, pattern):
    folder = tampered(run, pattern, lambda path: path.write_bytes(pickle.dumps(Trap())))
    with pytest.raises(aicd.InputError, match="damaged"):
        aicd.load(folder).predict(["x"])
    assert not Path("ran").exists()


def test_code_that_a_saved_config_names_is_never_run(run):
    def add_code(path):
        (path.parent / "trap.py").write_text("open('ran', 'w')")
        names = {"auto_map": {"AutoModel": "trap.Model"}, "_attn_implementation_internal": "someone/kernel"}
        path.write_text(json.dumps(json.loads(path.read_text()) | names))

    found = aicd.load(tampered(run, "voters/*/encoder/config.json", add_code)).predict_proba(["x"])
    assert np.array_equal(found, aicd.load(run).predict_proba(["x"]))
    assert not Path("ran").exists()


def test_a_stored_member_with_features_and_pooled_chunks_gives_its_stored_predictions():
    folder = Path(__file__).parent / "fixtures" / "whole-rows"
    expected = json.loads((folder / "expected.json").read_text(encoding="utf-8"))
    found = aicd.load(folder / "detector").predict_proba(expected["code"])
    np.testing.assert_allclose(found, expected["probabilities"], atol=1e-4)
