"""The number of processes that torchrun or `accelerate launch` started, and this one's rank."""

import os


def count() -> int:
    """Return the number of processes that share the work."""
    return int(os.environ.get("WORLD_SIZE", "1")) if "LOCAL_RANK" in os.environ else 1


def rank() -> int:
    """Return this process's rank, from 0. Only rank 0 writes files and messages."""
    return int(os.environ.get("RANK", "0")) if count() > 1 else 0
