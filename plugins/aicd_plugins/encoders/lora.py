"""Low-rank adaptation, through peft."""

from collections.abc import Sequence

import attrs
import torch

from aicd import Array, InputError, Rows, TokenEncoder, fraction, positive


@attrs.define(kw_only=True, slots=False)
class Lora(TokenEncoder):
    """Freezes `encoder`, and trains a low-rank update of each linear layer whose name ends in one of `targets`."""

    encoder: TokenEncoder
    rank: int = attrs.field(default=8, validator=positive)
    alpha: int = attrs.field(default=16, validator=positive)
    dropout: float = attrs.field(default=0.05, validator=fraction)
    targets: tuple[str, ...] = ("",)

    @property
    def overflows_in_fp16(self) -> bool:
        return self.encoder.overflows_in_fp16

    def tokenize(self, rows: Rows) -> Sequence[Array]:
        return self.encoder.tokenize(rows)

    def fits(self, rows: Rows) -> Array:
        return self.encoder.fits(rows)

    def build(self) -> torch.nn.Module:
        from peft import LoraConfig, inject_adapter_in_model
        from transformers.pytorch_utils import Conv1D

        module = self.encoder.build_frozen()
        # GPT-2 and its relatives have Conv1D, which is a linear layer with transposed weights.
        linear = {name: it for name, it in module.named_modules() if isinstance(it, torch.nn.Linear | Conv1D)}
        targets = [name for name in linear if name.endswith(self.targets)]
        if not targets:
            endings = ", ".join(sorted({name.rpartition(".")[2] for name in linear}))
            raise InputError(f"No linear layer matches LoRA's `targets`. Their names end in: {endings}.")
        config = LoraConfig(r=self.rank, lora_alpha=self.alpha, lora_dropout=self.dropout, target_modules=targets)
        config.fan_in_fan_out = isinstance(linear[targets[0]], Conv1D)
        return inject_adapter_in_model(config, module)
