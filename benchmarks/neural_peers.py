"""What a competent user would write with Transformers or ONNX Runtime. Each function returns work that takes texts."""

import tempfile
import warnings
from pathlib import Path

import torch
import transformers

GPU = torch.cuda.is_available()
BF16 = GPU or torch.cpu._is_avx512_bf16_supported()


class Classifier(torch.nn.Module):
    """The encoder with one linear layer on its first token, as aicd's `first_token` has."""

    def __init__(self, name):
        super().__init__()
        model = transformers.AutoModel.from_pretrained(name, dtype=torch.float32, use_kernels=False)
        self.encoder = model.get_encoder() if hasattr(model, "decoder") else model
        self.head = torch.nn.Sequential(torch.nn.Dropout(0.1), torch.nn.Linear(model.config.hidden_size, 2))

    def forward(self, input_ids, attention_mask, labels=None):
        logits = self.head(self.encoder(input_ids=input_ids, attention_mask=attention_mask).last_hidden_state[:, 0])
        return {"logits": logits} if labels is None else {"loss": torch.nn.functional.cross_entropy(logits, labels)}


def trainer(case, *, training, bf16, compiled=False):
    """`Trainer` with dynamic padding and fused AdamW. It takes the rows in the order given."""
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
    peer = transformers.Trainer(Classifier(case.model), arguments, data_collator=collator)
    peer.remove_callback(transformers.PrinterCallback)

    def work(texts):
        rows = [{"input_ids": ids} for ids in case.tokenize(texts)]
        if not training:
            return peer.predict(rows)
        peer.train_dataset = [row | {"labels": number % 2} for number, row in enumerate(rows)]
        return peer.train()

    return work


def sorted_bf16(case):
    """Rows sorted by length, in small batches, through a model with bf16 weights."""
    device = "cuda" if GPU else "cpu"
    model = Classifier(case.model).to(device, torch.bfloat16 if BF16 else torch.float32).eval()

    @torch.inference_mode()
    def work(texts):
        return torch.cat([model(**batch.to(device))["logits"] for batch in _sorted_batches(case, texts)]).cpu()

    return work


def onnx_int8(case):
    """The same batches on ONNX Runtime, after its own dynamic quantization."""
    import onnxruntime
    from onnxruntime.quantization import QuantType, quantize_dynamic

    example = dict(next(_sorted_batches(case, ["x = 1", "total = first + second"])))
    shapes = {name: {0: "rows", 1: "tokens"} for name in example}
    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings(action="ignore"):
        exact, quantized, model = Path(scratch, "fp32.onnx"), Path(scratch, "int8.onnx"), Classifier(case.model).eval()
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
