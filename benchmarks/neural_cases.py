"""aicd beside Transformers' `Trainer`, from raw text to result. Loading the model is timed on neither side."""

import random
import tempfile
import time

import attrs
import numpy as np
import torch
import transformers
from library_code import functions

import aicd
from aicd.core.seeding import Seed
from aicd.recipe.convert import structure
from aicd.recipe.schema import Member
from aicd.training.learners import new_model
from aicd.training.loop import GradientLoop

# Each model's name, batch size and number of batches on a CPU.
MODELS = {
    "roberta": ("distilbert/distilroberta-base", 16, 4),
    "t5": ("google-t5/t5-small", 16, 3),
    "modernbert": ("answerdotai/ModernBERT-base", 8, 3),
}
GPU = torch.cuda.is_available()
GPU_BATCHES = (64, 40)
MAX_LENGTH = 512


class PeerModel(torch.nn.Module):
    """The encoder with one linear layer on its first token, as aicd's `first_token` has."""

    def __init__(self, name):
        super().__init__()
        model = transformers.AutoModel.from_pretrained(name, dtype=torch.float32)
        self.encoder = model.get_encoder() if hasattr(model, "decoder") else model
        self.head = torch.nn.Sequential(torch.nn.Dropout(0.1), torch.nn.Linear(model.config.hidden_size, 2))

    def forward(self, input_ids, attention_mask, labels=None):
        logits = self.head(self.encoder(input_ids=input_ids, attention_mask=attention_mask).last_hidden_state[:, 0])
        return {"logits": logits} if labels is None else {"loss": torch.nn.functional.cross_entropy(logits, labels)}


def timed(work):
    started = time.perf_counter()
    work()
    if GPU:
        torch.cuda.synchronize()
    return time.perf_counter() - started


class Case:
    def __init__(self, model, code):
        self.name, *size = MODELS[model]
        self.batch_size, batches = GPU_BATCHES if GPU else size
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(self.name)
        # Whole batches from a sorted pool have as little padding as length grouping gives over a long run.
        pool = sorted(functions(code), key=lambda text: -len(self.tokenize([text])[0]["input_ids"]))
        starts = (np.arange(batches) + 0.5) / batches * (len(pool) - self.batch_size)
        self.grouped = [text for start in starts.astype(int) for text in pool[start : start + self.batch_size]]
        self.shuffled = random.Random(0).sample(self.grouped, len(self.grouped))
        self.tokens = sum(len(row["input_ids"]) for row in self.tokenize(self.grouped))
        self.facts = {"model": self.name, "code": code, "rows": len(self.grouped), "tokens": self.tokens}

    def tokenize(self, texts, labelled=False):
        ids = self.tokenizer(texts, truncation=True, max_length=MAX_LENGTH)["input_ids"]
        return [{"input_ids": row} | ({"labels": index % 2} if labelled else {}) for index, row in enumerate(ids)]

    def peer(self, *, training, best):
        with tempfile.TemporaryDirectory() as scratch:
            arguments = transformers.TrainingArguments(
                scratch,
                per_device_train_batch_size=self.batch_size,
                per_device_eval_batch_size=self.batch_size,
                num_train_epochs=1,
                train_sampling_strategy="sequential",
                use_cpu=not GPU,
                bf16=best and (GPU or torch.cpu._is_avx512_bf16_supported()),
                optim="adamw_torch_fused",
                torch_compile=best and GPU,  # On a CPU, compiling takes far longer than these runs.
                save_strategy="no",
                disable_tqdm=True,
                dataloader_pin_memory=GPU,
                label_names=["labels"] if training else [],
            )
            collator = transformers.DataCollatorWithPadding(self.tokenizer)
            trainer = transformers.Trainer(PeerModel(self.name), arguments, data_collator=collator)
            trainer.remove_callback(transformers.PrinterCallback)

            def work(texts):
                trainer.train_dataset = self.tokenize(texts, labelled=training)
                return trainer.train() if training else trainer.predict(trainer.train_dataset)

            return self.after_warm_up(work, self.grouped if best else self.shuffled)

    def ours(self, *, training, precision="auto", int8=False):
        encoder = {"type": "transformer", "model": self.name, "max_length": MAX_LENGTH}
        member = structure({"encoder": encoder, "head": "first_token"}, Member)
        optimizer = attrs.evolve(
            member.optimizer, batch_size=self.batch_size, micro_batch_size=self.batch_size, precision=precision
        )
        model = new_model(member, 2, Seed(0))
        self.weights = sum(it.numel() for name, it in model.network.named_parameters() if "embed" not in name)
        if int8:
            from aicd.neural.int8 import Int8Model

            model = Int8Model(model)

        def work(texts):
            rows = aicd.Rows({"code": texts, "label": np.arange(len(texts)) % 2})
            if training:
                return GradientLoop(model, optimizer, 1, Seed(0)).run_epoch(rows, 1, "")
            return model.predict_proba(rows)

        return self.after_warm_up(work, self.shuffled)

    def after_warm_up(self, work, texts):
        work(texts if GPU else self.grouped[-2:])
        return timed(lambda: work(texts))

    def line(self, name, peer, ours, **more):
        return {"name": name, "ratio": peer / ours, "peer_seconds": peer, "seconds": ours} | self.facts | more


def cpu_cases(case, suffix):
    dynamic, best, ours = (
        case.peer(training=True, best=False),
        case.peer(training=True, best=True),
        case.ours(training=True),
    )
    yield case.line(f"train_cpu{suffix}", dynamic, ours)
    yield case.line(f"train_cpu_best{suffix}", best, ours)
    yield case.line(f"train_cpu_fp32{suffix}", dynamic, case.ours(training=True, precision="fp32"))
    dynamic = case.peer(training=False, best=False)
    yield case.line(f"predict_cpu{suffix}", dynamic, case.ours(training=False))
    yield case.line(f"predict_cpu_int8{suffix}", dynamic, case.ours(training=False, int8=True))


def gpu_cases(case, suffix, peak_tflops):
    for name, training, flops_per_weight in (("train_gpu", True, 6), ("predict_gpu", False, 2)):
        peer, ours = case.peer(training=training, best=True), case.ours(training=training)
        share = flops_per_weight * case.weights * case.tokens / ours / (peak_tflops * 1e12) if peak_tflops else None
        yield case.line(name + suffix, peer, ours, tokens_per_second=case.tokens / ours, share_of_peak_flops=share)
