"""From a path or a Hub name to the files of each split."""

import re
from pathlib import Path

from aicd import InputError

FORMATS = {
    ".parquet": "parquet",
    ".csv": "csv",
    ".tsv": "csv",
    ".jsonl": "json",
    ".ndjson": "json",
    ".json": "json",
}
HUB_TIMEOUT_SECONDS = 10

_LOCAL_ADVICE = (
    "To use local data, name a Parquet, CSV or JSONL file, or a folder with train.parquet and validation.parquet. "
    "In a recipe, that is: --set data.path=PATH"
)


def split_files(name: str, subset: str | None) -> dict[str, list[str]]:
    """Each split's files: local paths, or Hub addresses for `fetch`."""
    path = Path(name).expanduser()
    if path.is_file():
        return {"train": [str(path)]}
    if path.is_dir():
        if files := _folder_files(path):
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
            f"{name} is no local path, and no data set that the Hugging Face Hub would give "
            f"({str(error).strip().partition(chr(10))[0]}). {_LOCAL_ADVICE}"
        ) from error
    return _card_files(name, subset)


def fetch(file: str) -> Path:
    """A local copy. Files come one by one, so a split that isn't read is never downloaded."""
    if "://" not in file:
        return Path(file)
    from datasets import DownloadManager

    return Path(DownloadManager().download(file))


def _folder_files(folder: Path) -> dict[str, list[str]]:
    splits: dict[str, list[Path]] = {}
    for file in sorted(folder.iterdir()):
        if file.suffix.lower() in FORMATS and not file.name.startswith((".", "~$")):
            splits.setdefault(re.sub(r"-\d+(-of-\d+.*)?$", "", file.stem).lower(), []).append(file)
    for split, files in splits.items():
        if len({file.suffix.lower() for file in files}) > 1:
            names = " and ".join(file.name for file in files)
            raise InputError(f"{folder} holds {names}, and either could be the split {split!r}. Keep one.")
    return {split: list(map(str, files)) for split, files in splits.items()}


def _card_files(name: str, subset: str | None) -> dict[str, list[str]]:
    from datasets import load_dataset_builder

    try:
        files = load_dataset_builder(name, subset).config.data_files
    except (OSError, ValueError) as error:
        raise InputError(f"Can't open the data set {name}: {error}") from error
    return {str(split): list(addresses) for split, addresses in files.items()}
