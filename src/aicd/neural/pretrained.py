"""Any encoder that Transformers can load."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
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
from aicd.neural.hub import model_source

# No tokenizer packs more characters than this into a token of ordinary code, so the rest would be cut anyway.
_MAX_CHARACTERS_PER_TOKEN = 64
_NO_CONVERSION = "DISABLE_SAFETENSORS_CONVERSION"


class TokenStates(torch.nn.Module):
    """Wraps a Transformers model as a module from `(ids, mask)` to token states."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model
        self.pad_id = getattr(model.config, "pad_token_id", None) or 0

    def forward(self, ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        # RoBERTa numbers the positions by looking for its padding id, so padding must have that id.
        output = self.model(input_ids=ids.masked_fill(~mask, self.pad_id), attention_mask=mask)
        return cast(torch.Tensor, output.last_hidden_state)


@attrs.define(kw_only=True, slots=False)
class PretrainedEncoder(TokenEncoder):
    """A Transformers checkpoint as a token encoder. Subclass it for a model that needs loading in its own way."""

    config_overrides: ClassVar[dict[str, Any]] = {}
    copied_paths: ClassVar[tuple[str, ...]] = ("model",)

    model: str
    max_length: int = attrs.field(default=512, validator=positive)

    _source: str = transient()
    _saved: bool | None = transient()
    _config: Any = transient()
    _tokenizer: Any = transient()
    _frame: tuple[list[int], list[int]] = transient()

    @property
    def overflows_in_fp16(self) -> bool:
        self.prepare()
        return "t5" in self._config.model_type

    def prepare(self) -> None:
        if self._tokenizer:
            return
        from transformers import AutoConfig

        self._source = model_source(self.model)
        with self._loading():
            self._config = AutoConfig.from_pretrained(self._source, trust_remote_code=False, **self.config_overrides)
            tokenizer = self.load_tokenizer(self._source)
            # Without its files, Transformers makes up a tokenizer of special tokens alone.
            if len(tokenizer) <= len(tokenizer.all_special_ids):
                raise ValueError("its tokenizer's files are missing")
        self._refuse_excess_length()
        backend = tokenizer.backend_tokenizer
        backend.no_truncation()
        backend.no_padding()
        self._use(backend, self.frame(backend))

    def load_tokenizer(self, source: str) -> Any:
        from transformers import AutoTokenizer

        return AutoTokenizer.from_pretrained(source, trust_remote_code=False)

    def frame(self, tokenizer: Tokenizer) -> tuple[list[int], list[int]]:
        """The ids that go before and after the code."""
        probe = tokenizer.encode("x")
        inner = [index for index, sequence in enumerate(probe.sequence_ids) if sequence is not None]
        return probe.ids[: inner[0]], probe.ids[inner[-1] + 1 :]

    def tokenize(self, rows: Rows) -> Sequence[Array]:
        bodies = self._bodies(rows)
        before, after = self._frame
        return [np.array(before + body[: self._room] + after or [0], dtype=np.int32) for body in bodies]

    def fits(self, rows: Rows) -> Array:
        limit = self.max_length * _MAX_CHARACTERS_PER_TOKEN
        pairs = zip(rows.code, self._bodies(rows), strict=True)
        return np.array([len(code) <= limit and len(body) <= self._room for code, body in pairs], dtype=bool)

    def build(self) -> torch.nn.Module:
        import transformers

        self.prepare()
        is_text_encoder = type(self._config) in transformers.MODEL_FOR_TEXT_ENCODING_MAPPING
        auto: Any = transformers.AutoModelForTextEncoding if is_text_encoder else transformers.AutoModel
        options = {"dtype": torch.float32, "trust_remote_code": False}
        with self._loading(), _without_conversion():
            if self._saved:
                model = auto.from_config(self._config, **options)
            else:
                # Transformers would otherwise fetch and run kernels from the Hub, which a saved model won't have.
                model, report = auto.from_pretrained(
                    self._source, config=self._config, output_loading_info=True, use_kernels=False, **options
                )
                if missing := sorted(key for key in report["missing_keys"] if "pooler" not in key):
                    raise ValueError(f"it has no weights for {missing[0]} and {len(missing) - 1} more")
        if hasattr(model, "decoder"):
            model = model.get_encoder()
        if hasattr(model, "pooler"):
            model.pooler = None
        return TokenStates(model)

    def save(self, folder: Path) -> None:
        self.prepare()
        folder.mkdir(parents=True, exist_ok=True)
        self._config.to_json_file(folder / "config.json")
        self._tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
        (folder / "frame.json").write_text(json.dumps(self._frame))

    def load(self, folder: Path) -> None:
        from transformers import CONFIG_MAPPING

        self._saved = True
        config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
        # These can name code to fetch and run, and the folder may be a stranger's.
        safe = {key: value for key, value in config.items() if not ("implementation" in key or key == "auto_map")}
        self._config = CONFIG_MAPPING[config["model_type"]].from_dict(safe)
        before, after = json.loads((folder / "frame.json").read_text())
        self._use(Tokenizer.from_file(str(folder / "tokenizer.json")), (before, after))

    def _use(self, tokenizer: Tokenizer, frame: tuple[list[int], list[int]]) -> None:
        tokenizer.encode_special_tokens = True  # A literal <s> or <pad> in code is text.
        self._tokenizer, self._frame = tokenizer, frame
        if self._room < 1:
            raise InputError(f"A max_length of {self.max_length} leaves {self.model} no room for code.")

    @property
    def _room(self) -> int:
        return self.max_length - sum(map(len, self._frame))

    def _bodies(self, rows: Rows) -> list[list[int]]:
        self.prepare()
        texts = [code[: self.max_length * _MAX_CHARACTERS_PER_TOKEN] for code in rows.code]
        return [encoding.ids for encoding in self._tokenizer.encode_batch_fast(texts, add_special_tokens=False)]

    def _refuse_excess_length(self) -> None:
        positions = getattr(self._config, "max_position_embeddings", None)
        if positions and "roberta" in self._config.model_type:
            positions -= self._config.pad_token_id + 1
        if positions and self.max_length > positions:
            raise InputError(f"{self.model} reads at most {positions} tokens. Lower the encoder's max_length.")

    @contextmanager
    def _loading(self) -> Iterator[None]:
        """Load without Transformers' own bars and reports, and turn a failure into a message."""
        from transformers.utils import logging

        verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
        logging.set_verbosity_error()
        logging.disable_progress_bar()
        try:
            yield
        except (OSError, ValueError, TypeError) as error:
            raise InputError(f"Can't load the model {self.model}: {error}") from error
        finally:
            logging.set_verbosity(verbosity)
            if bars:
                logging.enable_progress_bar()


@contextmanager
def _without_conversion() -> Iterator[None]:
    """Keep Transformers from asking an outside service to convert `.bin` weights. Its only switch is a variable."""
    earlier = os.environ.get(_NO_CONVERSION)
    os.environ[_NO_CONVERSION] = "1"
    try:
        yield
    finally:
        if earlier is None:
            del os.environ[_NO_CONVERSION]
        else:
            os.environ[_NO_CONVERSION] = earlier
