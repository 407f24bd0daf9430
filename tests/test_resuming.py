"""A run that is killed, stopped or starved goes on to the result of an unbroken one."""

import errno
import json
import multiprocessing
import os
import shutil
import signal
from pathlib import Path

import numpy as np
import pytest
import safetensors.torch
from filelock import FileLock

import aicd
from aicd.training import loop_state
from aicd.training.loop import GradientLoop

CLASSES = ("human", "machine", "hybrid", "adversarial")


@pytest.fixture(scope="module")
def settings(corpus, tiny):
    shorter = {"members.codet5": False, "ensemble.voters": [], "ensemble.weights": "equal"}
    return tiny | shorter | {"data.path": corpus(CLASSES, train=48, validation=32), "members.*.phases.phase2.epochs": 2}


def malto(settings, **options):
    return aicd.run("malto_subtask_c", settings=settings, **{"out": "run"} | options)


def result(folder):
    history = json.loads((folder / "metrics.json").read_text())["history"]
    weights = {path.parent.name: path.read_bytes() for path in folder.glob("checkpoints/*/weights.safetensors")}
    return [epoch | {"seconds": 0} for epoch in history], (folder / "predictions.csv").read_text(), weights


@pytest.fixture(scope="module")
def unbroken(settings, tmp_path_factory):
    return result(malto(settings, out=tmp_path_factory.mktemp("unbroken") / "run").folder)


def on_call(owner, name, number, action, patch=setattr):
    """Run `action` with the arguments of the `number`-th call of a function, before that call."""
    real, calls = getattr(owner, name), []

    def counted(*arguments, **options):
        calls.append(1)
        if len(calls) == number:
            action(*arguments)
        return real(*arguments, **options)

    patch(owner, name, counted)
    return calls


def kill(*_):
    os.kill(os.getpid(), signal.SIGKILL)


def kill_mid_write(_, path, *__):
    Path(path).write_bytes(b"half a file")
    kill()


KILL_POINTS = {
    "step": (GradientLoop, "_update", 4, kill),
    "state": (loop_state, "save_file", 4, kill_mid_write),
    "checkpoint": (safetensors.torch, "save_file", 2, kill_mid_write),
    "rename": (Path, "replace", 14, kill),
}


def run_until_killed(settings, point, number):
    owner, name, _, action = KILL_POINTS[point]
    on_call(owner, name, number, action)
    malto(settings, resume=True, save_every=0)


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="forks")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("seed", range(2))
def test_kills_at_random_points_change_nothing(settings, unbroken, seed):
    rng, kills = np.random.default_rng(seed), []
    while not Path("run").exists():
        point = list(KILL_POINTS)[len(kills) % len(KILL_POINTS)]
        number = 1 + rng.integers(KILL_POINTS[point][2] * (1 + len(kills) // 8))
        process = multiprocessing.get_context("fork").Process(target=run_until_killed, args=(settings, point, number))
        process.start()
        process.join()
        assert process.exitcode in (0, -signal.SIGKILL)
        kills.append(point)
    assert set(kills[:-1]) == set(KILL_POINTS)
    assert result(Path("run")) == unbroken
    assert not [path for path in Path().rglob("*") if path.name.startswith(".") or path.suffix == ".state"]


@pytest.mark.parametrize(("number", "step"), [(signal.SIGINT, 2), (signal.SIGINT, 9), (signal.SIGTERM, 16)])
def test_ctrl_c_saves_first_and_no_step_is_done_twice(settings, unbroken, monkeypatch, number, step):
    steps = on_call(GradientLoop, "accumulate", step, lambda *_: signal.raise_signal(number), monkeypatch.setattr)
    with pytest.raises(KeyboardInterrupt):
        malto(settings)
    assert not Path("run").exists()
    with pytest.raises(aicd.InputError, match="--resume"):
        malto(settings)
    assert result(malto(settings, resume=True).folder) == unbroken
    assert len(steps) == 3 + sum(-(-epoch["rows"] // 16) for epoch in unbroken[0])


@pytest.mark.parametrize(
    ("owner", "name", "error", "message"),
    [
        (loop_state, "save_file", OSError(errno.ENOSPC, os.strerror(errno.ENOSPC)), "disk is full"),
        (GradientLoop, "accumulate", RuntimeError("CUDA out of memory."), "Lower optimizer.micro_batch_size"),
        (GradientLoop, "accumulate", MemoryError(), "Out of memory"),
    ],
)
def test_a_full_disk_or_memory_is_explained_and_loses_nothing(
    settings, unbroken, monkeypatch, owner, name, error, message
):
    def fail(*_):
        raise error

    on_call(owner, name, 6, fail, monkeypatch.setattr)
    with pytest.raises(aicd.InputError, match=message):
        malto(settings, save_every=0)
    assert result(malto(settings, resume=True).folder) == unbroken


def test_broken_weights_are_never_saved(settings, unbroken, monkeypatch):
    on_call(GradientLoop, "_update", 6, lambda loop, _: loop.parameters[0].grad.fill_(np.nan), monkeypatch.setattr)
    with pytest.raises(aicd.InputError, match="not a number"):
        malto(settings, save_every=0)
    assert result(malto(settings, resume=True).folder) == unbroken


def test_a_changed_recipe_or_data_set_is_not_resumed(settings, monkeypatch):
    settings = settings | {"data.path": shutil.copytree(settings["data.path"], "data")}
    on_call(GradientLoop, "accumulate", 5, lambda *_: signal.raise_signal(signal.SIGINT), monkeypatch.setattr)
    with pytest.raises(KeyboardInterrupt):
        malto(settings)
    saved = sorted(Path("run.unfinished").rglob("*"))
    with pytest.raises(aicd.InputError, match="seed was 42, and is now 1"):
        malto(settings | {"seed": 1}, resume=True)
    Path("data/train.jsonl").write_text(Path("data/train.jsonl").read_text().replace("    ", "  "))
    with pytest.raises(aicd.InputError, match="data has changed"):
        malto(settings, resume=True)
    assert sorted(Path("run.unfinished").rglob("*")) == saved


def test_two_runs_cannot_share_a_folder():
    with FileLock(".run.lock"), pytest.raises(aicd.InputError, match="Another run is writing"):
        aicd.run("quickstart", out="run")
