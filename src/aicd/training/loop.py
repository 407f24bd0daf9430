"""The training loop of every gradient member."""

import math
from pathlib import Path

import numpy as np
import torch

from aicd.core import processes
from aicd.core.errors import InputError
from aicd.core.events import emit, note, progress
from aicd.core.objectives import Batch
from aicd.core.plugin_calls import call
from aicd.core.rows import Array, Rows
from aicd.core.seeding import Seed
from aicd.neural import cluster
from aicd.neural.gradient import GradientModel
from aicd.neural.inference import tokens_of
from aicd.recipe.schema import Optimizer
from aicd.training.batch_losses import BatchLosses, Outputs, carried
from aicd.training.interruption import SaveTimer, deferred_interrupts
from aicd.training.loop_state import Position, load_state, save_state
from aicd.training.rates import parameter_groups, schedule


class GradientLoop:
    """Trains a model through one phase, with an optimizer and a schedule of that phase's own.

    It saves to the file `state` at intervals, and resumes from it if it exists. The head's objectives are built for
    `rows`, the rows of the phase.
    """

    def __init__(
        self,
        model: GradientModel,
        settings: Optimizer,
        epochs: int,
        seed: Seed,
        state: Path | None = None,
        rows: Rows | None = None,
    ) -> None:
        self.model, self.settings, self.epochs, self.seed, self.state = model, settings, epochs, seed, state
        self.device = model.device
        self.precision: str = model.quickest_precision() if settings.precision == "auto" else settings.precision
        max_rows = min(settings.micro_batch_size, math.ceil(settings.batch_size / self.device.shares))
        self.passes = model.passes(self.precision, max_rows, training=True, compiled=settings.compile)
        self.objectives = BatchLosses(model, rows or Rows({}), seed / "objectives")
        self.device.place(self.objectives)
        self._modules = {"weights": model.network, "objectives": self.objectives}
        self.parameters = [it for module in self._modules.values() for it in module.parameters() if it.requires_grad]
        heads = [it for it in model.network.children() if it is not model.network.encoder]
        groups = parameter_groups(model.network.encoder, [*heads, self.objectives], settings)
        self.optimizer = torch.optim.AdamW(groups, lr=settings.learning_rate, fused=self.device.fuses_optimizer)
        # Accelerate fixes one precision for the whole process, and members may differ.
        self.scaler = torch.amp.GradScaler(self.device.torch.type, enabled=self.precision == "fp16")
        self.position = Position(epoch=1, step=0, loss=torch.zeros((), device=self.device.torch))
        if state and state.exists():
            saved = load_state(state, self._modules, self.optimizer, self.scaler)
            model.forget_weights()
            self.position = saved._replace(loss=saved.loss.to(self.device.torch))
            note(f"Resuming in epoch {self.position.epoch}, after step {self.position.step:,}.")
        self.first_epoch = self.position.epoch
        self._timer, self._mid_step = SaveTimer(), False

    def run_epoch(self, rows: Rows, epoch: int, description: str) -> float:
        # Chunks that train together must share a batch, so in that case `accumulate` does the chunking.
        rows = rows if self.model.pools_in_training else self.model.as_examples(rows)
        rows = rows.with_columns(weight=rows.weights / rows.weights.mean())
        size, steps = self.settings.batch_size, math.ceil(len(rows) / self.settings.batch_size)
        if epoch != self.position.epoch:
            self.position = Position(epoch, 0, torch.zeros_like(self.position.loss))
        rate_share = schedule(self.optimizer, self.settings, self.epochs * steps)
        self.model.network.train()
        title = f"{description} ({self.device}, {self.precision})"
        with (
            progress(title, len(rows) - min(self.position.step * size, len(rows))) as advance,
            deferred_interrupts() as stop,
            self.device.keeping_memory(),
        ):
            for step in range(self.position.step, steps):
                batch, self._mid_step = rows.take(slice(step * size, (step + 1) * size)), True
                done = (epoch - 1) * steps + step
                loss = self.accumulate(batch, self.seed / epoch / step, done / (self.epochs * steps))
                norm = self._update(rate_share(done))
                # Adding 0 * norm turns the loss to NaN if the gradient was, so that broken weights are never saved.
                self.position = Position(epoch, step + 1, self.position.loss + loss * len(batch) + 0 * norm)
                self.device.flush()
                self._mid_step = False
                advance(len(batch))
                if (step + 1) % self.device.steps_per_check == 0 or step + 1 == steps:
                    self._check(description, min((step + 1) * size, len(rows)), stop.is_set())
        return float(self.position.loss) / len(rows)

    def accumulate(self, batch: Rows, seed: Seed, progress: float = 0.0) -> torch.Tensor:
        """Compute the gradient of the batch's mean loss, and return the loss.

        The result doesn't depend on how the batch is divided among micro-batches and processes.
        """
        weights = (batch.weights / len(batch)).astype(np.float32)
        if self.model.pools_in_training:
            batch = self.model.as_examples(batch)
            weights = np.zeros(len(batch), dtype=np.float32)  # No chunk has a loss of its own.
        tokens, features = tokens_of(self.model.encoder, batch), self.model.features_of(batch)
        micro_batches = list(self.passes.micro_batches(tokens))
        mine = _own_micro_batches([sum(len(tokens[row]) for row in it) for it in micro_batches])

        def run(number: int) -> tuple[torch.Tensor, Outputs]:
            at = micro_batches[number]
            # A seed for each micro-batch gives the same dropout in any process, and after a restart.
            self.device.seed(int(seed / number))
            logits, embeddings = self.passes([tokens[row] for row in at], with_embeddings=True)
            if features is not None:
                logits = self.model.network.with_features(logits, embeddings, self.passes.column(features[at], logits))
            labels, shares = (self.passes.column(it[at], logits) for it in (batch.labels, weights))
            loss = (call(self.model.head.loss, logits, labels, rows=len(logits)) * shares).sum()
            return loss, (at, logits[: len(at)], embeddings[: len(at)])

        total, whole, held = torch.zeros((), device=self.device.torch), None, {}
        if self.model.head.objectives or self.model.pools_in_training:
            count = int(self.device.holds_a_pass)
            with torch.no_grad(), self.device.keeping_casts():
                ahead = [run(number)[1] for number in mine[count:]]
            held = {number: run(number) for number in mine[:count]}
            whole = self.objectives.batch_of(batch, [*(it for _, it in held.values()), *ahead], progress)
            total = self._differentiate_objectives(whole, seed / "objectives")
        with self.device.keeping_casts():
            for number in mine:
                loss, outputs = held.pop(number) if number in held else run(number)
                (self.scaler.scale(loss) + (carried(whole, outputs) if whole else 0)).backward()
                total = total + loss.detach()
                self.device.flush()
        for parameter in self.parameters:
            if parameter.grad is not None and parameter.grad.is_sparse:
                parameter.grad = parameter.grad.to_dense()
        return self._sum_over_processes(total) if processes.count() > 1 else total

    def save(self) -> bool:
        """Save the state, unless a step is half done or the loss isn't finite. Return whether it was saved."""
        if self.state and not self._mid_step and self.position.loss.isfinite():
            save_state(self.state, self._modules, self.optimizer, self.scaler, self.position)
            return True
        return False

    def _differentiate_objectives(self, batch: Batch, seed: Seed) -> torch.Tensor:
        """Backpropagate the objectives' loss, which every process computes in full, and return this one's share."""
        self.device.seed(int(seed))
        loss: torch.Tensor = self.objectives(batch)
        self.scaler.scale(loss).backward()
        if processes.rank():
            self.objectives.zero_grad()  # Gradients are summed over processes, so only rank 0 keeps these.
        return loss.detach() / processes.count()

    def _sum_over_processes(self, loss: torch.Tensor) -> torch.Tensor:
        # Summing once a step, without DistributedDataParallel, lets processes run different numbers of micro-batches.
        gradients = [torch.zeros_like(it) if it.grad is None else it.grad for it in self.parameters]
        flat = cluster.accelerator().reduce(torch.cat([*(it.ravel() for it in gradients), loss[None]]), "sum")
        for parameter, part in zip(self.parameters, flat[:-1].split([it.numel() for it in gradients]), strict=True):
            parameter.grad = part.view_as(parameter)
        return torch.as_tensor(flat[-1])

    def _update(self, rate_share: float) -> torch.Tensor:
        for group in self.optimizer.param_groups:
            group["lr"] = group["peak"] * rate_share
        self.scaler.scale(torch.zeros((), device=self.device.torch))  # A process may have had no loss to scale.
        self.scaler.unscale_(self.optimizer)
        norm = torch.nn.utils.clip_grad_norm_(self.parameters, self.settings.max_grad_norm)
        self.scaler.step(self.optimizer)
        self.scaler.update()
        self.optimizer.zero_grad()
        self.passes.forget_weights()
        self.model.forget_weights()
        # In fp16 an overflow is routine, and the scaler skips that step.
        return torch.zeros_like(norm) if self.scaler.is_enabled() else norm

    def _check(self, description: str, rows_done: int, interrupted: bool) -> None:
        loss = float(self.position.loss) / rows_done
        if not math.isfinite(loss):
            raise InputError(
                f"{description}: the loss is not a number by step {self.position.step}. "
                "Lower optimizer.learning_rate, or set optimizer.precision to 'fp32'."
            )
        emit("aicd_steps_done", description=description, step=self.position.step, loss=loss)
        if any(cluster.gather(interrupted)):
            raise KeyboardInterrupt
        if self._timer.is_due():
            self.save()
            self._timer = SaveTimer()


def _own_micro_batches(costs: list[int]) -> Array:
    """Return this process's micro-batches. Each goes to the least loaded process, costliest first."""
    loads, owners = np.zeros(processes.count()), np.empty(len(costs), dtype=int)
    for number in np.argsort(costs, kind="stable")[::-1]:
        owners[number] = loads.argmin()
        loads[owners[number]] += costs[number]
    return np.flatnonzero(owners == processes.rank())
