"""A token encoder with a gradient head."""

from pathlib import Path
from typing import Any, cast

import torch

from aicd.core.errors import InputError, needing_extra
from aicd.core.events import note, progress
from aicd.core.interfaces import GradientHead, TokenEncoder
from aicd.core.plugin_calls import blaming, call, require_count
from aicd.core.rows import Array, Rows
from aicd.detector.member import Model, Parts
from aicd.neural.devices import best_device, padded
from aicd.neural.inference import run_network, tokens_of
from aicd.neural.pooling import Pooled, mean_state
from aicd.neural.weights import load_weights, save_weights

WEIGHTS = "weights.safetensors"
_PROBES = Rows({"code": ["total = first + second", "while (n--) { puts(s); }"]})


class Network(torch.nn.Module):
    def __init__(self, encoder: torch.nn.Module, head: torch.nn.Module) -> None:
        super().__init__()
        self.encoder = encoder
        self.head = head

    def forward(self, ids: torch.Tensor, mask: torch.Tensor, with_embeddings: bool = False) -> Any:
        """The logits or, `with_embeddings`, a pair of the logits and the embeddings."""
        states = self.encoder(ids, mask).float()
        logits = self.head(states, mask).float()
        return (logits, self.embed(states, mask)) if with_embeddings else logits

    def embed(self, states: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        return (self.head.pool if isinstance(self.head, Pooled) else mean_state)(states, mask).float()


class GradientModel(Model):
    def __init__(self, parts: Parts, class_count: int, seed: int, saved: Path | None) -> None:
        super().__init__(parts, class_count)
        self.encoder = cast(TokenEncoder, parts.encoder)
        self.head = cast(GradientHead, parts.head)
        self.device = best_device()
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(seed)
            encoder = call(self.encoder.build).eval()
            _keep_trained_weights_in_fp32(encoder, quiet=bool(saved))
            ids, mask = map(torch.from_numpy, padded(tokens_of(self.encoder, _PROBES)))
            with torch.no_grad(), blaming(self.encoder, "build's module"):
                states = encoder(ids, mask).float()
                require_count(self.encoder, "build's module", states, len(ids))
            self.network = Network(encoder, call(self.head.build, states.shape[-1], class_count).eval())
            with torch.no_grad(), blaming(self.head, "build's module"):
                require_count(self.head, "build's module", self.network.head(states, mask), len(ids))
                self.embedding_width = self.network.embed(states, mask).shape[-1]
        if saved:
            load_weights(self.network, saved / WEIGHTS)

    def refuse_blind_head(self) -> None:
        """Refuse a head that reads only the first token's state, if that state can't depend on the code after it."""
        if not self.head.reads_first_token_only:
            return
        tokens = tokens_of(self.encoder, _PROBES)
        length, states = min(map(len, tokens)), []
        for ids in tokens:
            probe = torch.tensor([[int(tokens[0][0]), *ids[1:length].tolist()]])
            with torch.no_grad():
                states.append(self.network.encoder.eval()(probe, probe >= 0)[0, 0])
        if torch.equal(*states) and not (tokens[0][1:length] == tokens[1][1:length]).all():
            raise InputError(
                "The head reads only the first token, and in this encoder that token can't see the code after it, as "
                "in any decoder. The scores would ignore the code. Use the head 'last_token' or 'mean_max'."
            )

    def score(self, rows: Rows) -> Array:
        precision = self.device.precision(training=False, overflows_in_fp16=self.encoder.overflows_in_fp16)
        with progress(f"Scoring ({self.device}, {precision})", len(rows)) as advance:
            logits = run_network(self.network, self.encoder, rows, advance)
        return torch.from_numpy(logits).double().softmax(dim=1).numpy()

    def in_int8(self) -> Model:
        with needing_extra("int8", "int8 prediction"):
            from aicd.neural.int8 import Int8Model
        return Int8Model(self)

    def save(self, folder: Path) -> None:
        super().save(folder)
        save_weights(self.network, folder / WEIGHTS)


def _keep_trained_weights_in_fp32(encoder: torch.nn.Module, *, quiet: bool) -> None:
    """In 16 bits, most updates at a fine-tuning rate would be rounded away."""
    narrow = [it for it in encoder.parameters() if it.requires_grad and it.element_size() < 4]
    for parameter in narrow:
        parameter.data = parameter.data.float()
    if narrow and not quiet and all(it.requires_grad for it in encoder.parameters()):
        note("Weights that train are kept in fp32, so `dtype` saves memory only within `lora`.", warning=True)
