"""Split a recipe's data into roles: train, tune (validation) and report (test)."""

from functools import partial

import attrs
import numpy as np

from aicd.core.errors import InputError
from aicd.core.events import note, progress
from aicd.core.interfaces import Source
from aicd.core.rows import Array, Classes, Rows
from aicd.core.seeding import Seed
from aicd.recipe.schema import Recipe
from aicd.training.columns import check_against_data
from aicd.training.labels import IN_RECIPE, Options, read_labelled, refuse_contradictions
from aicd.training.splitting import cap, random_rows, set_aside, with_groups
from aicd.training.starting import seen_before
from aicd.training.unlabelled import read_unlabelled

_TUNE_SPLITS = ("validation", "valid", "val", "dev")


@attrs.frozen
class Roles:
    """The rows of each role. No code is in two roles and, by default, no group is."""

    train: Rows
    tune: Rows
    report: Rows
    unlabelled: Rows | None = None
    """Rows with only `code`, `language` and `key`. They may be report rows, but never train or tune rows."""
    spare_split: str | None = None
    """The split that the report rows were held out from, or None if they are a split of their own."""
    whole: bool = False
    """Whether `train` holds all the data's train rows, rather than a sample or a fold."""

    def named(self) -> dict[str, Rows]:
        return {role: it for role, it in attrs.asdict(self, recurse=False).items() if isinstance(it, Rows)}


def load_roles(recipe: Recipe) -> Roles:
    """Read the recipe's data, check the settings against it, and give each row its role."""
    settings = recipe.splits
    seed = Seed(recipe.seed if settings.seed is None else settings.seed) / "splits"
    usual = [name for name in _TUNE_SPLITS if name in recipe.data.splits() and name != settings.unlabelled]
    tune_split = settings.tune or next(iter(usual), None)
    read = partial(read_split, recipe.data, classes=recipe.task, options=IN_RECIPE)
    train = read(settings.train)
    has_tune_split = tune_split not in (None, settings.train, settings.report)
    if not has_tune_split:
        train, tune = set_aside(train, settings.tune_share, (seed / "tune").rng())
        if len(tune):
            note(f"No validation split is left to tune on, so {len(tune):,} rows of {settings.train} are set aside.")
    else:
        tune = read(str(tune_split))
    report = read(settings.report) if settings.report else None
    check_against_data(recipe, [train, tune] if report is None else [train, tune, report])
    seen = seen_before(recipe.members.values())
    train = train if recipe.trains else _without_seen(train, seen, "train")
    tune = _without_seen(tune, seen, "validation")
    report = None if report is None else _without_seen(report, seen, "report")
    apart = partial(_without_overlap, by_group=settings.keep_groups_apart)
    tune = apart(tune, train, "validation", "train")
    if report is None:
        tune, report = set_aside(tune, settings.report_share, (seed / "report").rng())
    else:
        report = apart(report, train, str(settings.report), "train")
    report = apart(report, tune, "report", "tune")
    roles = Roles(
        cap(train, settings.max_train, (seed / "max_train").rng()),
        cap(tune, settings.max_tune, (seed / "max_tune").rng()),
        cap(report, settings.max_report, (seed / "max_report").rng()),
        spare_split=None if settings.report else str(tune_split if has_tune_split else settings.train),
        whole=settings.max_train is None,
    )
    note(f"Rows: {len(roles.train):,} to train on, {len(roles.tune):,} to tune on, {len(roles.report):,} to report on.")
    if not settings.unlabelled:
        return roles
    unlabelled = read_unlabelled(recipe.data, settings.unlabelled, recipe.task, [roles.train, roles.tune])
    unlabelled = random_rows(unlabelled, settings.max_unlabelled, (seed / "max_unlabelled").rng())
    note(f"{len(unlabelled):,} rows of {settings.unlabelled} are read without labels.")
    return attrs.evolve(roles, unlabelled=unlabelled)


def read_split(source: Source, split: str, classes: Classes, options: Options) -> Rows:
    """Return a split's labelled rows, each with a `key` and a `group`. Rows without code are left out."""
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


def _without_seen(rows: Rows, seen: Array, name: str) -> Rows:
    """Return the rows without those that a saved member learned from before this run."""
    known = np.isin(rows["key"], seen)
    found = f"{known.sum():,} of {len(rows):,} {name} rows were seen by the saved detector that the recipe starts from"
    if len(rows) and known.all():
        raise InputError(f"{found}, so none is left. Give it other data.")
    if known.any():
        note(f"{found}, and are left out.", warning=True)
    return rows.take(~known)


def _without_overlap(rows: Rows, other: Rows, name: str, other_name: str, *, by_group: bool) -> Rows:
    """Return the rows without those whose code or group is also in `other`, since that would inflate the scores."""
    copies = np.isin(rows["key"], other["key"])
    if copies.any():
        note(
            f"{copies.sum():,} of {len(rows):,} {name} rows are also {other_name} rows, "
            f"and count only as {other_name} rows.",
            warning=True,
        )
    rows = rows.take(~copies)
    related = rows.matches({"group": other["group"].tolist()})
    if related.any():
        found = f"{related.sum():,} of {len(rows):,} {name} rows share a `group` with {other_name} rows"
        if not by_group:
            note(f"{found}, which may inflate the scores. splits.keep_groups_apart is false.", warning=True)
            return rows
        advice = "If groups may span splits, add --set splits.keep_groups_apart=false"
        if related.all():
            raise InputError(f"{found}, so none is left to evaluate on. Split the data by group. {advice}")
        note(f"{found}, and are left out. {advice}", warning=True)
    return rows.take(~related)
