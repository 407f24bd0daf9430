"""Convert a data set's labels to class ids, and check that they agree with its `generator` column."""

from collections.abc import Iterator

import attrs
import numpy as np

from aicd.code.languages import language_column
from aicd.core.errors import InputError, unknown
from aicd.core.identity import keys_of
from aicd.core.interfaces import Source
from aicd.core.plugin_calls import blaming, call, fault
from aicd.core.rows import Array, Classes, Rows


@attrs.frozen
class Options:
    """Templates for the advice in error messages, which is either a recipe's `--set` or a command's option."""

    column: str
    label: str
    keep: str


IN_RECIPE = Options("--set data.columns.{}={}", "--set data.labels.{}={}", "--set 'data.keep.COLUMN=[...]'")
IN_COMMAND = Options("--column {}={}", "--label {}={}", "--keep COLUMN=VALUE,VALUE")


def batches_of(source: Source, split: str, *, labelled: bool = True) -> Iterator[Rows]:
    """Yield a split's batches, as the source gives them."""
    if split not in (splits := call(source.splits)):
        raise InputError(f"The recipe's `splits` names an {unknown('split', split, splits)}")
    with blaming(source, "read"):
        for batch in source.read(split) if labelled else source.read_unlabelled(split):
            if not isinstance(batch, Rows) or "code" not in batch:
                raise fault(source, "must yield aicd.Rows that have a `code` column from `read`.")
            yield batch


def read_labelled(source: Source, split: str, classes: Classes, options: Options) -> Iterator[Rows]:
    """Yield a split's batches, with class ids in `label` and with a `key`."""
    for batch in batches_of(source, split):
        if "label" not in batch:
            raise InputError(
                f"The data has no `label` column; it has {', '.join(batch.columns)}. "
                f"Name the one to use: {options.column.format('label', 'COLUMN')}"
            )
        if "language" in batch:
            batch = batch.with_columns(language=language_column(batch.languages))
        labels = _class_ids(batch["label"], classes, options)
        yield Rows(batch.columns | {"label": labels, "key": keys_of(batch.code)}, classes).cleaned()


def _class_ids(labels: Array, classes: Classes, options: Options) -> Array:
    try:
        return classes.ids(labels)
    except KeyError as error:
        (label,) = error.args
        if not label:
            raise InputError(f"A row has no label. Fill it in, or leave such rows out: {options.keep}") from None
        raise InputError(
            f"The data has an {unknown('label', label, classes.names)} Their ids are 0 to {len(classes) - 1}. "
            f"Map it with {options.label.format(label, 'CLASS')}, or leave its rows out with {options.keep}"
        ) from None


def refuse_contradictions(rows: Rows, options: Options) -> None:
    """Raise `InputError` if a row's label and `generator` disagree on whether a person wrote it."""
    generators = np.array([str(name).strip().lower() for name in rows.get("generator", "")], dtype=object)
    by_person = generators == "human"
    # If no value is "human", the column may mark human rows in another way, so it can't be checked.
    if not by_person.any():
        return
    named = generators != ""
    wrong = named & (by_person != (rows.labels == rows.classes.human_id))
    if not wrong.any():
        return
    first = int(wrong.argmax())
    found = (
        f"In {wrong.sum():,} of {len(rows):,} rows the label contradicts the `generator` column: one by "
        f"{rows['generator'][first]!r} has label {rows.labels[first]}, which means "
        f"{rows.classes.names[rows.labels[first]]!r}."
    )
    if len(rows.classes) == 2 and wrong.sum() > named.sum() / 2:
        swap = " ".join(options.label.format(index, name) for index, name in enumerate(rows.classes.names[::-1]))
        raise InputError(f"{found} The labels look inverted. Swap them with: {swap}")
    raise InputError(
        f"{found} Correct the labels, map them with {options.label.format('OLD', 'CLASS')}, "
        f"or, if the column is wrong, ignore it with {options.column.format('generator', '')}"
    )
