import csv
import io
import json
import re
from datetime import date
from importlib.metadata import version
from pathlib import Path

import pytest

from aicd.scan import FileResult, by_submission, roll_up, scan_paths
from aicd.scan.reports.leads import summary
from aicd.scan.values.documents import Document


@pytest.fixture
def course(write, assignment):
    """Twenty honest students, two who used a model, and ten answers."""
    write(assignment.folder("class/s", 20, "person") | assignment.folder("class/m", 2, "model"))
    write(assignment.folder("answers/a", 10, "model"))


@pytest.fixture
def standings(detector):
    return lambda *paths, **options: {
        it.name: it for it in by_submission(scan_paths(paths or "class", detector, **options))
    }


def flagged(standings):
    return sorted(name for name, it in standings.items() if it.verdict == "likely-machine")


def test_answers_and_a_reference_flag_what_the_detector_alone_misses(course, write, assignment, standings, detector):
    write(assignment.folder("old/r", 120, "person"))
    assert flagged(standings()) == []
    found = standings(model_answers="answers", reference="old")
    assert flagged(found) == ["m000", "m001"]
    assert (found["m000"].p_value, found["m000"].flagged_lines) == (pytest.approx(1 / 121), 16)
    assert found["m000"].reason == "it scores above all 120 reference submissions"
    files = scan_paths("class", detector, model_answers="answers", reference="old").files
    assert [file.submission for file in files if file.verdict == "likely-machine"] == ["m000", "m001"]
    assert {file.score for file in files} == {0.02}


def test_one_file_by_a_model_is_found_among_a_students_own(course, write, assignment, detector):
    write(assignment.folder("old/r", 120, "person") | {"class/s000/extra.py": assignment.answer("model")})
    files = scan_paths("class", detector, model_answers="answers", reference="old").files
    assert [it.verdict for it in files if it.submission == "s000"] == ["likely-machine", "likely-human"]


@pytest.mark.parametrize("size", [1, 30, 98])
def test_a_reference_too_small_to_judge_by_takes_nothing_away(course, write, code, assignment, scan_command, size):
    write(assignment.folder("old/r", size, "person") | {"class/pasted/main.py": code.machine()})
    arguments = ("class", "--fail-on", "likely-machine", "--sheet", "-", "-o", "/dev/null")
    alone, compared = scan_command(*arguments), scan_command(*arguments, "--reference", "old")
    # The last column, `closest`, may differ: even a small reference helps to tell which code is common.
    rows = [[line.rpartition(",")[0] for line in it.out.splitlines()] for it in (alone, compared)]
    assert (compared.status, rows[1]) == (1, rows[0])
    assert f"it has only {size} of the 99 submissions needed" in compared.err


def test_a_reference_alone_clears_what_is_usual_in_this_course(write, code, standings):
    sizes = {"class": 10, "old": 99}
    write({f"{top}/s{at}/a.py": code.machine(f"{top}{at}") for top, size in sizes.items() for at in range(size)})
    assert {it.verdict for it in standings().values()} == {"uncertain"}
    assert {(it.verdict, it.flagged_lines) for it in standings(reference="old").values()} == {("likely-human", 0)}


def test_answers_alone_flag_what_stands_far_out(course, scan_command):
    result = scan_command("class", "--model-answers", "answers", "--sheet", "sheet.csv")
    rows = list(csv.DictReader(io.StringIO(Path("sheet.csv").read_text("utf-8-sig"))))
    assert sorted((it["submission"], it["verdict"]) for it in rows[:2]) == [
        ("m000", "likely-machine"),
        ("m001", "likely-machine"),
    ]
    assert [int(it["rank"]) for it in rows] == list(range(1, 23))
    assert float(rows[1]["score"]) > 0.5 > float(rows[2]["score"])
    assert "Nobody has measured" in result.out


def test_students_who_pasted_one_answer_do_not_clear_each_other(course, write, assignment, standings):
    write(dict.fromkeys((f"class/p{at}/main.py" for at in range(4)), assignment.answer("model")))
    found = standings(model_answers="answers")
    assert len({found[f"p{at}"].rank for at in range(4)}) == 1
    assert found["p0"].score > 0.5


def test_a_comment_or_a_header_turns_no_verdict(course, write, assignment, standings):
    write(assignment.folder("old/r", 120, "person"))
    before = standings(model_answers="answers", reference="old")
    for number, path in enumerate(Path("class").glob("*/main.py")):
        first, rest = path.read_text().split("\n", 1)
        path.write_text(f"# Course {number}\n# \u4f5c\u4e1a\n{first}\n# validate(the_value, limit={number})\n{rest}")
    after = standings(model_answers="answers", reference="old")
    assert [it.verdict for it in after.values()] == [it.verdict for it in before.values()]


def test_a_reference_for_another_assignment_is_set_aside(course, write, code, detector):
    write({f"old/r{at}/a.py": code.human(f"other{at}") for at in range(120)})
    for path in Path().glob("[ac]*/*/main.py"):
        path.write_text("final_grade(weights, deadline)\n" + path.read_text())
    for path, reason in {"class": "22 of 22 submissions", "class/s000/main.py": "it seems to answer another"}.items():
        scan = scan_paths(path, detector, model_answers="answers", reference="old")
        assert not [it.name for it in scan.submissions if it.verdict == "likely-machine" and it.name[0] != "m"]
        assert f"not used, because {reason}" in summary(scan)


def test_a_reference_that_the_whole_class_outscores_is_set_aside(write, assignment, detector):
    write(assignment.folder("class/s", 12, "model") | assignment.folder("answers/a", 10, "model"))
    write(assignment.folder("old/r", 120, "person"))
    scan = scan_paths("class", detector, model_answers="answers", reference="old")
    assert "likely-machine" not in {file.verdict for file in scan.files}
    assert "or nearly everyone used AI" in summary(scan)


def test_answers_are_read_as_a_teacher_keeps_them(course, write, assignment, zipped, detector):
    loose = {f"loose/{name}.py": assignment.answer("model") for name in ("gpt-1", "gpt-2", "gemini-1", "gemini-2")}
    write(
        loose
        | {"more.zip": zipped(assignment.folder("z", 3, "model")), "class/given/one.py": assignment.answer("model")}
    )
    cohort = scan_paths("class", detector, model_answers=["answers", "loose", "more.zip", "class/given"]).comparison
    assert (len(cohort.answers.scores), len(cohort.scores)) == (10 + 4 + 3 + 1, 22)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--model-answers", "missing"], "missing"),
        (["--reference", "empty"], "in the reference"),
        (["--model-answers", "notes.txt"], "no code that can be judged in the AI answers"),
        (["--model-answers", "other.rs"], "is in the language of the class (python)"),
        (["--reference", "class"], "no class is left"),
        (["--reference", "answers", "--model-answers", "answers"], "name the same files"),
        (["--reference", "answers", "--group", "none"], "--reference needs submissions"),
        (["--reference", "answers", "--staged"], "not for a change"),
    ],
)
def test_bad_input_is_named(course, write, code, scan_command, arguments, message):
    write({"empty/": "", "notes.txt": "text", "other.rs": code.human()})
    result = scan_command("class", *arguments)
    assert (result.status, message in result.err, "Unexpected" in result.err) == (2, True, False)


def test_found_evidence_is_recorded_and_changes_no_score(course, write, scan_command):
    write({"class/s000/main.py": "# Generated by ChatGPT\n" + Path("class/s000/main.py").read_text()})
    write({"class/s002/main.py": Path("class/s001/main.py").read_text(), "class/s003/CLAUDE.md": "Rules"})
    lines = scan_command("class", "--format", "jsonl", "--sheet", "sheet.csv").out.splitlines()
    records = {it["path"]: it for it in map(json.loads, lines)}
    noticed, copied = records["class/s000/main.py"], records["class/s002/main.py"]
    assert (noticed["verdict"], noticed["score"]) == ("uncertain", 0.02)
    assert [(it["kind"], it["quote"]) for it in noticed["findings"]] == [("notice", "# Generated by ChatGPT")]
    assert (copied["verdict"], [it["other"] for it in copied["findings"]]) == ("likely-human", ["s001"])
    assert re.search(r'"s003","uncertain",.*agent', Path("sheet.csv").read_text())


def test_starter_code_that_nobody_named_flags_nobody(course, write, code, scan_command):
    write({str(folder / "given.py"): code.machine("given", 30) for folder in Path("class").iterdir()})
    out = scan_command("class").out
    assert "strong lead" not in out
    assert "22 of 22 submissions contain this code" in out


@pytest.mark.parametrize("output_format", ["html", "table", "jsonl", "csv", "sarif", "markdown"])
def test_a_case_file_names_no_classmate_even_in_a_match(course, write, scan_command, output_format):
    own = Path("class/s001/main.py").read_text()
    write({"class/zelda/zelda.py": own.replace("report(", "zelda_report(").replace("\n", "  # by Zelda\n", 5)})
    out = scan_command(Path("class").resolve(), "--submission", "s001", "--format", output_format).out
    assert "classmate" in out or output_format in ("sarif", "markdown")
    assert not re.search(rf"zelda|s0(?!01)\d\d|{re.escape(Path.cwd().name)}", out, re.IGNORECASE)


def test_a_case_file_counts_the_class_that_its_student_was_picked_from(course, write, assignment, scan_command):
    write(assignment.folder("old/r", 120, "person"))
    arguments = ("class", "--model-answers", "answers", "--reference", "old", "--format", "html")
    whole, case = scan_command(*arguments).out, scan_command(*arguments, "--submission", "m000").out
    for page in (whole, case):
        assert "all 22 submissions, expect up to one false flag in 5 such scans" in page
    # 1 - (120/121)^22
    assert "the chance that someone would score this high is about 17%" in case
    assert str(date.today()) in case
    assert f"aicd {version('aicd-detect')}" in case


@pytest.mark.parametrize("output_format", ["html", "table"])
def test_a_case_file_lists_files_that_were_not_judged(course, write, zipped, scan_command, output_format):
    write({"class/late.zip": zipped({"tiny.py": "x = '<b>'\n", "essay.pdf": "text"})})
    result = scan_command("class", "--model-answers", "answers", "--submission", "late", "--format", output_format)
    assert (result.status, "tiny.py" in result.out, "essay.pdf" in result.out) == (0, True, True)
    assert output_format == "table" or "x = &#39;&lt;b&gt;&#39;" in result.out


def test_many_flagged_files_are_not_called_chance():
    def files(flagged):
        verdicts = ["likely-machine"] * flagged + ["likely-human"] * (128 - flagged)
        return [
            FileResult(document=Document(), verdict=it, lines=10, human_tail=0.005 if it == "likely-machine" else 0.5)
            for it in verdicts
        ]

    assert roll_up("", files(2), 0.01).reason == "2 of 128 files flagged, which can happen by chance"
    assert "more than chance would give" in roll_up("", files(19), 0.01).reason


def test_a_students_commits_are_shown(course, git, scan_command):
    git("init", "class/s000")
    git("-C", "class/s000", "add", ".")
    git("-C", "class/s000", "commit", "-m", "Solve it\n\nAssisted-by: Claude")
    assert "a commit that names an agent" in scan_command("class", "--sheet", "-").out
    for arguments in (["--group", "1"], ["--submission", "s000"]):
        assert "Solve it" in scan_command("class", "--format", "html", *arguments).out
    assert "Solve it" not in scan_command("class", "--format", "html", "--submission", "s001").out


def test_a_case_file_speaks_only_of_what_it_shows(course, write, scan_command):
    write({"class/late/essay.pdf": "text"})
    skipped, judged = (scan_command("class", "--submission", it, "--format", "html").out for it in ("late", "s001"))
    for sign in ('class="own"', "The large one is this submission.", "no text left from a chat"):
        assert (sign in skipped, sign in judged) == (False, True)
    assert "This submission has no score, so it has no dot." in skipped
    assert "or an answer" not in judged
