"""Several processes, as torchrun or `accelerate launch` starts them.

Each process makes every choice from the same seed, and does its share of the heavy work. Only the first writes.
"""

import os
from functools import cache
from typing import TYPE_CHECKING, TypeVar

from aicd.errors import InputError

if TYPE_CHECKING:
    from accelerate import Accelerator

Item = TypeVar("Item")


def size() -> int:
    return int(os.environ.get("WORLD_SIZE", "1")) if "LOCAL_RANK" in os.environ else 1


def rank() -> int:
    return int(os.environ.get("RANK", "0")) if size() > 1 else 0


def forced_to_cpu() -> bool:
    return os.environ.get("AICD_DEVICE") == "cpu"


@cache
def accelerator() -> "Accelerator":
    import torch
    from accelerate import Accelerator

    # Unless it is told to use the CPU, Accelerate lets torchrun's processes run as unconnected copies.
    joined = Accelerator(cpu=size() > 1 and (forced_to_cpu() or not torch.cuda.is_available()))
    if joined.num_processes != size():
        raise InputError(f"{size()} processes were started, but Accelerate joined {joined.num_processes}.")
    return joined


def gather(item: Item) -> list[Item]:
    """Each process's item, by rank. Every process must call this."""
    if size() == 1:
        return [item]
    from accelerate.utils import gather_object

    accelerator()
    return list(gather_object([item]))
