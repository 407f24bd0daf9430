from random import Random

import pytest

from aicd.scan import open_course

TASKS = [f"{number}-task" for number in (1, 2, 3, 4, 10, 11)]


@pytest.fixture
def program():
    """Makes a program in the constant habits of one author. The fake detector finds nothing in any of them."""

    def make(author, seed, lines=30):
        habits, rng = Random(f"habits of {author}"), Random(f"{author} {seed}")
        words = ["".join(habits.choices("abcdefghijklmnop", k=habits.randint(3, 7))) for _ in range(8)]
        gap, comma, indent = habits.choice(["", " "]), habits.choice([",", ", "]), habits.choice(["\t", "  ", "   "])
        if author == "model":
            words, gap, comma, indent = ["total_value", "current_item", "result_list", "max_count"], " ", ", ", "    "
        elif author == "s00":
            gap, comma, indent = "", ",", "\t"
        shapes = [
            "{0}{g}={g}{1}{g}+{g}{n};",
            "if{g}({0}{g}=={g}{n}){g}{{\n{i}{1}({2}{c}{n});\n}}",
            "{0}({1}{c}{2}{c}{n});",
        ]
        return "".join(
            rng.choice(shapes).format(*rng.sample(words, 3), g=gap, c=comma, i=indent, n=rng.randrange(999)) + "\n"
            for _ in range(lines)
        )

    return make


@pytest.fixture
def term(write, program):
    """Twelve honest students' work on six assignments. `term.hand_in` replaces some."""

    class Term:
        tasks = TASKS

        def hand_in(self, student, author, tasks):
            write({f"course/{it}/submissions/{student}/main.js": program(author, f"{it} {student}") for it in tasks})

        def add_answers(self, tasks=TASKS, count=5):
            write(
                {
                    f"course/{it}/answers/a{at}/main.js": program("model", f"{it} {at}")
                    for it in tasks
                    for at in range(count)
                }
            )

    for number in range(12):
        Term().hand_in(f"s{number:02}", f"s{number:02}", TASKS)
    return Term()


@pytest.fixture
def judge(detector):
    detector.fingerprint = lambda: "fake"
    return lambda folder="course", **options: open_course(folder, detector, **options).judge()


@pytest.fixture
def course_command(command, detector, judge, monkeypatch):
    monkeypatch.setattr("aicd.detector.saved.load", lambda *_, **__: detector)
    return lambda *arguments: command("course", *arguments)
