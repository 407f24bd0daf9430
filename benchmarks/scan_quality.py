"""Measure a scan's false positives and recall on labelled files of owners that the detector never saw.

    python benchmarks/scan_quality.py TABLE.parquet [--detector D]

The table has the git source's columns: code, label, language, group (the owner), source and era.
"""

import argparse
import subprocess
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import pyarrow.parquet

import aicd
from aicd.code.languages import EXTENSIONS
from aicd.evaluation.intervals import rate_with_interval
from aicd.scan import FileResult, roll_up, scan_diff, scan_paths

SUBMISSION_SIZES = (1, 3, 10, 50)
DRAWS_PER_OWNER = 20
LONG_LINES = 3000
PULL_REQUEST_FILES = range(20, 101)
SPLICES_PER_OWNER = 15
LENGTHS = {"under 50": range(50), "50 to 299": range(50, 300), "300 or more": range(300, 10**9)}


class Sample(NamedTuple):
    owner: str
    language: str
    code: str
    era: str = ""


def read_samples(table: Path, detector: aicd.Detector) -> tuple[list[Sample], list[Sample]]:
    """Return the human and the machine files that are long enough to judge, from owners that the detector never saw."""
    rows = pyarrow.parquet.read_table(table, filters=[("source", "=", "repositories")]).to_pylist()
    seen = detector.has_seen(aicd.Rows({"code": [row["code"] for row in rows]}))
    known_owners = {row["group"] for row, is_seen in zip(rows, seen, strict=True) if is_seen}
    samples = defaultdict(list)
    for row in rows:
        if row["group"] not in known_owners and not aicd.skip_reason(row["code"], row["language"]):
            code = "\n".join(row["code"].splitlines()) + "\n"
            samples[row["label"]].append(Sample(row["group"], row["language"], code, row["era"]))
    return samples["human"], samples["machine"]


def write_samples(samples: Iterable[Sample], folder: str) -> None:
    for number, sample in enumerate(samples):
        Path(folder, f"{number:06}{EXTENSIONS[sample.language][0]}").write_text(sample.code, encoding="utf-8")


def scanned(samples: list[Sample], detector: aicd.Detector) -> list[FileResult]:
    with TemporaryDirectory() as folder:
        write_samples(samples, folder)
        return scan_paths(folder, detector, group="none", everything=True, encoding="utf-8").files


def grouped(pairs: Iterable[tuple]) -> dict:
    groups = defaultdict(list)
    for key, value in pairs:
        groups[key].append(value)
    return groups


def report(label: str, outcomes: Iterable[tuple]) -> None:
    """Print a rate from (owner, hits) or (owner, hits, total), with the audit's 95% interval."""
    by_owner = grouped((owner, (hits, *(total or [1]))) for owner, hits, *total in outcomes)
    sums = np.array([np.sum(counts, axis=0) for counts in by_owner.values()]).reshape(-1, 2)
    hits, totals = sums[sums[:, 1] > 0].T
    if not len(totals):
        print(f"| {label} | no cases | | |")
        return
    rate = rate_with_interval(hits, totals)
    interval = "" if rate["low"] is None else f" ({rate['low']:.1%} to {rate['high']:.1%})"
    counts = f"{hits.sum():,} of {totals.sum():,}"
    print(f"| {label} | {rate['value']:.1%}{interval} | {counts} | {len(totals)} |", flush=True)


def report_files(label: str, samples: list[Sample], results: list[FileResult]) -> None:
    pairs = list(zip(samples, results, strict=True))
    report(f"{label}: flagged", ((it.owner, file.verdict == aicd.LIKELY_MACHINE) for it, file in pairs))
    report(f"{label}: flagged, or with a span", ((it.owner, bool(file.spans)) for it, file in pairs))


def report_submissions(human: dict, machine: dict, limit: float | None, random: Random) -> None:
    def is_flagged(files: list[FileResult]) -> bool:
        return roll_up("", files, limit).verdict == aicd.LIKELY_MACHINE

    def draws(owners: dict, size: int) -> Iterator[tuple[str, list[FileResult]]]:
        for owner, files in owners.items():
            yield from ((owner, random.sample(files, size)) for _ in range(DRAWS_PER_OWNER * (len(files) >= size)))

    for name, owners in (("Human", human), ("Machine", machine)):
        for size in SUBMISSION_SIZES:
            report(f"{name} submission of {size}", ((owner, is_flagged(files)) for owner, files in draws(owners, size)))
    for size in SUBMISSION_SIZES[1:]:
        hosts = [files for _, files in draws(human, size - 1)]
        mixed = ((owner, is_flagged(files + random.choice(hosts))) for owner, files in draws(machine, 1) if hosts)
        report(f"Submission of {size} with one machine file", mixed)


def pull_request_is_flagged(samples: list[Sample], detector: aicd.Detector) -> bool:
    """Return whether a change that adds these files is flagged. Its base has the first third of every other file."""
    starts = [
        it._replace(code="".join(it.code.splitlines(keepends=True)[: it.code.count("\n") // 3 * (number % 2)]))
        for number, it in enumerate(samples)
    ]
    with TemporaryDirectory() as folder:
        git = ["git", "-C", folder, "-c", "user.name=benchmark", "-c", "user.email=benchmark@example.invalid"]
        subprocess.run([*git, "init", "--quiet"], check=True)
        for version in (starts, samples):
            write_samples(version, folder)
            subprocess.run([*git, "add", "."], check=True)
            subprocess.run([*git, "commit", "--quiet", "--no-gpg-sign", "--message", "Change"], check=True)
        scan = scan_diff("HEAD~1", detector, paths=folder, everything=True, encoding="utf-8")
    return roll_up("", scan.files, scan.false_positive_limit).verdict == aicd.LIKELY_MACHINE


def long_files(samples: list[Sample]) -> Iterator[Sample]:
    """Yield long files, each joined from one owner's files in one language. No line is used twice."""
    for (owner, language), codes in grouped(((it.owner, it.language), it.code) for it in samples).items():
        lines = "\n".join(codes).splitlines(keepends=True)
        for start in range(0, len(lines) - LONG_LINES + 1, LONG_LINES):
            yield Sample(owner, language, "".join(lines[start : start + LONG_LINES]))


def functions(sample: Sample) -> list[range]:
    blocks = aicd.find_blocks(sample.code, sample.language) if sample.language in aicd.LANGUAGES else []
    return [it.lines for block in blocks for it in block.statements if it.is_function]


def splices(human: list[Sample], machine: list[Sample], random: Random) -> Iterator[tuple[Sample, range]]:
    """Yield human files with a machine function of ten lines or more inserted, and that function's lines."""
    hosts = grouped((it.language, (it, found)) for it in human if len(found := functions(it)) > 1)
    for samples in grouped((it.owner, it) for it in machine if it.language in hosts).values():
        grafts = [(it, it.code.split("\n")[at.start : at.stop]) for it in samples for at in functions(it)]
        grafts = [(it, lines) for it, lines in grafts if not aicd.skip_reason("\n".join(lines), it.language)]
        for donor, graft in random.sample(grafts, min(len(grafts), SPLICES_PER_OWNER)):
            host, places = random.choice(hosts[donor.language])
            lines, at = host.code.split("\n"), random.choice(places).start
            old, new = (line.removesuffix(line.lstrip()) for line in (graft[0], lines[at]))
            lines[at:at] = [*(line and new + line.removeprefix(old) for line in graft), ""]
            yield donor._replace(code="\n".join(lines)), range(at + 1, at + 1 + len(graft))


def report_splices(spliced: list[tuple[Sample, range]], detector: aicd.Detector) -> None:
    rows = []
    for (sample, graft), file in zip(spliced, scanned([it for it, _ in spliced], detector), strict=True):
        filled = {number for number, line in enumerate(sample.code.split("\n"), 1) if line.strip()}
        shaded = filled & {number for span in file.spans for number in range(span.start_line, span.end_line + 1)}
        truth = filled.intersection(graft)
        rows.append((sample.owner, len(shaded & truth), len(shaded), len(truth)))
    report("Spliced files: span precision, in lines", ((owner, both, shaded) for owner, both, shaded, _ in rows))
    report("Spliced files: span recall, in lines", ((owner, both, truth) for owner, both, _, truth in rows))
    for name, sizes in {"10 to 29": range(30), "30 or more": range(30, 10**9)}.items():
        found = ((owner, both > 0) for owner, both, _, truth in rows if truth in sizes)
        report(f"Spliced function of {name} lines: found", found)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("table", type=Path)
    parser.add_argument("--detector", default="fast")
    arguments = parser.parse_args()
    detector, random = aicd.load(arguments.detector), Random(0)
    human, machine = read_samples(arguments.table, detector)
    if not (human and machine):
        parser.error("the table needs human and machine owners that the detector never saw")
    print("| case | rate (95% interval) | count | owners |\n|---|---|---|---|")
    by_owner = []
    for name, samples in (("Human", human), ("Machine", machine)):
        pairs = list(zip(samples, results := scanned(samples, detector), strict=True))
        by_owner.append(grouped((it.owner, file) for it, file in pairs))
        report_files(f"{name} files", samples, results)
        for length, sizes in LENGTHS.items():
            fitting = ((it.owner, file.verdict == aicd.LIKELY_MACHINE) for it, file in pairs if file.lines in sizes)
            report(f"{name} files of {length} lines: flagged", fitting)
        report(f"{name} lines in spans", ((it.owner, file.flagged_lines, file.lines) for it, file in pairs))
        if name == "Human":
            old = ((it.owner, file.flagged_lines, file.lines) for it, file in pairs if it.era != "recent")
            report("Human lines from before language models, in spans", old)
        joined = list(long_files(samples))
        report_files(f"{name} files of {LONG_LINES:,} lines", joined, scanned(joined, detector))
        changes = {
            owner: it[: PULL_REQUEST_FILES[-1]] for owner, it in grouped((it.owner, it) for it in samples).items()
        }
        report(
            f"{name} pull request of {PULL_REQUEST_FILES[0]} to {PULL_REQUEST_FILES[-1]} files",
            (
                (owner, pull_request_is_flagged(it, detector))
                for owner, it in changes.items()
                if len(it) in PULL_REQUEST_FILES
            ),
        )
    report_submissions(*by_owner, detector.false_positive_limit, random)
    report_splices(list(splices(human, machine, Random(0))), detector)


if __name__ == "__main__":
    main()
