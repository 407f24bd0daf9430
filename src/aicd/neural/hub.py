"""Whether a model is within reach."""

from functools import cache
from pathlib import Path

from huggingface_hub import get_hf_file_metadata, hf_hub_url, try_to_load_from_cache

from aicd.core.errors import InputError

HUB_TIMEOUT_SECONDS = 10


def model_source(name: str) -> str:
    """What to give `from_pretrained`, once it is known to be within reach."""
    path = Path(name).expanduser()
    if path.is_dir():
        if not (path / "config.json").is_file():
            raise InputError(f"The folder {name} is not a Transformers checkpoint: it has no config.json.")
        return str(path)
    return _hub_source(name)


@cache
def _hub_source(name: str) -> str:
    try:
        # Transformers retries for minutes, so one quick request goes first.
        get_hf_file_metadata(hf_hub_url(name, "config.json"), timeout=HUB_TIMEOUT_SECONDS)
    except Exception as error:  # The Hub's client passes on its transport's errors.
        if not isinstance(error, ValueError) and isinstance(cached := try_to_load_from_cache(name, "config.json"), str):
            return str(Path(cached).parent)
        raise InputError(
            f"{name} is no local folder, and no model that the Hugging Face Hub would give "
            f"({str(error).strip().partition(chr(10))[0]}). To use a local checkpoint, name its folder: "
            "--set members.NAME.encoder.model=FOLDER"
        ) from error
    return name
