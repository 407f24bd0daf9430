"""Any encoder or decoder that Transformers can load."""

import json
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar, cast

import attrs
import numpy as np
import torch
from tokenizers import Tokenizer

from aicd.core.component import positive, transient
from aicd.core.errors import InputError
from aicd.core.interfaces import TokenEncoder
from aicd.core.rows import Array, Rows
from aicd.detector.shared import Shared
from aicd.neural.cpu_kernels import recomputing_contexts
from aicd.neural.hub import local_folder, model_source
from aicd.neural.loading import Dtype, empty_model, loading, pretrained_model, safe_config
from aicd.neural.weights import digest_of, load_weights, save_weights, store_apart

# No tokenizer packs more characters than this into a token of ordinary code, so the rest would be cut anyway.
_MAX_CHARACTERS_PER_TOKEN = 64


class TokenStates(torch.nn.Module):
    """Wraps a Transformers model as a module from `(ids, mask)` to token states, or to another of its outputs."""

    def __init__(self, model: Any, output: str = "last_hidden_state") -> None:
        super().__init__()
        self.model, self.output = model, output
        self.pad_id = max(getattr(model.config, "pad_token_id", None) or 0, 0)

    def forward(self, ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        # RoBERTa numbers the positions by looking for its padding id, so padding must have that id.
        outputs = self.model(input_ids=ids.masked_fill(~mask, self.pad_id), attention_mask=mask)
        return cast(torch.Tensor, outputs[self.output])


@attrs.define(kw_only=True, slots=False)
class PretrainedEncoder(TokenEncoder):
    """A Transformers checkpoint as a token encoder. Subclass it for a model that needs custom loading."""

    config_overrides: ClassVar[dict[str, Any]] = {}
    copied_paths: ClassVar[tuple[str, ...]] = ("model",)

    model: str
    max_length: int = attrs.field(default=512, validator=positive)
    revision: str | None = None
    dtype: Dtype = "fp32"
    gradient_checkpointing: bool = False

    _source: str = transient()
    _saved: bool | None = transient()
    _base: Shared | None = transient()
    _config: Any = transient()
    _tokenizer: Any = transient()
    _frame: tuple[list[int], list[int]] = transient()

    def model_config(self) -> Any:
        """Return the model's Transformers config."""
        self.prepare()
        return self._config

    def framed_tokenizer(self) -> tuple[Tokenizer, tuple[list[int], list[int]]]:
        """Return the tokenizer, and the special tokens' ids that go before and after the code."""
        self.prepare()
        return self._tokenizer, self._frame

    @property
    def frozen_base(self) -> Shared | None:
        """The weights' hash and origin, once `build_frozen` has run. None if a subclass has weights of its own."""
        return self._base

    @property
    def overflows_in_fp16(self) -> bool:
        return "t5" in self.model_config().model_type

    def prepare(self) -> None:
        if self._tokenizer:
            return
        self._source = model_source(self.model, self.revision)
        with loading(self.model):
            self._config = self._read_config()
            tokenizer = self.load_tokenizer(self._source)
            # Without its files, Transformers makes up a tokenizer of special tokens alone.
            if len(tokenizer) <= len(tokenizer.all_special_ids):
                raise ValueError("its tokenizer's files are missing")
            if not (backend := getattr(tokenizer, "backend_tokenizer", None)):
                raise ValueError("its tokenizer is not of the fast kind, which can be saved as tokenizer.json")
        if self.max_length > (positions := self._positions or self.max_length):
            raise InputError(f"{self.model} reads at most {positions} tokens. Lower the encoder's max_length.")
        backend.no_truncation()
        backend.no_padding()
        self._use(backend, self.frame(backend))

    def load_tokenizer(self, source: str) -> Any:
        from transformers import AutoTokenizer

        return AutoTokenizer.from_pretrained(source, revision=self.revision, trust_remote_code=False)

    def frame(self, tokenizer: Tokenizer) -> tuple[list[int], list[int]]:
        """Return the special tokens' ids that go before and after the code."""
        probe = tokenizer.encode("x")
        inner = [index for index, sequence in enumerate(probe.sequence_ids) if sequence is not None]
        return probe.ids[: inner[0]], probe.ids[inner[-1] + 1 :]

    def tokenize(self, rows: Rows) -> Sequence[Array]:
        bodies = self._bodies(rows)
        before, after = self._frame
        return [np.array(before + self._cut(it, self._room) + after or [0], dtype=np.int32) for it in bodies]

    def fits(self, rows: Rows) -> Array:
        pairs = zip(rows.code, self._bodies(rows), strict=True)
        limit = self.max_length * _MAX_CHARACTERS_PER_TOKEN
        return np.array([len(code) <= limit and len(body) <= self._room for code, body in pairs], dtype=bool)

    def build(self) -> torch.nn.Module:
        self.prepare()
        origin = Path(self._base.origin) if self._base else None
        if origin and not origin.exists():
            raise InputError(f"The base model {self.model} is no longer in {origin}.")
        with loading(self.model):
            if origin.is_file() if origin else self._saved:
                module = self._empty_module()
            else:
                module = self._pretrained_module(str(origin or self._source))
            module.model.config.use_cache = False
            if self.gradient_checkpointing:
                options = {"use_reentrant": False, "context_fn": recomputing_contexts}
                module.model.activation_checkpointing_enable(options)
                module.model.disable_input_require_grads()  # Only reentrant checkpointing needs input gradients.
        if origin and origin.is_file():
            load_weights(module, origin)
        elif self._base and _file_name(module) != self._base.name:
            raise InputError(f"The base model in {origin} has changed since this member was trained on it.")
        return module

    def build_frozen(self) -> torch.nn.Module:
        module = super().build_frozen()
        # A subclass that overrides building or saving may hold weights that aren't in the pretrained checkpoint.
        is_plain = all(getattr(type(self), it) is getattr(PretrainedEncoder, it) for it in ("build", "save", "load"))
        if is_plain and not (self._base or self._saved):
            self._base = Shared(_file_name(module), str(local_folder(self._source, self.revision)))
        if self._base:
            store_apart(module)
        return module

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.model_config().to_json_file(folder / "config.json")
        self._tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
        (folder / "frame.json").write_text(json.dumps(self._frame))
        if self._base:
            self._base.save(folder)

    def save_shared(self, detector: Path) -> None:
        if self._base and not (file := self._base.path_in(detector)).exists():
            file.parent.mkdir(exist_ok=True)
            if Path(self._base.origin).is_file():
                shutil.copyfile(self._base.origin, file)
            else:
                save_weights(self.build(), file)

    def load(self, folder: Path) -> None:
        self._saved, self._base = True, Shared.load(folder)
        self._config = safe_config(json.loads((folder / "config.json").read_text(encoding="utf-8")))
        before, after = json.loads((folder / "frame.json").read_text())
        self._use(Tokenizer.from_file(str(folder / "tokenizer.json")), (before, after))

    def _read_config(self) -> Any:
        from transformers import AutoConfig

        options = {"revision": self.revision, "trust_remote_code": False} | self.config_overrides
        return safe_config(AutoConfig.from_pretrained(self._source, **options).to_dict())

    def _empty_module(self) -> TokenStates:
        return self._as_module(empty_model(self._auto_class(), self._config, self.dtype))

    def _pretrained_module(self, source: str) -> TokenStates:
        model, missing = pretrained_model(self._auto_class(), source, self._config, self.dtype, self.revision)
        if missing := self._needed(missing):
            raise ValueError(f"it has no weights for {missing[0]} and {len(missing) - 1} more")
        return self._as_module(model)

    def _auto_class(self) -> Any:
        import transformers

        is_text_encoder = type(self._config) in transformers.MODEL_FOR_TEXT_ENCODING_MAPPING
        return transformers.AutoModelForTextEncoding if is_text_encoder else transformers.AutoModel

    def _needed(self, weights: list[str]) -> list[str]:
        return [name for name in weights if "pooler" not in name]

    def _as_module(self, model: Any) -> TokenStates:
        if hasattr(model, "decoder"):
            model = model.get_encoder()
        if hasattr(model, "pooler"):
            model.pooler = None
        return TokenStates(model)

    def _use(self, tokenizer: Tokenizer, frame: tuple[list[int], list[int]]) -> None:
        tokenizer.encode_special_tokens = True  # A literal <s> or <pad> in code is text.
        self._tokenizer, self._frame = tokenizer, frame
        if self._room < 1:
            raise InputError(f"A max_length of {self.max_length} leaves {self.model} no room for code. Raise it.")

    @property
    def _room(self) -> int:
        return self.max_length - sum(map(len, self._frame))

    @property
    def _positions(self) -> int | None:
        """The most tokens that the model can read, if it has a limit."""
        positions: int | None = getattr(self._config, "max_position_embeddings", None)
        if positions and "roberta" in self._config.model_type:
            positions -= self._config.pad_token_id + 1
        return positions if positions and positions > 0 else None

    def _cut(self, sequence: Any, length: int) -> Any:
        return sequence[:length]

    def _bodies(self, rows: Rows) -> list[list[int]]:
        self.prepare()
        texts = [self._cut(code, self.max_length * _MAX_CHARACTERS_PER_TOKEN) for code in rows.code]
        return [encoding.ids for encoding in self._tokenizer.encode_batch_fast(texts, add_special_tokens=False)]


def _file_name(base: torch.nn.Module) -> str:
    return f"{digest_of(base)}.safetensors"
