"""A token encoder with a gradient head."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, cast

import numpy as np
import torch

from aicd.core.errors import InputError
from aicd.core.events import note, progress
from aicd.core.interfaces import GradientHead, TokenEncoder
from aicd.core.memo import once
from aicd.core.plugin_calls import blaming, call, call_fit, fault, require_count
from aicd.core.rows import Array, Rows
from aicd.detector.fitted import features_of
from aicd.detector.member import Model, Parts
from aicd.neural.devices import Cpu, best_device, padded
from aicd.neural.feature_layers import FeatureLayers
from aicd.neural.inference import ROWS_PER_PASS, run_passes, tokens_of
from aicd.neural.int8 import safe_levels
from aicd.neural.network import Network
from aicd.neural.packed.gpu_passes import GpuPasses
from aicd.neural.packed.passes import Mismatch, PackedNetwork, PackedPasses, packed_network
from aicd.neural.packed.stacks import Unpackable
from aicd.neural.passes import Passes
from aicd.neural.pooling import Pooled
from aicd.neural.pretrained import TokenStates
from aicd.neural.weights import read_weights, save_weights, set_weights

WEIGHTS = "weights.safetensors"
_MIN_BF16_WEIGHTS = 10**7
_STANDARDIZED_ROWS = 5000
_PADDING_NOTE = "The encoder runs on padded rows, which is slower, since"
_PROBES = Rows({"code": ["total = first + second", "while (n--) { puts(s); }"]})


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
        self._memo_key = object()
        if saved:
            weights = read_weights(saved / WEIGHTS)
            if parts.features:
                count = len(weights["feature_layers.centre"])
                self.network.feature_layers = FeatureLayers(self.embedding_width, count, class_count)
            set_weights(self.network, weights)
        first_only = self.head.reads_first_token_only and isinstance(self.network.head, Pooled)
        self.packed: PackedNetwork | None = None
        try:
            self.packed = packed_network(self.network, tokens_of(self.encoder, _PROBES), first_only=first_only)
        except Unpackable as error:
            self._why_unpackable = str(error)
            if isinstance(error, Mismatch) and self.device.packs:
                note(f"{_PADDING_NOTE} {error}. Its scores are not affected.", warning=True)
        self._needs_fp32 = (
            not self.packed and isinstance(encoder, TokenStates) and _fails_in_16_bits(encoder, ids, mask)
        )
        self._scoring: Passes | None = None
        self._precision: str | None = None

    def passes(self, precision: str, max_rows: int, *, training: bool, compiled: bool = False) -> Passes:
        """Return the fastest runner of the network for its device: packed if possible, or else padded."""
        self.device.place(self.network)
        on_gpu = self.device.torch.type == "cuda"
        if not self.packed:
            reason = self._why_unpackable
        elif training and self.packed.stack.model.is_activation_checkpointing:
            reason = "gradient checkpointing needs Transformers' own layers"
        elif compiled and not on_gpu:
            reason = "a CPU compiles only Transformers' own layers"
        elif self.device.packs and on_gpu:
            return GpuPasses(self.packed, self.device, precision, max_rows, training=training, compiled=compiled)
        elif self.device.packs:
            return PackedPasses(self.packed, self.device, precision, max_rows)
        if training and self.device.packs and isinstance(self.network.encoder, TokenStates):
            note(f"{_PADDING_NOTE} {reason}.")
        return Passes(self.network, self.device, precision, max_rows, compiled=compiled)

    def quickest_precision(self) -> str:
        """Return the fastest precision in which the network runs on its device."""
        return "fp32" if self._needs_fp32 else self.device.precision(overflows_in_fp16=self.encoder.overflows_in_fp16)

    def features_of(self, rows: Rows) -> Array | None:
        """Return the output of the member's `features` encoder, or None if it has none."""
        if not (encoder := self.parts.features):
            return None

        def encode(new: Rows) -> list[Array]:
            found = features_of(encoder, new.with_languages())
            if not isinstance(found, np.ndarray):
                advice = "Make it a member of its own, and join the two with the ensembler 'stack'."
                raise fault(encoder, f"gives sparse features, and a gradient member's must be dense. {advice}")
            return [row.astype(np.float32) for row in found]

        return np.stack(once(self._memo_key, rows, encode))

    def fit_features(self, rows: Rows, seed: int) -> None:
        """Fit the `features` encoder, if there is one, and add the layers that read its output."""
        if self.parts.features:
            call_fit(self.parts.features, rows.with_languages())
            sample = self.as_examples(rows.take(slice(None, None, math.ceil(len(rows) / _STANDARDIZED_ROWS))))
            features = cast(Array, self.features_of(sample))
            with torch.random.fork_rng(devices=[]):
                torch.manual_seed(seed)
                self.network.feature_layers = FeatureLayers(self.embedding_width, features.shape[1], self.class_count)
            self.network.feature_layers.standardize_by(features)

    def forget_weights(self) -> None:
        """Drop the copies of the weights that scoring caches. Training calls this when the weights change."""
        self._scoring = None

    def refuse_blind_head(self) -> None:
        """Raise `InputError` if the head reads only the first token, and that token can't attend to the later ones."""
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
        precision = self._precision or self._default_precision()
        if not self._scoring or self._scoring.precision != precision:
            self._scoring = self.passes(precision, ROWS_PER_PASS, training=False)
            self._scoring.beside_int8 = self.quickest_precision()
        self.device.place(self.network.eval())
        with progress(f"Scoring ({self.device}, {precision})", len(rows)) as advance:
            logits = run_passes(
                self._scoring, self.encoder, rows, advance, self._logits_with_features if self.parts.features else None
            )
        return torch.from_numpy(logits).double().softmax(dim=1).numpy()

    def score_in(self, precision: Literal["fp32", "int8"]) -> None:
        if precision == "int8" and not safe_levels():
            note("This build of torch has no int8 kernels, so the scores are computed as usual.", warning=True)
            return
        self._precision = precision
        self.device = Cpu(torch.device("cpu")) if precision == "int8" else self.device

    def save(self, folder: Path) -> None:
        super().save(folder)
        save_weights(self.network, folder / WEIGHTS)

    def _logits_with_features(self, tokens: Sequence[Array], rows: Rows) -> torch.Tensor:
        assert self._scoring
        logits, embeddings = self._scoring(tokens, with_embeddings=True)
        features = self._scoring.column(cast(Array, self.features_of(rows)), logits)
        return self.network.with_features(logits, embeddings, features)

    def _default_precision(self) -> str:
        # A small network gains nothing from bf16 on a CPU, and a plugin's own module may not be written for it.
        known = isinstance(self.network.encoder, TokenStates) and isinstance(self.network.head, Pooled)
        gains = known and sum(it.numel() for it in self.network.parameters()) >= _MIN_BF16_WEIGHTS
        if self._needs_fp32:
            return "fp32"
        return self.device.scoring_precision(overflows_in_fp16=self.encoder.overflows_in_fp16, bf16_on_cpu=gains)


def _fails_in_16_bits(encoder: TokenStates, ids: torch.Tensor, mask: torch.Tensor) -> bool:
    """Return whether the model raises an error in mixed precision, as the first DeBERTa does."""
    try:
        with torch.no_grad(), torch.autocast("cpu", torch.bfloat16):
            encoder(ids[:1, :2], mask[:1, :2])
    except RuntimeError:
        return True
    return False


def _keep_trained_weights_in_fp32(encoder: torch.nn.Module, *, quiet: bool) -> None:
    """Convert trainable weights to fp32, since in 16 bits most fine-tuning updates would be rounded away."""
    narrow = [it for it in encoder.parameters() if it.requires_grad and it.element_size() < 4]
    for parameter in narrow:
        parameter.data = parameter.data.float()
    if narrow and not quiet and all(it.requires_grad for it in encoder.parameters()):
        note("Weights that train are kept in fp32, so `dtype` saves memory only within `lora`.", warning=True)
