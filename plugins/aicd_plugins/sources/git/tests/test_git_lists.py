import csv

import pytest

from aicd import InputError
from aicd_plugins.sources.git.source import GitSource

OLD = "2020-01-01"


@pytest.fixture
def listed(tmp_path):
    def source(*rows, **settings):
        rows = [{"repository": "Team/project"} | row for row in rows]
        with (tmp_path / "list.csv").open("w", newline="") as file:
            writer = csv.DictWriter(file, list({column: None for row in rows for column in row}))
            writer.writeheader()
            writer.writerows(rows)
        return GitSource(
            repositories=str(tmp_path / "list.csv"),
            clones=str(tmp_path / "clones"),
            url_base=(tmp_path / "remote").as_uri(),
            **settings,
        )

    return source


def table(source, *columns, split="train"):
    (rows,) = source.read(split)
    return sorted(zip(*(rows[column] for column in columns), strict=True))


def test_a_missing_repository_is_mirrored_once(repository, listed, tmp_path):
    start = repository.commit(["a.py"], day=OLD)
    repository.git("update-ref", "refs/pull/1/head", repository.agent_commit(["b.py"]))
    repository.git("reset", "--hard", start)
    source = listed({"domain": "app", "licence": "MIT"})
    expected = [("a.py", "team", "app"), ("b.py", "team", "app")]
    assert table(source, "path", "group", "domain") == expected
    repository.folder.rename(tmp_path / "gone")
    assert table(source, "path", "group", "domain") == expected


def test_a_failed_clone_leaves_nothing(listed, tmp_path):
    with pytest.raises(InputError, match=r"Can't clone .*Team/project"):
        list(listed({}).read("train"))
    assert list((tmp_path / "clones" / "Team").iterdir()) == []


def test_the_list_decides_the_split(repository, listed):
    repository.commit(["a.py"], day=OLD)
    source = listed({"repository": "other/absent"}, {"split": "test"})
    assert source.splits() == ["train", "test"]
    assert table(source, "repository", split="test") == [("Team/project",)]
    with pytest.raises(InputError, match="Did you mean 'test'"):
        list(source.read("tests"))


def test_pins_hide_later_history(repository, listed):
    pinned = repository.commit(["a.py"], day=OLD)
    repository.commit(["b.py"], day="2020-06-01")
    repository.agent_commit(["c.py"], day="2025-03-01")
    repository.agent_commit(["d.py"], day="2025-03-02")
    assert table(listed({"human_commit": pinned, "until": "2025-03-02"}), "path") == [("a.py",), ("c.py",)]
    assert table(listed({"head_commit": pinned, "take": "human"}), "path") == [("a.py",)]


def test_a_row_may_have_its_own_cut_off(repository, listed):
    repository.commit(["a.py"], day=OLD)
    repository.commit(["b.py"], day="2022-01-01")
    assert table(listed({}), "path") == [("a.py",)]
    assert table(listed({"human_before": "2022-06-01"}), "path") == [("a.py",), ("b.py",)]


def test_a_pin_that_the_clone_lacks_is_refused(repository, listed):
    repository.commit(["a.py"], day=OLD)
    with pytest.raises(InputError, match="abcdef012"):
        list(listed({"human_commit": "abcdef012"}).read("train"))


def test_excluded_paths_are_left_out(repository, listed):
    repository.commit(["a.py", "given/b.py"], day=OLD)
    assert table(listed({"exclude": "^given/"}), "path") == [("a.py",)]


def test_recent_files_are_new_unsigned_and_on_the_default_branch(repository, listed):
    repository.commit({"earlier.py": repository.code("earlier")}, day="2022-12-31")
    repository.commit({"recent.py": repository.code("recent")}, day="2023-01-01")
    repository.commit({"duplicate.py": repository.code("earlier")})
    repository.commit(["doubtful.py"], "Add what ChatGPT suggested")
    accepted = repository.agent_commit(["signed.py"])
    repository.git("update-ref", "refs/pull/1/head", repository.commit(["declined.py"]))
    repository.git("reset", "--hard", accepted)
    assert table(listed({"take": "recent"}), "path", "label", "era") == [("recent.py", "human", "recent")]


def test_drafts_run_from_the_cut_off_to_the_agents_and_say_whether_chat_models_existed(repository, listed):
    for day in ("2021-05-31", "2021-06-01", "2022-11-30", "2022-12-01", "2024-12-31", "2025-01-01"):
        repository.commit([f"{day}.py"], day=day)
        repository.agent_commit([f"signed-{day}.py"], day=day)
    assert sorted(table(listed({"take": "drafts"}), "path", "label", "era")) == [
        ("2021-06-01.py", "human", "before_chat"),
        ("2022-11-30.py", "human", "before_chat"),
        ("2022-12-01.py", "human", "unverified"),
        ("2024-12-31.py", "human", "unverified"),
    ]


def test_a_data_set_is_labelled_by_path_and_grouped_by_task(repository, listed):
    repository.commit(["people/sort.py", "generated/Llama/sort.py", "tools/collect.py"])
    source = listed(
        {"dataset": "tasks", "take": "human", "pattern": r"^people/(?P<task>\w+)"},
        {"dataset": "tasks", "take": "machine", "pattern": r"^generated/(?P<generator>\w+)/(?P<task>\w+)"},
    )
    assert table(source, "label", "generator", "source", "group") == [
        ("human", "human", "tasks", "tasks/sort"),
        ("machine", "llama", "tasks", "tasks/sort"),
    ]


def test_a_data_set_is_levelled_and_capped_by_language(repository, listed):
    paths = [f"{number}.{extension}" for number in range(4) for extension in ("py", "c")]
    repository.commit({path: repository.code(path).replace("\n", "\r\n") for path in paths})
    source = listed({"dataset": "tasks", "take": "machine", "pattern": "."}, max_dataset_files=2)
    assert table(source, "language") == [("c",), ("c",), ("python",), ("python",)]
    assert not any("\r" in code for (code,) in table(source, "code"))


def test_a_row_can_name_its_source_and_a_cap_per_language(repository, listed):
    repository.commit([f"{number}.{extension}" for number in range(3) for extension in ("py", "go")], day=OLD)
    source = listed({"max_files": "2", "source": "beginners"}, max_human_files=1)
    assert table(source, "language", "source") == [("go", "beginners")] * 2 + [("python", "beginners")] * 2


def test_a_subject_picks_the_first_texts_of_a_data_set(repository, listed):
    repository.commit({"a.py": repository.code("first")}, "Add solution for a")
    repository.commit({"a.py": repository.code("edited"), "b.py": repository.code("b")}, "Tidy up")
    source = listed({"dataset": "tasks", "take": "machine", "pattern": ".", "subject": "^Add solution"})
    assert table(source, "code") == [(repository.code("first"),)]


def test_a_data_set_loses_the_text_that_its_row_removes(repository, listed):
    repository.commit({"a.py": "# Task: add.\r\n# Task: print.\r\n" + repository.code("a")})
    source = listed({"dataset": "tasks", "take": "machine", "pattern": ".", "remove": r"^# Task.*\n"})
    assert table(source, "code") == [(repository.code("a"),)]


def test_credits_stay_only_on_request(repository, listed):
    credit = "# Copyright 2020 The Team\n"
    repository.commit({"a.py": credit + repository.code("a")}, day=OLD)
    assert table(listed({}), "code") == [(repository.code("a"),)]
    assert table(listed({}, keep_credits=True), "code") == [(credit + repository.code("a"),)]


@pytest.mark.parametrize(
    ("row", "problem"),
    [
        ({"repository": "../elsewhere"}, "owner/name"),
        ({"repository": "team/.."}, "owner/name"),
        ({"take": "humans"}, "Did you mean 'human'"),
        ({"head_commit": "--all"}, "commit's hash"),
        ({"until": "yesterday"}, "must be a date"),
        ({"human_before": "June"}, "must be a date"),
        ({"exclude": "("}, "not a valid regular expression"),
        ({"max_files": "0"}, "whole number above 0"),
        ({"remove": "^#"}, "need a `dataset`"),
        ({"dataset": "tasks"}, "must both be set"),
        ({"dataset": "tasks", "pattern": "."}, "either human or machine"),
    ],
)
def test_a_bad_row_is_named(listed, row, problem):
    with pytest.raises(InputError, match=f"row 3: .*{problem}"):
        listed({}, row).splits()


@pytest.mark.parametrize(
    ("text", "problem"),
    [(None, "Can't read"), ("repo\na/b\n", "`repository` column"), ("repository\na/b,c\n", "more cells")],
)
def test_a_bad_list_is_refused(tmp_path, text, problem):
    if text:
        (tmp_path / "list.csv").write_text(text)
    with pytest.raises(InputError, match=problem):
        GitSource(repositories=str(tmp_path / "list.csv")).splits()
