"""Where gradient members run, and in what precision."""

from contextlib import AbstractContextManager, nullcontext

import torch
from accelerate import PartialState

from aicd.models.cpu_kernels import QuickKernels

_DTYPES = {"bf16": torch.bfloat16, "fp16": torch.float16}


def choose_device() -> torch.device:
    return torch.device(PartialState().device)


def choose_precision(wanted: str, device: torch.device, overflows_in_fp16: bool) -> str:
    if wanted != "auto":
        return wanted
    if device.type != "cuda":
        return "fp32"
    if torch.cuda.is_bf16_supported(including_emulation=False):
        return "bf16"
    return "fp32" if overflows_in_fp16 else "fp16"


def computing(device: torch.device, precision: str) -> AbstractContextManager[object]:
    """The context for a forward pass."""
    if precision != "fp32":
        return torch.autocast(device.type, dtype=_DTYPES[precision])
    return QuickKernels() if device.type == "cpu" else nullcontext()
