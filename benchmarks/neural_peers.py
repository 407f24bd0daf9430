"""Baselines written with Transformers or ONNX Runtime. Each function returns a callable that takes texts."""

import tempfile
import warnings
from pathlib import Path

import torch
import transformers

GPU = torch.cuda.is_available()
BF16 = GPU or torch.cpu._is_avx512_bf16_supported()


class Classifier(torch.nn.Module):
    """The case's encoder, with a head of the same shape as aicd's `first_token` or `mean_max`."""

    def __init__(self, case):
        super().__init__()
        model = transformers.AutoModel.from_pretrained(case.model, dtype=torch.float32, use_kernels=False)
        self.encoder = model.get_encoder() if hasattr(model, "decoder") else model
        self.pools, width = case.head == "mean_max", model.config.hidden_size
        hidden = [torch.nn.Linear(2 * width, width), torch.nn.GELU()] if self.pools else []
        self.head = torch.nn.Sequential(*hidden, torch.nn.Dropout(0.1), torch.nn.Linear(width, 2))

    def forward(self, input_ids, attention_mask, labels=None):
        states = self.encoder(input_ids=input_ids, attention_mask=attention_mask).last_hidden_state
        logits = self.head(_mean_and_max(states, attention_mask[..., None]) if self.pools else states[:, 0])
        return {"logits": logits} if labels is None else {"loss": torch.nn.functional.cross_entropy(logits, labels)}


def _mean_and_max(states, mask):
    mean = (states * mask).sum(1) / mask.sum(1)
    return torch.cat([mean, states.masked_fill(mask == 0, -torch.inf).amax(1)], dim=1)


def trainer(case, *, training, bf16, compiled=False):
    """Run `Trainer` with dynamic padding and fused AdamW. It takes the rows in the order given."""
    arguments = transformers.TrainingArguments(
        tempfile.gettempdir(),
        per_device_train_batch_size=case.batch_size,
        per_device_eval_batch_size=case.batch_size,
        num_train_epochs=1,
        train_sampling_strategy="sequential",
        use_cpu=not GPU,
        bf16=bf16 and BF16,
        optim="adamw_torch_fused",
        torch_compile=compiled,
        logging_nan_inf_filter=False,  # It would make the host wait for the GPU at each step.
        save_strategy="no",
        disable_tqdm=True,
        dataloader_pin_memory=GPU,
        label_names=["labels"] if training else [],
    )
    collator = transformers.DataCollatorWithPadding(case.tokenizer, pad_to_multiple_of=8 if GPU else None)
    peer = transformers.Trainer(Classifier(case), arguments, data_collator=collator)
    peer.remove_callback(transformers.PrinterCallback)

    def work(texts):
        rows = [{"input_ids": ids} for ids in case.tokenize(texts)]
        if not training:
            return peer.predict(rows)
        peer.train_dataset = [row | {"labels": number % 2} for number, row in enumerate(rows)]
        return peer.train()

    return work


def sorted_bf16(case, *, compiled=False):
    """Predict on rows sorted by length, in small batches, with bf16 weights."""
    device = "cuda" if GPU else "cpu"
    model = Classifier(case).to(device, torch.bfloat16 if BF16 else torch.float32).eval()
    model = torch.compile(model, dynamic=True) if compiled else model

    @torch.inference_mode()
    def work(texts):
        return torch.cat([model(**batch.to(device))["logits"] for batch in _sorted_batches(case, texts)]).cpu()

    return work


def onnx_int8(case):
    """Predict on the same batches with ONNX Runtime, after its own dynamic quantization."""
    import onnxruntime
    from onnxruntime.quantization import QuantType, quantize_dynamic

    example = dict(next(_sorted_batches(case, ["x = 1", "total = first + second"])))
    shapes = {name: {0: "rows", 1: "tokens"} for name in example}
    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings(action="ignore"):
        exact, quantized, model = Path(scratch, "fp32.onnx"), Path(scratch, "int8.onnx"), Classifier(case).eval()
        torch.onnx.export(model, (), exact, kwargs=example, input_names=[*example], dynamic_axes=shapes, dynamo=False)
        quantize_dynamic(exact, quantized, weight_type=QuantType.QInt8)
        session = onnxruntime.InferenceSession(quantized)
    return lambda texts: [
        session.run(None, {name: it.numpy() for name, it in batch.items()}) for batch in _sorted_batches(case, texts)
    ]


def _sorted_batches(case, texts):
    rows, size = sorted(case.tokenize(texts), key=len), 64 if GPU else 8
    for start in range(0, len(rows), size):
        yield case.tokenizer.pad({"input_ids": rows[start : start + size]}, return_tensors="pt")
