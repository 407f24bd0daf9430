"""Learn to tell AI answers from human work on one assignment, by kernel ridge regression."""

import numpy as np

from aicd.core.rows import Array

# Fitting time is cubic in the number of examples, so any beyond this are only scored.
_MAX_EXAMPLES_PER_SIDE = 800
_RIDGE = 0.15
# Two human submissions with a higher cosine than this count as copies of each other.
_COPY_COSINE = 0.5


def likeness_to_answers(vectors: Array, people: Array, answers: range) -> tuple[Array, Array]:
    """Return each row's score, from about -1 for human-like to 1 for AI-like, and the fitted weights.

    Both sides are weighted equally. No row is scored by a fit that saw it, or a classmate's copy of it. With few
    answers, regularisation shrinks the scores together, so a weak fit needs no special handling.
    """
    from scipy.sparse.csgraph import connected_components

    people, answers = people[:_MAX_EXAMPLES_PER_SIDE], answers[:_MAX_EXAMPLES_PER_SIDE]
    fitted = np.r_[people, answers]
    targets = np.repeat([-1.0, 1.0], [len(people), len(answers)])
    side_shares = np.where(targets > 0, len(answers), len(people)) / len(fitted)
    examples = vectors[fitted]
    cosines = (examples @ examples.T).astype(np.float64)
    # The constant in the kernel is the intercept.
    inverse = np.linalg.inv(cosines + 1 + np.diag(2 * _RIDGE * side_shares))
    duals = inverse @ targets
    residuals = duals / np.diag(inverse)
    _, groups = connected_components(cosines[: len(people), : len(people)] > _COPY_COSINE)
    for group in np.flatnonzero(np.bincount(groups) > 1):
        copies = np.flatnonzero(groups == group)
        residuals[copies] = np.linalg.solve(inverse[np.ix_(copies, copies)], duals[copies])
    weights = duals.astype(vectors.dtype) @ examples
    scores = vectors @ weights + duals.sum()
    scores[fitted] = targets - residuals
    return scores, weights
