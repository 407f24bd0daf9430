"""A run's folder. The run works in `OUT.unfinished`, which is renamed to `OUT` when it finishes."""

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
# Other tools also write `metrics.json`, `checkpoints` and `logs`. Only a run writes one of these.
_SIGNS_OF_A_RUN = ("checkpoints/inputs.json", "detector/detector.json")
_IGNORED_FILES = (".DS_Store", "Thumbs.db", ".*.????????.tmp", ".*.????????.old")


def unfinished(out: Path) -> Path:
    return out.with_name(f"{out.name}.unfinished")


def holds_training(work: Path) -> bool:
    """Return whether the folder holds checkpoints or other work that `--resume` could use."""
    return any(path.name != "inputs.json" for path in work.glob("checkpoints/[!.]*"))


@contextmanager
def run_folder(out: Path, *, overwrite: bool, resume: bool) -> Iterator[Path]:
    """Yield the folder to work in. In a cluster, every process but the first gets a scratch folder."""
    if processes.rank():
        with tempfile.TemporaryDirectory(prefix="aicd-process-") as scratch:
            yield Path(scratch)
        return
    if Path.cwd().is_relative_to(out):
        raise InputError(f"The run would replace {out}, which you are in. Give --out a folder of its own.")
    out.parent.mkdir(parents=True, exist_ok=True)
    work = unfinished(out)
    with _locked(out):
        _refuse_to_overwrite(out, overwrite)
        if work.is_symlink():
            raise InputError(f"{work} is a link, and the run needs that name. Move it, or choose another --out.")
        _refuse_foreign_files(work)
        if holds_training(work) and not (resume or overwrite):
            raise InputError(
                f"{work} holds an unfinished run. Add --resume to continue, or --overwrite to start again."
            )
        work.mkdir(exist_ok=True)
        remove_drafts(work)
        try:
            yield work
        except BaseException:
            if not holds_training(work):
                shutil.rmtree(work, ignore_errors=True)
            raise
        _refuse_to_overwrite(out, overwrite)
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


def _refuse_to_overwrite(out: Path, overwrite: bool) -> None:
    _refuse_foreign_files(out)
    if _contents(out) and not overwrite:
        raise InputError(f"{out} holds a finished run. Choose another --out, or add --overwrite to replace it.")


def _refuse_foreign_files(folder: Path) -> None:
    """Raise `InputError` if the folder holds anything that no run wrote, since a run may delete it."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file, and the run needs a folder there. Move it, or choose another --out.")
    is_run = any((folder / sign).is_file() for sign in _SIGNS_OF_A_RUN)
    if others := sorted(_contents(folder) - (RUN_FILES if is_run else set())):
        raise InputError(f"{folder} holds {others[0]}, which no run wrote. Move it, or choose another --out.")


def _contents(folder: Path) -> set[str]:
    return {path.name for path in folder.glob("*") if not any(map(path.match, _IGNORED_FILES))}
