"""Turn a full disk or a lack of memory into a message that says how to resume."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from aicd.core.errors import InputError
from aicd.core.events import note
from aicd.training.runs.folder import holds_training


@contextmanager
def explained(work: Path) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        if holds_training(work):
            note(f"Stopped. The same command with --resume continues from {work}.")
        raise
    except Exception as error:
        # safetensors, NumPy and torch each have their own types for these, and only the text is shared.
        text = str(error).lower()
        if any(os.strerror(code).lower() in text for code in (errno.ENOSPC, errno.EDQUOT)) or " requested and " in text:
            problem = f"The disk is full, writing to {work}. Make room"
        elif isinstance(error, MemoryError) or "out of memory" in text or "can't allocate memory" in text:
            problem = "Out of memory. Lower optimizer.micro_batch_size, or free some memory"
        else:
            raise
        raise InputError(f"{problem}, then run again with --resume. The last save is intact.") from error
