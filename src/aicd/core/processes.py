"""This process's place among those that torchrun or `accelerate launch` started."""

import os


def count() -> int:
    """How many processes share the work."""
    return int(os.environ.get("WORLD_SIZE", "1")) if "LOCAL_RANK" in os.environ else 1


def rank() -> int:
    """This process's number, from 0. Only the first writes files and messages."""
    return int(os.environ.get("RANK", "0")) if count() > 1 else 0
