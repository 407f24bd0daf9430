"""Planted copies, disguised by rules that work on any language. They need not run."""

import re
from collections import defaultdict
from random import Random
from string import ascii_lowercase

from course_data import Work

import aicd

LEVELS = ("renamed", "edited", "heavily edited")
_NAME = re.compile(r"(?<![.\w>])[A-Za-z_]\w*\b(?!\.?\()")
_KEYWORDS = re.findall(
    r"\w+",
    """and as async await begin bool boolean break case catch char class const continue def default del do double elif
    else elsif end enum except extends false False final finally float for foreach from function if implements import
    in include int interface is lambda let long namespace new nil None not null NULL or override package pass private
    protected public puts raise readonly rescue return self short sizeof static string struct super switch then this
    throw throws true True try typedef unless unsigned using var void when while with yield""",
)


def disguised(work: Work, starter: Work, level: str, seed: str) -> Work:
    """Return a copy without comments, and with new names except for the starter code's.

    An edited one has half its strings reworded, a statement added after a tenth of its lines, and a tenth swapped.
    A heavily edited one has twice as many of those.
    """
    random, rate = Random(seed), LEVELS.index(level) / 10
    given = "\n".join(starter.values())
    kept, given_lines = {*_KEYWORDS, *re.findall(r"\w+", given)}, set(map(str.strip, given.splitlines()))
    names = defaultdict(lambda: "".join(random.choices(ascii_lowercase, k=6)))
    copy = {}
    for path, text in work.items():
        pieces = aicd.split_regions(text, aicd.language_of_path(path) or "")
        for at in range(1, len(pieces), 2):
            if aicd.is_comment(pieces[at - 1], pieces[at]):
                pieces[at] = ""
            elif rate and random.random() < 0.5 and pieces[at].strip("\"'") not in kept:
                pieces[at] = f'"{"".join(random.choices("abcdef ", k=9))}"'
        pieces[::2] = [_NAME.sub(lambda it: it[0] if it[0] in kept else names[it[0]], code) for code in pieces[::2]]
        lines = []
        for line in filter(str.strip, "".join(pieces).splitlines()):
            lines.append(line)
            draw = 1 if line.strip() in given_lines or not names else random.random()
            if draw < rate:
                first, second = random.choices(list(names.values()), k=2)
                lines.append(f"{first} = {second} {random.choice('+-*')} {random.randrange(9)}")
            elif draw < 2 * rate:
                lines[-2:] = reversed(lines[-2:])
        copy[path] = "\n".join(lines)
    return copy
