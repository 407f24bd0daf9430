"""A gradient member with 8-bit weights, on ONNX Runtime, for quicker predictions on a CPU."""

import logging
import tempfile
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic

from aicd.core.events import progress
from aicd.core.rows import Array, Rows
from aicd.detector.member import Model
from aicd.neural.devices import padded
from aicd.neural.gradient import GradientModel
from aicd.neural.inference import ROWS_SORTED_TOGETHER


class _OneRow(torch.nn.Module):
    def __init__(self, network: torch.nn.Module) -> None:
        super().__init__()
        self.network = network

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        return torch.softmax(self.network(ids, ids >= 0), dim=1)


class Int8Model(Model):
    """Scores each row in a pass of its own. Activations are scaled per pass, so a batch's rows would interact."""

    def __init__(self, exact: GradientModel) -> None:
        super().__init__(exact.parts, exact.class_count)
        self.encoder = exact.encoder
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 3
        with tempfile.TemporaryDirectory(prefix="aicd-int8-") as scratch, progress("Converting to int8"):
            self._session = onnxruntime.InferenceSession(
                _convert(exact, Path(scratch)), options, ["CPUExecutionProvider"]
            )

    def score(self, rows: Rows) -> Array:
        probabilities = []
        with ThreadPoolExecutor(torch.get_num_threads()) as pool, progress("Scoring (cpu, int8)", len(rows)) as advance:
            for block in rows.batches(ROWS_SORTED_TOGETHER):
                for found in pool.map(self._score_one, self.encoder.tokenize(block)):
                    probabilities.append(found)
                    advance(1)
        return np.array(probabilities, dtype=np.float64)

    def _score_one(self, ids: Array) -> Array:
        return np.asarray(self._session.run(None, {"ids": ids[None].astype(np.int64)})[0][0])


def _convert(model: GradientModel, folder: Path) -> Path:
    example = torch.from_numpy(padded(model.encoder.tokenize(Rows({"code": ["x = y + 1\n" * 4]})))[0])
    # The exporter and the quantizer warn of things that don't apply to one unpadded row.
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            network, shapes = _OneRow(model.network).cpu().float().eval(), {"ids": {1: "tokens"}}
            torch.onnx.export(
                network, (example,), folder / "fp32.onnx", input_names=["ids"], dynamic_axes=shapes, dynamo=False
            )
            quantize_dynamic(
                folder / "fp32.onnx",
                folder / "int8.onnx",
                op_types_to_quantize=["MatMul"],
                per_channel=True,
                reduce_range=True,  # Without VNNI, sums of full 8-bit products overflow.
                weight_type=QuantType.QInt8,
            )
    finally:
        logging.disable(logging.NOTSET)
    return folder / "int8.onnx"
