"""CUDA graphs of an encoder's training pass. Launching its kernels one by one takes longer than running them."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, cast

import attrs
import torch
from torch import Tensor

from aicd.neural.packed.layout import Layout


class _Recording(NamedTuple):
    layout: Layout
    forward: torch.cuda.CUDAGraph
    states: Tensor
    backward: torch.cuda.CUDAGraph
    gradient: Tensor


class Graphs:
    """Records `encode` and its backward pass for each shape of layout, and replays them.

    The recordings share their memory, so a pass's backward pass must run before the next forward pass.
    """

    def __init__(self, encode: Callable[[Layout], Tensor], parameters: Sequence[torch.nn.Parameter]) -> None:
        self._encode, self._parameters = encode, parameters
        self._sums = [torch.zeros_like(it) for it in self._parameters]
        self._recordings: dict[tuple[int, int], _Recording | None] = {}
        self._buffers: dict[int, Tensor] = {}
        self._stream, self._pool = torch.cuda.Stream(), torch.cuda.graph_pool_handle()
        # A replay reads no input that needs a gradient, so this one makes autograd call its backward pass.
        self._anchor = torch.zeros((), requires_grad=True)

    def __call__(self, layout: Layout) -> Tensor:
        shape = len(layout.ids), layout.width
        if shape not in self._recordings:
            if all(shape[0] > size for size, _ in self._recordings):
                # A larger pass can't reuse the blocks of smaller ones, so it starts a new memory pool.
                self._recordings, self._buffers, self._pool = {}, {}, torch.cuda.graph_pool_handle()
            with torch.random.fork_rng(devices=[layout.ids.device]), torch.enable_grad():
                self._recordings[shape] = self._record(layout)
        if not (recording := self._recordings[shape]):
            return self._encode(layout)
        for name, tensor in _tensors_of(layout).items():
            getattr(recording.layout, name).copy_(tensor)
        return cast(Tensor, _Replay.apply(self._anchor, self, recording))  # type: ignore[no-untyped-call]

    def differentiate(self, recording: _Recording, gradient: Tensor) -> None:
        """Add the gradients of the latest pass to those that the parameters hold."""
        if self._parameters[0].grad is not self._sums[0]:
            torch._foreach_zero_(self._sums)
            for parameter, total in zip(self._parameters, self._sums, strict=True):
                parameter.grad = total if parameter.grad is None else total.add_(parameter.grad)
        recording.gradient.copy_(gradient)
        recording.backward.replay()

    def _record(self, layout: Layout) -> _Recording | None:
        """Record a pass, or return None if too little GPU memory would be left to record another shape."""
        layout = attrs.evolve(layout, **{name: it.clone() for name, it in _tensors_of(layout).items()})
        needed, shape = self._warm_up(layout)
        torch.cuda.empty_cache()
        if torch.cuda.mem_get_info()[0] < 3 * needed:
            return None
        forward, backward = torch.cuda.CUDAGraph(), torch.cuda.CUDAGraph()
        states, gradient = self._buffer(shape)
        with torch.cuda.graph(forward, self._pool, self._stream):
            result = self._encode(layout)
            states.copy_(result.detach())
        with torch.cuda.graph(backward, self._pool, self._stream):
            torch._foreach_add_(self._sums, self._gradients(result, gradient))
        return _Recording(layout, forward, states, backward, gradient)

    def _warm_up(self, layout: Layout) -> tuple[int, torch.Size]:
        """Run a warm-up pass, since nothing can be compiled while recording. Return its memory use and output shape."""
        before = torch.cuda.memory_allocated()
        self._stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(self._stream):
            result = self._encode(layout)
            needed = torch.cuda.memory_allocated() - before + sum(it.nbytes for it in self._sums)
            self._gradients(result, torch.zeros_like(result))
        torch.cuda.synchronize()
        return needed, result.shape

    def _gradients(self, result: Tensor, gradient: Tensor) -> list[Tensor]:
        return list(torch.autograd.grad(result, self._parameters, gradient, materialize_grads=True))

    def _buffer(self, shape: torch.Size) -> Tensor:
        """Return a buffer for the states and their gradient, which recordings of a similar size share."""
        size = 1 << (2 * shape.numel() - 1).bit_length()
        if size not in self._buffers:
            self._buffers[size] = torch.empty(size, device=self._sums[0].device)
        return self._buffers[size][: 2 * shape.numel()].view(2, *shape)


class _Replay(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, anchor: Tensor, graphs: Graphs, recording: _Recording) -> Tensor:
        ctx.graphs, ctx.recording = graphs, recording
        recording.forward.replay()
        return recording.states.clone()

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[None, None, None]:
        ctx.graphs.differentiate(ctx.recording, gradients[0])
        return None, None, None


def _tensors_of(layout: Layout) -> dict[str, Any]:
    return {name: it for name, it in attrs.asdict(layout, recurse=False).items() if isinstance(it, Tensor)}
