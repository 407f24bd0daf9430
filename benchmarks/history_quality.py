"""Measure `aicd history` with the declarations hidden: python benchmarks/history_quality.py CLONES [--notes REPO]

CLONES holds the repositories of recipes/fast_repositories.csv as OWNER/NAME. The owners of its split `test` are
halved by a hash. Rules are chosen on the half `tune`, and only the half `report` is published.
"""

import argparse
import csv
import hashlib
from collections import Counter, defaultdict
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from types import SimpleNamespace

import attrs

import aicd
from aicd.scan.history.blame import ignored_commits
from aicd.scan.history.inference import Judgement
from aicd.scan.history.log import CHATGPT_RELEASE
from aicd.scan.history.project import open_project

LIST = Path(__file__).parents[1] / "recipes" / "fast_repositories.csv"
COMMITS_OF_EACH_KIND = 300
MIN_AGENT_LINES = 30
AGENT, HALF_HIDDEN = "agents', all hidden", "agents', half hidden"
OLD, BANNED, PLAIN = "old, without the date rule", "recent, under a ban", "2023 and 2024, naming no model"


@contextmanager
def opened(folder, detector, tip="HEAD"):
    with aicd.Repository(folder) as repository:
        tip = repository.commit(tip)
        with open_project(repository, tip, detector, human_before=CHATGPT_RELEASE) as project:
            yield project, ignored_commits(repository, tip)


def judged(project, ignored, commits, *, keep=lambda commit: False):
    """The results for these commits, had no commit but those to keep declared anything."""
    blank = {"signatures": (), "is_agents_alone": False, "hints_at_model": False}
    hidden = {it.id: attrs.evolve(it, **blank) if it.signatures and not keep(it) else it for it in project.commits}
    project = attrs.evolve(project, commits=list(hidden.values()), records=SimpleNamespace(claims=lambda _: []))
    wanted = {commit.id for commit in commits}
    return list(Judgement(project, ignored).results([it for it in project.commits if it.id in wanted]).values())


def kind_of(commit, project, has_ban):
    if commit.signatures:
        return AGENT
    if commit.id in project.old:
        return OLD
    if commit.hints_at_model:
        return None
    return BANNED if has_ban else PLAIN if commit.day < date(2025, 1, 1) else None


def measure(project, ignored, has_ban):
    """Whether each commit of a sample was flagged, by its kind."""
    samples = defaultdict(list)
    for commit in sorted(project.commits, key=lambda it: it.id[::-1]):
        kind = kind_of(commit, project, has_ban)
        if kind and len(commit.parents) == 1 and len(samples[kind]) < COMMITS_OF_EACH_KIND:
            samples[kind].append(commit)
    old = samples.pop(OLD, [])
    project.read(old)
    scores = filter(None, (project.cache.summary(commit).score for commit in old))
    flags = {OLD: [score.verdict == aicd.LIKELY_MACHINE for score in scores]}
    kinds = {commit.id: kind for kind, commits in samples.items() for commit in commits}
    everything = [commit for commits in samples.values() for commit in commits]
    for suffix, keep in [("", lambda _: False), (", half hidden", lambda it: int(it.id[20], 16) % 2)]:
        for result in judged(project, ignored, everything, keep=keep):
            kind = kinds[result.commit]
            if (
                result.score is not None
                and not result.declaration
                and (kind != AGENT or result.lines >= MIN_AGENT_LINES)
            ):
                name = HALF_HIDDEN if suffix and kind == AGENT else kind + suffix
                flags.setdefault(name, []).append(result.verdict == aicd.LIKELY_MACHINE)
    return {kind: found for kind, found in flags.items() if found}


def commit_quality(clones, half, detector):
    rates = defaultdict(list)
    with LIST.open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["split"] == "test" and not row["dataset"]]
    for row in rows:
        owner = row["repository"].partition("/")[0].lower()
        is_reported = hashlib.sha256(f"history {owner}".encode()).digest()[0] % 2
        if is_reported != (half == "report") or not {"machine", "recent"} & set(row["take"].split()):
            continue
        with opened(clones / row["repository"], detector, row["head_commit"]) as (project, ignored):
            flags = measure(project, ignored, "recent" in row["take"])
        print(row["repository"], {kind: f"{sum(it)}/{len(it)}" for kind, it in flags.items()}, flush=True)
        for kind, found in flags.items():
            rates[kind].append((sum(found), len(found)))
    for kind, counts in sorted(rates.items()):
        flagged, total = map(sum, zip(*counts, strict=True))
        mean = sum(part / whole for part, whole in counts) / len(counts)
        print(f"{kind}: {flagged} of {total} ({flagged / total:.1%}) in {len(counts)} repositories; mean {mean:.1%}")


def line_quality(folder, detector):
    """Of the new lines in commits that have line records, those of flagged commits against those given to agents."""
    lines = Counter()
    with opened(folder, detector) as (project, ignored):
        noted = {it.id: it for it in project.commits if len(it.parents) == 1 and project.records.claims(it.id)}
        for result in judged(project, ignored, noted.values()):
            declared = project.declaration(noted[result.commit])
            by_agents, is_flagged = (declared and declared.lines) or 0, result.verdict == aicd.LIKELY_MACHINE
            lines.update(
                all=result.lines, agents=by_agents, flagged=result.lines * is_flagged, both=by_agents * is_flagged
            )
    print(f"{len(noted):,} commits with {lines['all']:,} new lines, {lines['agents'] / lines['all']:.1%} by agents")
    print(f"precision {lines['both'] / lines['flagged']:.1%}, recall {lines['both'] / lines['agents']:.1%}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path)
    parser.add_argument("--half", choices=["tune", "report"], default="report")
    parser.add_argument("--notes", metavar="OWNER/NAME", help="Measure lines against this repository's git-ai notes.")
    parser.add_argument("--detector", default="fast")
    arguments = parser.parse_args()
    if arguments.notes:
        line_quality(arguments.clones / arguments.notes, aicd.load(arguments.detector))
    else:
        commit_quality(arguments.clones, arguments.half, aicd.load(arguments.detector))
