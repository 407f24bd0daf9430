"""Finding a model: in a folder, on the Hugging Face Hub, or in the Hub's local cache."""

from functools import cache
from pathlib import Path

from huggingface_hub import get_hf_file_metadata, hf_hub_url, try_to_load_from_cache

from aicd.core.errors import InputError

HUB_TIMEOUT_SECONDS = 10


class ModelOutOfReach(InputError):
    """A model is not in a local folder, and can't be downloaded."""


def model_source(name: str, revision: str | None = None) -> str:
    """Return the folder or Hub name to give `from_pretrained`, after checking that the model is there."""
    path = Path(name).expanduser()
    if path.is_dir():
        if not (path / "config.json").is_file():
            raise InputError(f"The folder {name} is not a Transformers checkpoint: it has no config.json.")
        return str(path)
    return _hub_source(name, revision)


def local_folder(source: str, revision: str | None) -> Path:
    """Return the folder of a model that has been loaded: its own, or its snapshot in the Hub's cache."""
    if Path(source).is_dir():
        return Path(source).resolve()
    return Path(str(try_to_load_from_cache(source, "config.json", revision=revision))).parent


@cache
def _hub_source(name: str, revision: str | None) -> str:
    try:
        # Transformers retries for minutes, so one quick request goes first.
        get_hf_file_metadata(hf_hub_url(name, "config.json", revision=revision), timeout=HUB_TIMEOUT_SECONDS)
    except Exception as error:  # The Hub's client passes on its transport's errors.
        is_name = not isinstance(error, ValueError)
        if is_name and isinstance(cached := try_to_load_from_cache(name, "config.json", revision=revision), str):
            return str(Path(cached).parent)
        raise ModelOutOfReach(
            f"The model {name} is not a local folder, and can't be fetched from the Hugging Face Hub "
            f"{f'at the revision {revision} ' if revision else ''}"
            f"({str(error).strip().partition(chr(10))[0]}). If you have a copy, name its folder: "
            "--set members.NAME.encoder.model=FOLDER in a run, or --detector hf:FOLDER"
        ) from error
    return name
