"""Times aicd beside its peers, and prints a JSON line per case. `ratio` is the peer's time over ours."""

import argparse
import json
import time
from itertools import product

import numpy as np
from library_code import functions

import aicd
from aicd.core import registry


def fastest(work, repeats=3):
    seconds = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - started)
    return min(seconds)


def line(name, peer, ours, **facts):
    return {"name": name, "ratio": peer / ours, "peer_seconds": peer, "seconds": ours} | facts


def fast_detector(_):
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline

    code, detector = functions(), aicd.load()
    peer = make_pipeline(TfidfVectorizer(analyzer="char", ngram_range=(2, 4)), LogisticRegression())
    peer.fit(code, np.arange(len(code)) % 2)
    theirs = fastest(lambda: peer.predict_proba(code))
    yield line("fast_detector", theirs, fastest(lambda: detector.predict_proba(code, "python")), rows=len(code))
    yield line("fast_detector/no_language", theirs, fastest(lambda: detector.predict_proba(code)), rows=len(code))


def canonicalize(_):
    code, canonicalizer = functions(), registry.find("augmenter", "canonicalize")()
    parsing = fastest(lambda: [aicd.parse(text.encode(), "python") and None for text in code])
    one_core = fastest(lambda: [canonicalizer.canonical(text, "python") for text in code])
    yield line("canonicalize", parsing, one_core, rows=len(code))
    # The peer here is the canonicalizer itself on one core. The copies differ, or each would be done once.
    many = [f"{text}\nx{copy}\n" for copy in range(8) for text in code]
    rows = aicd.Rows({"code": many, "language": ["python"] * len(many)})
    all_cores = fastest(lambda: canonicalizer.rewrite(rows, np.random.default_rng(0)), repeats=2)
    yield line("canonicalize_cores", one_core * 8, all_cores, rows=len(many))


def neural(options):
    import transformers
    from neural_cases import GPU, MODELS, Case, cpu_cases, gpu_cases

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    for model, code in [("roberta", "mixed"), *(() if options.quick else product(MODELS, ("short", "long")))]:
        case, suffix = Case(model, code), "" if code == "mixed" else f"/{model}/{code}"
        yield from gpu_cases(case, suffix, options.peak_tflops) if GPU else cpu_cases(case, suffix)


def main():
    groups = {group.__name__: group for group in (fast_detector, canonicalize, neural)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="one model and one kind of code, in under five minutes")
    parser.add_argument("--only", choices=groups, help="one group of cases")
    parser.add_argument("--peak-tflops", type=float, help="the GPU's dense bf16 peak, for the share of it that is used")
    options = parser.parse_args()
    for group in [groups[options.only]] if options.only else groups.values():
        for result in group(options):
            print(
                json.dumps({key: round(it, 3) if isinstance(it, float) else it for key, it in result.items()}),
                flush=True,
            )


if __name__ == "__main__":
    main()
