"""The one gradient loop."""

import math

import torch
from accelerate import Accelerator

from aicd.data.rows import Rows
from aicd.errors import InputError
from aicd.events import progress
from aicd.models.batching import micro_batches, pad
from aicd.models.devices import computing
from aicd.models.gradient import GradientModel
from aicd.recipe.schema import Optimizer
from aicd.seeding import Seed

# Reading the loss makes the host wait for the device, so it is read only this often.
_STEPS_PER_LOSS_CHECK = 20


class GradientLoop:
    """Trains a model through one phase, with an optimizer and a schedule of that phase's own."""

    def __init__(self, model: GradientModel, settings: Optimizer, epochs: int, seed: Seed) -> None:
        self.model = model
        self.settings = settings
        self.epochs = epochs
        self.seed = seed
        self.precision = model.precision(settings.precision)
        self.accelerator = Accelerator()
        if self.accelerator.num_processes > 1:
            raise InputError("aicd trains in one process. Start it without torchrun or accelerate launch.")
        self.parameters = [parameter for parameter in model.network.parameters() if parameter.requires_grad]
        groups = [
            {"params": [it for it in self.parameters if it.ndim > 1], "weight_decay": settings.weight_decay},
            {"params": [it for it in self.parameters if it.ndim <= 1], "weight_decay": 0.0},
        ]
        self.optimizer = torch.optim.AdamW(groups, lr=settings.learning_rate, fused=True)
        # Accelerate fixes one precision for the whole process, and members may differ.
        self.scaler = torch.amp.GradScaler(model.device.type, enabled=self.precision == "fp16")
        self.network = self.accelerator.prepare(model.network)

    def run_epoch(self, rows: Rows, epoch: int, description: str) -> float:
        rows = self.model.as_examples(rows)
        rows = rows.with_columns(weight=rows.weights / rows.weights.mean())
        steps = math.ceil(len(rows) / self.settings.batch_size)
        total_loss = torch.zeros((), device=self.model.device)
        self.network.train()
        with progress(f"{description} ({self.model.device.type}, {self.precision})", len(rows)) as advance:
            for step, batch in enumerate(rows.batches(self.settings.batch_size)):
                torch.manual_seed(int(self.seed / epoch / step))
                total_loss += self.accumulate(batch) * len(batch)
                self._update(self._learning_rate((epoch - 1) * steps + step, self.epochs * steps))
                if (step % _STEPS_PER_LOSS_CHECK == 0 or step == steps - 1) and not total_loss.isfinite():
                    raise InputError(
                        f"{description}: the loss is not a number by step {step + 1}. "
                        "Lower optimizer.learning_rate, or set optimizer.precision to 'fp32'."
                    )
                advance(len(batch))
        return float(total_loss) / len(rows)

    def accumulate(self, batch: Rows) -> torch.Tensor:
        """Add the gradient of the batch's mean loss. It is the same however the batch is divided."""
        device = self.model.device
        tokens = self.model.encoder.tokenize(batch)
        labels = torch.from_numpy(batch.labels).to(device)
        weights = torch.from_numpy(batch.weights / len(batch)).float().to(device)
        total = torch.zeros((), device=device)
        for positions in micro_batches(tokens, self.settings.micro_batch_size, device):
            with computing(device, self.precision):
                logits = self.network(*pad(tokens, positions, device))
            loss = (self.model.head.loss(logits, labels[positions]) * weights[positions]).sum()
            self.accelerator.backward(self.scaler.scale(loss))
            total += loss.detach()
        for parameter in self.parameters:
            if parameter.grad is not None and parameter.grad.is_sparse:
                parameter.grad = parameter.grad.to_dense()
        return total

    def _update(self, learning_rate: float) -> None:
        for group in self.optimizer.param_groups:
            group["lr"] = learning_rate
        self.scaler.unscale_(self.optimizer)
        torch.nn.utils.clip_grad_norm_(self.parameters, self.settings.max_grad_norm)
        self.scaler.step(self.optimizer)
        self.scaler.update()
        self.optimizer.zero_grad()

    def _learning_rate(self, step: int, steps: int) -> float:
        warmup = math.ceil(self.settings.warmup_share * steps)
        if step < warmup:
            return self.settings.learning_rate * (step + 1) / warmup
        remaining = (steps - step) / (steps - warmup)
        return self.settings.learning_rate * (remaining if self.settings.schedule == "linear" else 1.0)
