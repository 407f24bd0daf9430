import csv
import io
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from aicd.core.errors import InputError
from aicd.scan.course.decisions import Decisions

NAMES = ["Aa Bb", "Cc Dd", "Ee Ff"]
FIXTURE = Path(__file__).parents[3] / "fixtures" / "course-1"


@pytest.fixture
def cleared(teacher, write, code):
    """Aa Bb is a lead in assignment 1, and has been cleared."""
    work = {(task, it): code.human(f"{it[:2]}{task}") for task in "12" for it in NAMES} | {
        ("1", "Aa Bb"): code.machine()
    }
    write({f"course/{task}/{it}/main.py": text for (task, it), text in work.items()})
    teacher.send("check")
    assert "Saved: cleared" in teacher.decide("Aa Bb", "cleared", "=Explained\r\nevery line.")


@pytest.fixture
def statuses(judge):
    return lambda: {name: it.status for name, it in Decisions(Path("course")).reviews(judge()).by_student.items()}


def test_a_decision_survives_a_restart_and_reaches_each_report(cleared, start, course_command):
    teacher = start()
    assert "Decided Aa Bb cleared by Rr" in teacher.read()
    sheet = teacher.open("sheet.csv").text
    assert sheet == course_command("course", "--sheet", "-", "-o", "c.html").out
    row = next(csv.DictReader(io.StringIO(sheet)))
    assert [row[f"decision_{it}"] for it in ("status", "note", "by")] == ["cleared", "'=Explained every line.", "Rr"]
    teacher.send("case?name=Aa Bb")
    assert "every line" in teacher.open("case?name=Aa Bb").text
    assert "every line" in course_command("course", "--student", "Aa Bb", "--format", "html").out
    assert "every line" not in course_command("course", "--student", "Cc Dd", "--format", "html").out


def test_a_decision_survives_renames(cleared, statuses, write):
    Path("course/1").rename("course/01-first")
    assert statuses() == {"Aa Bb": "cleared"}
    write({"course/roster.csv": "name,id\n" + "".join(f"{it},1000{at}\n" for at, it in enumerate(NAMES))})
    assert statuses() == {"Aa Bb (10000)": "cleared"}
    Path("course/roster.csv").unlink()
    for folder in Path("course").glob("*/Aa Bb"):
        folder.rename(folder.with_name("Zz Yy"))
    assert statuses() == {"Zz Yy": "cleared"}


def test_a_decision_passes_to_nobody_else(cleared, teacher, statuses):
    shutil.copy("course/1/Aa Bb/main.py", "course/1/Cc Dd/main.py")
    for folder in Path("course").glob("*/Aa Bb"):
        shutil.rmtree(folder)
    assert statuses() == {}
    assert "no longer found Aa Bb Cleared by Rr" in teacher.send("check")


def test_a_decision_stays_with_its_student_when_the_roster_is_renumbered(teacher, write, export, statuses):
    def number(names):
        write({"course/roster.csv": "id,name\n" + "".join(f"{at},{it}\n" for at, it in enumerate(names, 1))})

    write({"course/1.zip": export(NAMES)})
    number(NAMES)
    teacher.send("check")
    teacher.decide("Aa Bb (1)", "referred")
    number(NAMES[::-1])
    assert statuses() == {"Aa Bb (3)": "referred"}
    write({"course/1.zip": export(NAMES[1:])})
    number(NAMES[1:])
    assert statuses() == {}


@pytest.mark.parametrize(
    ("leaver", "file", "successor"),
    [("aa (1001)", "aa_1001_9_a.py", "aa_1002_9_a.py"), ("aa", "aa_1001_9_a.py", "zz_1002_9_a.py")],
    ids=["namesake", "copier"],
)
def test_a_decision_never_passes_to_a_student_with_another_id(teacher, write, code, statuses, leaver, file, successor):
    files = {file: code.human("a"), successor: code.human("b"), "cc_1003_9_a.py": code.human("c")}
    write(files, "course/1")
    teacher.send("check")
    assert "Saved" in teacher.decide(leaver, "referred")
    Path("course/1", file).unlink()
    if leaver == "aa":
        write({successor: files[file]}, "course/1")
    assert statuses() == {}


def test_a_decision_is_reopened_by_changed_code_or_a_new_lead_only(cleared, teacher, statuses, write, code):
    write({f"course/3/{it}/main.py": code.human("same", 2) for it in NAMES})
    assert statuses() == {"Aa Bb": "cleared"}
    old_form = teacher.form_about("Aa Bb")
    write({"course/1/Aa Bb/main.py": code.machine("other")})
    assert "Their code for 1 has changed" in teacher.send("check")
    assert "was not saved. Look again. What you typed Kept." in teacher.decide(
        "Aa Bb", "cleared", "Kept.", form=old_form
    )
    assert "Cleared (earlier)" in teacher.decide("Aa Bb", "allowed use")
    write(
        {f"course/4/{it}/main.py": code.human(f"{it[:2]}4") for it in NAMES}
        | {"course/4/Aa Bb/main.py": code.machine("new")}
    )
    assert "a new concern about 4" in teacher.send("check")
    assert statuses() == {"Aa Bb": "reopened"}


def test_two_reviewers_at_once_lose_nothing(cleared, teacher, judge):
    form = teacher.form_about("Aa Bb")
    teacher.decide("Aa Bb", "referred", reviewer="First", form=form)
    assert "First marked this as referred" in teacher.decide("Aa Bb", "cleared", reviewer="Second", form=form)
    course = judge()
    student = course.student("Cc Dd")
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda at: Decisions(Path("course")).add(course, student, "cleared", str(at), "Rr"), range(24)))
    reviews = Decisions(Path("course")).reviews(course).by_student
    assert len(reviews["Aa Bb"].history) == 3
    assert sorted(int(it.note) for it in reviews["Cc Dd"].history) == list(range(24))


def test_a_stored_course_opens_with_its_choices_and_decisions(judge):
    """Never regenerate this fixture."""
    shutil.copytree(FIXTURE, "course")
    course = judge()
    assert {it.name: it.hand_ins["01-first"].name for it in course.students} == {"aa": "aa", "bb": "bb", "Cc Dd": "cc"}
    reviews = Decisions(Path("course")).reviews(course).by_student
    assert {name: it.status for name, it in reviews.items()} == {"aa": "allowed use", "bb": "reopened"}
    assert [(it.status, it.note, it.reviewer) for it in reviews["aa"].history] == [
        ("allowed use", "Déclaré.\nTwo lines.", "reviewer-2"),
        ("to talk to", "", "reviewer-1"),
    ]


def test_a_newer_or_damaged_database_is_left_alone(cleared, judge):
    path = Path("course/decisions.sqlite")
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(InputError, match="newer aicd"):
        Decisions(path.parent).reviews(judge())
    path.write_text(damaged := "not a database " * 99)
    with pytest.raises(InputError, match="can't be used"):
        Decisions(path.parent).reviews(judge())
    assert path.read_text() == damaged


def test_the_short_list_opens_with_copies_until_both_students_are_decided(teacher, write, program):
    write({f"course/1/s{at}/main.js": program(f"s{max(at, 1)}", 1) for at in range(8)})
    assert "Ask about matching code. s0 and s1 have matching code." in teacher.send("check")
    teacher.decide("s0", "cleared")
    assert "have matching code" in teacher.read()
    teacher.decide("s1", "cleared")
    assert "Every lead has a decision" in teacher.read()
