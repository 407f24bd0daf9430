from pathlib import Path
from random import Random

import pytest

import aicd
from aicd.scan import by_submission, scan_paths

ROSTERS = {
    "plain": "id,name\n101,Sé One\n102,S Two\n103,S Three\n",
    "numbered rows": "No.,ID,Name\n1,101,Sé One\n2,102,S Two\n3,103,S Three\n",
    "a spreadsheet's numbers": "id,name\n101.0,Sé\xa0One\n102.0,S  Two\n103.0,S Three\n",
    "no header": "101,Sé One\n102,S Two\n103,S Three",
    "another language": "Numer;Imię;Nazwisko\r\n101;Sé;One\r\n102;S;Two\r\n103;S;Three\r\n;;\r\n",
    "a title": "Students\n\nName\tStudent ID\tMark\nSé One\t101\t1,5\nS Two\t102\t2,0\nS Three\t103\t\n",
    "canvas": "Student,ID,SIS User ID,Section,HW (55)\n    Points Possible,,,,10\n"
    'Sé One,101,,A,9\nS Two,102,,A,101\nS Three,103,,A,\n"Student, Test",9,,A,\n',
    "a total": "id,name\n101,Sé One\n102,S Two\n103,S Three\n,Total\nTotal: 3,\n",
    "a total in another language": "Name;ID\nSé One;101\nS Two;102\nS Three;103\nGesamt;3\nMittelwert;\n",
    "numbered rows and a total": "No.,ID,Name\n1,101,Sé One\n2,102,S Two\n3,103,S Three\n,,Class average\n",
    "moodle": '"First name",Surname,"ID number",Institution\nSé,One,101,\nS,Two,102,\nS,Three,103,\n',
    "brightspace": "OrgDefinedId,Last Name,First Name,End-of-Line Indicator\n"
    "#101,One,Sé,#\n#102,Two,S,#\n#103,Three,S,#\n",
}


@pytest.fixture
def listed(write, detector, code, zipped):
    """Gives each submission's number of judged files, or its reason if there are none."""

    def scan_class(names, roster, **options):
        files = {name: code.human(f"f{at}") for at, name in enumerate(names)}
        write({"all.zip": zipped(files), "roster.csv": roster})
        result = scan_paths("all.zip", detector, roster="roster.csv", **options)
        return {
            it.name: it.judged_files or it.reason.removeprefix("nothing to score: ") for it in by_submission(result)
        }

    return scan_class


EXPECTED = {"Sé One (101)": 2, "S Two (102)": 1, "S Three (103)": "on the roster, with no submission"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("roster", ROSTERS.values(), ids=ROSTERS)
def test_rosters_as_teachers_save_them(listed, roster, encoding):
    assert listed(["lab_1_101_a.py", "lab_1_101_b.py", "lab_1_102.py"], roster.encode(encoding)) == EXPECTED


@pytest.mark.parametrize("last", ["Zz,10", "李明,10", "Yy Zz,", "Zz,zz"])
def test_an_unusual_last_student_is_no_total(listed, last):
    roster = "\n".join(["name,id", *(f"Aa {'b' * n},{n}" for n in range(1, 10)), last])
    assert len(listed(["1/a.py", "2/a.py"], roster)) == 10


def test_a_workbook_is_a_roster(listed, zipped):
    def cell(it):
        return f"<c><v>{it}</v></c>" if it.isdecimal() else f'<c t="inlineStr"><is><t>{it}</t></is></c>'

    rows = "".join(f"<row>{''.join(map(cell, line.split(',')))}</row>" for line in ROSTERS["plain"].splitlines())
    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    link = '<Relationships><Relationship Id="a" Type="%s/%s" Target="%s"/></Relationships>'
    workbook = {
        "_rels/.rels": link % (kind, "officeDocument", "xl/workbook.xml"),
        "xl/workbook.xml": f'<workbook xmlns:r="{kind}"><sheets><sheet name="a" r:id="a"/></sheets></workbook>',
        "xl/_rels/workbook.xml.rels": link % (kind, "worksheet", "worksheets/a.xml"),
        "xl/worksheets/a.xml": f"<worksheet><sheetData>{rows}</sheetData></worksheet>",
    }
    assert listed(["101/a.py", "101/b.py", "102/a.py"], zipped(workbook)) == EXPECTED


@pytest.mark.parametrize(
    "names",
    [
        ["onese_101_5_a.py", "onese_101_6_S Two.py", "nickname_102_7_a.py"],
        [f"{it}_assignsubmission_file/{at}.py" for at, it in enumerate(["Sé One_102", "Sé One_102", "S Two_103"])],
        ["main - Se One.py", "util - Se One.py", "main - S Two.py"],
        ["mon/one_se/a.py", "mon/one_se/b.py", "tue/0102/a.py"],
        ["cs_103/101/a.py", "cs_103/101/b.py", "cs_103/102/a.py"],
        ["101.py", "students/101/a.py", "students/102/a.py"],
        ["hw1/101.py", "hw2/101.py", "hw2/102.py"],
    ],
)
def test_students_are_found_by_name_or_id(listed, names):
    assert listed(names, ROSTERS["plain"]) == EXPECTED


def test_a_roster_never_credits_a_doubtful_file(listed):
    roster = "username\nann\nann_lee\nbo\n"
    found = listed(["ann_lee_a.py", "ann_a.py", "bo_from_ann.py", "joanna.py"], roster)
    unmatched = "on the roster, with no submission under their name or id"
    assert found == {"ann": 1, "ann_lee": 1, "bo_from_ann": 1, "joanna": 1, "bo": unmatched}


@pytest.mark.parametrize("end", ["/a.py", ".zip/a.py", ".py"])
@pytest.mark.parametrize(
    ("roster", "own", "other", "third"),
    [
        ("name\nAa Bb\nEe Ff", "Aa Bb", "Cc Aa Bb", "Ee Ff"),
        ("name\nAa Bb\nEe Ff", "aa_bb", "aa_bb_dd", "ee_ff"),
        ("name\nAa Bb\nEe Ff", "hw1-aa-bb", "hw1-aa-bb-cc", "hw1-ee-ff"),
        ("login\naa\nee", "hw1-aa", "hw1-aa-codes", "hw1-ee"),
        ("login\naa9\nee", "hw1-aa9", "hw1-aa9-2", "hw1-ee"),
    ],
)
def test_a_name_within_anothers_is_not_taken_for_it(listed, end, roster, own, other, third):
    first, second = roster.split("\n")[1:]
    assert listed([it + end for it in (own, other, third)], roster) == {first: 1, other: 1, second: 1}
    assert listed([it + end for it in (other, third)], roster)[other] == 1


@pytest.mark.parametrize("roster", ["name\nAa Bb\n", "name\nAa Bb\nAa Bb\n", "name,id\nAa Bb,1\nAa Bb,2\n"])
@pytest.mark.parametrize("end", ["/a.py", ".py"])
def test_namesakes_in_two_sections_stay_two(listed, roster, end):
    names = [f"section {it}/{name}{end}" for it, other in ("aC", "bD") for name in ("Aa Bb", f"{other}c Ee")]
    found = listed(names, roster)
    assert (found["all.zip/section a/Aa Bb"], found["all.zip/section b/Aa Bb"]) == (1, 1)


def test_no_two_students_share_a_submission(write, scan, zipped):
    """Names are drawn from few words, so many lie within others, and the roster lacks some of the students."""
    layouts = ["{}/a.py", "hw1-{}/a.py", "{}.py", "hw1_{}.py", "{}.zip/a.py", "main - {}.py"]
    for seed in range(150):
        random = Random(seed)
        names = sorted({" ".join(random.sample(["aa", "bb", "cc", "dd"], random.randint(1, 3))) for _ in range(8)})
        layout, separator = random.choice(layouts), random.choice(" _-")
        paths = [layout.format(name.replace(" ", separator)) for name in names]
        roster = "\n".join(["name", *random.sample(names, random.randint(1, len(names)))])
        write({"all.zip": zipped(dict.fromkeys(paths, "")), "roster.csv": roster})
        files = scan("all.zip", roster="roster.csv", group="files")
        assert len({files[f"all.zip/{it}"].submission for it in paths}) == len(paths), (seed, paths, roster)


def test_a_roster_gives_each_submission_its_students_ids(submissions, write):
    write({"roster.csv": "name,id,email\nAa Bb,7,aa@x.edu\nCc Dd,8,cc@x.edu\n"})
    found = submissions(["Aa Bb_8_assignsubmission_file/a.py"], roster="roster.csv")
    assert [(it.people, it.ids, it.is_absent) for it in found] == [
        (("Aa Bb (7)",), ("7", "aa@x.edu"), False),
        (("Cc Dd (8)",), ("8", "cc@x.edu"), True),
    ]


def test_a_roster_never_joins_namesakes(listed):
    names = ["ones_7_5_a.py", "ones_8_6_a.py", "twos_9_7_a.py"]
    assert list(listed(names, "name\nS One\nS Two")) == ["ones_7", "ones_8", "S Two"]
    assert list(listed(names, "name,id\nS One,7\nS One,8\nS Two,9")) == ["S One (7)", "S One (8)", "S Two (9)"]


@pytest.mark.parametrize("wanted", ["102", "s two", "S Two (102)", "twos"])
def test_a_submission_is_chosen_by_any_of_its_names(listed, wanted):
    assert listed(["onese_101_5_a.py", "twos_102_6_a.py"], ROSTERS["plain"], submission=wanted) == {"S Two (102)": 1}


@pytest.mark.parametrize(
    ("roster", "message"),
    [("", "no students"), ("id,name\n", "no students"), (b"\0\1\2" * 9, "not a table"), (b"PK\3\4", "not a workbook")],
)
def test_a_bad_roster_is_refused(listed, detector, roster, message):
    with pytest.raises(aicd.InputError, match=message):
        listed(["a.py"], roster)
    with pytest.raises(aicd.InputError, match="can't be read"):
        scan_paths("all.zip", detector, roster=Path("missing.csv"))


def test_a_tasks_number_does_not_choose_between_namesakes(write, scan, code):
    write({"roster.csv": "name,id\nS One,1\nS One,2\n", "hw/S One hw1.py": code.human(), "hw/S One_2.py": ""})
    files = scan("hw", roster="roster.csv")
    assert [files[f"hw/S One{end}.py"].submission for end in (" hw1", "_2")] == ["S One hw1", "S One (2)"]
