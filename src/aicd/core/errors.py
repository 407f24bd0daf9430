"""Errors that the user can fix. The command prints them without a traceback and exits with 2."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

_MAX_LISTED = 40
_EXTRAS = {
    "neural": {"torch", "transformers", "accelerate", "peft", "safetensors", "tokenizers"},
    "answers": {"openai"},
}


class InputError(ValueError):
    """A recipe, data set, detector or argument is wrong, and the message says how."""


class TooFewRows(InputError):
    """The training set is empty, or has only one class."""


class SettingError(InputError):
    """One setting is wrong. `key` is its name within the component. The recipe adds the full key and the file."""

    def __init__(self, key: str, problem: str) -> None:
        super().__init__(key, problem)
        self.key = key
        self.problem = problem

    def __str__(self) -> str:
        return f"{self.key}: {self.problem}"


def unknown(what: str, name: object, known: Iterable[str]) -> str:
    """Return a message that `name` doesn't exist, with the closest match and the valid names."""
    return f"unknown {what} {name!r}. {choices(name, known)}"


def choices(name: object, known: Iterable[str]) -> str:
    """Return the closest match to `name` and the valid names, as sentences to put after another."""
    names = list(known)
    nearest = difflib.get_close_matches(str(name), names, n=1, cutoff=0.5)
    guess = f"Did you mean {nearest[0]!r}? " if nearest else ""
    more = f" and {len(names) - _MAX_LISTED:,} more" if len(names) > _MAX_LISTED else ""
    return f"{guess}Valid: {', '.join(names[:_MAX_LISTED]) or 'none'}{more}."


@contextmanager
def needing_extra(extra: str, user: str) -> Iterator[None]:
    """Turn a failed import within the block into an `InputError` that names the extra to install."""
    try:
        yield
    except ModuleNotFoundError as error:
        if error.name not in _EXTRAS[extra]:
            raise
        advice = f"Install the extra `{extra}`: pip install '.[{extra}]' in a clone of aicd."
        raise InputError(f"{user} needs {error.name}. {advice}") from error
