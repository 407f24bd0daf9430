"""Learn what tells AI answers from people's work on one assignment, by kernel ridge regression."""

import numpy as np

from aicd.core.rows import Array

# Time grows with the cube of the examples, so any further ones are only scored.
_MOST_OF_A_SIDE = 800
_RIDGE = 0.15
# People's works with a higher cosine than this are copies of each other.
_COPY_COSINE = 0.5


def likeness_to_answers(vectors: Array, people: Array, answers: range) -> tuple[Array, Array]:
    """Score each row from about -1, like the people's, to 1, like the answers. Also return the fitted weights.

    Both sides count equally. No row is scored by a fit that saw it, or that saw a person's copy of it.
    With few answers the ridge shrinks the scores together, so a weak fit needs no rule of its own.
    """
    from scipy.sparse.csgraph import connected_components

    people, answers = people[:_MOST_OF_A_SIDE], answers[:_MOST_OF_A_SIDE]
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
