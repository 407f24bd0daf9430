"""Measure `aicd history` and the gate on real projects: python benchmarks/history_quality.py CLONES [--half tune]

CLONES holds the repositories named below as OWNER/NAME. Rules are chosen on the half
`tune`. Only the half `report` is published, and the bundled detector trained on none of its projects.
"""

import argparse
import statistics
import subprocess
from collections import Counter
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import aicd
from aicd.core.decisions import SKIPPED
from aicd.scan import read_history, scan_diff
from aicd.scan.gate import gate
from aicd.scan.results import overall

BANNING = {
    "tune": "apache/pouchdb dune3d/dune3d pkgconf/pkgconf lobsters/lobsters yt-dlp/yt-dlp jhy/jsoup squidowl/halloy "
    "twpayne/chezmoi",
    "report": "libsdl-org/SDL_mixer schismtracker/schismtracker GlasgowEmbedded/glasgow Vendicated/Vencord "
    "ppy/osu-framework",
}
WITH_AGENTS = {
    "tune": "2fst4u/f1predictor datafaker-net/datafaker harttle/liquidjs golgoth31/sreportal mruby/mruby",
    "report": "adamhathcock/sharpcompress micro/go-micro wolfSSL/wolfssl-examples yansongda/pay ithewei/libhv "
    "alibaba/fastjson2 icsharpcode/CodeConverter rjmurillo/moq.analyzers PyThaiNLP/pythainlp",
}
SINCE = "2025-01-01"
MIN_AGENT_LINES = 30


def git(*arguments):
    return subprocess.run(["git", *arguments], capture_output=True, text=True, check=True).stdout.split()


def gate_counts(detector, policy, most):
    """Run a ban's gate on a sample of what people merged: squashed and merged pull requests, and direct commits."""
    by_people = ("--perl-regexp", r"--author=^(?!.*(\[bot\]|[Rr]enovate|[Tt]ranslation))")
    changes = sorted(git("rev-list", "--first-parent", f"--since={SINCE}", *by_people, "HEAD"))[:most]
    recent = f"{git('rev-list', '--first-parent', f'--until={SINCE}', '-1', 'HEAD')[0]}..HEAD"
    in_history = {it.commit: it for it in read_history(".", detector, revisions=recent, lines=False).commits}
    counts = Counter()
    for commit in changes:
        try:
            scan = scan_diff(f"{commit}~..{commit}", detector, policy=policy)
        except aicd.InputError as error:
            print(" ", commit[:10], "was left out:", error)
            continue
        verdict, outcome = overall(scan).verdict, gate(scan, "policy")
        counts.update(all=1, scored=verdict != SKIPPED, fails=outcome.fails, **{verdict: 1})
        if not in_history[commit].is_merge:
            counts.update(commits=1, differs=in_history[commit].verdict != verdict)
            if in_history[commit].verdict != verdict:
                print(" ", commit[:10], f"is {verdict}, but {in_history[commit].verdict} in the history")
        for problem in outcome.problems:
            print(" ", commit[:10], problem.summary, *problem.evidence[:1])
    return counts


def recall_counts(detector):
    """Count the verdicts on agents' commits. A verdict ignores signatures, so they can serve as labels."""
    commits = read_history(".", detector, lines=False).commits
    signed = [it for it in commits if it.declaration and not it.is_merge and it.lines >= MIN_AGENT_LINES]
    return Counter(all=len(signed)) + Counter(it.verdict for it in signed)


def summarise(projects, part, whole, worst=max):
    shares = {name: counts[part] / counts[whole] for name, counts in projects.items() if counts[whole]}
    total, name = sum(projects.values(), Counter()), worst(shares, key=shares.get)
    print(
        f"{part}: {total[part]:,} of {total[whole]:,} ({whole}), {total[part] / total[whole]:.1%}; "
        f"mean project {statistics.mean(shares.values()):.1%}; worst {shares[name]:.1%}, {name}"
    )


def in_each(clones, names, measure):
    projects = {}
    for name in names.split():
        with chdir(clones / name):
            projects[name] = measure()
        print(name, dict(projects[name]), flush=True)
    return projects


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path)
    parser.add_argument("--half", choices=["tune", "report"], default="report")
    parser.add_argument("--only", choices=["gate", "recall"])
    parser.add_argument("--changes", type=int, default=200, help="The most changes to take from one project.")
    parser.add_argument("--detector", default="fast")
    arguments = parser.parse_args()
    clones, detector = arguments.clones.resolve(), aicd.load(arguments.detector)
    if arguments.only != "recall":
        with TemporaryDirectory() as folder:
            (ban := Path(folder, "ban.toml")).write_text('allow = "none"')
            found = in_each(clones, BANNING[arguments.half], lambda: gate_counts(detector, ban, arguments.changes))
        for part in ("fails", aicd.LIKELY_MACHINE, aicd.UNCERTAIN):
            summarise(found, part, "all")
            summarise(found, part, "scored")
        summarise(found, "differs", "commits")
    if arguments.only != "gate":
        found = in_each(clones, WITH_AGENTS[arguments.half], lambda: recall_counts(detector))
        summarise(found, aicd.LIKELY_MACHINE, "all", min)
        summarise(found, aicd.LIKELY_HUMAN, "all")
