"""Writing a gradient member as a Transformers classifier, and checking that it gives the member's scores."""

import copy
import os
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import nn

from aicd.core.errors import InputError
from aicd.core.events import note, progress
from aicd.core.rows import Array, Rows
from aicd.detector.saved_members import SavedMember, find_member
from aicd.neural.devices import padded
from aicd.neural.export.custom import write_custom_classifier
from aicd.neural.export.files import padding_id, write_card, write_tokenizer
from aicd.neural.export.standard import standard_classifier
from aicd.neural.gradient import GradientModel
from aicd.neural.loading import quietly
from aicd.neural.pooling import Pooled
from aicd.neural.pretrained import PretrainedEncoder, TokenStates
from aicd.output.files import remove, replacing
from aicd.recipe.schema import components

_PROBES = Rows(
    {"code": ["x", "def f(a):\n\treturn a + 1  # é <s> </s> <pad>\n", "  for (i = 0; i < n; i++) {}\n" * 20]}
)
_TOLERANCE = 1e-3


def export(run: str | os.PathLike[str], out: str | os.PathLike[str], *, member: str | None = None) -> Path:
    """Write a gradient member of a run or detector to a new folder that `transformers.pipeline` loads.

    `member` names a member or a checkpoint, and is needed only if several vote.
    """
    folder = Path(out).expanduser()
    if folder.exists() and not (folder.is_dir() and not any(folder.iterdir())):
        raise InputError(f"{out} exists already. Name a new folder.")
    saved = find_member(run, member)
    model, encoder = _exportable(saved)
    network = model.network.cpu().float().eval().requires_grad_(False)
    tokens = encoder.tokenize(_PROBES)
    expected = network(*map(torch.from_numpy, padded(tokens))).softmax(dim=1).numpy()
    differences = _differences(saved, model)
    _merge_adapters(network.encoder)
    with replacing(folder) as draft, quietly(), progress("Exporting"):
        for custom in (False, True):
            remove(draft)
            draft.mkdir()
            write_tokenizer(encoder, draft)
            written = _write_model(model, _config(network.encoder, encoder, saved), draft, custom=custom)
            if written and np.allclose(_pipeline_scores(draft, saved, custom=custom), expected, atol=_TOLERANCE):
                break
        else:
            raise InputError("This member can't be exported: in Transformers, it gives different scores.")
        write_card(saved, encoder, differences, draft, custom=custom)
    if custom:
        note("Transformers has no class for this head, so its `pipeline` needs trust_remote_code=True.", warning=True)
    for difference in differences:
        note(difference, warning=True)
    return folder


def _exportable(saved: SavedMember) -> tuple[GradientModel, PretrainedEncoder]:
    model = saved.checkpoint.model
    inner = [it for _, it in components(model.parts.encoder) if isinstance(it, PretrainedEncoder)]
    if not (isinstance(model, GradientModel) and inner and isinstance(model.network.encoder, TokenStates)):
        raise InputError(
            f"{saved.checkpoint.folder.name} is not a fine-tuned Transformers model, so it can't be exported."
        )
    if model.parts.features:
        raise InputError(f"{saved.checkpoint.folder.name} also reads `features`, which only aicd can compute.")
    if not isinstance(model.network.head, Pooled):
        raise InputError(
            f"The head of {saved.checkpoint.folder.name} is not built on `Pooled`, so it can't be exported."
        )
    return model, inner[0]


def _differences(saved: SavedMember, model: GradientModel) -> list[str]:
    """Return a warning for each way in which the exported member's scores differ from its detector's."""
    found = []
    if model.parts.chunker:
        found.append("In aicd this member scores long code in chunks. The exported model reads only its start.")
    settings = saved.detector.settings
    if settings.voters != (saved.checkpoint.folder.name,) or settings.postprocessors:
        found.append("These are one member's own scores, without its run's ensemble, post-processors or verdicts.")
    return found


def _merge_adapters(module: nn.Module) -> None:
    """Merge each LoRA update into its base layer, and replace the adapter with that layer."""
    from peft.tuners.tuners_utils import BaseTunerLayer

    for name, layer in list(module.named_modules()):
        if isinstance(layer, BaseTunerLayer):
            layer.merge()
            module.set_submodule(name, layer.get_base_layer())


def _config(module: Any, encoder: PretrainedEncoder, saved: SavedMember) -> Any:
    config, names = copy.deepcopy(module.model.config), saved.checkpoint.classes.names
    config.id2label, config.label2id = dict(enumerate(names)), {name: number for number, name in enumerate(names)}
    config.problem_type, config.dtype = "single_label_classification", torch.float32
    config.pad_token_id = padding_id(encoder)
    return config


def _write_model(model: GradientModel, config: Any, folder: Path, *, custom: bool) -> bool:
    """Write the config and the weights. Return False if no standard classifier can hold them and not `custom`."""
    network: Any = model.network
    if custom:
        write_custom_classifier(network.encoder.model, network.head, model.head, config, folder)
        return True
    layers = [it for it in network.head.layers if not isinstance(it, nn.Dropout)]
    is_linear = len(layers) == 1 and isinstance(layers[0], nn.Linear)
    classifier = standard_classifier(network.encoder.model, layers[0], config) if is_linear else None
    if classifier:
        classifier.save_pretrained(folder)
    return bool(classifier)


def _pipeline_scores(folder: Path, saved: SavedMember, *, custom: bool) -> Array:
    from transformers import pipeline

    # The only code in the folder is what this export has just written.
    classify: Any = pipeline("text-classification", model=str(folder), device="cpu", trust_remote_code=custom)
    results = classify(list(_PROBES.code), truncation=True, top_k=None)
    scores = [{it["label"]: it["score"] for it in result} for result in results]
    return np.array([[row[name] for name in saved.checkpoint.classes.names] for row in scores])
