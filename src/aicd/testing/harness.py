"""One way to fit, call and reload any component that gives a result for each row."""

import zlib
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np

from aicd.core.component import Component
from aicd.core.decisions import Decisions
from aicd.core.examples import Examples
from aicd.core.interfaces import Ensembler, FeatureEncoder, FittedHead, GradientHead, PostProcessor, TokenEncoder
from aicd.core.rows import Array, Rows
from aicd.testing.samples import sample_rows, task_for

WIDTH = 6


class Harness:
    """Fits or reloads a component. Calling it on rows returns the component's output as a 2-D array."""

    def __init__(self, component: Component, saved: "tuple[Harness, Path] | None" = None) -> None:
        self.component, self.classes = component.fresh(), task_for(component)
        self.rows = sample_rows(classes=self.classes)
        self.module: Any = None
        if saved:
            saved[0].component.save(saved[1])
            self.component.load(saved[1])
        else:
            self._fit(self.component)
        if isinstance(self.component, TokenEncoder | GradientHead):
            import torch

            torch.manual_seed(0)
            sizes = () if isinstance(self.component, TokenEncoder) else (WIDTH, len(self.classes))
            self.module = self.component.build(*sizes).eval()
            if saved:
                self.module.load_state_dict(saved[0].module.state_dict())

    def _fit(self, component: Component) -> None:
        if isinstance(component, FeatureEncoder | TokenEncoder):
            component.fit(self.rows)
        elif isinstance(component, FittedHead):
            with closing(Examples(self.rows, [self._features(self.rows)])) as examples:
                component.fit(examples, np.random.default_rng(0))
        elif isinstance(component, Ensembler):
            component.fit(self.rows, self._votes(self.rows))
        elif isinstance(component, PostProcessor):
            component.fit(self.rows, self._decisions(self.rows))

    def __call__(self, rows: Rows) -> Array:
        component, unlabelled = self.component, Rows({"code": rows.code, "language": rows.languages}, rows.classes)
        if isinstance(component, FeatureEncoder):
            features = component.encode(unlabelled)
            # Hashed features have millions of columns, so sparse rows are compared by random projections.
            return (
                features if isinstance(features, np.ndarray) else np.asarray(features @ _projections(features.shape[1]))
            )
        if isinstance(component, FittedHead):
            # A head that learns nothing takes class scores, so it gets one feature for each class.
            return component.predict_proba(self._features(rows)[:, : None if component.learns else len(self.classes)])
        if isinstance(component, Ensembler):
            return component.combine(unlabelled, self._votes(rows))
        if isinstance(component, PostProcessor):
            decisions = component.apply(unlabelled, self._decisions(rows))
            return np.column_stack([decisions.probabilities, decisions.labels])
        return self._run_module(rows, unlabelled)

    def _run_module(self, rows: Rows, unlabelled: Rows) -> Array:
        import torch

        from aicd.neural.devices import padded

        with torch.no_grad():
            if isinstance(self.component, TokenEncoder):
                ids, mask = map(torch.from_numpy, padded(self.component.tokenize(unlabelled)))
                return np.array(
                    [states[real].mean(0) for states, real in zip(self.module(ids, mask), mask, strict=True)]
                )
            return np.asarray(self.module(*self.states(rows)))

    def states(self, rows: Rows) -> tuple[Any, Any]:
        """Return token states and their mask. Padding holds large values, which a head must not read."""
        import torch

        lengths = torch.tensor([1 + len(code) % 7 for code in rows.code])
        mask = torch.arange(int(lengths.max())) < lengths[:, None]
        states = torch.from_numpy(self._features(rows))[:, None] * torch.arange(1, mask.shape[1] + 1)[:, None]
        return states.masked_fill(~mask[..., None], 99.0), mask

    def _features(self, rows: Rows, salt: str = "") -> Array:
        """Return synthetic features that depend only on the row, and are correlated with its class."""
        noise = [np.random.default_rng(zlib.crc32((code + salt).encode())).normal(size=WIDTH) for code in rows.code]
        return np.asarray(np.array(noise) + 2 * np.eye(WIDTH)[rows.labels], dtype=np.float32)

    def _votes(self, rows: Rows) -> dict[str, Array]:
        names = getattr(self.component, "voters", ()) or ("a.main.best", "b.main.best")
        odds = {name: np.exp(self._features(rows, name)[:, : len(self.classes)], dtype=float) for name in names}
        return {name: values / values.sum(axis=1, keepdims=True) for name, values in odds.items()}

    def _decisions(self, rows: Rows) -> Decisions:
        return Decisions.most_likely(self.classes, next(iter(self._votes(rows).values())))


def _projections(width: int) -> Array:
    return np.random.default_rng(0).random((width, 2), dtype=np.float32)
