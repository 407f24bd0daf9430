"""Times aicd beside its peers, and prints a JSON line per case. `ratio` is the peer's time over ours."""

import argparse
import json
import random
import time

import numpy as np
import timing
from library_code import functions
from timing import ROUNDS, in_turn, line

import aicd
from aicd.core import registry

_POOL_ROWS = 10_000


def fast_detector(code, _):
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline

    detector, languages = aicd.load(), aicd.Rows({"code": code}).with_languages().languages
    peer = make_pipeline(TfidfVectorizer(analyzer="char", ngram_range=(2, 4)), LogisticRegression())
    peer.fit(code, np.arange(len(code)) % 2)
    detector.predict_proba(code)
    sides = {"peer": peer.predict_proba, "guessing": detector.predict_proba}
    seconds = in_turn(sides | {"told": lambda code: detector.predict_proba(code, languages)}, [code] * ROUNDS)
    yield line("fast_detector", seconds["peer"], seconds["told"], rows=len(code))
    yield line("fast_detector/no_language", seconds["peer"], seconds["guessing"], rows=len(code))


def canonicalize(*_):
    code, canonicalizer = functions(), registry.find("augmenter", "canonicalize")()
    # The copies differ, so that the cache can't skip any.
    many = [f"{text}\nx{copy}\n" for copy in range(4) for text in code]
    rows = aicd.Rows({"code": many, "language": ["python"] * len(many)})
    sides = {
        "parsing": lambda rows: [aicd.parse(text.encode(), "python") and None for text in rows.code],
        "one core": lambda rows: [canonicalizer.canonical(text, "python") for text in rows.code],
        "all cores": lambda rows: canonicalizer.rewrite(rows, np.random.default_rng(0)),
    }
    seconds = in_turn(sides, [rows] * ROUNDS)
    yield line("canonicalize", seconds["parsing"], seconds["one core"], rows=len(rows))
    yield line("canonicalize_cores", seconds["one core"], seconds["all cores"], rows=len(rows))


def neural(code, options):
    import neural_cases as cases
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    steps = {"train": cases.train_gpu, "predict": cases.predict_gpu}
    if not cases.GPU:
        steps = {"train": cases.train_cpu, "predict": cases.predict_cpu, "fp32": cases.fp32_cpu}
    for number, model in enumerate(options.model or cases.MODELS[: 1 if options.quick else None]):
        case = cases.Case(model, code, options.batch_size, options.head, options.rows)
        # The fp32 peers are slow, so by default they run on the first model alone.
        usual = [name for name in steps if name != "fp32" or not (number or options.quick)]
        for name in [options.only] if options.only in steps else usual:
            yield from steps[name](case)


def _code_of(path):
    import pyarrow.parquet

    code = pyarrow.parquet.read_table(path, columns=["code"])["code"].to_pylist()
    return random.Random(0).sample(code, min(len(code), _POOL_ROWS))


def main():
    groups = {group.__name__: group for group in (fast_detector, canonicalize, neural)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="one model and no fp32 cases, in about seven minutes")
    parser.add_argument("--only", choices=[*groups, "train", "predict", "fp32"], help="one group of cases")
    parser.add_argument("--data", help="a Parquet file with a `code` column; by default, Python's standard library")
    parser.add_argument("--model", action="append", help="an encoder's Hub name or folder, in place of the usual three")
    parser.add_argument("--batch-size", type=int, help="the rows of a training step")
    parser.add_argument("--head", choices=["first_token", "mean_max"], default="first_token", help="both sides' head")
    parser.add_argument("--rows", type=int, help="the rows of a round")
    parser.add_argument("--cpu-time", action="store_true", help="count CPU time; for one thread on a busy machine")
    options = parser.parse_args()
    timing.clock = time.process_time if options.cpu_time else timing.clock
    code = _code_of(options.data) if options.data else functions()
    for group in [groups.get(options.only, neural)] if options.only else groups.values():
        for result in group(code, options):
            rounded = {key: round(it, 3) if isinstance(it, float) else it for key, it in result.items()}
            print(json.dumps(rounded), flush=True)


if __name__ == "__main__":
    main()
