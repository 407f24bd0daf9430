"""The `classifier` encoder."""

import attrs

from aicd import ClassifierEncoder


@attrs.define(kw_only=True, slots=False)
class Classifier(ClassifierEncoder):
    """Gives the log-probabilities of a trained Transformers sequence classifier. `hf:NAME` detectors use it.

    `human` is its label for human code, if the labels' names don't show it. `max_length` defaults to the model's own.
    """
