import sys
from types import SimpleNamespace

import pytest

import aicd
from aicd.cli.main import main


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def command(monkeypatch, capsys):
    """Runs `aicd` with these arguments."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["aicd", *map(str, arguments)])
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main()
        out, err = capsys.readouterr()
        return SimpleNamespace(status=stop.value.code, out=out, err=err)

    return run


@pytest.fixture(scope="session")
def corpus(tmp_path_factory, sample_records, write_jsonl):
    """Makes a folder with train and validation splits of these classes."""

    def make(classes=("human", "machine"), train=96, validation=80):
        folder = tmp_path_factory.mktemp("corpus")
        write_jsonl(folder / "train.jsonl", sample_records(train, classes, seed=1))
        write_jsonl(folder / "validation.jsonl", sample_records(validation, classes, seed=2))
        return folder

    return make


@pytest.fixture(scope="session")
def tiny(tiny_models):
    """Settings that put tiny checkpoints, and a rate at which they learn, into any paper's recipe."""
    settings = {f"members.{name}*?.encoder.model": tiny_models / name for name in ("codebert", "unixcoder", "codet5")}
    return settings | {"members.*.optimizer.learning_rate": 0.01, "members.*.optimizer.batch_size": 16}


@pytest.fixture(scope="session")
def ngram_run(tmp_path_factory, corpus):
    out = tmp_path_factory.mktemp("ngram") / "run"
    return aicd.run("udaythalavesh_subtask_a", "ngrams", settings={"data.path": corpus()}, out=out)
