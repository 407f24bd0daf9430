import json
import re
from random import Random

import pytest

from aicd.scan.case_file import private
from aicd.scan.find.likeness import Likeness

RENAMED = ["total", "number", "x1", "map", "élan", "items"]
LOOP = """int count(struct cache *cache, int size) {
    int hits = 0, misses = 0;
    for (int at = 0; at < size; at++) {
        if (cache->size > at && cache->slots[at] != NULL) hits += cache->slots[at]->uses * 2;
        else misses = misses + size - at;
    }
    printf("There were %d hits and %d misses", hits, misses);
    while (misses > 10 && hits < cache->size) { misses /= 3; hits += misses % 7; }
    return hits * 100 / (hits + misses + 1);
}
"""


def pairs(findings):
    return {(match.place.document.submission, match.other) for match in findings.matches}


@pytest.mark.parametrize("size", [0, 1, 2, 5, 40])
def test_honest_work_matches_nothing(find, honest, program, size):
    findings = find(honest(size), answers={"plain/main.py": program("answer")})
    assert (findings.matches, findings.shared, findings.residue) == ([], [], [])


@pytest.mark.parametrize("others", [0, 1, 20])
def test_three_identical_submissions_are_told_of(find, honest, program, others):
    findings = find(honest(others) | {f"{name}/main.py": program("same", 8) for name in "xyz"})
    assert pairs(findings) == {(a, b) for a in "xyz" for b in "xyz" if a != b}
    assert findings.matches[-1].description == (
        "This file is identical to a classmate's. 1 more submission has this code too."
    )


@pytest.mark.parametrize("seed", range(8))
def test_a_copy_survives_new_names_comments_and_layout(find, honest, program, seed):
    random, lines = Random(seed), program(seed, names=RENAMED).splitlines()
    copy = [line.replace("    ", "\t").replace("'", '"') + random.choice(["", "  # mine", "\r\n"]) for line in lines]
    findings = find(honest(10) | {"copier/work.py": "\ufeff\r\n\f\r\nimport os\r\n" + "\r\n".join(copy)})
    assert pairs(findings) == {("copier", f"s{seed}"), (f"s{seed}", "copier")}
    (match,) = findings.of_submission("copier")
    (passage,) = match.passages
    assert (match.share, match.is_identical) == (1, False)
    assert passage.record()["start_line"] == 4
    assert passage.own.code[-1].startswith(copy[-1].rstrip())
    assert passage.other.code == program(seed).splitlines()


def test_a_formatter_and_a_renamed_variable_that_shares_a_members_name(find):
    copy = LOOP.replace(" size", " n").replace(" and %d", '"\n " and %d').replace(") {", ")\n{")
    copy = copy.replace("else misses = misses + n - at;", "else {\nmisses = (misses + n) - at;\n}")
    assert [match.share for match in find({"a/a.c": LOOP, "b/b.c": copy}).matches] == [1, 1]


def test_the_same_tokens_with_other_roles_are_no_match(find):
    def sums(seed):
        random = Random(seed)
        return "".join("{} = {} + {}[{}]\n".format(*random.choices("abcde", k=4)) for _ in range(60))

    assert not find({"a/a.py": sums(1), "b/b.py": sums(2)}).matches


def test_a_pasted_part_is_placed_in_its_file_and_cell(find, honest, program, notebook):
    own = {"x/one.py": program("one", 60), "x/two.ipynb": notebook(program("two"), program("answer", 40, RENAMED))}
    findings = find(honest(6) | own, answers={"terse/main.py": program("answer", 40), "plain/a.py": program("other")})
    (match,) = findings.of_file("x/two.ipynb")
    assert (match.kind, match.other, match.other_share) == ("model-answer", "terse", 1)
    assert 0.25 < match.share < 0.4
    assert match.passages[0].own.where == f"cell 3, lines 1-{len(program('answer', 40).splitlines())}"
    assert json.loads(json.dumps(match.record()))["passages"][0]["other"]["path"] == "terse/main.py"
    assert not findings.of_file("x/one.py")


def test_an_answer_that_much_of_the_class_reworded_is_still_found(find, honest, program):
    copies = {f"c{n}/main.py": program("answer", 30, [f"{it}{n}" for it in "abcdef"]) for n in range(12)}
    findings = find(honest(8) | copies, answers={"plain/main.py": program("answer", 30)})
    assert {it.place.document.submission for it in findings.matches if it.kind == "model-answer"} == {
        f"c{n}" for n in range(12)
    }


def test_starter_code_is_no_match_and_hides_none_when_renamed(find, program):
    starter = program("starter", 150)
    files = {f"s{n}/main.py": starter + program(n, 12) for n in range(2)} | {"idle/main.py": starter}
    files |= {"also idle/main.py": starter}
    assert not find(files, template=starter, answers={"plain/main.py": starter + program("answer")}).matches
    files["copier/main.py"] = program("starter", 150, RENAMED) + program(0, 12, RENAMED)
    assert pairs(find(files, template=starter)) == {("copier", "s0"), ("s0", "copier")}


def test_a_shape_that_the_task_dictates_is_no_match(find, honest, program):
    alike = {f"a{n}/main.py": program("dictated", 30, [f"{it}{n}" for it in "abcdef"]) for n in range(9)}
    assert not find(honest(3) | alike).matches


def test_what_the_reference_holds_is_discounted(find, program):
    files = {f"s{n}/main.py": program("lecture", 40) + program(n, 5) for n in range(2)}
    assert find(files).matches
    assert not find(files, reference={f"r{n}/main.py": program("lecture", 40) + program(-n) for n in range(6)}).matches


@pytest.mark.parametrize("path", ["node_modules/a/index.js", "vendor/lib.py", "manage.py", "app_pb2.py"])
def test_libraries_and_stock_files_are_no_match(find, honest, program, path):
    assert not find(honest(8) | {f"s{n}/{path}": program("library", 80) for n in range(2)}).matches


def test_comparisons_grow_with_the_class_and_not_with_its_pairs(find, honest, program, monkeypatch):
    calls, overlaps = [], Likeness.overlaps
    monkeypatch.setattr(Likeness, "overlaps", lambda *works: calls.append(1) or overlaps(*works))
    findings = find(honest(150) | {f"c{n}/main.py": program("same") for n in range(100)})
    assert len(calls) <= 8 * 250
    assert {(match.also_in, match.is_identical) for match in findings.matches} == {(98, True)}
    assert len(findings.matches) == 3 * 100


def test_a_classmates_comments_can_be_hidden(find, program):
    signed = program(1).replace("\n", "  # by a classmate\n")
    match = find({"a/main.py": program(1), "b/main.py": signed}).matches[0]
    assert match.passages[0].other.document.bare_lines() == program(1).splitlines()


@pytest.mark.parametrize("text", ["", "\n", "x", '"""', "'", "/*", "\0\0", "a = 1\n" * 5000, "\u2028x\x85y\f" * 99])
def test_odd_files_do_no_harm(find, honest, text):
    files = honest(3) | {f"s0/odd{suffix}": text for suffix in (".py", ".c", ".rb", ".ipynb")} | {"odd/a.py": text}
    assert {match.place.document.submission for match in find(files).matches} <= {"s0", "odd"}


def test_answers_built_from_the_same_few_pieces_are_no_match(find, program):
    def answer(seed):
        random = Random(seed)
        pieces = [program(f"{part}.{random.randrange(2)}", 8) for part in range(6)]
        return "".join(pieces) + program(seed, 3)

    answers = {answer(seed).removesuffix(program(seed, 3)): answer(seed) for seed in range(60)}
    assert not find({f"s{n}/main.py": text for n, text in enumerate(answers.values())}).matches


def test_a_quoted_passage_begins_after_the_starter_code(find, program):
    starter = program("starter", 20)
    files = {f"s{n}/main.py": starter + program("copied", 40) for n in range(2)}
    files |= {f"other{n}/main.py": starter + program(n, 40) for n in range(6)}
    found = find(files, template=starter).matches
    assert min(match.passages[0].own.lines.start for match in found) >= starter.count("\n")


@pytest.mark.parametrize("names", ["abcdef", RENAMED])
@pytest.mark.parametrize("statements", [8, 30])
def test_a_copied_file_matches_whatever_else_its_students_wrote(find, honest, program, names, statements):
    copies = {"s0/task.py": program("same", statements), "s1/other.py": program("same", statements, names)}
    found = find(honest(8) | {f"s{n}/more.py": program(f"more {n}", 80) for n in range(8)} | copies).matches
    assert {(it.place.document.path, it.other) for it in found} == {("s0/task.py", "s1"), ("s1/other.py", "s0")}
    for match in found:
        assert match.in_file == (1, 1, names == "abcdef")
        assert match.share < 0.3
        assert not match.is_identical


def test_the_shortest_identical_files_match_beside_other_files(find, honest, program):
    found = find(honest(6) | {f"s{n}/small.py": program("small", 4) for n in range(2)}).matches
    assert [it.record()["identical"] for it in found] == [True, True]


@pytest.mark.parametrize("is_named", [True, False])
def test_each_task_has_its_own_figures_and_cites_no_starter_code(find, program, is_named):
    starters = [[program(f"starter {task}.{part}", 6) for part in range(2)] for task in range(3)]

    def solution(task, first, second):
        return starters[task][0] + program(f"{task}a{first}") + starters[task][1] + program(f"{task}b{second}")

    files = {f"s{n}/task{task}/main.py": solution(task, n, n) for n in range(8) for task in range(3)}
    files |= {"s1/task0/main.py": solution(0, 0, 0), "s1/task1/main.py": solution(1, 0, 1)}
    template = "".join(part for parts in starters for part in parts)
    whole, half = find(files, template=template if is_named else None).of_submission("s1")
    assert (whole.place.document.path, whole.record()["share"]) == ("s1/task0/main.py", 1)
    assert half.place.document.path == "s1/task1/main.py"
    assert half.record()["share"] == pytest.approx(0.5, abs=0.1)
    assert half.description.startswith(f"{half.in_file.share:.0%} of this file")
    assert whole.share == half.share == pytest.approx(0.5, abs=0.1)
    cited = {line for it in (whole, half) for one in it.passages for line in (*one.own.code, *one.other.code)}
    assert {line for line in cited & set(template.splitlines()) if re.search(r"\d", line)} == set()


def test_each_file_names_its_own_source(find, honest, program):
    files = honest(8) | {f"copier/task{n}.py": program(n, names=RENAMED) for n in range(5)}
    found = find(files).of_submission("copier")
    assert [(it.place.document.inner_path, it.other) for it in found] == [(f"task{n}.py", f"s{n}") for n in range(5)]


@pytest.mark.parametrize(("side", "kind"), [("reference", "reference"), ("known", "known-solution")])
def test_a_match_with_an_earlier_solution_keeps_its_author_private(find, honest, program, side, kind):
    earlier = {"Aa Bb/aa_bb.py": "# By Aa Bb\n" + program(2, names=["aabb", *"bcdef"]), "Cc Dd/a.py": program("other")}
    (match,) = find(honest(6), **{side: earlier}).matches
    assert (match.kind, match.place.document.submission, match.other) == (kind, "s2", "Aa Bb")
    assert not match.points_to_a_model
    shown = private(match, lambda document: document)
    assert "aa" not in f"{shown.record()} {shown.passages[0].other.document.text}".lower()
