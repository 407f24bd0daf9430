from random import Random
from types import SimpleNamespace

import pytest

from aicd.scan import closest_pairs
from aicd.scan.find.finders import find_evidence
from aicd.scan.pipeline import read_submissions
from aicd.scan.read.entries import Entry, refusal
from aicd.scan.values.documents import Assignment, Exemptions
from aicd.scan.values.findings import Match
from aicd.scan.values.known import KnownCode

STATEMENTS = (
    "{a} = {b} {op} {c} {op} {n}",
    "if {a} > {n}:\n        {b} {op}= {c}",
    "for {a} in range({n}):\n        {b}.append({a} {op} {c})",
    "while {a} < {b}[{n}]:\n        {a} += {c}",
    "print('{a} is', {b} {op} {n})",
)


@pytest.fixture
def program():
    """Makes a program. One seed gives one structure, whatever the names."""

    def make(seed, statements=20, names="abcdef"):
        random, lines = Random(seed), [f"def {names[0]}_main({', '.join(names)}):"]
        for _ in range(statements):
            a, b, c = random.sample(list(names), 3)
            shape, op, n = random.choice(STATEMENTS), random.choice("+-*%"), random.randrange(99)
            lines.append(f"    {shape.format(a=a, b=b, c=c, op=op, n=n)}")
        return "\n".join(lines) + "\n"

    return make


@pytest.fixture
def entries():
    """Makes entries from texts by path, where the first folder is the submission."""

    def make(files):
        made = []
        for path, text in files.items():
            submission, _, inner = path.partition("/") if "/" in path else (None, "", path)
            data = text if isinstance(text, bytes) else text.encode()
            reason, exemptions = refusal(path, len(data)), Exemptions.CHECKED
            made.append(Entry(path, inner, data, 0, len(data), reason, submission=submission, exemptions=exemptions))
        return made

    return make


@pytest.fixture
def find(entries):
    def run(files, answers=None, reference=None, known=None, template=None):
        sides = (read_submissions(entries(it or {})) for it in (files, answers, reference, known))
        assignment = Assignment(*sides, starter=KnownCode([template.splitlines()] if template else []))
        found = find_evidence(assignment)
        told = [it for it in found.findings if it.label]
        return SimpleNamespace(
            matches=[it for it in told if isinstance(it, Match)],
            residue=[it for it in told if not isinstance(it, Match)],
            pairs=lambda: closest_pairs(assignment),
            shared=found.shared,
            known=found.starter,
            of_submission=lambda name: [it for it in told if it.place.document.submission == name],
            of_file=lambda path: [it for it in told if it.place.document.path == path],
            shared_in=lambda path: [it for it in found.shared if path in {one.path for one in it.documents}],
        )

    return run


@pytest.fixture
def honest(program):
    """Makes a class in which everyone wrote their own."""
    return lambda size: {f"s{number}/main.py": program(number) for number in range(size)}
