"""From a path or a Hub name to the files of each split."""

import re
from pathlib import Path

from aicd import InputError, recipe_file

FORMATS = {
    ".parquet": "parquet",
    ".csv": "csv",
    ".tsv": "csv",
    ".jsonl": "json",
    ".ndjson": "json",
    ".json": "json",
}
HUB_TIMEOUT_SECONDS = 10

# How SemEval-2026 Task 13 names its files, such as task_a_training_set_1 and task_a_test_set_sample.
_TASK_FILE = re.compile(r"task_(?P<subtask>[a-z])_(?P<split>train|validation|test)(?:ing)?(?:_set)?(?:_sample|_\d+)?")

_LOCAL_ADVICE = (
    "To use local data, name a Parquet, CSV or JSONL file, or a folder with train.parquet and validation.parquet. "
    "In a recipe, that is: --set data.path=PATH"
)


def split_files(name: str, subset: str | None) -> dict[str, list[str]]:
    """Return each split's files: local paths, or Hub addresses for `fetch`."""
    path = recipe_file(name)
    if path.is_file():
        return {"train": [str(path)]}
    if path.is_dir():
        if files := _folder_files(path, subset) or _subtask_folder_files(path, subset):
            return files
        if (path / "README.md").is_file():
            return _card_files(str(path), subset)
        raise InputError(f"The folder {name} holds no data. {_LOCAL_ADVICE}")
    if not re.fullmatch(r"\w[\w.-]*/[\w.-]+", name) or path.suffix.lower() in FORMATS:
        raise InputError(f"There is no file or folder {name}. {_LOCAL_ADVICE}")
    from huggingface_hub import dataset_info

    try:
        # The loader retries for a long time, so one quick request goes first.
        dataset_info(name, timeout=HUB_TIMEOUT_SECONDS)
    except Exception as error:  # The Hub's client passes on its transport's errors.
        raise InputError(
            f"The data set {name} is not a local path, and can't be fetched from the Hugging Face Hub "
            f"({str(error).strip().partition(chr(10))[0]}). {_LOCAL_ADVICE}"
        ) from error
    return _card_files(name, subset)


def fetch(file: str) -> Path:
    """Return the file's local path, and download it first if it is remote."""
    if "://" not in file:
        return Path(file)
    from datasets import DownloadManager

    return Path(DownloadManager().download(file))


def _folder_files(folder: Path, subset: str | None) -> dict[str, list[str]]:
    splits: dict[str, list[Path]] = {}
    for file in sorted(folder.iterdir()):
        if file.suffix.lower() in FORMATS and not file.name.startswith((".", "~$")):
            splits.setdefault(re.sub(r"-\d+(-of-\d+.*)?$", "", file.stem).lower(), []).append(file)
    # A lone file is one split, so that a command needs no --split for it.
    named = _task_splits(splits, subset)
    splits = named if named and len(splits) == 1 else named | splits
    for split, files in splits.items():
        if len({file.suffix.lower() for file in files}) > 1:
            names = " and ".join(file.name for file in files)
            raise InputError(f"{folder} holds {names}, and either could be the split {split!r}. Keep one.")
    return {split: list(map(str, files)) for split, files in splits.items()}


def _task_splits(files: dict[str, list[Path]], subset: str | None) -> dict[str, list[Path]]:
    """Return the files with SemEval's names, by split. `subset` chooses among several subtasks."""
    subtasks: dict[str, dict[str, list[Path]]] = {}
    for name, paths in files.items():
        if match := _TASK_FILE.fullmatch(name):
            subtasks.setdefault(match["subtask"], {}).setdefault(match["split"], []).extend(paths)
    if subset:
        return subtasks.get(subset.lower(), {})
    return next(iter(subtasks.values())) if len(subtasks) == 1 else {}


def _subtask_folder_files(folder: Path, subset: str | None) -> dict[str, list[str]]:
    """Return the splits in a subtask's folder, such as task_a, as SemEval's download has them."""
    for inner in folder.iterdir():
        if subset and inner.name.lower() == f"task_{subset.lower()}" and inner.is_dir():
            return _folder_files(inner, subset)
    return {}


def _card_files(name: str, subset: str | None) -> dict[str, list[str]]:
    """Return the files of the splits that a data set's README.md declares."""
    from datasets import config, load_dataset_builder

    # With these on, `datasets` also calls a download counter and a viewer service, whichever Hub is configured.
    earlier = config.HF_UPDATE_DOWNLOAD_COUNTS, config.USE_PARQUET_EXPORT
    config.HF_UPDATE_DOWNLOAD_COUNTS = config.USE_PARQUET_EXPORT = False
    try:
        files = load_dataset_builder(name, subset).config.data_files
    except (OSError, ValueError) as error:
        raise InputError(f"Can't open the data set {name}: {error}") from error
    finally:
        config.HF_UPDATE_DOWNLOAD_COUNTS, config.USE_PARQUET_EXPORT = earlier
    return {str(split): list(addresses) for split, addresses in files.items()}
