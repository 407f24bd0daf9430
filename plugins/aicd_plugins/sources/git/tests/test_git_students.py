import pytest

from aicd_plugins.sources.git.source import GitSource

OLD = "2020-01-01"
FIRST = "Firstname Lastname <handle99@example.org>"
SECOND = "Student Two <two@example.org>"


@pytest.fixture
def hand_in(repository):
    """Commit the starter code, and return a function that opens a pull request on it."""
    starter = repository.commit({"task.py": repository.code("starter")}, day="2019-01-01")
    numbers = iter(range(1, 100))

    def pull_request(*versions, author=FIRST, day=OLD):
        for files in versions:
            commit = repository.commit(files, day=day, author=author)
        repository.git("update-ref", f"refs/pull/{next(numbers)}/head", commit)
        repository.git("reset", "--hard", starter)

    return pull_request


@pytest.fixture
def students(tmp_path):
    def rows(**settings):
        (tmp_path / "list.csv").write_text("repository,take\nTeam/project,students\n")
        source = GitSource(repositories=str(tmp_path / "list.csv"), clones=str(tmp_path / "remote"), **settings)
        return next(source.read("train"))

    return rows


def test_each_author_gives_the_last_text_before_the_cut_off(repository, hand_in, students):
    draft, final, other, late = map(repository.code, ["draft", "final", "other", "late"])
    hand_in({"task.py": draft}, {"task.py": final})
    hand_in({"task.py": other}, author=SECOND)
    hand_in({"task.py": late}, day="2021-06-01")
    rows = students()
    assert sorted(rows["code"]) == [final, other]
    assert len(set(rows["author"])) == 2
    assert set(zip(rows["label"], rows["source"], rows["owner"], rows["group"], strict=True)) == {
        ("human", "students", "team", "team")
    }


def test_a_file_that_is_mostly_starter_code_is_left_out(repository, hand_in, students):
    worked = repository.code("starter") + repository.code("worked", lines=11)
    hand_in({"task.py": worked})
    hand_in({"task.py": repository.code("starter") + repository.code("little", lines=9)}, author=SECOND)
    assert list(students()["code"]) == [worked]


def test_only_one_of_two_near_copies_is_kept(repository, hand_in, students):
    hand_in({"task.py": repository.code("answer")})
    hand_in({"renamed.py": repository.code("answer") + "print('a line of my own')\n"}, author=SECOND)
    assert len(students()) == 1


def test_the_teachers_branches_are_not_answers(repository, hand_in, students):
    hand_in({"task.py": repository.code("answer")})
    repository.git("checkout", "-b", "solution")
    repository.commit({"task.py": repository.code("solution")}, day=OLD)
    repository.git("checkout", "main")
    assert list(students()["code"]) == [repository.code("answer")]


def test_a_course_and_an_author_are_capped(hand_in, students):
    hand_in([f"part{number}.py" for number in range(12)])
    assert len(students()) == 10
    assert len(students(max_student_files=3)) == 3


def test_no_column_holds_a_students_name(repository, hand_in, students):
    header = (
        "// Created by Nickname on 1/2/20.\n// Homework of Lastname, Firstname (handle99@example.org)\n"
        'package handle99\nimport "course/ownfolder/store"\n'
    )
    hand_in({"ownfolder/lastname.go": header + repository.code("answer")})
    rows = students(keep_credits=True)
    alias = rows["author"][0]
    assert rows["code"][0].startswith(f"// Created by {alias} on 1/2/20.\n")
    assert rows["code"][0].endswith(repository.code("answer"))
    everything = " ".join(str(rows[column][0]) for column in rows.columns).lower()
    assert [name for name in ("nickname", "firstname", "lastname", "handle99", "ownfolder") if name in everything] == []


def test_a_file_name_that_the_class_shares_is_kept(repository, hand_in, students):
    for number in range(5):
        hand_in({"task.py": repository.code(f"answer {number}")}, author=f"Student <{number}@example.org>")
    assert [path.rpartition("/")[2] for path in students()["path"]] == ["task.py"] * 5
