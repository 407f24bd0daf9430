from random import Random

import pytest

from aicd.scan.find.api import find_evidence
from aicd.scan.read.entries import Entry, Exemptions, refusal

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
    def run(files, answers=None, reference=None, template=None):
        templates = [template.splitlines()] if template else []
        others = {"answers": entries(answers or {}), "reference": entries(reference or {})}
        return find_evidence(entries(files), templates=templates, **others)

    return run


@pytest.fixture
def honest(program):
    """Makes a class in which everyone wrote their own."""
    return lambda size: {f"s{number}/main.py": program(number) for number in range(size)}
