import re
import shlex
from random import Random

import pytest

import aicd
from aicd.scan import scan_paths

TIME = "2024-01-02-10-00-00"
USERS = [
    *("ann", "ann_lee", "x_user", "y_user", "attempt", "late", "test", "main", "Readme", "-x", "lab", "src", "zoë"),
    *("o'neil", "李明", "a.b", "anon", "s1234", "van der berg", "class", "license"),
]
FILES = [
    *("a.py", "main.py", "setup.py", "lab_1_b.py", "x_ann_attempt_2024-01-01.py", f"x_ann_attempt_{TIME}_a.py"),
    *("ann_7_9_a.py", "ann_7_assignsubmission_file_a.py", "1-2 - ann - Jan 2, 2024 1000 AM.py", "LATE_1_2_a.py"),
    *("anon_abcde_5_a.py", "ann@x.edu_1_a.py", "README.md", "requirements.txt", "report_2024-01-01.py", "work.zip"),
]


def word(user):
    return re.sub(r"\W", "", user.lower())


# Each takes the export's task and word for "attempt", then the user, their id, the file's id and name, and lateness.
EXPORTS = {
    "canvas": lambda task, tried, user, n, k, file, late: f"{word(user)}{'_LATE' * late}_{n}_{k}_{file}",
    "canvas anonymous": lambda task, tried, user, n, k, file, late: f"{'LATE_' * late}anon_{n:x>5}_{k}_{file}",
    "canvas quiz": lambda task, tried, user, n, k, file, late: f"{word(user)}_a{n}_question_{9 + late}_{k}_{file}",
    "canvas groups": lambda task, tried, user, n, k, file, late: f"group{n}{'_LATE' * late}_{n}_{k}_{file}",
    "blackboard": lambda task, tried, user, n, k, file, late: f"{task}_{user}_{tried}_{TIME[:-1]}{+late}_{file}",
    "moodle": lambda task, tried, user, n, k, file, late: f"{user}_{n}_assignsubmission_file/{file}",
    "moodle flat": lambda task, tried, user, n, k, file, late: f"{user}_{n}_assignsubmission_file_{file}",
    "brightspace": lambda task, tried, user, n, k, file, late: f"{n}-55 - {user} - Jan {k}, 2024 900 AM/{file}",
    "brightspace flat": lambda task, tried, user, n, k, file, late: f"{n}-55 - {user} - 2 jan 2024 900 - {file}",
    "sakai": lambda task, tried, user, n, k, file, late: f"{task}/{user}, A(e{n})/Submission attachment(s)/{file}",
    "sakai flat": lambda task, tried, user, n, k, file, late: f"{task}/{user}, A(e{n})_Submission attachment(s)_{file}",
    "ilias": lambda task, tried, user, n, k, file, late: f"{task}/Abgaben/{user}_A_e{n}_{n}/{file}",
    "gradescope": lambda task, tried, user, n, k, file, late: f"assignment_1_export/submission_{n}/{file}",
    "github classroom": lambda task, tried, user, n, k, file, late: f"{task}-submissions/{task}-{user}/{file}",
    "nbgrader": lambda task, tried, user, n, k, file, late: f"submitted/{user}/{task}/{file}",
    "autolab": lambda task, tried, user, n, k, file, late: f"{word(user)}{n}@x.edu_{k}_{file}",
    "folders": lambda task, tried, user, n, k, file, late: f"{user}/{file}",
    "name_id_file": lambda task, tried, user, n, k, file, late: f"{user}_{n}_{file}",
    "one file each": lambda task, tried, user, n, k, file, late: f"{task}_{user}.py",
}
# Hand-made names can be ambiguous, and so is a Canvas export of two students, one of them called `lab`.
REFUSED_AT_MOST = {"canvas": 0.1, "name_id_file": 0.4, "folders": 0.2, "one file each": 0.8}


def random_export(random, name_file):
    """The true owner of each path."""
    task = random.choice(["HW1", "lab_1", "Lab_2_2024", "hw 1", "due_2024-01-01"])
    tried = random.choice(["attempt", "poging", "Versuch", "尝试"])
    users = random.sample(USERS, random.randint(2, 12))
    ids, file_ids = random.sample(range(1, random.choice([99, 99999])), len(users)), iter(range(500, 999))
    return {
        name_file(task, tried, user, number, next(file_ids), file, random.random() < 0.3): user
        for user, number in zip(users, ids, strict=True)
        for file in ["hw.py", *random.sample(FILES, random.randrange(3))][random.randrange(2) :] or ["hw.py"]
    }


@pytest.mark.parametrize("export", EXPORTS)
def test_every_file_goes_to_its_owner_or_the_scan_refuses(write, scan, zipped, export):
    rounds, refusals = 40, 0
    for seed in range(rounds):
        owners = random_export(Random(seed), EXPORTS[export])
        contents = {path: zipped({"a.py": "", "b.py": ""}) if path.endswith(".zip") else "" for path in owners}
        write({"export.zip": zipped(contents)})
        try:
            files = scan("export.zip")
        except aicd.InputError as error:
            assert str(error).count("--group") >= 2
            refusals += 1
            continue
        pairs = {(owners[re.sub(r"(?<=\.zip)/.*", "", path[11:])], it.submission) for path, it in files.items()}
        assert len(pairs) == len(set(owners.values())) == len({it for _, it in pairs} - {None}), (seed, owners)
    assert refusals <= rounds * REFUSED_AT_MOST.get(export, 0)


@pytest.fixture
def owners(write, scan, zipped):
    def find(files, **options):
        write({"all.zip": zipped(files if isinstance(files, dict) else dict.fromkeys(files, ""))})
        return [file.submission for file in scan("all.zip", **options).values()]

    return find


@pytest.mark.parametrize(
    "expected",
    [
        {f"HW1_{user}_attempt_{TIME}_a.py": user for user in ("x_user", "y_user")},
        {f"HW1_s1_poging_{TIME}_x_s2_attempt_2024-01-01.py": "s1", f"HW1_s2_poging_{TIME}_a.py": "s2"},
        {
            "LATE_anon_aB3dE_6_b.py": "anon_aB3dE",
            "anon_aB3dE_5_a.py": "anon_aB3dE",
            "anon_x1234_text.html": "anon_x1234",
        },
        {"sone_7_555_a.py": "sone_7", "sone_7_556_b.py": "sone_7", "stwo_8_557_a.py": "stwo_8"},
        {"Default group_assignsubmission_file/a.py": "Default group", "G 1_4_assignsubmission_file/a.py": "G 1_4"},
        {"1-55 - S One - Jan 2, 2024 900 AM/a.py": "1-55 - S One", "index.html": None},
        {f"HW/Abgaben/Team {n}/S_{n}{it}_s_{n}/a.py": f"Team {n}" for n in (1, 2) for it in "ab"},
        {".x/a.py": ".x", "Readme/b.py": "Readme", "s1/c.py": "s1"},
        {"main.py": "main", "requirements.txt": None, **{f"s{n}.py": f"s{n}" for n in range(10, 40)}},
        {f"{day}/s{day}{n}_{n}0_5_a.py": f"s{day}{n}_{n}0" for day in ("mon", "tue") for n in (1, 2)},
        {"s1.py": "s1", "x_s1_attempt_2024-01-01.py": "x_s1_attempt_2024-01-01"},
        {"requirements.txt": None, **{f"hw/s{n}.py": f"s{n}" for n in range(10, 40)}},
        {"__init__.py": "__init__", **{f"s{n}.py": f"s{n}" for n in range(10, 40)}},
        {f"section {it}/s{it}{n}.py": f"s{it}{n}" for it in "ab" for n in (1, 2)},
        {"submitted/s1/ps1/a.py": "s1", "submitted/s1/ps2/a.py": "s1"},
        {f"{name}_question_{n}_5{n}_a.py": name for name in ("bb_aa101", "de_la_dd_cc-ee102", "_103") for n in (7, 8)},
        {"bbaa_101_5_a.py": "bbaa_101", "ddcc_102_6_a.py": "ddcc_102", "late/bbaa_LATE_101_7_b.py": "bbaa_101"},
        {"bbaa_101_5_a.py": "bbaa_101", "ddcc_102_6_a.py": "ddcc_102", "late/ffee_103_7_b.py": "ffee_103"},
        {"a/bbaa_101_5_a.py": "bbaa_101", "a/ddcc_102_6_a.py": "ddcc_102", "late/bbaa_101_7_b.py": "bbaa_101"},
        {"bbaa_101_5_a.py": "bbaa_101", "ddcc_102_6_a.py": "ddcc_102", "more/bbaa_101_7_b.py": "bbaa_101"},
        {f"{it}Aa_{n}_assignsubmission_file/a.py": f"Aa_{n}" for it, n in (("", 1), ("", 2), ("late/", 1))},
        {f"{it}HW_{user}_attempt_{TIME}_a.py": user for it, user in (("", "aa"), ("", "bb"), ("late/", "aa"))},
        {"aa/a.py": "aa", "bb/a.py": "bb", "late/aa/a.py": "aa"},
        {f"section {it}/group_{n}_main.py": f"all.zip/section {it}/group_{n}" for it in "ab" for n in (1, 2)},
        {"s1/x_1_5_a.py": "s1", "s1/y_2_6_a.py": "s1", "s2/a.py": "s2"},
        {"sone_101_main.py": "sone_101", "sone_101_util.py": "sone_101"},
        {"sone_12345_555_main.py": "sone_12345", "sone_12345_556_q1.py": "sone_12345"},
        {f"{user}/{user}_{part}.py": user for user in ("aa", "bb") for part in ("sort", "search")},
        {"aa/Sort.py": "aa", "aa/Search.py": "aa", "bb/sort.py": "bb", "bb/search.py": "bb"},
        {"s1.py": "s1", "s2.py": "s2", "late/s3.py": "s3", "late/s4.py": "s4"},
        {"s1/a.py": "s1", "s2/a.py": "s2", "Late/s3/a.py": "s3", "Late/s4/a.py": "s4"},
        {"data/sone_101_555_a.py": "sone_101", "data/stwo_102_556_a.py": "stwo_102"},
        {"main.py": "main", **{f"test_s{n}.py": f"test_s{n}" for n in range(20)}},
        {"hw-main/.gitignore": None, **{f"hw-main/s{n}.py": f"s{n}" for n in range(9)}},
        {"s1/a.py": "s1", **{f"s2/f{n}.py": "s2" for n in range(20)}},
        {"sone_101_555_work.zip/a.py": "sone_101", "stwo_102_556_work.zip/a.py": "stwo_102"},
    ],
)
def test_submissions_are_named_as_the_platform_names_them(owners, expected):
    assert owners(list(expected)) == [expected[path] for path in sorted(expected)]


@pytest.mark.parametrize(
    ("names", "counts"),
    [
        (["lab_1_aa.py", "lab_1_bb.py"], [2, 1]),
        (["lab_1_aa.py", "lab_1_bb.py", "lab_2_aa.py", "lab_2_bb.py"], [4, 2]),
        (["sorting_2024_01_aa.py", "sorting_2024_01_bb.py"], [2, 1]),
        ([f"{user}_{part}.py" for user in ("aa", "bb", "cc") for part in ("x", "y")], [6, 3, 2]),
        (["main - S One.py", "util - S One.py", "hw - S Two.py", "main - S Two.py"], [4, 3, 2]),
        ([f"{task}_{user}.py" for task in ("sort_1", "graph_2") for user in ("aa", "bb", "cc")], [6, 2]),
        (["main.py", "main(1).py"], [2, 1]),
        (["aa.py", "bb.py", "main.py"], [3, 1]),
        (["mon/aa/a.py", "mon/bb/a.py", "tue/cc/a.py", "tue/dd/a.py"], [2, 4]),
        (["red/aa.py", "red/bb.py", "blue/cc.py", "blue/dd.py"], [2, 4]),
        (["red/aa.py", "red/bb.py", "red/cc.py", "blue/aa.py", "blue/dd.py", "blue/ee.py"], [2, 6]),
        (["mon/aa.py", "mon/bb.py", "tue/cc.py", "wed/dd.py"], [3, 4]),
        (["bio_101_aa.py", "bio_101_bb.py", "art_102_cc.py"], [3, 2]),
        (["bio_101_aa_main.py", "bio_101_bb_util.py"], [2, 1]),
        (["bio_101_555_main.py", "bio_101_556_util.py"], [2, 1]),
        (["src/a.py", "bb/b.py"], [2, 1]),
        (["pom.xml", *(f"m{n}/src/M{n}.java" for n in range(20))], [20, 1]),
        (["LICENSE", *(f"s{n}.py" for n in range(5))], [5, 1]),
        (["starter/main.py", *(f"hw1/s{n}/main.py" for n in range(9))], [2, 10]),
        (["grade.py", *(f"hw1/s{n}.py" for n in range(9))], [2, 10]),
        (["main.py", "tests/a.py", *(f"hw1/s{n}/main.py" for n in range(9))], [1, 11]),
        ([f"{it}/{name}.py" for it in ("x1", "y1") for name in ("main", *(f"s{it}{n}" for n in range(9)))], [2, 20]),
        ([f"{color}/{color[0]}{n}.py" for color in ("red", "blue", "green", "white") for n in range(3)], [4, 12]),
    ],
)
def test_a_refusal_shows_each_reading_with_the_option_that_chooses_it(owners, names, counts):
    with pytest.raises(aicd.InputError) as refusal:
        owners(names)
    readings = re.findall(r"--group (.+) finds (\d+)", str(refusal.value))
    assert [int(count) for _, count in readings] == counts
    assert [len(set(owners(names, group=shlex.split(option)[0])) - {None}) for option, _ in readings] == counts


def test_files_that_use_each_other_are_one_project(owners):
    assert set(owners({"main.py": "import board\nfrom deck import Deck\n", "board.py": "", "deck.py": ""})) == {"all"}
    assert set(owners({"Main.java": "Board board = new Deck();", "Board.java": "", "Deck.java": ""})) == {"all"}


def test_a_courses_public_repository_is_still_a_class(owners):
    papers = ["LICENSE", "CONTRIBUTING.md", ".github/ci.yml"]
    for build, work in (("requirements.txt", "s{0}/f{0}.py"), ("pom.xml", "s{0}/src/Game.java")):
        assert {f"s{n}" for n in range(20)} <= set(owners([*papers, build, *map(work.format, range(20))]))


def test_a_roster_finds_the_class_beside_the_teachers_code(owners, write):
    write({"roster.csv": "id\ns1\ns2\n"})
    assert owners(["hw1/s1/a.py", "hw1/s2/a.py", "main.py", "tests/a.py"], roster="roster.csv")[:2] == ["s1", "s2"]


def test_folders_whose_files_use_each_other_are_students(owners):
    files = {"aa/game.py": "import board", "aa/board.py": "", "bb/play.py": "import deck", "bb/deck.py": ""}
    assert owners(files) == ["aa", "aa", "bb", "bb"]


def test_blackboards_receipts_say_where_a_user_name_begins(owners):
    receipts = {f"HW_s_{n}_poging_{TIME}.txt": f"Naam: S (s_{n})\r\nOpdracht: HW\r\n" for n in (1, 2)}
    assert owners(receipts | {f"HW_s_1_poging_{TIME}_a.py": ""}) == ["s_1", "s_1", "s_2"]


def test_gradescopes_list_names_the_submissions(owners):
    def record(number, *people):
        listed = "".join(f"  - :name: {name}\n    :sid: {sid}\n" for name, sid in people)
        return f"submission_{number}:\n  :submitters:\n{listed}  :created_at: !ruby/object:Time {{}}\n"

    groups = [[("S One", "007")], [("S One", "008")], [("S Two", ""), ("S Three", "")]]
    files = {f"submission_{number}/a.py": "" for number in range(4)}
    listing = "---\n" + "".join(record(number, *group) for number, group in enumerate(groups))
    expected = ["S One_007", "S One_008", "S Two & S Three", "submission_3", None]
    assert owners(files | {"submission_metadata.yml": listing}) == expected
    assert owners(files | {"submission_metadata.yml": "a: [b"})[0] == "submission_0"


def test_the_teachers_files_in_an_export_are_nobodys_work(write, detector, code):
    course = ["source/ps1/a.py", "autograded/s1/ps1/a.py", "submitted/s1/ps1/a.py", "submitted/s2/ps1/a.py"]
    sakai = [f"One, S(s1)/{it}/a.py" for it in ("Feedback Attachment(s)", "Submission attachment(s)")]
    for folder, names, judged in (("course", course, course[2:]), ("sakai", sakai, sakai[1:])):
        write({name: code.human(f"f{at}") for at, name in enumerate(names)}, folder)
        assert [it.path for it in scan_paths(folder, detector).files if it.lines] == [f"{folder}/{it}" for it in judged]


@pytest.mark.parametrize("folder", ["hw1", "."])
@pytest.mark.parametrize("teachers_rules", ["*.log", "*.py", "s*/"])
def test_a_class_in_a_repository_does_not_obey_a_students_gitignore(git, write, scan, code, folder, teachers_rules):
    write({".gitignore": teachers_rules})
    write({"s1/.gitignore": "*.py", "s1/a.py": code.machine(), "s2/a.py": code.human()}, folder)
    files = scan(folder, handed_in=True)
    assert [(it.submission, it.lines) for path, it in files.items() if "a.py" in path] == [("s1", 12), ("s2", 12)]


@pytest.mark.parametrize("others", [["aa.py", "bb.py"], ["aa/a.py", "bb/a.py"], ["aa_101_5_a.py", "bb_102_6_a.py"]])
@pytest.mark.parametrize("group", ["auto", "files", "1"])
def test_the_teachers_loose_files_are_no_students(owners, others, group):
    strays = [
        "info.csv",
        "Grades final.docx",
        "marks.xlsx",
        "~$marks.xlsx",
        ".~lock.marks.csv#",
        "notes.txt",
        "hw1.pdf",
        "report.html",
    ]
    strays += ["marks_2024_hw1.csv", "~$aa_101_7_essay.docx", ".~lock.aa_101_7_essay.odt#"]
    assert len(set(owners(others + strays, group=group)) - {None}) == 2


def test_a_student_who_handed_in_no_code_is_still_a_student(owners):
    assert owners(["Aa Bb.pdf", "Aa Bb.py", "Cc Dd.docx", "rubric.pdf"]) == ["Aa Bb", "Aa Bb", "Cc Dd", None]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (f"HW_aa_attempt_{TIME}_", "HW_aa_attempt_2024-01-03-09-00-00_"),
        ("aa@x.edu_9_", "aa@x.edu_10_"),
        ("1-55 - Aa Bb - Jan 31, 2024 1130 AM/", "1-55 - Aa Bb - Feb 1, 2024 900 AM/"),
        ("1-55 - Aa Bb - Jan 2, 2024 1230 AM - ", "1-55 - Aa Bb - Jan 2, 2024 105 PM - "),
    ],
)
def test_a_later_attempt_replaces_only_the_files_that_it_holds_again(write, scan, code, first, second):
    files = {f"{first}a.py": code.machine(), f"{first}b.py": code.human("b"), f"{second}a.py": code.human()}
    found = scan(write(files, "hw"), handed_in=True)
    assert [found[f"hw/{it}"].lines for it in files] == [0, 12, 12]
    assert found[f"hw/{first}a.py"].reason == "replaced by a later attempt"


@pytest.mark.parametrize(
    ("path", "people", "ids"),
    [
        ("{first}{last}_LATE_{n}_5{n}_a.py", "AaBb", ("101",)),
        ("{last}_{first}{n}_question_9_5{n}_a.py", "Bb Aa", ("101",)),
        ("{first} {last}_{n}_assignsubmission_file/a.py", "Aa Bb", ()),
        ("Participant_{n}_assignsubmission_file/a.py", None, ()),
        ("anon_x{n}_5{n}_a.py", None, ()),
        ("{n}-55 - {first} {last} - Jan 2, 2024 900 AM/a.py", "Aa Bb", ("brightspace:101",)),
        (f"HW_1_u{{n}}_attempt_{TIME}_a.py", "u101", ("u101",)),
        ("{last}, {first}(u{n})/a.py", "Bb, Aa", ("u101",)),
        ("u{n}@x.edu_1_a.py", "u101", ("u101@x.edu",)),
        ("{last}_{first}_u{n}_{n}/a.py", "Aa Bb", ("u101", "ilias:101")),
        ("submission_{n}/a.py", None, ()),
        ("submitted/u{n}/ps1/a.py", "u101", ("u101",)),
        ("linked-lists-submissions/linked-lists-{first}-{last}/a.py", "Aa-Bb", ("Aa-Bb",)),
        ("linked-lists-{first}-{last}/a.py", "Aa-Bb", ()),
        ("{first} {last} lab 2.zip/a.py", "Aa Bb", ()),
        ("loops-student-{n}/a.py", "student-101", ()),
    ],
)
def test_a_submission_says_who_it_is_in_terms_that_outlast_the_assignment(submissions, path, people, ids):
    names = [("Aa", "Bb", 101), ("Cc", "Dd", 102), ("Ee", "Ff", 103)]
    found = submissions([path.format(first=first, last=last, n=n) for first, last, n in names])
    assert len(found) == 3
    own = next(it for it in found if "Aa" in it.documents[0].path or "101" in it.documents[0].path)
    assert (own.people, own.ids, own.is_absent) == ((people,) if people else (), ids, False)
