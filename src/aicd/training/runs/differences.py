"""Measure the distribution shift between a recipe's train rows and its unlabelled rows."""

from collections.abc import Callable
from typing import Any

import numpy as np

from aicd.code.length import filled_lines
from aicd.code.lexing import is_comment, split_regions
from aicd.core.rows import Array, Classes, Rows
from aicd.detector.saved import Detector
from aicd.training.splitting import assign_folds, random_rows, with_groups

SAMPLE_ROWS = 2000
_TOKEN = r"[A-Za-z_]\w*|[^\w\s]+"
_READ_CHARACTERS = 4000
_LISTED_TOKENS = 12
_FOLDS = 3
_MIN_ROWS = 20


def _has_comment(code: str, language: str) -> bool:
    pieces = split_regions(code, language)
    return any(map(is_comment, pieces[::2], pieces[1::2]))


_HABITS: dict[str, Callable[[str, str], bool]] = {
    "has a comment": _has_comment,
    "has a tab": lambda code, _: "\t" in code,
    "has a carriage return": lambda code, _: "\r" in code,
    "ends in a newline": lambda code, _: code.endswith("\n"),
    "has text outside ASCII": lambda code, _: not code.isascii(),
    "is under 10 lines": lambda code, _: filled_lines(code) < 10,
    "is 100 lines or more": lambda code, _: filled_lines(code) >= 100,
}


def differences(detector: Detector, train: Rows, unlabelled: Rows) -> dict[str, Any]:
    """Return statistics of a sample of each set. Each pair is for the train rows, and then the unlabelled ones."""
    rng = np.random.default_rng(0)
    sides = [random_rows(rows, SAMPLE_ROWS, rng).with_languages() for rows in (train, unlabelled)]
    languages = sorted({*sides[0].languages, *sides[1].languages})
    predicted = detector.decide(sides[1]).labels
    return {
        "sampled_rows": [len(rows) for rows in sides],
        "median_lines": [float(np.median([filled_lines(code) for code in rows.code])) for rows in sides],
        "languages": {name or "unknown": [_share(rows.languages == name) for rows in sides] for name in languages},
        "habits": {
            name: [_share(np.array(list(map(has, rows.code, rows.languages)))) for rows in sides]
            for name, has in _HABITS.items()
        },
        "classes": {
            name: [_share(train.labels == index), _share(predicted == index)]
            for index, name in enumerate(detector.classes)
        },
    } | _by_tokens(sides[0], with_groups(sides[1]))


def _share(mask: Array) -> float:
    return float(mask.mean())


def _by_tokens(train: Rows, unlabelled: Rows) -> dict[str, Any]:
    """Return the AUROC of a token classifier that tells the two sets apart, and the tokens that differ most."""
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.metrics import roc_auc_score

    side = np.repeat([0, 1], [len(train), len(unlabelled)])
    counter = CountVectorizer(token_pattern=_TOKEN, lowercase=False, binary=True)
    present = counter.fit_transform([code.lstrip()[:_READ_CHARACTERS] for code in (*train.code, *unlabelled.code)])
    shares = np.vstack([np.asarray(present[side == it].mean(axis=0)) for it in (0, 1)])
    names, order = counter.get_feature_names_out(), np.argsort(-np.abs(shares[1] - shares[0]), kind="stable")
    tokens = {str(names[at]): shares[:, at].round(4).tolist() for at in order[:_LISTED_TOKENS]}
    # Rows of one group resemble each other, so a group in two folds would make the sides look different.
    both = Rows({"label": side, "group": [*train["group"], *unlabelled["group"]]}, Classes())
    folds, scores = assign_folds(both, _FOLDS, np.random.default_rng(0)), np.zeros(len(side))
    held_out = [folds == fold for fold in np.unique(folds)]
    if np.bincount(side).min() < _MIN_ROWS or any(len(set(side[~held])) < 2 for held in held_out):
        return {"auroc": None, "tokens": tokens}
    for held in held_out:
        model = LogisticRegression(solver="liblinear", class_weight="balanced", random_state=0)
        scores[held] = model.fit(present[~held], side[~held]).decision_function(present[held])
    return {"auroc": float(roc_auc_score(side, scores)), "tokens": tokens}
