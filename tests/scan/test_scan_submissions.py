import subprocess
import sys
from pathlib import Path
from random import Random

import pytest

import aicd
from aicd.scan import Span, by_submission, scan_paths

LAYOUTS = {
    "folders": {"s1/a.py": "s1", "s1/src/b.py": "s1", "s2/a.py": "s2", "index.html": None},
    "wrappers": {"export/hw 1/s1/a.py": "s1", "export/hw 1/s2/hw/a.py": "s2", "export/grades.csv": None},
    "a lone student": {"hw/submissions/s1/main.py": "s1", "hw/submissions/s1/b.py": "s1"},
    "odd students": {"test/a.py": "test", "vendor/a.py": "vendor", **{f"s{n}/a.py": f"s{n}" for n in range(7)}},
    "name_id_file": {"s_one_101_a.py": "s_one_101", "s_one_101_b_2_c.py": "s_one_101", "s_one_7_a.py": "s_one_7"},
    "canvas": {"sone_LATE_101_555_a.py": "sone_101", "sone_101_556_b.py": "sone_101", "stwo_102_557_a.pdf": "stwo_102"},
    "moodle": {
        "S One_11_assignsubmission_file_/a.py": "S One_11",
        "S One_11_assignsubmission_onlinetext_/t.html": "S One_11",
        "S Two_12_assignsubmission_file_/a.py": "S Two_12",
    },
    "blackboard": {f"HW_1_s{n}_attempt_2024-01-02-10-00-00{end}": f"s{n}" for n in (1, 2) for end in ("_a.py", ".txt")},
    "numbered folders": {"hw_2024_s1/a.py": "hw_2024_s1", "hw_2024_s2/a.py": "hw_2024_s2"},
    "numbered assignment": {"lab_2024_s1_101_a.py": "lab_2024_s1_101", "lab_2024_s2_102_a.py": "lab_2024_s2_102"},
    "sections": {f"section {it}/s{it}{n}/a.py": f"s{it}{n}" for it in "ab" for n in (1, 2)},
    "plural names": {f"s{n} submissions/{it}.py": f"s{n} submissions" for it in "ab" for n in (1, 2)},
    "mixed": {"s1/a.py": "s1", "s2/a.py": "s2", "s3/a.py": "s3", "s4.py": "s4", "s5.pdf": "s5", "s6/": "s6"},
}


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
@pytest.mark.parametrize("root", ["handed", "handed.zip"])
def test_layouts_group_rightly(write, scan, code, zipped, layout, root):
    files = {name: "" if name.endswith("/") else code.human() for name in layout}
    write(files, "handed")
    write({"handed.zip": zipped(files | {"__MACOSX/s1/._a.py": b"\0"})})
    assert {path.removeprefix(f"{root}/"): file.submission for path, file in scan(root).items()} == layout


@pytest.mark.parametrize(
    "names",
    [
        ["a.py", "b.py"],
        ["src/a.py", "tests/b.py"],
        ["setup.py", "one/a.py", "two/a.py"],
        ["a/__init__.py", "b/__init__.py"],
    ],
)
def test_a_project_has_no_submissions(write, scan, code, names):
    write(dict.fromkeys(names, code.human()), "project")
    assert {file.submission for file in scan("project").values()} == {None}


def test_a_stray_project_file_does_not_merge_a_small_class(write, scan, code, zipped):
    write({"all.zip": zipped({"Makefile": "", "s1/a.py": code.human(), "s2/a.py": code.human()})})
    assert [file.submission for file in scan("all.zip").values()] == [None, "s1", "s2"]


def test_an_exports_files_group_when_the_shell_names_them(write, scan, code):
    names = ["sone_101_a.py", "sone_101_b.py", "stwo_102_a.py"]
    write(dict.fromkeys(names, code.human()))
    assert [file.submission for file in scan(*names).values()] == ["sone_101", "sone_101", "stwo_102"]


def test_asking_for_a_sheet_says_that_a_folder_is_a_class(write, scan_command, code):
    write({"s1.py": code.human(), "s2.py": code.human()}, "hw")
    scan_command("hw", "--sheet", "sheet.csv")
    assert [row[:4] for row in Path("sheet.csv").read_text().splitlines()[1:]] == ['"s1"', '"s2"']


def test_several_paths_are_a_submission_each_or_a_class_each(write, scan, code, zipped):
    work = zipped({"a.py": code.human(), "b.py": code.human()})
    section = zipped({"s1/a.py": code.human(), "s2/a.py": code.human()})
    write({"s1.zip": work, "s2.zip": work, "early.zip": section, "late.zip": section})
    assert [file.submission for file in scan("s1.zip", "s2.zip").values()] == ["s1", "s1", "s2", "s2"]
    namesakes = [file.submission for file in scan("early.zip", "late.zip").values()]
    assert namesakes == ["early.zip/s1", "early.zip/s2", "late.zip/s1", "late.zip/s2"]


@pytest.mark.parametrize(
    ("group", "expected"),
    [
        ("none", [None, None]),
        ("0", ["all", "all"]),
        ("1", ["a", "b"]),
        ("2", ["x-s1", "x-s2"]),
        (r"-(s\d)", ["s1", "s2"]),
    ],
)
def test_grouping_can_be_overridden(write, scan, code, group, expected):
    write({"a/x-s1/f.py": code.human(), "b/x-s2/f.py": code.human()}, "all")
    assert [file.submission for file in scan("all", group=group).values()] == expected


def test_a_student_with_nothing_to_score_is_listed_with_the_reason(write, detector, code, zipped):
    files = {"s1/a.py": code.human(), "s2/": "", "s3/.DS_Store": "", "s4/a.py": b"\0\1\2" * 50, "s5/essay.docx": ""}
    write({"all.zip": zipped(files), "starter.py": code.human()})
    assert {it.name: it.reason for it in by_submission(scan_paths("all.zip", detector, templates="starter.py"))} == {
        "s1": "nothing to score: only starter code",
        "s2": "nothing to score: an empty folder",
        "s3": "nothing to score: an empty folder",
        "s4": "nothing to score: binary, or in an unknown encoding: see --encoding",
        "s5": "nothing to score: not in a supported language",
    }


def test_a_submission_cannot_exempt_its_own_files(write, detector, code):
    tricks = {
        "s1": {".gitignore": "*.py", "a.py": code.machine()},
        "s2": {".gitattributes": "* linguist-generated", "a.py": code.machine()},
        "s3": {"a.py": "# @generated\n" + code.machine()},
        "s4": {"vendor/a.py": code.machine()},
        "s5": {"a.min.js": code.machine() + "//" + "x" * 5000},
        "s6": {"a.py": code.machine(), **{f"vendor/{number}.py": code.human() for number in range(200)}},
    }
    for student, files in tricks.items():
        write({name: text.replace("theirs", student) for name, text in files.items()}, f"all/{student}")
    write({f"all/t{number}/a.py": code.human(f"t{number}") for number in range(30)})
    result = scan_paths("all", detector)
    assert [(it.verdict, it.judged_files) for it in by_submission(result)[:6]] == [("likely-machine", 1)] * len(tricks)
    assert {(file.reason, file.score) for file in result.files if "s6/vendor" in file.path} == {("vendored code", None)}


def test_a_students_rules_count_no_more_when_each_path_is_a_submission(write, scan, code, zipped):
    work = zipped({".gitignore": "b.py", "a.py": code.human(), "b.py": code.machine()})
    write({"s1.zip": work, "s2.zip": work})
    assert [it.lines for path, it in scan("s1.zip", "s2.zip").items() if "b.py" in path] == [12, 12]


@pytest.mark.parametrize(("depth", "lines"), [(23, 12), (98, 0)])
def test_the_limit_on_folders_counts_those_of_all_the_archives(write, scan, code, zipped, depth, lines):
    files = {"a.py": code.human()}
    for _ in range(4):
        files = {"d/" * depth + "all.zip": zipped(files)}
    write({"s1/a.py": code.human()} | {f"s2/{name}": data for name, data in files.items()}, "top")
    assert [(it.submission, it.lines) for it in scan("top", handed_in=True).values()] == [("s1", 12), ("s2", lines)]


def test_one_submission_can_be_chosen(write, scan, code):
    write({name: code.human() for name in ("sone_101_a.py", "stwo_102_a.py", "stwo_103_a.py")})
    assert list(scan(submission="SOne")) == ["sone_101_a.py"]
    for name, message in (("stwo", "matches several"), ("s", "matches no submission")):
        with pytest.raises(aicd.InputError, match=message):
            scan(submission=name)


def test_starter_lines_leave_the_score_and_the_totals(write, scan, code, detector):
    top, bottom, own = code.machine("top", 40), code.machine("bottom", 40), code.human()
    write({"starter/a.py": f"{top}\n{bottom}", "b.py": f"{top}\n{own}\n{bottom}"})
    file = scan("b.py", templates="starter")["b.py"]
    assert (file.verdict, file.lines, detector.seen) == ("likely-human", 12, [own])


def test_spans_keep_their_lines_and_pass_over_starter_code(write, scan, code):
    starter = code.human()
    write({"starter.py": starter, "a.py": f"{code.machine('one', 6)}\n{starter}\n{code.machine('two', 6)}"})
    assert scan("a.py", templates="starter.py")["a.py"].spans == (Span(1, 6, 0.98), Span(21, 26, 0.98))


def test_reformatted_starter_code_is_still_starter_code(write, scan, code, detector):
    sources = sorted(Path(aicd.__file__).parent.glob("scan/*.py"))
    write({path.name: path.read_text() for path in sources}, "starter")
    write({path.name: path.read_text() + "\n\n" + code.human() for path in sources}, "work")
    style = ["--line-length=50", "--config=format.quote-style='single'", "--config=format.indent-style='tab'"]
    subprocess.run(
        [sys.executable, "-m", "ruff", "format", "--isolated", "--no-cache", "-q", *style, "work"], check=True
    )
    scan("work", templates="starter")
    assert set(detector.seen) == {code.human().replace("    ", "\t")}


def test_sorted_imports_and_split_strings_are_still_starter_code(write, scan):
    write(
        {
            "starter.js": 'import { b, a } from "m";\nlog("one two three four five six seven eight nine");\n',
            "a.js": 'import {\n a,\n b,\n} from "m";\nlog("one two three "\n + "four five six seven eight nine");\n',
        }
    )
    assert scan("a.js", templates="starter.js")["a.js"].reason == "only starter code"


def test_a_students_own_braces_stay_and_the_starters_go(write, scan, detector):
    starter = "class Sum {\n  static int sum(int[] xs) {\n%s  }\n\n  int size(int n) {\n    return n;\n  }\n}\n"
    own = "".join(f"    if (xs[{n}] > 0) {{\n      total += {n};\n    }}\n" for n in range(4))
    write({"Starter.java": starter % "    // Your code here\n", "Sum.java": starter % own})
    scan("Sum.java", templates="Starter.java")
    assert detector.seen == [own]


def test_lines_put_anywhere_in_starter_code_are_exactly_what_is_judged(write, scan, code, detector):
    random, starter = Random(0), code.machine("given", 30).splitlines(keepends=True)
    write({"starter.py": "".join(starter)})
    for _ in range(30):
        own = code.human(lines=random.randrange(10, 20))
        sources = [iter(own.splitlines(keepends=True)), (" " * random.randrange(5) + line for line in starter)]
        order = [0] * own.count("\n") + [1] * len(starter)
        write({"a.py": "".join(next(sources[it]) for it in random.sample(order, len(order)))})
        scan("a.py", templates="starter.py")
        assert detector.seen[-1] == own


@pytest.mark.parametrize("copy", [" (1)", "(2)", " - Copy", " copy"])
@pytest.mark.parametrize("layout", ["{}{}/a.py", "{}{}.py", "{}{}.zip", "{}_11_assignsubmission_file_{}/a.py"])
@pytest.mark.parametrize("edit", ["", "more = 1\n"])
def test_a_second_download_is_the_same_student(write, zipped, assignment, detector, layout, copy, edit):
    texts = {layout.format(name, ""): assignment.answer("person") for name in ("Aa Bb", "Cc Dd", "Ee Ff")}
    texts[layout.format("Aa Bb", copy)] = texts[layout.format("Aa Bb", "")] + edit
    write({name: zipped({"a.py": it}) if name.endswith(".zip") else it for name, it in texts.items()}, "class")
    scan = scan_paths("class", detector)
    assert sorted((it.name[:5], it.files) for it in scan.submissions) == [("Aa Bb", 2), ("Cc Dd", 1), ("Ee Ff", 1)]
    assert not any(it.findings for it in scan.files)


@pytest.mark.parametrize(
    ("names", "is_copied", "group"),
    [
        (["Aa Bb", "Aa Bb (1)", "Cc Dd", "Ee Ff"], False, "1"),
        (["Aa Bb", "Aa Bb (1)", "Cc Dd", "Ee Ff"], True, "files"),
        (["hw1", "hw1 (1)", "Cc Dd", "Ee Ff"], True, "1"),
        (["words", "words (1)", "words (2)", "Ee Ff"], True, "1"),
    ],
)
def test_numbered_files_of_different_students_stay_apart(write, assignment, detector, names, is_copied, group):
    copied = assignment.answer("person")
    write({f"class/{it}.py": copied if is_copied else assignment.answer("person") for it in names})
    assert sorted(it.name for it in scan_paths("class", detector, group=group).submissions) == sorted(names)
