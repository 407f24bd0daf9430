"""Timing two or more sides in turn, and comparing them round by round."""

import statistics
import time

ROUNDS = 3
clock = time.perf_counter


def timed(work, *arguments):
    started = clock()
    work(*arguments)
    return clock() - started


def in_turn(sides, inputs):
    """Return each side's seconds on each input. The order alternates each round, so that drift favours no side."""
    seconds = {name: [] for name in sides}
    for number, given in enumerate(inputs):
        for name in reversed(sides) if number % 2 else sides:
            seconds[name].append(timed(sides[name], given))
    return seconds


def line(name, peer, ours, **facts):
    """Return a case's result. `ratio` is the median, over the rounds, of the peer's time divided by aicd's."""
    ratios = [theirs / mine for theirs, mine in zip(peer, ours, strict=True)]
    spread = [round(min(ratios), 2), round(max(ratios), 2)]
    totals = {"peer_seconds": sum(peer), "seconds": sum(ours)}
    return {"name": name, "ratio": statistics.median(ratios), "range": spread} | totals | facts
