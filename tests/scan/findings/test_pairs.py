from random import Random

import pytest

from aicd.scan import Grade, clusters
from aicd.scan.find import likeness


def reworked(text, seed):
    """With the statements in another order, and one in five dropped."""
    random, (header, *statements) = Random(seed), text.replace("\n        ", "\0").splitlines()
    return "\n".join([header, *random.sample(statements, len(statements) * 4 // 5)]).replace("\0", "\n        ")


@pytest.mark.parametrize("size", [0, 1, 2, 3, 70])
def test_everyone_has_a_closest_classmate_though_nothing_matches(find, honest, size):
    pairs = find(honest(size)).pairs()
    assert {name for it in pairs for name in (it.first, it.second)} == {f"s{n}" for n in range(size) if size > 1}
    assert [it.similarity for it in pairs] == sorted((it.similarity for it in pairs), reverse=True)
    assert all(0 < it.similarity < 0.4 and it.grade == Grade.ORDINARY for it in pairs)
    assert clusters(pairs) == ()


@pytest.mark.parametrize("seed", range(5))
def test_a_reworked_copy_is_the_closest_pair(find, honest, program, seed):
    copy = reworked(program(seed, names="uvwxyz"), seed)
    first, second, *_ = find(honest(50) | {"copier/a.py": copy}).pairs()
    assert {first.first, first.second} == {f"s{seed}", "copier"}
    assert first.similarity > 1.5 * second.similarity


def test_grades_passages_and_clusters(find, honest, program):
    files = honest(10) | {"twin/main.py": program(0), "renamed/a.py": program(0, names="uvwxyz")}
    pairs = find(files | {"part/a.py": program("own", 60), "part/b.py": program(1)}).pairs()
    graded = {(it.first, it.second): it for it in pairs if it.grade != Grade.ORDINARY}
    assert (pairs[0].first, pairs[0].second, pairs[0].similarity, pairs[0].grade) == ("s0", "twin", 1, "identical")
    assert graded["s0", "renamed"].grade == graded["s1", "part"].grade == Grade.MATCHING
    (passage,) = graded["s1", "part"].passages
    assert (passage.own.document.path, passage.other.document.path) == ("s1/main.py", "part/b.py")
    assert clusters(pairs) == (("renamed", "s0", "twin"), ("part", "s1"))


def test_a_large_ring_is_one_cluster_of_few_pairs(find, honest, program):
    pairs = find(honest(80) | {f"c{n}/a.py": program("same", names=[f"{it}{n}" for it in "abcdef"]) for n in range(50)})
    assert list(map(len, clusters(pairs.pairs()))) == [50]
    assert len(pairs.pairs()) < 7 * 50 + 80


@pytest.mark.parametrize("is_named", [True, False])
def test_starter_code_adds_no_similarity(find, honest, program, is_named):
    starter = program("starter", 100)
    files = {path: starter + text for path, text in honest(6).items()} | {"idle/main.py": starter}
    pairs = find(files, template=starter if is_named else None).pairs()
    assert pairs[0].similarity == pytest.approx(find(honest(6)).pairs()[0].similarity, abs=0.03)
    assert "idle" not in {name for it in pairs for name in (it.first, it.second)}


def test_matches_and_pairs_share_one_comparison(find, honest, monkeypatch):
    calls, fingerprint_submissions = [], likeness.fingerprint_submissions
    monkeypatch.setattr(
        likeness, "fingerprint_submissions", lambda *given: calls.append(1) or fingerprint_submissions(*given)
    )
    assert find(honest(4)).pairs()
    assert len(calls) == 1
