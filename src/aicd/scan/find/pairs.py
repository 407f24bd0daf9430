"""Find the pairs of classmates whose code is most similar, whether or not it matches."""

from collections import defaultdict
from collections.abc import Iterable

from aicd.scan.find.likeness import likeness_of
from aicd.scan.find.starter import with_shared_code
from aicd.scan.values.documents import Assignment
from aicd.scan.values.findings import CLASSMATE, Grade, Pair, Passage

_UNUSUAL_SIMILARITY = 0.4


def closest_pairs(assignment: Assignment) -> tuple[Pair, ...]:
    """Return each submission's closest pair and any others graded above ordinary, the most similar first.

    If `find_evidence` was given the same assignment, its comparison is reused.
    A submission is in no pair if it has no code of its own, or nothing at all in common with any classmate.
    """
    if not (likeness := likeness_of(with_shared_code(assignment)[0])):
        return ()
    numbers = {likeness.works[number].name: number for number in likeness.students}
    matched: dict[tuple[int, int], list[Passage]] = defaultdict(list)
    for copy in likeness.copies:
        if copy.kind == CLASSMATE:
            matched[numbers[copy.student], numbers[copy.other]] += copy.passages
    near = {(min(it), max(it)) for it in (*likeness.similarities, *matched) if it[1] in likeness.students}
    pairs, paired = [], set[int]()
    for first, second, _, similarity in sorted(likeness.traits.between(sorted(near)), key=lambda it: -it.similarity):
        one, other = likeness.works[first], likeness.works[second]
        passages = matched[first, second] or [Passage(it.other, it.own) for it in matched[second, first]]
        grade = Grade.MATCHING if passages else Grade.UNUSUAL if similarity >= _UNUSUAL_SIMILARITY else Grade.ORDINARY
        if passages and one.texts == other.texts:
            grade, similarity = Grade.IDENTICAL, 1.0
        if grade != Grade.ORDINARY or not paired >= {first, second}:
            paired |= {first, second}
            passages = passages or [it for file in likeness.overlaps(first, second).values() for it in file.passages]
            pairs.append(Pair(one.name, other.name, similarity, grade, tuple(passages)))
    return tuple(sorted(pairs, key=lambda it: -it.similarity))


def clusters(pairs: Iterable[Pair]) -> tuple[tuple[str, ...], ...]:
    """Return each group of two or more submissions that identical or matching code links, largest first."""
    groups: dict[str, set[str]] = {}
    for pair in pairs:
        if pair.grade in (Grade.IDENTICAL, Grade.MATCHING):
            smaller, larger = sorted((groups.setdefault(it, {it}) for it in (pair.first, pair.second)), key=len)
            if smaller is not larger:
                larger |= smaller
                groups |= dict.fromkeys(smaller, larger)
    distinct = {id(group): group for group in groups.values()}.values()
    return tuple(sorted((tuple(sorted(it)) for it in distinct), key=lambda it: (-len(it), it)))
