"""A linear head as one of Transformers' own sequence classifiers, which load without any custom code."""

from typing import Any

import torch
from torch import nn

from aicd.neural.loading import empty_model

# Logits scaled by this are so close to 0 that any activation function is nearly linear on them.
_SMALL = 2.0**-10


def standard_classifier(encoder: Any, linear: nn.Linear, config: Any) -> Any | None:
    """Return Transformers' classifier for this architecture with the given weights, or None if none can hold them.

    The caller must check that it pools the same token as the member does.
    """
    from transformers import MODEL_FOR_SEQUENCE_CLASSIFICATION_MAPPING, AutoModelForSequenceClassification

    if type(config) not in MODEL_FOR_SEQUENCE_CLASSIFICATION_MAPPING:
        return None
    config.classifier_bias, config.classifier_pooling = True, "cls"  # Only ModernBERT reads these.
    classifier = empty_model(AutoModelForSequenceClassification, config, "fp32").eval().requires_grad_(False)
    missing, unused = classifier.base_model.load_state_dict(encoder.state_dict(), strict=False, assign=True)
    if unused or not all("pooler" in name for name in missing):
        return None
    shared = {it.data_ptr() for it in encoder.parameters()}
    own = [it for it in classifier.modules() if any(p.data_ptr() not in shared for p in it.parameters(recurse=False))]
    for layer in own:
        layer.reset_parameters()
    layers = sorted((it for it in own if isinstance(it, nn.Linear)), key=lambda it: -it.out_features)
    weight = linear.weight.detach()
    bias = torch.zeros(len(weight)) if linear.bias is None else linear.bias.detach()
    if len(layers) == 1 and layers[0].weight.shape == weight.shape:
        _fill(layers[0], weight, bias)
    elif len(layers) == 2 and layers[0].in_features == weight.shape[1] and layers[0].out_features > 2 * len(weight):
        _fill_through_hidden_layer(classifier, *layers, weight=weight, bias=bias)
    else:
        return None
    return classifier


def _fill_through_hidden_layer(
    classifier: Any, hidden: nn.Linear, last: nn.Linear, *, weight: torch.Tensor, bias: torch.Tensor
) -> None:
    """Make a head with a hidden layer, such as RoBERTa's, compute a linear function.

    The hidden layer holds each logit, made small, with both signs. The last layer takes the difference of each pair,
    which is a multiple of the logit, and divides by that multiple.
    """
    count, pairs = len(weight), torch.eye(len(weight))
    pairs = torch.cat([pairs, -pairs, torch.zeros(hidden.out_features - 2 * count, count)])
    # One more unit holds a constant, so that a layer norm among them always divides by the same number.
    constant = (torch.arange(hidden.out_features) == 2 * count).float()
    _fill(last, pairs.T, torch.zeros(count))
    _fill(hidden, torch.zeros_like(hidden.weight), constant + _SMALL * pairs[:, 0])
    multiple = classifier(input_ids=torch.zeros((1, 1), dtype=torch.long)).logits[0, 0]
    _fill(hidden, _SMALL * pairs @ weight, constant)
    _fill(last, pairs.T / multiple, bias)


def _fill(layer: nn.Linear, weight: torch.Tensor, bias: torch.Tensor) -> None:
    layer.weight.copy_(weight)
    if layer.bias is not None:
        layer.bias.copy_(bias)
