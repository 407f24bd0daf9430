"""The `classifier` encoder."""

import attrs

from aicd import ClassifierEncoder


@attrs.define(kw_only=True, slots=False)
class Classifier(ClassifierEncoder):
    """The log-probabilities of a trained Transformers sequence classifier. `hf:NAME` is made of this.

    `human` is its label for human code, if the labels' names don't say. `max_length` is the model's own by default.
    """
