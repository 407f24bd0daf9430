"""Self-training and the prior correction, each measured with one source of the corpus left out.

    python benchmarks/shift.py CORPUS_FOLDER

The settings are those of the shipped overlays, and were fixed before anything was measured. A left-out source's
rows are the unlabelled rows and the report rows. The last case leaves nothing out, and only thins the machine rows.
"""

import argparse
import tempfile
from pathlib import Path

import pandas as pd
from sklearn.metrics import roc_auc_score

import aicd

# The two HumanEval sources share tasks, so they go together. A source with only machine rows has no AUROC.
LEFT_OUT = [
    "aigcodeset",
    "codeforces",
    "codesearchnet",
    "contest_cpp",
    "fse26",
    "humaneval",
    "rosetta",
    "semeval_trial",
]
METHODS = {"plain": [], "self_training": ["self_training"], "prior_shift": ["prior_shift"]}
ROWS_PER_SOURCE, TEST_ROWS, MAX_CHARACTERS = 450, 1500, 4000
FEW_MACHINES = 0.1


def read_corpus(folder: Path) -> pd.DataFrame:
    rows = pd.read_parquet(folder / "train.parquet").rename(columns={"origin": "label"})
    rows = rows[rows.label.isin(["human", "machine"]) & (rows.code.str.len() <= MAX_CHARACTERS)]
    return rows.assign(source=rows.source.str.replace(r"^humaneval.*", "humaneval", regex=True))


def cases(rows: pd.DataFrame, seed: int):
    """Yield each case's name, its labelled rows and its test rows."""
    rows = rows.sample(frac=1, random_state=seed)
    for source in LEFT_OUT:
        labelled = rows[rows.source != source].groupby("source").head(ROWS_PER_SOURCE)
        yield source, labelled, rows[rows.source == source].head(TEST_ROWS)
    labelled = rows.groupby("source").head(ROWS_PER_SOURCE)
    validation = rows.drop(labelled.index)
    validation = validation[(validation.group == "") | ~validation.group.isin(labelled.group)]
    machines = round(FEW_MACHINES * TEST_ROWS)
    sizes = {"human": TEST_ROWS - machines, "machine": machines}
    yield (
        "none; 10% machine",
        labelled,
        pd.concat(validation[validation.label == it].head(n) for it, n in sizes.items()),
    )


def measure(labelled: pd.DataFrame, test: pd.DataFrame, seed: int) -> dict[str, float]:
    settings = {"seed": seed, "splits.report": "test", "members.ngrams.encoder.bits": 18}
    figures = {}
    with tempfile.TemporaryDirectory() as scratch:
        for method, overlays in METHODS.items():
            data = {"train": labelled, "test": test}
            run = aicd.run("ngrams", *overlays, data=data, settings=settings, out=Path(scratch, method))
            scored = pd.read_csv(run.folder / "predictions.csv")
            figures[f"F1 {method}"] = run.metrics["macro_f1"]
            if method != "prior_shift":  # It moves every row's odds by one factor, so the ranking stays.
                figures[f"AUROC {method}"] = roc_auc_score(scored.true_label, scored.p_machine)
    estimated = run.metrics["postprocessors"]["prior_shift"]["share of machine"]
    shift = run.metrics["shift"]["auroc"]
    return figures | {"machine share": scored.true_label.mean(), "estimated": estimated, "shift": shift}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--seeds", type=int, default=2)
    arguments = parser.parse_args()
    rows, results = read_corpus(arguments.corpus), []
    for seed in range(arguments.seeds):
        for name, labelled, test in cases(rows, seed):
            results.append({"left out": name} | measure(labelled, test, seed))
            print(
                f"seed {seed}:",
                {key: it if key == "left out" else round(float(it), 3) for key, it in results[-1].items()},
                flush=True,
            )
    means = pd.DataFrame(results).groupby("left out", sort=False).mean()
    means.loc["mean of the sources"] = means.loc[LEFT_OUT].mean()
    print(means.round(3).to_string())


if __name__ == "__main__":
    main()
