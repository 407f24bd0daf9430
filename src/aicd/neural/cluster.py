"""Distributed training in the processes that torchrun or `accelerate launch` starts.

Each process makes the same choices from the same seed, and does its share of the work. Only rank 0 writes files.
"""

import atexit
import os
from functools import cache
from typing import TYPE_CHECKING, TypeVar

from aicd.core import processes
from aicd.core.errors import InputError

if TYPE_CHECKING:
    from accelerate import Accelerator

Item = TypeVar("Item")


def forced_to_cpu() -> bool:
    return os.environ.get("AICD_DEVICE") == "cpu"


@cache
def accelerator() -> "Accelerator":
    # This module's default arguments would keep the process group alive for good, if it were imported after joining.
    import torch.distributed.nn
    from accelerate import Accelerator

    # Unless it is told to use the CPU, Accelerate lets torchrun's processes run as unconnected copies.
    joined = Accelerator(cpu=processes.count() > 1 and (forced_to_cpu() or not torch.cuda.is_available()))
    if joined.num_processes != processes.count():
        raise InputError(f"{processes.count()} processes were started, but Accelerate joined {joined.num_processes}.")
    if processes.count() > 1:
        # The group's threads free the last exchange's tensors asynchronously. Doing so while Python shuts down aborts
        # the process, so the group must be destroyed before that.
        atexit.register(joined.state.destroy_process_group)
    return joined


def gather(item: Item) -> list[Item]:
    """Return every process's item, in order of rank. Every process must call this."""
    if processes.count() == 1:
        return [item]
    from accelerate.utils import gather_object

    accelerator()
    return list(gather_object([item]))
