"""Loading from Transformers quietly, and without running any code that a checkpoint names."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pickle import UnpicklingError
from typing import Any, Literal, TypeAlias

import torch
from safetensors import SafetensorError

from aicd.core.errors import InputError

Dtype: TypeAlias = Literal["fp32", "bf16", "fp16", "float32", "bfloat16", "float16"]
_TORCH_NAMES = {"fp32": "float32", "bf16": "bfloat16", "fp16": "float16"}
_NO_CONVERSION = "DISABLE_SAFETENSORS_CONVERSION"


def safe_config(settings: Mapping[str, Any]) -> Any:
    """Return a Transformers config without the settings that can name code to fetch and run."""
    from transformers import CONFIG_MAPPING

    safe = {key: value for key, value in settings.items() if not ("implementation" in key or key == "auto_map")}
    return CONFIG_MAPPING[settings["model_type"]].from_dict(safe)


def pretrained_model(auto: Any, source: str, config: Any, dtype: Dtype, revision: str | None) -> tuple[Any, list[str]]:
    """Return the model with a checkpoint's weights, and the names of the weights that the checkpoint lacks."""
    # Transformers would otherwise fetch and run kernels from the Hub, which a saved model won't have.
    with _without_conversion():
        model, report = auto.from_pretrained(
            source, config=config, revision=revision, output_loading_info=True, use_kernels=False, **_options(dtype)
        )
    return model, sorted(report["missing_keys"])


def empty_model(auto: Any, config: Any, dtype: Dtype) -> Any:
    """Return a model with uninitialized weights, since initializing a large model would take minutes."""
    from transformers.initialization import no_init_weights

    with no_init_weights():
        model = auto.from_config(config, **_options(dtype))
    model.tie_weights()
    return model


@contextmanager
def loading(model: str) -> Iterator[None]:
    """Silence Transformers' progress bars and logs, and turn a failure to load into an `InputError`."""
    with quietly():
        try:
            yield
        except (OSError, ValueError, TypeError, RuntimeError, SafetensorError, UnpicklingError) as error:
            problem = "it needs code of its own, which aicd never runs." if "custom code" in str(error) else error
            raise InputError(f"Can't load the model {model}: {problem}") from error


@contextmanager
def quietly() -> Iterator[None]:
    from transformers.utils import logging

    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()


def _options(dtype: Dtype) -> dict[str, Any]:
    return {"dtype": getattr(torch, _TORCH_NAMES.get(dtype, dtype)), "trust_remote_code": False}


@contextmanager
def _without_conversion() -> Iterator[None]:
    """Keep Transformers from asking an outside service to convert `.bin` weights, through its environment variable."""
    earlier = os.environ.get(_NO_CONVERSION)
    os.environ[_NO_CONVERSION] = "1"
    try:
        yield
    finally:
        if earlier is None:
            del os.environ[_NO_CONVERSION]
        else:
            os.environ[_NO_CONVERSION] = earlier
