"""Students are followed from one assignment to the next, and two are never joined on a guess."""

from pathlib import Path

import pytest

from aicd import InputError


@pytest.fixture
def followed(write, zipped, program, judge):
    """Gives each student's submissions, for assignments that are each a list of paths."""

    def follow(*assignments, more=None):
        for number, paths in enumerate(assignments, 1):
            write({f"course/hw{number}.zip": zipped({path: program(path, number) for path in paths})})
        write(more or {}, "course")
        return {it.name: [one.name for one in it.hand_ins.values()] for it in judge().students}

    return follow


def moodle(name, number):
    return f"{name}_{number}_assignsubmission_file/a.js"


def test_students_are_followed_across_platforms_without_a_roster(followed):
    canvas = ["bbaa_101_9001_a.js", "ddcc_102_9002_a.js"]
    # A participant's number changes with the assignment, and may be another student's of before.
    found = followed(
        canvas,
        [moodle("Aa Bb", 502), moodle("Cc Dd", 501)],
        [moodle("Aa Bb", 501), moodle("Cç Dd", 502)],
        ["aa-bb/a.js", "Dd, Cc/a.js"],
    )
    assert found == {
        "Aa Bb": ["bbaa_101", "Aa Bb_502", "Aa Bb_501", "aa-bb"],
        "Cc Dd": ["ddcc_102", "Cc Dd_501", "Cç Dd_502", "Dd, Cc"],
    }


def test_an_id_outlasts_a_change_of_name_and_tells_namesakes_apart(followed):
    found = followed(
        ["aa_101_9_a.js", "aa_102_9_a.js", "bb_103_9_a.js"], ["aa_102_8_a.js", "cc_103_8_a.js", "aa_101_8_a.js"]
    )
    assert found == {"aa (101)": ["aa_101"] * 2, "aa (102)": ["aa_102"] * 2, "bb": ["bb_103", "cc_103"]}


def test_a_bare_name_that_fits_two_students_stops_the_course_until_it_is_settled(followed, write):
    term = ["bbaa_101_9_a.js", "bbaa_102_9_a.js", "cc_103_9_a.js"], ["Aa Bb/a.js", "cc/a.js"]
    with pytest.raises(
        InputError, match=r"'Aa Bb' for hw2. It could be the work of 'bbaa \(101\)' or 'bbaa \(102\)'"
    ) as error:
        followed(*term)
    assert '"hw2/Aa Bb" = "bbaa (101)"' in str(error.value)
    settled = followed(*term, more={"course.toml": '[students]\n"hw2/Aa Bb" = "bbaa (102)"\n'})
    assert (settled["bbaa (101)"], settled["bbaa (102)"]) == (["bbaa_101"], ["bbaa_102", "Aa Bb"])


def test_one_name_with_two_ids_is_not_joined_on_a_guess(followed):
    with pytest.raises(InputError, match="not clear who handed in 'aa_102' for hw2"):
        followed(["aa_101_9_a.js", "cc_103_9_a.js"], ["aa_102_9_a.js", "cc_103_9_a.js"])


def test_namesakes_in_two_sections_stay_apart(followed):
    paths = [
        f"section-{section}/{name}/a.js"
        for section, names in {1: ("Aa Bb", "Cc Dd"), 2: ("Aa Bb", "Ee Ff")}.items()
        for name in names
    ]
    found = followed(paths, paths)
    assert len(found) == 4
    assert all(len(own) == 2 and own[0].split("/")[-2:] == own[1].split("/")[-2:] for own in found.values())


def test_a_roster_joins_logins_to_names(followed):
    roster = {"roster.csv": "Name,Username\nAa Bb,ab12\nCc Dd,cd34\n"}
    found = followed(["ab12/a.js", "cd34/a.js"], [moodle("Aa Bb", 7001), moodle("Cc Dd", 7002)], more=roster)
    assert {name: len(own) for name, own in found.items()} == {"Aa Bb (ab12)": 2, "Cc Dd (cd34)": 2}


def test_a_groups_work_is_each_members_and_flags_neither(term, judge, write, program):
    write(
        {
            f"course/5-pairs/submissions/s{at:02} & s{at + 1:02}/main.js": program("model" if at == 0 else at, 5)
            for at in range(0, 12, 2)
        }
    )
    term.add_answers(["5-pairs"])
    course = judge()
    assert len(course.students) == 12
    assert [(it.name, it.verdict, it.in_groups) for it in course.short_list] == [
        (it, "uncertain", {"5-pairs"}) for it in ("s00", "s01")
    ]
    assert "(in a group)" in course.students[0].reason


def test_a_team_is_given_its_members_in_the_course_file(term, judge, write, program):
    write({f"course/5-teams/team-{at}/main.js": program(at, 5) for at in (1, 2)})
    write({"course/course.toml": '[students]\n"5-teams/team-1" = ["s00", "s01"]\n'})
    course = judge()
    assert [course.student(it).in_groups for it in ("s00", "s02", "team-2")] == [{"5-teams"}, set(), set()]


def test_a_resubmission_in_a_late_folder_is_the_same_student(term, judge, write, program):
    write({f"course/{term.tasks[0]}/late/s03/main.js": program("s03", "again")})
    assert len(judge().students) == 12


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"course/course.toml": "[groups"}, "not valid TOML"),
        ({"course/course.toml": "[student]\na = 1"}, "may hold only"),
        ({"course/course.toml": "format = 2"}, "a newer aicd"),
        ({"course/roster.csv": "Name\ns00", "course/roster.tsv": "Name\ns00"}, "several rosters"),
        ({"course/1-task.zip": "x"}, "are both the assignment 1-task"),
        ({"course/7.zip": "damaged"}, "In the assignment 7: "),
        ({f"course/more-{at}/a.txt": "" for at in range(60)}, "use aicd scan"),
        ({"course/7/lab_1_aa.js": "", "course/7/lab_1_bb.js": ""}, "course.toml"),
    ],
)
def test_bad_input_is_named(term, write, course_command, files, message):
    write(files)
    result = course_command("course")
    assert (result.status, message in result.err, "Unexpected" in result.err) == (2, True, False)


def test_a_folder_that_is_no_course_is_refused(term, course_command, scan_command):
    Path("empty").mkdir()
    assert "holds no submissions" in course_command("empty").err
    assert "There is no folder" in course_command("missing").err
    assert "use aicd scan" in course_command("course/1-task/submissions").err
    assert "12 students, 1 assignment" in course_command("course/1-task").out
    result = scan_command("course")
    assert (result.status, "aicd course" in result.err) == (2, True)


def gradescope(people):
    records = (
        f"submission_{at}:\n  :submitters:\n  - :name: {name}\n    :sid: '{sid}'\n" for at, (name, sid) in people
    )
    return {"submission_metadata.yml": "".join(records)} | {f"submission_{at}/a.js": "let a;" for at, _ in people}


def test_two_platforms_may_number_the_students_differently(followed, zipped):
    export = zipped(gradescope([(1, ("Aa Bb", 20201)), (2, ("Cc Dd", 20202))]))
    found = followed(["bbaa_101_9001_a.js", "ddcc_102_9002_a.js"], more={"hw2.zip": export})
    assert found == {"Aa Bb": ["bbaa_101", "Aa Bb"], "Cc Dd": ["ddcc_102", "Cc Dd"]}


@pytest.mark.parametrize("roster", ["Name\nAa Bb\nCc Dd\n", "Name,ID\nAa Bb,20201\nCc Dd,20202\n"])
def test_a_login_that_the_roster_lacks_is_known_from_another_assignment(followed, zipped, roster):
    blackboard = {}
    for name, login in {"Aa Bb": "ab", "Cc Dd": "cd"}.items():
        start = f"HW_{login}_attempt_2024-01-02-10-00-00"
        blackboard |= {f"{start}.txt": f"Name: {name} ({login})\n", f"{start}_a.js": "let a;"}
    more = {"roster.csv": roster, "hw2.zip": zipped(blackboard)}
    found = followed(["hw-submissions/hw-ab/a.js", "hw-submissions/hw-cd/a.js"], more=more)
    assert [(name[:5], len(own)) for name, own in found.items()] == [("Aa Bb", 2), ("Cc Dd", 2)]


def test_work_marked_as_late_is_its_students(followed):
    first = ["aa/a.js", "aa_resubmission/a.js", "bb/a.js", "cc/a.js", "dd/a.js", "late/bb.js"]
    found = followed(first, ["aa/a.js", "bb/a.js", "cc (late)/a.js", "dd/a.js"])
    assert {name: len(own) for name, own in found.items()} == {"aa": 2, "bb": 2, "cc": 2, "dd": 2}


@pytest.mark.parametrize(
    "strays",
    [
        ["slides/week-a.pdf", "slides/week-b.pdf", "week 3/one.pdf", "week 3/two.pdf"],
        ["lectures/loops.js", "lectures/lists.js", "answers/one/a.js", "answers/two/a.js", "starter/cart.js"],
        ["hw3/solution/a.js", "hw3/tests/check.js", "hw3/starter_code/a.js", "hw3/solution.js", "hw3/outline.pdf"],
    ],
)
def test_a_teachers_own_files_are_no_students(followed, zipped, program, strays):
    paths = ["aa/a.js", "bb/a.js", "cc/a.js"]
    more = {it: program(it, 0) for it in strays} | {"hw3/export.zip": zipped({it: program(it, 3) for it in paths})}
    assert followed(paths, paths, more=more) == {it: [it] * 3 for it in ("aa", "bb", "cc")}


@pytest.mark.parametrize("archive", ["submissions.zip", "export.zip"])
def test_an_export_beside_its_unpacked_folder_counts_once(write, zipped, program, judge, archive):
    files = {f"s{at}/main.js": program(at, 1) for at in range(6)}
    write(files, "course/hw1/submissions")
    write({f"course/hw1/{archive}": zipped(files)})
    course = judge()
    assert sorted(it.name for it in course.students) == [f"s{at}" for at in range(6)]
    assert not any(it.above_ordinary for it in course.pairs)


@pytest.mark.parametrize("within", ["", "submissions/"])
def test_a_course_may_have_one_student(write, program, judge, within):
    write({f"course/hw{at}/{within}Aa Bb/main.js": program("aa", at) for at in range(3)})
    assert [(it.name, len(it.hand_ins)) for it in judge().students] == [("Aa Bb", 3)]


def test_students_folders_with_several_programs_are_no_course(write, program, judge):
    write({f"course/s{at}/{name}.js": program(at, name) for at in range(5) for name in ("cart", "movies")})
    with pytest.raises(InputError, match="seem to be students"):
        judge()


def test_a_course_within_a_folder_is_not_taken_for_one_assignment(term, judge):
    Path("year").mkdir()
    Path("course").rename("year/course")
    with pytest.raises(InputError, match="holds several assignments itself"):
        judge("year")


def test_the_cache_sees_a_change_behind_a_link(write, program, judge):
    write({f"elsewhere/s{at}/main.js": program(at, 1) for at in range(3)} | {"course/hw1/task.md": ""})
    Path("course/hw1/submissions").symlink_to(Path("elsewhere").absolute())
    assert len(judge().students) == 3
    write({"elsewhere/s3/main.js": program(3, 1)})
    assert len(judge().students) == 4


@pytest.mark.parametrize("roster", ["Name\nAa Bb\nCc Dd\nEe Ff\n", "Name,ID\nAa Bb,20201\nCc Dd,20202\nEe Ff,20203\n"])
def test_a_group_is_its_members_with_a_roster_too(followed, roster):
    alone, together = ["Aa Bb/a.js", "Cc Dd/a.js", "Ee Ff/a.js"], ["Aa Bb & Cc Dd/a.js", "Ee Ff/a.js"]
    found = followed(alone, together, more={"roster.csv": roster})
    assert [(name[:5], own[1][:7]) for name, own in found.items()][:2] == [("Aa Bb", "Aa Bb &"), ("Cc Dd", "Aa Bb &")]
    assert len(found) == 3


def test_a_name_that_fits_two_on_the_roster_stops_the_course_until_it_is_settled(followed):
    roster, term = {"roster.csv": "Name,ID\nAa Bb,1001\nAa Bb,1002\nCc Dd,1003\n"}, [["Aa Bb/a.js", "Cc Dd/a.js"]]
    with pytest.raises(InputError, match=r"work of 'Aa Bb \(1001\)' or 'Aa Bb \(1002\)'"):
        followed(*term, more=roster)
    settled = followed(*term, more=roster | {"course.toml": '[students]\n"hw1/Aa Bb" = "Aa Bb (1002)"\n'})
    assert (len(settled), settled["Aa Bb (1002)"]) == (3, ["Aa Bb"])


def test_the_rosters_namesakes_in_two_sections_stop_the_course(followed):
    roster = {"roster.csv": "Name,ID\nAa Bb,1001\nAa Bb,1002\nCc Dd,1003\nEe Ff,1004\n"}
    paths = [f"section-{it}/a.js" for it in ("1/Aa Bb", "1/Cc Dd", "2/Aa Bb", "2/Ee Ff")]
    with pytest.raises(InputError, match="not clear who handed in"):
        followed(paths, more=roster)
