"""Where gradient members run, and in what precision."""

import torch
from accelerate import PartialState

_DTYPES = {"fp32": torch.float32, "bf16": torch.bfloat16, "fp16": torch.float16}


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


def autocast(device: torch.device, precision: str) -> torch.autocast:
    enabled = precision != "fp32"
    return torch.autocast(device.type, dtype=_DTYPES[precision] if enabled else None, enabled=enabled)
