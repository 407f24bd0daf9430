import pytest


def renamed(number):
    return [f"{it}{number}" for it in "abcdef"]


def matched(findings):
    return {it.place.document.submission for it in findings.matches if it.kind == "model-answer"}


@pytest.mark.parametrize(("pasters", "size"), [(1, 5), (3, 3), (3, 5), (5, 8), (8, 8), (40, 45)])
@pytest.mark.parametrize("change", ["none", "renamed", "signed", "extended", "beside another file"])
@pytest.mark.parametrize("answers", [1, 3])
def test_every_paster_matches_and_no_answer_becomes_starter_code(find, honest, program, pasters, size, change, answers):
    answer, files = program("answer 0"), honest(size)
    for n in range(pasters):
        files[f"s{n}/main.py"] = {
            "renamed": program("answer 0", names=renamed(n)),
            "signed": f"# Student {n}\n{answer}",
            "extended": answer + program(n, 5),
        }.get(change, answer)
        if change == "beside another file":
            files[f"s{n}/own.py"] = program(n)
    findings = find(files, answers={f"a{n}/main.py": program(f"answer {n}") for n in range(answers)})
    assert matched(findings) == {f"s{n}" for n in range(pasters)}
    assert {it.other_share for it in findings.matches if it.kind == "model-answer"} == {1}
    assert not findings.shared


@pytest.mark.parametrize("pasters", [0, 2, 6, 10])
@pytest.mark.parametrize("answers", [1, 4])
@pytest.mark.parametrize("is_named", [True, False])
def test_starter_code_that_the_answers_repeat_matches_nobody(find, program, pasters, answers, is_named):
    starter, helpers = program("starter", 100), program("helpers", 40)
    files = {f"s{n}/main.py": starter + program("answer 0" if n < pasters else n, 12) for n in range(10)}
    files |= {f"s{n}/helpers.py": helpers for n in range(10)} | {"idle/main.py": starter}
    given = {f"a{n}/main.py": starter + program(f"answer {n}", 12) for n in range(answers)} | {"a0/helpers.py": helpers}
    findings = find(files, answers=given, template=starter + helpers if is_named else None)
    assert matched(findings) == {f"s{n}" for n in range(pasters)}
    assert len(findings.known.find(program("answer 0", 12).splitlines())) < 4  # A few lines are in both by chance.


def test_one_task_that_everybody_pasted_among_several(find, program):
    answers = {f"a{n}/{task}.py": program(f"answer {n} {task}") for n in range(3) for task in "xy"}
    files = {f"s{n}/x.py": answers["a0/x.py"] for n in range(8)} | {f"s{n}/y.py": program(n) for n in range(8)}
    findings = find(files, answers=answers)
    assert {it.place.document.path for it in findings.matches} == {f"s{n}/x.py" for n in range(8)}
    assert len(matched(findings)) == 8
    assert not findings.shared


@pytest.mark.parametrize("repeating", [1, 2])
def test_starter_code_that_only_some_answers_repeat_matches_nobody(find, program, repeating):
    starter = program("starter", 100)
    answers = {f"a{n}/main.py": starter * (n < repeating) + program(f"answer {n}") for n in range(5)}
    findings = find({f"s{n}/main.py": starter + program(n) for n in range(10)}, answers=answers)
    assert findings.shared
    assert not findings.matches


def test_most_of_a_class_pasted_an_answer_without_its_last_part(find, honest, program):
    answers = {f"a{n}/answer{n}.py": program(f"answer {n}", 40) + program(f"demo {n}", 8) for n in range(3)}
    files = honest(10) | {f"s{n}/pasted.py": program("answer 0", 40) for n in range(8)}
    findings = find(files, answers=answers)
    assert matched(findings) == {f"s{n}" for n in range(8)}
    assert not findings.shared


@pytest.mark.parametrize("pasters", [1, 4, 10])
def test_edited_pastes_dont_hide_each_other(find, honest, program, pasters):
    def edited(seed):
        lines = program("answer 0", 60, renamed(seed)).splitlines()
        return "\n".join(line for at, line in enumerate(lines) if (at + seed) % 10)

    files = honest(10) | {f"s{n}/main.py": edited(n) for n in range(pasters)}
    findings = find(files, answers={f"a{n}/main.py": program(f"answer {n}", 60) for n in range(3)})
    assert matched(findings) == {f"s{n}" for n in range(pasters)}
