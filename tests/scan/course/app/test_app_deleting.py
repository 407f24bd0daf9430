import io
import re
import tarfile
import zipfile
from pathlib import Path

import pytest

from aicd.output.files import cache_folder

STUDENTS = {"Qqq Xxx": 771001, "Aaa Bbb": 771002, "Ccc Ddd": 771003, "Eee Fff": 771004}
TRACES = re.compile(rb"(?i)qqq|xxx|771001|private")
LAYOUTS = {
    "folders": "class/{first} {last}/src/main.py",
    "canvas": "{last}{first}_{id}_5{id}_main.py",
    "moodle": "{first} {last}_{id}_assignsubmission_file_/main.py",
    "gradescope": "export/submission_9{id}/main.py",
    "sakai": "Lab/{last}, {first}({id})/Submission attachment(s)/main.py",
}


def unpacked(name, data):
    """Yield every name and content, also from the archives within."""
    yield name.encode()
    if name.endswith(".zip"):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            yield from (it for inner in archive.namelist() for it in unpacked(inner, archive.read(inner)))
    elif name.endswith(".tgz"):
        with tarfile.open(fileobj=io.BytesIO(data)) as archive:
            yield from (it for info in archive for it in unpacked(info.name, archive.extractfile(info).read()))
    else:
        yield data


def traces():
    paths = [(top, it) for top in (Path("course"), cache_folder("courses")) for it in top.rglob("*")]
    every = (
        it
        for top, path in paths
        for it in unpacked(str(path.relative_to(top)), path.is_file() * b"1" and path.read_bytes())
    )
    return [it[:80] for it in every if TRACES.search(it)]


def tarred(files):
    with tarfile.open(fileobj=(data := io.BytesIO()), mode="w:gz") as archive:
        for name, content in files.items():
            (info := tarfile.TarInfo(name)).size = len(content := content.encode())
            archive.addfile(info, io.BytesIO(content))
    return data.getvalue()


@pytest.fixture
def files_of(code):
    def make(layout):
        files, records = {}, "---\n"
        for name, number in STUDENTS.items():
            first, last = name.split()
            path = LAYOUTS[layout].format(first=first, last=last, id=number)
            path = path.lower() if layout == "canvas" else path
            files[path] = code.human(f"{first}_{layout}")
            files["__MACOSX/" + re.sub("([^/]*)$", r"._\1", path, count=1)] = name
            files |= {path.replace("main.py", it): name for it in ("report.pdf", ".git/config")[: 1 + ("/" in path)]}
            records += f"submission_9{number}:\n  :submitters:\n  - :name: {name}\n    :sid: '{number}'\n"
        marks = "".join(f"{number},{name},7\n" for name, number in STUDENTS.items())
        return files | {
            "gradescope": {"export/submission_metadata.yml": records},
            "sakai": {"Lab/grades.csv": marks, "Lab/Xxx, Qqq(771001)/Feedback Attachment(s)/a.txt": "private"},
        }.get(layout, {})

    return make


@pytest.mark.parametrize("layout", LAYOUTS)
def test_no_trace_of_a_deleted_student_is_left(teacher, write, zipped, files_of, judge, layout):
    files = files_of(layout)
    roster = "Last name;First name;ID\n" + "".join(f"{it[4:]};{it[:3]};{number}\n" for it, number in STUDENTS.items())
    write(files, "course/1/submissions")
    write({"2.zip": zipped(files), "3.tgz": tarred(files), "4.zip": zipped({"in.zip": zipped(files)})}, "course")
    write({"course/roster.csv": roster.encode("utf-16")})
    teacher.send("assignments/2/work", {"later.zip": zipped(files)})
    teacher.send("assignments/3/work", {"qqq.py": "private = 1\n"}, student="Qqq Xxx (771001)")
    teacher.send("check")
    teacher.decide("Qqq Xxx (771001)", "referred", "private " * 900)
    teacher.decide("Aaa Bbb (771002)", "cleared", "Stays.")
    before = {it.name: {task: one.checksum for task, one in it.hand_ins.items()} for it in judge().students}
    assert (len(before), len(before.pop("Qqq Xxx (771001)")), bool(traces())) == (4, 4, True)
    assert "The student is deleted. Short list" in teacher.delete("Qqq Xxx (771001)")
    assert traces() == []
    assert {it.name: {task: one.checksum for task, one in it.hand_ins.items()} for it in judge().students} == before
    assert "Stays." in teacher.read("student?name=Aaa Bbb (771002)")


def test_a_namesake_is_kept(teacher, write, zipped, code, judge):
    files = {f"bbaa_{it}_9{it}_a.py": code.human(f"f{it}") for it in (1001, 1002)} | {"ddcc_1003_9_a.py": code.human()}
    write({"1.zip": zipped(files), "roster.csv": "name,id\nAa Bb,1001\nAa Bb,1002\nCc Dd,1003\n"}, "course")
    teacher.send("check")
    teacher.delete("Aa Bb (1001)")
    assert {it.name: len(it.hand_ins) for it in judge().students} == {"Aa Bb (1002)": 1, "Cc Dd (1003)": 1}


def test_a_workbook_becomes_a_roster_without_the_student(teacher, write, zipped, export, judge):
    rows = "".join(
        f'<row><c t="inlineStr"><is><t>{name}</t></is></c><c><v>{it}</v></c></row>' for name, it in STUDENTS.items()
    )
    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    link = '<Relationships><Relationship Id="a" Type="{}/{}" Target="{}"/></Relationships>'.format
    workbook = {
        "_rels/.rels": link(kind, "officeDocument", "xl/workbook.xml"),
        "xl/workbook.xml": f'<workbook xmlns:r="{kind}"><sheets><sheet name="a" r:id="a"/></sheets></workbook>',
        "xl/_rels/workbook.xml.rels": link(kind, "worksheet", "a.xml"),
        "xl/a.xml": f"<worksheet><sheetData>{rows}</sheetData></worksheet>",
    }
    write({"1.zip": export(STUDENTS), "roster.xlsx": zipped(workbook)}, "course")
    teacher.send("check")
    teacher.delete("Qqq Xxx (771001)")
    assert (traces(), [it.name for it in Path("course").glob("roster.*")]) == ([], ["roster.csv"])
    assert sorted(it.ids for it in judge().students) == [("771002",), ("771003",), ("771004",)]


def test_the_rest_of_a_zip_keeps_its_bytes(teacher, write, export, judge):
    """Windows stores names in a code page, which `zipfile` would recode."""
    data = export(["Aa Bb", "Cc Dd", "Ren_e M_ller", "Ee Ff"]).replace(b"Ren_e M_ller", "Renée Müller".encode("cp850"))
    write({"course/1.zip": data})
    names = {it.name for it in judge().students}
    teacher.send("check")
    teacher.delete("Aa Bb")
    assert {it.name for it in judge().students if it.hand_ins["1"].code} == names - {"Aa Bb"}
    assert Path("course/1.zip").read_bytes().count("Müller".encode("cp850")) == 2


@pytest.mark.parametrize("groups", [{}, {"groups": "on"}])
def test_group_work_goes_only_when_asked(teacher, write, export, judge, groups):
    write(
        {"1.zip": export(["Aa Bb", "Cc Dd", "Ee Ff"]), "2.zip": export(["Aa Bb & Cc Dd", "Ee Ff", "Gg Hh"], 2)},
        "course",
    )
    write({"course/marks.xlsx": "marks"})
    teacher.send("check")
    page = teacher.delete("Aa Bb", **groups)
    assert "marks.xlsx." in page
    assert ("the group's submission" in page) == (not groups)
    assert any("2" in it.hand_ins for it in judge().students if "Cc Dd" in it.name) == (not groups)


def test_a_course_is_deleted_only_once_its_name_is_typed(teacher, write, export):
    write({"course/1/submissions.zip": export(STUDENTS), "course/1/task.md": "Add.", "course/2.zip": export(STUDENTS)})
    teacher.send("check")
    teacher.decide("Qqq Xxx", "cleared")
    assert "Nothing was deleted" in teacher.send("delete", confirm="")
    assert "The course is deleted. Assignments" in teacher.send("delete", confirm="course", also="2.zip")
    assert (list(Path("course").iterdir()), list(cache_folder("courses").iterdir())) == ([], [])


def test_deleting_a_course_keeps_what_is_not_the_courses(teacher, write, export):
    others = [".git/HEAD", "1/notes.txt", "1/solution/a.py", "papers/submissions/a.txt", "src/a/b.py", "thesis.docx"]
    write(dict.fromkeys(others, "a = 1\n") | {"1/submissions.zip": export(STUDENTS), "1/answers/a.py": "b"}, "course")
    write({"elsewhere/submissions.zip": export(STUDENTS)})
    Path("course/2").symlink_to("../elsewhere")
    assert "to delete too. .git 1/notes.txt 1/solution papers src thesis.docx" in teacher.read("delete")
    page = teacher.send("delete", confirm="course", also="../elsewhere")
    assert "These were kept: .git, 1/notes.txt, 1/solution, papers, src and 2 more." in page
    assert sorted(it.relative_to("course").as_posix() for it in Path("course").rglob("*") if it.is_file()) == others
    assert (Path("elsewhere/submissions.zip").exists(), Path("course/2").exists()) == (True, False)


def test_a_folder_that_is_one_assignment_is_not_deleted_whole(teacher, write, export):
    write({"submissions.zip": export(STUDENTS), "thesis.docx": "Mine."}, "course")
    assert "one assignment's folder" in teacher.send("assignments", name="2")
    assert "Delete the course course?" in teacher.send("assignments/course/delete", confirm="course")
    teacher.send("delete", confirm="course")
    assert [it.name for it in Path("course").iterdir()] == ["thesis.docx"]


def test_deleting_a_student_follows_no_link_out_of_the_course(teacher, write, export):
    write({"course/1.zip": export(STUDENTS), "download.zip": (download := export(STUDENTS, 2))})
    Path("course/2.zip").symlink_to("../download.zip")
    teacher.send("check")
    assert "only partly deleted. These were kept, and may still mention them: 2: the files" in teacher.delete("Qqq Xxx")
    assert Path("download.zip").read_bytes() == download


def test_a_deletion_that_fails_leaves_the_decisions(teacher, write, export, monkeypatch):
    def fail(*_):
        raise OSError("The disk is full.")

    write({"course/1.zip": export(STUDENTS)})
    teacher.send("check")
    teacher.decide("Qqq Xxx", "referred", "Stays.")
    monkeypatch.setattr("aicd.app.pruning.Pruner._rewrite", fail)
    assert "disk is full" in teacher.delete("Qqq Xxx")
    teacher.send("check")
    assert "Stays." in teacher.read("student?name=Qqq Xxx")


def test_an_assignment_can_be_deleted(teacher, write, export, judge):
    write({"1.zip": export(STUDENTS), "2/submissions.zip": export(STUDENTS, 2)}, "course")
    assert "is deleted" in teacher.send("assignments/2/delete", confirm="2")
    assert [it.name for it in judge().assignments] == ["1"]
