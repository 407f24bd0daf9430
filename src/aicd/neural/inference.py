"""Running a network over rows."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
import torch

from aicd.core import processes
from aicd.core.interfaces import TokenEncoder
from aicd.core.memo import once
from aicd.core.plugin_calls import call
from aicd.core.rows import Array, Rows
from aicd.neural import cluster
from aicd.neural.devices import best_device
from aicd.neural.passes import Passes

ROWS_SORTED_TOGETHER = 4096
ROWS_PER_PASS = 64
_PROBE = Rows({"code": ["def tokenize(self): return None"]})


def tokens_of(encoder: TokenEncoder, rows: Rows) -> Sequence[Array]:
    def tokenize(rows: Rows) -> Sequence[Array]:
        return call(encoder.tokenize, rows, rows=len(rows))

    if encoder.learns:
        return tokenize(rows)  # Each fold learns its own vocabulary, so the tokens can't be cached by settings.
    # Two saved models may have the same short name, so the tokens of a probe text tell their vocabularies apart.
    return once((encoder.identity(saved=True), tokenize(_PROBE)[0].tobytes()), rows, tokenize)


def run_network(
    network: torch.nn.Module, encoder: TokenEncoder, rows: Rows, advance: Callable[[int], None] = lambda _: None
) -> Array:
    """Run a module that takes `(ids, mask)` on one or more rows, and return its vector for each row."""
    device = best_device()
    device.place(network.eval())
    precision = device.scoring_precision(overflows_in_fp16=encoder.overflows_in_fp16)
    return run_passes(Passes(network, device, precision, ROWS_PER_PASS), encoder, rows, advance)


def run_passes(
    passes: Passes,
    encoder: TokenEncoder,
    rows: Rows,
    advance: Callable[[int], None],
    forward: Callable[[Sequence[Array], Rows], torch.Tensor] | None = None,
) -> Array:
    """Return the output vector of each row. In a cluster, the processes divide the rows among them.

    If the vectors depend on more than the tokens, give `forward`, which takes the tokens and the rows.
    """
    blocks: list[Array] = []
    outputs = None
    for mine, my_rows, tokens in _my_blocks(encoder, rows):
        # Collecting only now lets a GPU work on the previous block while this one is tokenized.
        blocks += [] if outputs is None else [_collected(outputs)]
        outputs = []
        with torch.no_grad(), passes.device.keeping_casts(), passes.device.keeping_memory():
            for batch in passes.micro_batches(tokens):
                chosen = [tokens[at] for at in batch]
                outputs.append((mine[batch], forward(chosen, my_rows.take(batch)) if forward else passes(chosen)))
                passes.device.flush()
                advance(len(batch) * processes.count())
    return np.vstack([*blocks, _collected(outputs or [])])


def _my_blocks(encoder: TokenEncoder, rows: Rows) -> Iterator[tuple[Array, Rows, Sequence[Array]]]:
    """Yield this process's share of each block of rows: their positions in it, the rows and their tokens."""
    for block in rows.batches(ROWS_SORTED_TOGETHER * processes.count()):
        mine = np.arange(processes.rank(), len(block), processes.count())
        yield mine, block.take(mine), tokens_of(encoder, block.take(mine))


def _collected(outputs: Sequence[tuple[Array, torch.Tensor]]) -> Array:
    """Gather every process's vectors for one block, and return them in the order of its rows."""
    done = [(at, output.cpu().float().numpy()[: len(at)]) for at, output in outputs]
    positions, vectors = zip(*(part for parts in cluster.gather(done) for part in parts), strict=True)
    return np.asarray(np.vstack(vectors)[np.argsort(np.concatenate(positions))])
