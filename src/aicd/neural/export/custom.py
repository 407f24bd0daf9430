"""Export a head that Transformers has no class for, as a short Python module beside the weights."""

import inspect
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import attrs
from torch import nn

from aicd.core.errors import InputError
from aicd.core.interfaces import GradientHead
from aicd.neural.export.files import render
from aicd.neural.pooled_checkpoints import EXPORT_TYPE
from aicd.neural.pooling import Pooled
from aicd.neural.weights import save_weights
from aicd.output.files import write_json
from aicd.recipe.convert import unstructure

_MODULE = "modeling_pooled"


def write_custom_classifier(encoder: Any, head: Pooled, settings: GradientHead, config: Any, folder: Path) -> None:
    layers = list(head.layers)
    is_named = inspect.isfunction(head.pool) and head.pool.__qualname__.isidentifier()
    if not is_named or any(getattr(nn, type(it).__name__, None) is not type(it) for it in layers):
        raise InputError("This head can't be exported: it needs a plain pooling function, and layers from torch.nn.")
    code = render(
        "modeling.py.jinja",
        model_type=EXPORT_TYPE,
        encoder_module=type(encoder).__module__,
        encoder_class=type(encoder).__name__,
        config_class=type(config).__name__,
        pool_name=head.pool.__name__,
        pool_source="\n\n".join(_sources(head.pool)),
        layers=[repr(layer) for layer in layers],
    )
    (folder / f"{_MODULE}.py").write_text(code, encoding="utf-8")
    classes = {"AutoConfig": "PooledConfig", "AutoModelForSequenceClassification": "PooledClassifier"}
    own: dict[str, Any] = {"model_type": EXPORT_TYPE, "architectures": ["PooledClassifier"]}
    own["auto_map"] = {role: f"{_MODULE}.{name}" for role, name in classes.items()}
    # With these, `hf:` rebuilds the classifier without running that code.
    own |= {
        "aicd_encoder_type": config.model_type,
        "aicd_head": unstructure(attrs.evolve(settings, objectives={}), saved=True),
    }
    write_json(folder / "config.json", config.to_dict() | own)
    # Without `requires_grad_`, `save_weights` would leave out a frozen base model.
    whole = nn.ModuleDict({"backbone": encoder, "layers": head.layers}).requires_grad_()
    save_weights(whole, folder / "model.safetensors")


def _sources(function: Callable[..., Any]) -> Iterator[str]:
    """Yield the source of the functions that a pooling function calls by name, and then its own."""
    used = inspect.getclosurevars(function)
    for name, value in (dict(used.globals) | dict(used.nonlocals)).items():
        if inspect.isfunction(value) and value.__name__ == name and value is not function:
            yield from _sources(value)
        elif name not in ("torch", "nn", "Tensor"):
            raise InputError(f"This head can't be exported: its pooling function uses {name}, which is not in torch.")
    yield inspect.getsource(function)
