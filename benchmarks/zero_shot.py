"""The AUROC of each zero-shot encoder on samples of a corpus's test split. Nothing is fitted.

python benchmarks/zero_shot.py CORPUS/test.parquet
"""

import sys
from collections import defaultdict

import attrs
import pandas as pd
from sklearn.metrics import roc_auc_score

import aicd
from aicd_plugins.encoders.binoculars import Binoculars
from aicd_plugins.encoders.fast_detect_gpt import FastDetectGpt
from aicd_plugins.encoders.log_likelihood import LogLikelihood

MODEL = "HuggingFaceTB/SmolLM2-135M"
SOURCES = ("semeval_trial", "codeforces", "rosetta")
ROWS_PER_CLASS, MAX_LENGTH = 40, 128
found = defaultdict(list)


class Recording(Binoculars):
    """Records every statistic, so that the models run once. Each is signed so that machine code should score high."""

    def statistic(self, tokens, log_probabilities):
        first = log_probabilities[:1]
        found["log_likelihood"].append(float(LogLikelihood(model=MODEL).statistic(tokens, first)))
        found["fast_detect_gpt"].append(float(FastDetectGpt(model=MODEL).statistic(tokens, first)))
        for side in ("observer", "performer"):
            score = Binoculars.statistic(attrs.evolve(self, perplexity_of=side), tokens, log_probabilities)
            found[f"binoculars, {side}"].append(-float(score))
        return score


table = pd.read_parquet(sys.argv[1]).query("origin in ('human', 'machine')")
encoder = Recording(model=MODEL, performer=f"{MODEL}-Instruct", max_length=MAX_LENGTH)
for source in SOURCES:
    sample = table[table.source == source].groupby("origin").sample(ROWS_PER_CLASS, random_state=0)
    found.clear()
    for row in aicd.Rows({"code": sample.code}).batches(1):
        encoder.encode(row)
    print(source, {name: round(roc_auc_score(sample.origin == "machine", it), 2) for name, it in found.items()})
