"""`make test-xla` runs this, in an environment of its own."""

import json
import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest

pytestmark = pytest.mark.skipif(not find_spec("torch_xla"), reason="needs torch_xla")
XLA = {"PJRT_DEVICE": "CPU", "CPU_NUM_DEVICES": "2", "TPU_SKIP_MDS_QUERY": "1"}


def aicd(*arguments, **environment):
    command = [sys.executable, "-m", "aicd", *map(str, arguments)]
    result = subprocess.run(command, env=os.environ | XLA | environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stderr


@pytest.mark.parametrize("encoder", ["codebert", "codet5"])
def test_two_xla_devices_give_the_cpus_losses(encoder, tiny_models, corpus):
    # Each device draws its own dropout masks.
    config = json.loads((tiny_models / encoder / "config.json").read_text())
    (tiny_models / encoder / "config.json").write_text(
        json.dumps(config | {key: 0.0 for key in config if "dropout" in key})
    )
    data = corpus(train=44, validation=40)
    settings = {
        "data.path": data,
        "members.codebert.encoder": f"{{type='{encoder}', model='{tiny_models / encoder}'}}",
        "members.codebert.head.dropout": 0,
        "members.codebert.optimizer": "{learning_rate=1e-3, batch_size=16, micro_batch_size=4, precision='fp32'}",
        "members.codebert.phases.main.monitor.patience": 3,
    }
    recipe = ["run", "udaythalavesh_subtask_a", *(f"--set={key}={value}" for key, value in settings.items())]
    assert "2 xla devices" in aicd(*recipe, "--out", "xla")
    assert "on cpu" in aicd(*recipe, "--out", "cpu", AICD_DEVICE="cpu")
    xla, cpu = (json.loads(Path(name, "metrics.json").read_text())["history"] for name in ("xla", "cpu"))
    for figure in (lambda epoch: epoch["loss"], lambda epoch: epoch["tune"]["log_loss"]):
        assert list(map(figure, xla)) == pytest.approx(list(map(figure, cpu)), abs=1e-3)
    for name in ("xla", "cpu"):
        aicd("predict", data / "validation.jsonl", "-d", name, "-o", f"{name}.csv", "--scores", AICD_DEVICE="cpu")
    np.testing.assert_allclose(*(np.genfromtxt(f"{it}.csv", delimiter=",")[1:, 2:] for it in ("xla", "cpu")), atol=5e-3)
