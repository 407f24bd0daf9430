"""A run's folder. Work goes on beside it, in `OUT.unfinished`, and takes its place only when finished."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from aicd.core import processes
from aicd.core.errors import InputError
from aicd.output.files import move_over, remove_drafts

RUN_FILES = {"recipe.toml", "metrics.json", "predictions.csv", "report.html", "detector", "checkpoints", "logs"}


def unfinished(out: Path) -> Path:
    return out.with_name(f"{out.name}.unfinished")


def holds_training(work: Path) -> bool:
    return any(path.name != "inputs.json" for path in work.glob("checkpoints/[!.]*"))


@contextmanager
def run_folder(out: Path, *, overwrite: bool, resume: bool) -> Iterator[Path]:
    """Give the folder to work in. Every process but the first gets a scratch folder."""
    if processes.rank():
        with tempfile.TemporaryDirectory(prefix="aicd-process-") as scratch:
            yield Path(scratch)
        return
    if Path.cwd().is_relative_to(out):
        raise InputError(f"The run would replace {out}, which you are in. Give --out a folder of its own.")
    out.parent.mkdir(parents=True, exist_ok=True)
    work = unfinished(out)
    with _locked(out):
        _refuse_to_lose(out, overwrite)
        if holds_training(work) and not (resume or overwrite):
            raise InputError(f"{work} holds an unfinished run. Add --resume to go on, or --overwrite to start again.")
        work.mkdir(exist_ok=True)
        remove_drafts(work)
        try:
            yield work
        except BaseException:
            if not holds_training(work):
                shutil.rmtree(work, ignore_errors=True)
            raise
        _refuse_to_lose(out, overwrite)
        move_over(work, out)


@contextmanager
def _locked(out: Path) -> Iterator[None]:
    path = out.with_name(f".{out.name}.lock")
    try:
        lock = FileLock(path).acquire(blocking=False)
    except Timeout:
        raise InputError(f"Another run is writing to {out}. Wait for it, or choose another --out.") from None
    with lock:
        try:
            yield
        finally:
            with suppress(OSError):
                path.unlink()


def _refuse_to_lose(out: Path, overwrite: bool) -> None:
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file. Give --out a folder.")
    names = {path.name for path in out.glob("*")} - {".DS_Store", "Thumbs.db"}
    if others := sorted(names - RUN_FILES if "metrics.json" in names else names):
        raise InputError(f"{out} holds {others[0]}, which no run wrote. Move it, or choose another --out.")
    if names and not overwrite:
        raise InputError(f"{out} holds a finished run. Choose another --out, or add --overwrite to replace it.")
