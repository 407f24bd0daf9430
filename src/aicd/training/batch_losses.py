"""Losses over a whole batch that runs in micro-batches: a head's objectives, and the loss of pooled chunks.

This is gradient caching. A first pass without gradients collects every row's logits and embedding, and the objectives
are differentiated with respect to those. The training pass repeats it with the same dropout, and backpropagates that
gradient into the network. So the result is that of one pass over the whole batch, in the memory of one micro-batch. On
a CPU, the first micro-batch keeps its autograd graph, and so runs only once.
"""

from collections.abc import Sequence

import numpy as np
import torch

from aicd.core import processes
from aicd.core.interfaces import Chunker
from aicd.core.objectives import Batch
from aicd.core.plugin_calls import blaming, call
from aicd.core.rows import Array, Rows
from aicd.core.seeding import Seed
from aicd.neural import cluster
from aicd.neural.gradient import GradientModel

Outputs = tuple[Array, torch.Tensor, torch.Tensor]
"""A micro-batch's positions in the batch, its logits and its embeddings."""


class BatchLosses(torch.nn.Module):
    def __init__(self, model: GradientModel, rows: Rows, seed: Seed) -> None:
        super().__init__()
        self.device, self.objectives = model.device, list(model.head.objectives.values())
        self.head, self.chunker = model.head, model.parts.chunker if model.pools_in_training else None
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(int(seed))
            self.losses = torch.nn.ModuleList(call(it.build, model.embedding_width, rows) for it in self.objectives)

    @torch.no_grad()
    def batch_of(self, rows: Rows, outputs: Sequence[Outputs], progress: float) -> Batch:
        """Return a `Batch` of every process's outputs, in the order of the rows."""
        if processes.count() > 1:
            mine = [(at, logits.detach().cpu(), embeddings.detach().cpu()) for at, logits, embeddings in outputs]
            outputs = [it for theirs in cluster.gather(mine) for it in theirs]
        positions, *vectors = zip(*outputs, strict=True)
        order, device = torch.from_numpy(np.argsort(np.concatenate(positions))), self.device.torch
        logits, embeddings = (torch.cat(it)[order].to(device).requires_grad_() for it in vectors)
        return Batch(
            rows=rows,
            logits=logits,
            embeddings=embeddings,
            labels=torch.tensor(rows.labels, device=device),
            weights=torch.tensor(rows.weights, dtype=torch.float32, device=device),
            progress=progress,
        )

    def forward(self, batch: Batch) -> torch.Tensor:
        # The first term gives the logits and embeddings a gradient even if no objective reads them.
        total = 0 * (batch.logits.sum() + batch.embeddings.sum())
        for objective, loss in zip(self.objectives, self.losses, strict=True):
            with blaming(objective, "build's module"):
                total = total + objective.weight * loss(batch).reshape(())
        return total + self._loss_of_pooled_chunks(batch, self.chunker) if self.chunker else total

    def _loss_of_pooled_chunks(self, batch: Batch, chunker: Chunker) -> torch.Tensor:
        """Return the head's mean loss on each row's pooled probabilities, as in multiple-instance learning."""
        logs, parents = batch.logits.log_softmax(dim=1), batch.rows["parent"]
        shares = call(chunker.shares, batch.rows, logs.detach().exp().cpu().numpy(), rows=len(logs))
        # Rows x chunks, with a share of 0 where a chunk is another row's.
        log_shares = logs.new_tensor(shares * (np.arange(parents.max() + 1)[:, None] == parents)).log()
        pooled = (log_shares[:, :, None] + logs).logsumexp(dim=1)
        labels = batch.labels[np.unique(parents, return_index=True)[1]]
        weights = logs.new_tensor(np.bincount(parents, batch.rows.weights))
        return (call(self.head.loss, pooled, labels, rows=len(pooled)) * weights).mean()


def carried(batch: Batch, outputs: Outputs) -> torch.Tensor:
    """Return a surrogate loss whose gradient is the objectives' gradient through this micro-batch."""
    at, logits, embeddings = outputs
    assert batch.logits.grad is not None and batch.embeddings.grad is not None
    return (logits * batch.logits.grad[at]).sum() + (embeddings * batch.embeddings.grad[at]).sum()
