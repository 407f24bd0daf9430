"""Tune glibc's allocator to keep freed memory while a CPU runs a network."""

import ctypes
import platform
from collections.abc import Iterator
from contextlib import contextmanager

# The numbers of glibc's settings, from malloc.h.
_TRIM_THRESHOLD, _MMAP_THRESHOLD, _MMAP_MAX = -1, -3, -4
_KEEP_FREED_MEMORY = {_TRIM_THRESHOLD: -1, _MMAP_MAX: 0}
# glibc can't report its settings. These are the ones that it reaches by itself in a program with large arrays.
_DEFAULTS = {_TRIM_THRESHOLD: 2**26, _MMAP_THRESHOLD: 2**25, _MMAP_MAX: 2**16}
_users: list[None] = []


@contextmanager
def keeping_freed_memory() -> Iterator[None]:
    """Keep glibc from returning freed memory to the system, since getting it back can take a third of a pass."""
    _users.append(None)
    _apply(_KEEP_FREED_MEMORY)
    try:
        yield
    finally:
        _users.pop()
        _apply({} if _users else _DEFAULTS)


def _apply(settings: dict[int, int]) -> None:
    for setting, value in settings.items() if platform.libc_ver()[0] == "glibc" else ():
        ctypes.CDLL(None).mallopt(setting, value)
