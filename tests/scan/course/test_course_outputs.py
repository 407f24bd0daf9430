import csv
import json
import re
import shutil
from pathlib import Path

import pytest

from aicd.scan.course import api


@pytest.fixture
def pasted(term):
    term.add_answers()
    term.hand_in("s00", "model", term.tasks[3:])
    return term


def test_the_sheet_has_a_row_for_each_student_and_a_column_for_each_assignment(pasted, course_command):
    pasted.hand_in("=cmd", "late", pasted.tasks[-1:])
    result = course_command("course", "--sheet", "sheet.csv", "--format", "jsonl")
    header, *rows = csv.reader(Path("sheet.csv").read_text().splitlines())
    assert header == ["student", "rank", "verdict", "reason", *pasted.tasks]
    assert rows[0][:3] + rows[0][4:] == ["s00", "1", "likely-machine", *["likely-human"] * 3, *["likely-machine"] * 3]
    assert [it[4:] for it in rows if it[0] == "'=cmd"] == [[""] * 5 + ["likely-human"]]
    records = [json.loads(line) for line in result.out.splitlines()]
    assert [[str(it["rank"]), it["verdict"]] for it in records] == [it[1:3] for it in rows]
    assert "Talk to s00 first." in result.err


@pytest.mark.parametrize("output_format", ["html", "table", "jsonl", "csv"])
def test_a_case_file_names_no_other_student(pasted, course_command, output_format):
    task = Path("course", pasted.tasks[3], "submissions")
    (task / "s07/main.js").write_text(
        "// by s07\n" + (task / "s00/main.js").read_text().replace("max_count", "s07_count")
    )
    result = course_command(Path("course").resolve(), "--student", "S00", "--format", output_format)
    assert (result.status, "s00" in result.out) == (0, True)
    assert not re.search(rf"s(?!00)[01]\d|{re.escape(Path.cwd().name)}", result.out + result.err)


def test_a_case_file_shows_only_the_relevant_work_in_full(pasted, course_command):
    page = course_command("course", "--student", "s00", "--format", "html").out
    last_lines = [
        Path("course", it, "submissions/s00/main.js").read_text().split(";")[-2].split("\n")[-1] for it in pasted.tasks
    ]
    assert [it.strip() in page for it in last_lines] == [False] * 3 + [True] * 3
    assert "none of the students" in course_command("course", "--student", "nobody").err


def test_a_late_hand_in_rescans_only_its_assignment_and_gives_the_same_result(
    pasted, course_command, monkeypatch, program
):
    scanned, scan = [], api.scan_assignment
    monkeypatch.setattr(
        api, "scan_assignment", lambda folder, *rest: scanned.append(folder.name) or scan(folder, *rest)
    )
    first = course_command("course").out
    assert (course_command("course").out, scanned) == (first, pasted.tasks)
    pasted.hand_in("late", "model", pasted.tasks[1:2])
    cached = course_command("course", "--format", "jsonl").out
    assert scanned[6:] == pasted.tasks[1:2]
    assert cached == course_command("course", "--format", "jsonl", "--no-cache").out


def test_the_cache_is_private_mends_itself_and_drops_removed_work(pasted, course_command, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    course_command("course", "--no-cache")
    assert not (tmp_path / "cache").exists()
    first = course_command("course").out
    (folder,) = (tmp_path / "cache/aicd/courses").iterdir()
    assert folder.stat().st_mode & 0o077 == 0
    for number, path in enumerate(folder.iterdir()):
        data = path.read_bytes()
        path.write_bytes([b"", data[:100], data[:200] + b"damage" + data[206:]][number % 3])
    assert course_command("course").out == first
    shutil.rmtree(f"course/{pasted.tasks[0]}")
    course_command("course")
    assert len(list(folder.iterdir())) == 5
