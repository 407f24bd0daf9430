"""Time aicd and its peers from raw text to result, excluding loading, converting and compiling on both sides."""

import random
from functools import cache

import attrs
import neural_peers as peers
import numpy as np
import torch
import transformers
from neural_peers import BF16, GPU
from timing import ROUNDS, in_turn, line, timed

import aicd
from aicd.core.seeding import Seed
from aicd.neural.cpu_kernels import onednn_product, prepacked
from aicd.neural.devices import best_device
from aicd.recipe.convert import structure
from aicd.recipe.schema import Member
from aicd.training.learners import new_model
from aicd.training.loop import GradientLoop

MODELS = ["distilbert/distilroberta-base", "google-t5/t5-small", "answerdotai/ModernBERT-base"]
BATCH_SIZE, BATCHES, MAX_LENGTH = (32, 40, 512) if GPU else (16, 8, 384)


class Case:
    """A model, and a different set of rows for each round."""

    def __init__(self, model, texts, batch_size=None, head="first_token", rows=None):
        self.model, self.batch_size, self.head = model, batch_size or BATCH_SIZE, head
        self.tokenizer, rng = transformers.AutoTokenizer.from_pretrained(model), random.Random(0)
        lengths = dict(zip(texts, map(len, self.tokenize(texts)), strict=True))
        pool, count = sorted(lengths, key=lengths.get), (rows or BATCHES * BATCH_SIZE) // self.batch_size
        # Whole batches from a sorted pool have as little padding as `group_by_length` leaves in a long run.
        starts = (np.arange(count * ROUNDS) + 0.5) / (count * ROUNDS) * (len(pool) - self.batch_size)
        batches = [pool[start : start + self.batch_size] for start in starts.astype(int)]
        self.grouped = [
            [text for batch in rng.sample(batches[number::ROUNDS], count) for text in batch] for number in range(ROUNDS)
        ]
        self.shuffled = [rng.sample(texts, len(texts)) for texts in self.grouped]
        self.lengths = np.array([lengths[text] for texts in self.grouped for text in texts])
        encoder = {"type": "transformer", "model": model, "max_length": MAX_LENGTH}
        self.member = structure({"encoder": encoder, "head": head}, Member)

    def tokenize(self, texts):
        return self.tokenizer(texts, truncation=True, max_length=MAX_LENGTH)["input_ids"]

    def our_training(self, **settings):
        optimizer = attrs.evolve(self.member.optimizer, batch_size=self.batch_size, **settings)
        loop = GradientLoop(self._our_model(), optimizer, 100, Seed(0))
        epochs = iter(range(1, 100))
        return lambda texts: loop.run_epoch(_rows(texts), next(epochs), "")

    def our_prediction(self, precision=None):
        model = self._our_model()
        if precision:
            model.score_in(precision)
        return lambda texts: model.predict_proba(_rows(texts))

    def compare(self, sides, pairs, *, training):
        """Time the sides, and yield a result for each named pair. Only "best" peers train on length-grouped rows."""

        def on_round(name):
            rows = self.grouped if training and name.startswith("best") else self.shuffled
            return lambda number: _finished(sides[name], rows[number])

        # On a GPU, the warm-up meets every shape that has to be compiled or recorded.
        # The peers get aicd's malloc settings too, since two environment variables give them to anyone.
        with best_device().keeping_memory():
            batch = self.shuffled[0][: self.batch_size]
            if GPU:
                warm_up = in_turn({name: on_round(name) for name in sides}, range(ROUNDS))
            else:
                warm_up = in_turn(sides, [batch])
            seconds = in_turn({name: on_round(name) for name in sides}, range(ROUNDS))
        operations = (3 if training else 1) * self._operations
        for name, (peer, ours) in pairs.items():
            yield line(name, seconds[peer], seconds[ours], model=self.model, head=self.head, rows=len(self.lengths)) | {
                "tokens_per_second": self.lengths.sum() / sum(seconds[ours]),
                "share_of_peak": operations / sum(seconds[ours]) / peak(),
                "peer_share_of_peak": operations / sum(seconds[peer]) / peak(),
                "warm_up_seconds": sum(warm_up[ours]),
                "peer_warm_up_seconds": sum(warm_up[peer]),
            }

    def _our_model(self):
        model = new_model(self.member, 2, Seed(0))
        weights = sum(it.weight.numel() for it in model.network.modules() if isinstance(it, torch.nn.Linear))
        # The operations of the linear layers in a forward pass without padding. Attention is not counted.
        self._operations = 2 * weights * int(self.lengths.sum())
        return model


def _rows(texts):
    return aicd.Rows({"code": texts, "label": np.arange(len(texts)) % 2})


def _finished(work, given):
    work(given)
    if GPU:
        torch.cuda.synchronize()


@cache
def peak():
    """Return the operations per second of a large matrix product, in bf16 where the device has it."""
    size, repeats = (8192, 10) if GPU else (1024, 100)
    left = torch.randn(size, size, device="cuda" if GPU else "cpu").to(torch.bfloat16 if BF16 else torch.float32)
    # On a CPU, the quickest product is oneDNN's, with the right side already in its own order.
    product, right = (torch.matmul, left) if GPU else (onednn_product, prepacked(left))

    def multiply(_):
        for _ in range(repeats):
            product(left, right)

    return 2 * size**3 * repeats / min(timed(_finished, multiply, None) for _ in range(5))


def train_cpu(case):
    sides = {"best": peers.trainer(case, training=True, bf16=True), "ours": case.our_training()}
    yield from case.compare(sides, {"train_cpu_best": ("best", "ours")}, training=True)


def predict_cpu(case):
    sides = {"best": peers.sorted_bf16(case), "ours": case.our_prediction()}
    sides |= {"onnx": peers.onnx_int8(case), "int8": case.our_prediction("int8")}
    pairs = {"best": ("best", "ours"), "int8": ("best", "int8"), "int8_onnx": ("onnx", "int8")}
    yield from case.compare(sides, {f"predict_cpu_{name}": it for name, it in pairs.items()}, training=False)


def fp32_cpu(case):
    """Compare both sides in fp32, as on a CPU without bf16. The peer is a default `Trainer`, with random batches."""
    sides = {"peer": peers.trainer(case, training=True, bf16=False), "ours": case.our_training(precision="fp32")}
    yield from case.compare(sides, {"train_cpu": ("peer", "ours")}, training=True)
    sides = {"peer": peers.trainer(case, training=False, bf16=False), "ours": case.our_prediction("fp32")}
    yield from case.compare(sides, {"predict_cpu": ("peer", "ours")}, training=False)


def train_gpu(case):
    sides = {}
    for suffix, compiled in (("", False), ("_compiled", True)):
        sides[f"best{suffix}"] = peers.trainer(case, training=True, bf16=True, compiled=compiled)
        sides[f"ours{suffix}"] = case.our_training(compile=compiled)
    pairs = {"train_gpu": ("best", "ours"), "train_gpu_compiled": ("best_compiled", "ours_compiled")}
    yield from case.compare(sides, pairs, training=True)


def predict_gpu(case):
    sides = {"best": peers.sorted_bf16(case), "ours": case.our_prediction()}
    sides["best_compiled"] = peers.sorted_bf16(case, compiled=True)
    pairs = {"predict_gpu": ("best", "ours"), "predict_gpu_compiled": ("best_compiled", "ours")}
    yield from case.compare(sides, pairs, training=False)
