"""Two CPU processes on loopback, as torchrun starts them."""

import os
import socket
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import aicd

CLASSES = ("human", "machine", "hybrid", "adversarial")
# A thread of the process group that outlives the exit handlers may abort the process, but only on a busy machine.
CHECKED_MAIN = """
import atexit, os, pathlib
from aicd.cli.main import main

@atexit.register
def require_no_group_threads():
    if any("gloo" in name.read_text() for name in pathlib.Path("/proc/self/task").glob("*/comm")):
        os.write(2, b"The process group's threads are still running at exit.")
        os._exit(1)

main()
"""


def torchrun(*arguments):
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    launch = ["-m", "torch.distributed.run", "--nproc_per_node=2", "--master_addr=127.0.0.1", f"--master_port={port}"]
    environment = os.environ | {"GLOO_SOCKET_IFNAME": "lo0" if sys.platform == "darwin" else "lo"}
    command = [sys.executable, *launch, "--no-python", sys.executable, "-c", CHECKED_MAIN, *map(str, arguments)]
    result = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=300)
    assert result.returncode == 0, result.stderr
    return result


def table(path):
    return np.genfromtxt(path, delimiter=",", skip_header=1, usecols=range(6))


@pytest.fixture(scope="module")
def alone(tmp_path_factory, corpus, tiny):
    settings = tiny | {
        "data.path": corpus(CLASSES, train=49, validation=45),
        "members.*.optimizer": {"learning_rate": 1e-3, "micro_batch_size": 4, "precision": "fp32"},
        "members.codet5.head.objectives": {
            "contrast": {"type": "supervised_contrastive", "weight": 1},
            "groups": {"type": "domain_adversarial", "column": "generator", "weight": 1, "hidden": 8},
        },
        "members.*.phases.phase2.epochs": 1,
    }
    return aicd.run("malto_subtask_c", settings=settings, out=tmp_path_factory.mktemp("alone") / "run")


def test_two_processes_mine_and_train_as_one_does(alone):
    result = torchrun("run", alone.folder / "recipe.toml", "--out", "shared")
    assert "on 2 processes on cpu" in result.stderr
    assert result.stdout.count("Report:") == 1
    np.testing.assert_allclose(table("shared/predictions.csv"), table(alone.folder / "predictions.csv"), atol=1e-3)
    for mined in alone.folder.glob("checkpoints/*.mining1.npy"):
        np.testing.assert_allclose(np.load(Path("shared/checkpoints", mined.name)), np.load(mined), atol=1e-4)
    assert [path.name for path in Path().iterdir()] == ["shared"]


def test_two_processes_predict_each_row_once(alone, sample_records, write_jsonl):
    data = write_jsonl(Path("rows.jsonl"), sample_records(8193, CLASSES, seed=3))
    torchrun("predict", data, "-d", alone.folder, "-o", "shared.csv", "--scores")
    aicd.predict(data, "alone.csv", alone.folder, scores=True)
    assert table("shared.csv")[:, 0].tolist() == list(range(8193))
    np.testing.assert_allclose(table("shared.csv")[:, 2:], table("alone.csv")[:, 2:], atol=1e-5)
