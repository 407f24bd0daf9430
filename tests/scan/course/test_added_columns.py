import csv
import io
import shutil
from pathlib import Path

import pytest

NAMES = ["007", "Aa Bb", "Éé Ff", "Gg Hh"]
SHEET = Path("sheet.csv")


@pytest.fixture(params=["scan", "course"])
def rescan(request, write, code, scan_command, course_command):
    write({f"course/1/{it}/main.py": code.human(f"f{at}") for at, it in enumerate(NAMES)})
    run, folder = (scan_command, "course/1") if request.param == "scan" else (course_command, "course")
    run(folder, "--sheet", SHEET)
    return lambda *options: run(folder, "--sheet", SHEET, *options)


def rows(path=SHEET):
    return list(csv.reader(io.StringIO(path.read_text("utf-8-sig"))))


def save(table, separator=",", encoding="utf-8"):
    csv.writer(text := io.StringIO(), delimiter=separator).writerows(table)
    SHEET.write_bytes(text.getvalue().encode(encoding))


@pytest.mark.parametrize("saved_as", [(",", "utf-8"), (";", "cp1252"), ("\t", "utf-16")])
def test_added_columns_follow_their_students(rescan, write, code, saved_as):
    header, *body = rows()
    marked = [[f'{it[0]}, "said";\nmore', it[0].lstrip("0"), *it[1:], "=1+1"] for it in reversed(body)]
    save([["talk", *header, ""], *marked], *saved_as)
    write({"course/1/Gg Hh/main.py": code.machine(), "course/1/New One/main.py": code.human("new")})
    shutil.rmtree("course/1/Aa Bb")
    for options in ([], ["--overwrite"], []):
        assert rescan(*options).status == 0
        assert rows()[0] == [*header, "talk", ""]
        assert {it[0]: it[-2:] for it in rows()[1:]} == {"New One": ["", ""]} | {
            it: [f'{it}, "said";\nmore', "=1+1"] for it in NAMES
        }
    assert (rows()[1][0], rows()[-1][0], len(list(Path().glob("*.bak")))) == ("Gg Hh", "Aa Bb", 1)


def test_a_cell_that_was_typed_over_is_kept_in_a_copy(rescan):
    header, first, *rest = rows()
    first[header.index("reason")] = "my own words"
    save(typed := [[*header, "talk"], [*first, "yes"], *rest])
    assert "sheet.csv.1.bak" in rescan().err
    assert rows(Path("sheet.csv.1.bak")) == typed


def test_an_added_column_survives_a_roster(rescan, write):
    save([[*it, f"of {it[0]}"] for it in rows()])
    write({"course/roster.csv": "name,id\nBb Aa,10001\n"})
    rescan(*(["--roster", "course/roster.csv"] if rows()[0][0] == "submission" else []))
    assert {it[0]: it[-1] for it in rows()}["Bb Aa (10001)"] == "of Aa Bb"


def test_an_added_column_survives_when_others_are_moved_or_removed(rescan):
    gone = rows()[0].index("reason")
    save([[*it[:gone], *it[gone + 1 :], f"of {it[0]}"][::-1] for it in rows()], ";", "utf-8-sig")
    rescan("--overwrite")
    assert {it[0]: it[-1] for it in rows()[1:]} == {it: f"of {it}" for it in NAMES}


def test_a_title_above_the_headers_loses_nothing(rescan):
    save(typed := [["Spring term"], *([*it, f"of {it[0]}"] for it in rows())])
    assert rescan("--overwrite").status == 0
    assert {it[0]: it[-1] for it in rows()}["Aa Bb"] == "of Aa Bb"
    assert rows(Path("sheet.csv.1.bak")) == typed
