"""The `boosted` head. scikit-learn fits the trees, which are saved as arrays and evaluated with NumPy."""

from collections.abc import Iterator

import attrs
import numpy as np

from aicd import Array, Examples, Features, FittedHead, InputError, fraction, learned, positive


@attrs.define(kw_only=True, slots=False)
class BoostedTrees(FittedHead):
    """Gradient-boosted trees, for dense features such as `style`, `syntax_tree` or `frozen`."""

    rounds: int = attrs.field(default=200, validator=positive)
    learning_rate: float = attrs.field(default=0.1, validator=positive)
    leaves: int = attrs.field(default=31, validator=attrs.validators.ge(2))
    depth: int = attrs.field(default=8, validator=positive)
    min_leaf_rows: int = attrs.field(default=20, validator=positive)
    feature_share: float = attrs.field(default=0.3, validator=[fraction, positive])

    # These have an entry for each node. A leaf is its own child, so every walk can take `depth` steps.
    features: Array = learned()
    thresholds: Array = learned()
    children: Array = learned()
    values: Array = learned()
    missing_goes_right: Array | None = learned()
    # The first two have an entry for each tree, and the last for each class.
    roots: Array = learned()
    tree_classes: Array = learned()
    intercepts: Array = learned()

    def fit(self, examples: Examples, rng: np.random.Generator) -> None:
        from sklearn.ensemble import HistGradientBoostingClassifier

        if not isinstance(next(examples.blocks())[1], np.ndarray):
            raise InputError("The boosted head needs dense features. For n-grams, use the head 'logistic'.")
        forest = HistGradientBoostingClassifier(
            max_iter=self.rounds,
            learning_rate=self.learning_rate,
            max_leaf_nodes=self.leaves,
            max_depth=self.depth,
            min_samples_leaf=self.min_leaf_rows,
            max_features=self.feature_share,
            max_bins=63,
            l2_regularization=1.0,
            early_stopping=False,
            random_state=int(rng.integers(2**31)),
        ).fit(examples.matrix(), examples.labels, examples.weights / examples.weights.mean())
        # With two classes, the trees give the second's logit and the first's stays at 0.
        scored = forest.classes_[-forest.n_trees_per_iteration_ :]
        self.intercepts = np.full(examples.class_count, -30.0)
        self.intercepts[forest.classes_] = 0
        # scikit-learn has no public view of these trees, so pyproject.toml bounds its version.
        self.intercepts[scored] = forest._baseline_prediction[0]
        self._store_trees([tree.nodes for trees in forest._predictors for tree in trees])
        self.tree_classes = np.resize(scored, len(self.roots))

    def predict_proba(self, features: Features) -> Array:
        blocks = (features[start : start + 128] for start in range(0, len(features), 128))
        logits = np.vstack([self._logits(block) for block in blocks])
        return np.asarray(np.exp(logits - np.logaddexp.reduce(logits, axis=1, keepdims=True)))

    def contributions(self, features: Features, human_id: int) -> tuple[Array, Array]:
        """Return each feature's contribution: the sum of the changes in expected logit at the splits that test it."""
        logits = self._logits(features)[0]
        logits[human_id] = -np.inf
        signs = (self.tree_classes == logits.argmax()).astype(float) - (self.tree_classes == human_id)
        path = np.vstack(list(self._walk(features)))
        gains = np.diff(self.values[path], axis=0) * signs
        totals = np.bincount(self.features[path[:-1]].ravel(), gains.ravel(), minlength=features.shape[1])
        return np.arange(len(totals)), totals

    def _store_trees(self, trees: list[Array]) -> None:
        sizes = [len(tree) for tree in trees]
        nodes, self.roots = np.concatenate(trees), np.cumsum(sizes) - sizes
        children = np.stack([nodes["left"], nodes["right"]], axis=1) + self.roots.repeat(sizes)[:, None]
        self.children = np.where(nodes["is_leaf"][:, None], np.arange(len(nodes))[:, None], children)
        self.features, self.thresholds = nodes["feature_idx"], nodes["num_threshold"]
        self.missing_goes_right = nodes["missing_go_to_left"] == 0
        # scikit-learn doesn't apply the learning rate to inner nodes, so each gets the mean of the leaves below it.
        self.values, counts = nodes["value"], nodes["count"][self.children]
        for _ in range(self.depth):
            self.values = np.average(self.values[self.children], axis=1, weights=counts)

    def _walk(self, features: Array) -> Iterator[Array]:
        """Yield the node that each row has reached in each tree, as rows x trees, for each level from the root."""
        flat, offsets = features.ravel(), np.arange(len(features))[:, None] * features.shape[1]
        nodes = np.broadcast_to(self.roots, (len(features), len(self.roots)))
        yield nodes
        for _ in range(self.depth):
            tested = flat.take(offsets + self.features.take(nodes))
            right = tested > self.thresholds.take(nodes)
            if self.missing_goes_right is not None:
                right |= np.isnan(tested) & self.missing_goes_right.take(nodes)
            nodes = self.children.take(2 * nodes + right)
            yield nodes

    def _logits(self, features: Array) -> Array:
        *_, leaves = self._walk(features)
        values = self.values.take(leaves)
        totals = [values[:, self.tree_classes == index].sum(axis=1) for index in range(len(self.intercepts))]
        return np.asarray(np.stack(totals, axis=1) + self.intercepts)
