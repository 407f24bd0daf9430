"""A head that Transformers has no class for, as a short module of code beside the weights."""

import inspect
from pathlib import Path
from typing import Any

from torch import nn

from aicd.core.errors import InputError
from aicd.neural.export.files import render
from aicd.neural.pooling import Pooled
from aicd.neural.weights import save_weights

_MODULE, _CLASS = "modeling_pooled", "PooledClassifier"


def write_custom_classifier(encoder: Any, head: Pooled, config: Any, folder: Path) -> None:
    layers = list(head.layers)
    if not inspect.isfunction(head.pool) or any(getattr(nn, type(it).__name__, None) is not type(it) for it in layers):
        raise InputError("This head can't be exported: it needs a plain pooling function, and layers from torch.nn.")
    code = render(
        "modeling.py.jinja",
        name=_CLASS,
        encoder_class=type(encoder).__name__,
        config_class=type(config).__name__,
        pool_name=head.pool.__name__,
        pool_source=inspect.getsource(head.pool),
        layers=[repr(layer) for layer in layers],
    )
    (folder / f"{_MODULE}.py").write_text(code, encoding="utf-8")
    config.architectures, config.auto_map = [_CLASS], {"AutoModelForSequenceClassification": f"{_MODULE}.{_CLASS}"}
    config.save_pretrained(folder)
    # A frozen base model would be left out of the file.
    whole = nn.ModuleDict({"backbone": encoder, "layers": head.layers}).requires_grad_()
    save_weights(whole, folder / "model.safetensors")
