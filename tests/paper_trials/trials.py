"""Setting up the stand-in, and the commands of each trial."""

import json
import os
import sys
from pathlib import Path

from tests.paper_trials import checkpoints, task_data

RECIPES = {"c": "malto_subtask_c", "a": "udaythalavesh_subtask_a", "b": "malto_subtask_b"}
_SHIPPED = Path(__file__).parents[2] / "recipes"
_TOKENIZER_ROWS = 8000
_TEST_ROWS = 8


def prepare(work, train, validation, *, tiny):
    """Fill `work/hub` with the data set and the three models, and write Kaggle's `work/test.parquet`."""
    task_data.write_data_set(work / "hub/datasets" / task_data.HUB_NAME, train, validation)
    texts = train["code"].sample(min(len(train), _TOKENIZER_ROWS), random_state=0).tolist()
    for name, write in checkpoints.WRITERS.items():
        write(work / "hub/models" / checkpoints.HUB_NAMES[name], texts, tiny=tiny)
    task_data.write_kaggle_test(work / "test.parquet", validation["code"].sample(_TEST_ROWS, random_state=0))


def run_command(letter):
    return ["run", str(_SHIPPED / f"{RECIPES[letter]}.toml"), "--trial"]


def predict_command(letter, out, *options):
    return ["predict", "test.parquet", "--detector", f"runs/{RECIPES[letter]}-trial", "-o", out, *options]


def confined(commands, work, endpoint):
    """The arguments of `subprocess.run` for these commands, as on a machine whose only Hub is at `endpoint`."""
    ours = ("HF_", "HUGGING", "TRANSFORMERS_", "DISABLE_SAFETENSORS", "USE_TORCH")
    kept = {name: it for name, it in os.environ.items() if not name.startswith(ours) and "proxy" not in name.lower()}
    return {
        "args": [sys.executable, "-P", str(Path(__file__).with_name("confined.py")), json.dumps(commands)],
        "cwd": work,
        "env": kept | {"HF_ENDPOINT": endpoint, "HF_HOME": str(work / "cache")},
    }
