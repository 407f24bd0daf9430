"""Run the three trials with models of full size, and print what each costs.

python -m tests.paper_trials CORPUS WORK

CORPUS is a folder in the corpus layout of docs/data.md, and WORK a new folder with 20 GB free.
"""

import argparse
import os
import subprocess
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pandas as pd
from tests.paper_trials import server, task_data, trials


def prepare(corpus, work):
    splits = [pd.read_parquet(corpus / f"{split}.parquet") for split in ("train", "validation")]
    trials.prepare(work, *splits, tiny=False)


def measure(command, work, endpoint):
    process = subprocess.Popen(**trials.confined([command], work, endpoint))
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"aicd {' '.join(command)} failed.")
    seconds, gigabytes = usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1e6
    print(f"== aicd {' '.join(command)}: {seconds:.0f} s of CPU time, {gigabytes:.1f} GB at most", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--subtasks", default="".join(trials.RECIPES), help="their letters, such as ca")
    arguments = parser.parse_args()
    work = arguments.work.resolve()
    if not (work / "test.parquet").exists():
        # A child's peak memory starts at its parent's, so the models are built in another process.
        with ProcessPoolExecutor(1) as pool:
            pool.submit(prepare, arguments.corpus, work).result()
    with server.serving(work / "hub") as hub:
        for letter in arguments.subtasks.lower():
            measure(trials.run_command(letter), work, hub.url)
            measure(trials.predict_command(letter, f"{letter}.csv"), work, hub.url)
            task_data.check_submission(work / f"{letter}.csv", work / "test.parquet", letter, "ID")
    print("Every submission passes the task's format rules.")


if __name__ == "__main__":
    main()
