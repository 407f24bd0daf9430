"""Time the commands that need torch, and measure their memory.

    python benchmarks/neural_scale.py [--table TABLE.parquet] [--only CASE ...] [--sizes N ...]

The code is the table's Python rows, or else functions of the standard library. The labels and languages are made up.
"""

import argparse
import os
from contextlib import chdir
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pyarrow.parquet as pq
from huggingface_hub import constants, snapshot_download
from measuring import Case, add_options, measure, print_table
from scale import TRAIN, training, write_rows

ENCODER, DECODER = "sentence-transformers/all-MiniLM-L6-v2", "HuggingFaceTB/SmolLM2-135M"
SCORED, TRAINED, DECODED = (50, 500), (30, 300), (10, 100)
LANGUAGE_MODEL = f'model = "{DECODER}", max_length = 64'


def member(encoder: str, head: str, more: str = "") -> str:
    return f'[members.only]\nencoder = {{ {encoder} }}\nhead = "{head}"\nphases.main.epochs = 1\n{more}\n'


RECIPES = {
    "encoder": member(
        f'type = "transformer", model = "{ENCODER}", max_length = 128', "first_token", "optimizer.batch_size = 16"
    ),
    "lora": member(f'type = "lora", encoder = {{ type = "transformer", {LANGUAGE_MODEL} }}', "last_token"),
    "log_likelihood": member(f'type = "log_likelihood", {LANGUAGE_MODEL}', "logistic"),
    "fast_detect_gpt": member(f'type = "fast_detect_gpt", {LANGUAGE_MODEL}', "logistic"),
    "binoculars": member(f'type = "binoculars", performer = "{DECODER}-Instruct", {LANGUAGE_MODEL}', "logistic"),
    "folds": '[ensemble]\nfolds = 3\n[postprocessors]\ncalibrated = "temperature"\n',
}


def write_inputs(code: list[str] | None, count: int) -> None:
    """Write the rows as a table and as files, and write the recipes."""
    write_rows(count, code, label=[0, 1], language=["python", "python", "java"])
    Path("project").mkdir()
    for number, text in enumerate(pq.read_table(TRAIN)["code"].to_pylist()):
        Path(f"project/{number}.py").write_text(text, encoding="utf-8")
    for name, text in RECIPES.items():
        Path(f"{name}.toml").write_text(text)


def cases(write, kept: str) -> list[Case]:
    """Return the cases. `kept` is a folder for the run and the export that several of them read."""
    run, exported = f"{kept}/run", f"{kept}/exported"

    def write_with_detectors(count: int) -> None:
        write(count)
        if not Path(exported).exists():
            with chdir(kept):
                write(TRAINED[0])
                measure("-m", "aicd", "run", "data.toml", "encoder.toml", "--out", run)
                measure("-m", "aicd", "export", run, "-o", exported)

    def scoring(name: str, command: str, call: str, detector: str = run, *, int8: bool = False) -> Case:
        command += f" --detector {detector}" + " --int8" * int8
        return Case(name, SCORED, write_with_detectors, command, call.format(f"aicd.load({detector!r}, int8={int8})"))

    def trained(name: str, sizes, *recipes: str) -> Case:
        return training(name, "data.toml", *recipes)._replace(sizes=sizes, write=write)

    jobs = {
        "predict": (f"predict {TRAIN} -o a.csv", f"aicd.predict('{TRAIN}', 'b.csv', {{}})"),
        "evaluate": (f"evaluate {TRAIN}", f"aicd.evaluate('{TRAIN}', {{}})"),
    }
    return [
        *(scoring(name + "_int8" * int8, *job, int8=int8) for name, job in jobs.items() for int8 in (False, True)),
        scoring("scan", "scan project -o a.jsonl", "scan.scan_paths(['project'], {})"),
        scoring("predict_hf", *jobs["predict"], f"hf:{exported}"),
        Case("export", [1], write_with_detectors, f"export {run} -o a", f"aicd.export({run!r}, 'b')"),
        trained("run", TRAINED, "encoder.toml"),
        *(trained(name, TRAINED, "encoder.toml", name) for name in ("objectives", "self_training")),
        *(
            trained(name, DECODED, f"{name}.toml")
            for name in ("lora", "log_likelihood", "fast_detect_gpt", "binoculars")
        ),
        trained("folds", DECODED, "log_likelihood.toml", "folds.toml"),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--table", type=Path)
    add_options(parser)
    options, code = parser.parse_args(), None
    if options.table:
        table = pq.read_table(options.table, filters=[("language", "==", "python")])
        code = list(np.random.default_rng(0).permutation(table["code"].to_numpy()))
    os.environ["HF_HOME"] = constants.HF_HOME  # Each case has an empty cache folder, and must still find the models.
    for model in (ENCODER, DECODER, f"{DECODER}-Instruct"):
        snapshot_download(model, allow_patterns=["*.json", "*.txt", "model.safetensors"])
    with TemporaryDirectory() as kept:
        print_table(cases(partial(write_inputs, code), kept), options)


if __name__ == "__main__":
    main()
