import json
import re
import sys
from pathlib import Path

import pytest

CLASS = ["Aa Bb", "Cc Dd", "Ee Ff", "Gg Hh"]
WEEK = "assignments/1/"


def files_in(folder="course"):
    return sorted(it.relative_to(folder).as_posix() for it in Path(folder).rglob("*"))


def test_the_students_are_shown_before_anything_is_scored(teacher, export, detector):
    assert "5 students" in teacher.send("roster", {"list.csv": "name\n" + "\n".join([*CLASS, "Ii Jj"])})
    page = teacher.send("assignments", {"export.zip": export(CLASS)}, name="week 1")
    assert "Found 4 submissions" in page
    assert "with nothing found (1): Ii Jj" in page
    assert (detector.seen, files_in()) == ([], ["roster.csv", "week 1", "week 1/submissions.zip"])
    assert "5 students, 1 assignment" in teacher.send("check")


def test_an_ambiguous_layout_is_settled_by_a_choice(teacher, zipped, program, judge):
    files = {f"{who}_{what}.js": program(who, what) for who in ("aa", "bb", "cc") for what in ("sort", "find")}
    assert "3 submissions: aa, bb, cc" in teacher.send("assignments", {"a.zip": zipped(files)}, name="1")
    assert "Settle this first" in teacher.send("check")
    assert "Found 3 submissions" in teacher.send(f"{WEEK}grouping", group=r"([^/_]+)_[^/]*$")
    assert sorted(it.name for it in judge().students) == ["aa", "bb", "cc"]


def test_an_ambiguous_name_is_settled_by_a_choice(teacher, zipped, export, program, judge):
    namesakes = {f"bbaa_{it}_9{it}_main.js": program(it, 1) for it in (1001, 1002)}
    teacher.send("assignments", {"a.zip": zipped(namesakes | {"ddcc_1003_91003_main.js": program(3, 1)})}, name="1")
    assert "Whose is Aa Bb?" in teacher.send("assignments", {"b.zip": export(CLASS[:3])}, name="2")
    chosen = "bbaa (1002)"
    assert "Found 3" in teacher.send("assignments/2/owner", submission="Aa Bb", student=chosen)
    assert list(judge().student(chosen).hand_ins) == ["1", "2"]
    assert "Whose is Aa Bb?" in teacher.send("assignments/2/owner", submission="Aa Bb", student="")


def test_a_nickname_can_be_given_to_a_student_on_the_roster(teacher, export, judge):
    teacher.send("roster", {"list.csv": "name\n" + "\n".join(CLASS)})
    teacher.send("assignments", {"a.zip": export([*CLASS[:3], "zorro"])}, name="1")
    assert "nothing found" not in teacher.send(f"{WEEK}owner", submission="zorro", student="Gg Hh")
    assert (len(judge().students), judge().student("Gg Hh").hand_ins["1"].name) == (4, "zorro")


@pytest.mark.parametrize(("first", "roster"), [("1.zip", False), ("1/all.zip", True)])
def test_late_work_counts_in_place_of_earlier_work(teacher, write, export, program, code, judge, first, roster):
    write({first: export(CLASS[:3])} | ({"roster.csv": "name\n" + "\n".join(CLASS)} if roster else {}), "course")
    teacher.send("check")
    assert "Found 4 submissions" in teacher.send(f"{WEEK}work", {"x.py": code.machine()}, student="Gg Hh")
    assert "have changed since these results" in teacher.read()
    assert "New work for 1 from Gg Hh. New on the short list: Gg Hh." in teacher.send("check")
    assert "Found 4 submissions" in teacher.send(f"{WEEK}work", {"again.zip": export(CLASS[:2], seed=5)})
    assert "Changed work for 1 from" in teacher.send("check")
    assert [it.text.strip() for it in judge().student("Aa Bb").hand_ins["1"].code] == [program("Aa Bb", 5).strip()]
    teacher.send(f"{WEEK}remove", part="updates", item="updates/2")
    assert [it.text.strip() for it in judge().student("Aa Bb").hand_ins["1"].code] == [program("Aa Bb", 0).strip()]


def test_a_change_made_outside_the_app_is_noticed(teacher, write, program):
    write({f"course/1/{it}/main.js": program(it, 0) for it in CLASS})
    assert "have changed" not in teacher.send("check")
    write({"course/1/Aa Bb/main.js": program("other", 0)})
    teacher.read()
    assert "have changed" in teacher.read()


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.zip": b"PK\x03\x04 broken"}, "a.zip is a damaged archive"),
        ({"a.rar": b"Rar!"}, "make a zip"),
        ({"a.pdf": b"%PDF"}, "no source code"),
        ({"x/a.py": "a = 1", "y/a.py": "a = 2"}, "same name"),
    ],
)
def test_a_bad_upload_is_explained_and_leaves_nothing(teacher, files, message):
    assert message in teacher.send("assignments", files, name="1")
    assert files_in() == []


def test_an_upload_gets_the_limits_of_a_scan(teacher, export, monkeypatch):
    monkeypatch.setattr("aicd.scan.read.limits.ARCHIVE_FILES", 3)
    assert "more than 3 files" in teacher.send("assignments", {"a.zip": export(CLASS)}, name="1")
    assert files_in() == []


def test_a_bad_roster_leaves_the_old_one(teacher):
    teacher.send("roster", {"a.csv": "name\nAa Bb\n"})
    assert "b.csv lists no students" in teacher.send("roster", {"b.csv": ""})
    assert Path("course/roster.csv").read_text() == "name\nAa Bb\n"


def test_names_stay_within_the_course_and_stay_text(teacher, code, export):
    teacher.send("assignments", {"../../a.py": code.human()}, name="../up")
    assert files_in() == ["-up", "-up/submissions", "-up/submissions/a.py"]
    assert "no longer there" in teacher.send("assignments/-up/remove", part="starter", item="submissions")
    teacher.send("assignments", {"a.zip": export([markup := "<img src=x>", *CLASS])}, name="1")
    teacher.send("check")
    teacher.decide(markup, "cleared", note=markup, reviewer=markup)
    for path in ("", WEEK, "students", f"student?name={markup}", f"student/delete?name={markup}"):
        assert markup in teacher.read(path)
        assert markup not in teacher.open(path).text


def test_a_pasted_reply_becomes_an_answer(teacher, export, program, judge):
    teacher.send("assignments", {"a.zip": export(CLASS)}, name="1")
    teacher.send(f"{WEEK}parts", {"given.js": "function given() {}\n"}, part="starter")
    first = teacher.send(f"{WEEK}answers/task", task="Sort a list.")
    assert all(it in first for it in ("Sort a list.", "function given", "The language is javascript."))
    reply = f"Sure!\r\n```\r\n{program('model', 1)}```\r\nGood luck."
    assert "first-year student" in teacher.send(f"{WEEK}answers/reply", reply=reply)
    assert "here already" in teacher.send(f"{WEEK}answers/reply", reply=reply)
    assert "No code was found" in teacher.send(f"{WEEK}answers/reply", reply="I can't help with that.")
    assert Path("course/1/answers/chat-01/main.js").read_text() == program("model", 1)
    assert len(judge().assignments[0].answers) == 1


def test_a_server_is_asked_with_the_key_that_was_typed(teacher, program, monkeypatch):
    from aicd.scan.answers.endpoint import Endpoint, Reply

    async def ask(endpoint, *_):
        keys.append(endpoint._key)
        return Reply(f"```js\n{program('model', len(keys))}```", False)

    keys, form = [], {"url": "http://localhost/v1", "model": "m", "key": "typed-key", "count": 2}
    monkeypatch.setattr(Endpoint, "ask", ask)
    teacher.send("assignments", name="1")
    teacher.send(f"{WEEK}answers/task", task="Sort a list.")
    assert "Answers from m: 2 new." in teacher.send(f"{WEEK}answers/server", **form)
    assert keys == ["typed-key"] * 2
    assert "typed-key" not in json.dumps([it.read_text() for it in Path("course").rglob("*.*")])
    monkeypatch.setitem(sys.modules, "openai", None)
    monkeypatch.delitem(sys.modules, "aicd.scan.answers.endpoint")
    assert "extra `answers`" in teacher.send(f"{WEEK}answers/server", **form)


def test_a_copy_is_shown_beside_its_source(teacher, write, code):
    work = {it: code.human(it[:2]) for it in CLASS} | {
        "Aa Bb": code.human("mine", 40),
        "Cc Dd": code.human("renamed", 40),
    }
    write({f"course/1/{name}/main.py": text for name, text in work.items()})
    teacher.send("check")
    assert "Aa Bb. 1: matching code" in teacher.read("student?name=Cc Dd")
    page = teacher.open("pair?name=Cc Dd&other=Aa Bb").text
    assert 0 < page.index("<mark>renamed_1</mark>") < page.index("<mark>mine_1</mark>")


def test_a_search_finds_a_name_in_any_order(teacher, export):
    teacher.send("assignments", {"a.zip": export([*CLASS, "Éé Oo"])}, name="1")
    teacher.send("check")
    assert "1 student. " in teacher.read("students?q=oo, ee")
    assert "0 students." in teacher.read("students?q=found")


def test_the_home_folder_is_no_course(command, monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    assert "Name the course's own folder" in command("serve", ".").err


def test_an_export_called_submissions_needs_a_name(teacher, export):
    assert "a name of its own" in teacher.send("assignments", {"a.zip": export(["Aa Bb", "Cc Dd"])}, name="Submissions")
    assert list(Path("course").iterdir()) == []


def test_a_name_that_fits_two_on_the_roster_is_asked_about(teacher, export, judge):
    teacher.send("roster", {"r.csv": "name,id\nAa Bb,10001\nAa Bb,10002\nCc Dd,10003\nEe Ff,10004\n"})
    page = teacher.send("assignments", {"1.zip": export(["Aa Bb", "Cc Dd", "Ee Ff"])}, name="1")
    assert "Whose is Aa Bb?" in page
    assert "Whose is" not in teacher.send("assignments/1/owner", submission="Aa Bb", student="Aa Bb (10002)")
    assert "1" in judge().student("Aa Bb (10002)").hand_ins
    late = teacher.send("assignments/1/work", {"a.py": "a = 1\n"}, student="Bb, Aa")
    assert "Nothing was added. Give the student as Aa Bb (10001) or Aa Bb (10002)." in late


def test_half_an_export_is_refused_under_its_own_name(teacher, export):
    assert "work 1.zip is a damaged" in teacher.send("assignments", {"1.zip": export(["Aa Bb"])[:200]}, name="1")
    assert list(Path("course").iterdir()) == []


def test_a_problem_is_put_in_the_apps_own_words(teacher, write, export):
    write({"1.zip": export(CLASS), "course.toml": '[groups]\n"1" = "canvas"'}, "course")
    page = teacher.read(WEEK)
    assert "The grouping canvas matches none of the file names." in page
    assert ("--" in page, "course.toml" in page) == (False, False)


def test_an_assignment_is_never_named_after_its_zip(teacher, export):
    assert "Give the assignment a short name." in teacher.send("assignments", {"export.zip": export(CLASS)}, name=" ")
    assert files_in() == []


def test_stray_folders_are_listed_apart_and_hold_no_students(teacher, write, export, program, judge):
    strays = {"slides/one.pdf": "", "lectures/loops.js": program(1, 1), "notes/todo.md": "", "old/solution/a.js": ""}
    write({"1.zip": export(CLASS), "2.zip": export(CLASS, 1), "3/starter/a.js": "", "4/": ""} | strays, "course")
    table, _, rest = teacher.open("files").text.partition("</table>")
    assert re.findall(r'<th scope="row"><a [^>]*>(.*?)</a>', table) == ["1", "2", "3", "4"]
    assert "no student code: lectures, notes, old, slides." in re.sub("<[^>]*>", "", rest)
    assert all("Add the work" in teacher.read(f"assignments/{it}/") for it in ("lectures", "notes", "old", "slides"))
    assert re.findall('<option value="(.*?)">', teacher.open(WEEK).text.partition("</datalist>")[0]) == CLASS
    assert [it.name for it in judge().assignments] == ["1", "2"]
