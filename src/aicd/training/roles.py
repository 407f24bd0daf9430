"""A recipe's rows, each in one role: trained on, tuned on or reported on."""

from functools import partial

import attrs
import numpy as np

from aicd.core.errors import InputError, unknown
from aicd.core.events import note, progress
from aicd.core.interfaces import Source
from aicd.core.rows import Classes, Rows
from aicd.core.seeding import Seed
from aicd.recipe.schema import Recipe
from aicd.training.labels import IN_RECIPE, Options, read_labelled, refuse_contradictions
from aicd.training.splitting import cap, set_aside, with_groups

_TUNE_SPLITS = ("validation", "valid", "val", "dev")


@attrs.frozen
class Roles:
    """No code is in two of these."""

    train: Rows
    tune: Rows
    report: Rows


def load_roles(recipe: Recipe) -> Roles:
    settings, seed = recipe.splits, Seed(recipe.seed) / "splits"
    tune_split = settings.tune or next((name for name in _TUNE_SPLITS if name in recipe.data.splits()), None)
    read = partial(read_split, recipe.data, classes=recipe.task, options=IN_RECIPE)
    train = read(settings.train)
    if tune_split in (None, settings.train, settings.report):
        train, tune = set_aside(train, settings.tune_share, (seed / "tune").rng())
        if len(tune):
            note(f"The data has no validation split, so {len(tune):,} train rows are set aside as one.")
    else:
        tune = read(str(tune_split))
    tune = without(tune, train, "validation", "train")
    if settings.report:
        report = without(read(settings.report), train, settings.report, "train")
    else:
        tune, report = set_aside(tune, settings.report_share, (seed / "report").rng())
    report = without(report, tune, "report", "tune")
    roles = Roles(
        cap(train, settings.max_train, (seed / "max_train").rng()),
        cap(tune, settings.max_tune, (seed / "max_tune").rng()),
        cap(report, settings.max_report, (seed / "max_report").rng()),
    )
    note(f"Rows: {len(roles.train):,} to train on, {len(roles.tune):,} to tune on, {len(roles.report):,} to report on.")
    return roles


def read_split(source: Source, split: str, classes: Classes, options: Options) -> Rows:
    """A split's rows that hold code."""
    if split not in source.splits():
        raise InputError(f"The recipe's `splits` names an {unknown('split', split, source.splits())}")
    batches = []
    with progress(f"Reading {split}") as advance:
        for batch in read_labelled(source, split, classes, options):
            batches.append(batch)
            advance(len(batch))
    if not any(map(len, batches)):
        raise InputError(f"The split {split!r} has no rows.")
    rows = Rows.concat(batches)
    refuse_contradictions(rows, options)
    blank = np.array([not code or code.isspace() for code in rows.code])
    if blank.any():
        note(f"{blank.sum():,} rows of {split} hold no code, and are left out.", warning=True)
    return with_groups(rows.take(~blank))


def without(rows: Rows, other: Rows, name: str, other_name: str) -> Rows:
    """Leave out the rows whose code is also among `other`."""
    shared = np.isin(rows["key"], other["key"])
    if shared.any():
        note(
            f"{shared.sum():,} of {len(rows):,} {name} rows are also {other_name} rows, "
            f"and count only as {other_name} rows.",
            warning=True,
        )
    return rows.take(~shared)
