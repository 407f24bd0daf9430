import pytest

from aicd import InputError
from aicd_plugins.sources.git.source import GitSource


def read(folder):
    (rows,) = GitSource(paths=(str(folder),)).read("train")
    return rows


def test_nothing_that_a_repository_configures_is_run(repository, tmp_path):
    repository.agent_commit({"a.py": repository.code("a"), ".gitattributes": "* diff=own filter=own\n"})
    marker = tmp_path / "ran"
    script = tmp_path / "script"
    script.write_text(f"#!/bin/sh\ntouch '{marker}'\n")
    script.chmod(0o755)
    for key in ("diff.external", "diff.own.textconv", "filter.own.smudge", "core.fsmonitor", "core.pager"):
        repository.git("config", key, str(script))
    assert list(read(repository.folder)["code"]) == [repository.code("a")]
    assert not marker.exists()


def test_links_are_not_followed(repository, tmp_path):
    (tmp_path / "private.py").write_text(repository.code("private"))
    (repository.folder / "link.py").symlink_to(tmp_path / "private.py")
    repository.agent_commit(["a.py"])
    assert list(read(repository.folder)["path"]) == ["a.py"]


def test_a_hook_environment_does_not_redirect_git(repository, tmp_path, monkeypatch):
    repository.agent_commit(["a.py"])
    monkeypatch.setenv("GIT_DIR", str(tmp_path))
    assert list(read(repository.folder)["path"]) == ["a.py"]


def test_a_folder_must_be_a_repository_itself(repository):
    repository.agent_commit(["src/a.py"])
    with pytest.raises(InputError, match="Can't read"):
        read(repository.folder / "src")
    with pytest.raises(InputError, match="no git repository"):
        read(repository.folder / "absent")


def test_a_shallow_clone_is_refused(repository, tmp_path):
    repository.commit(["a.py"])
    repository.agent_commit(["b.py"])
    repository.git("clone", "--depth=1", repository.folder.as_uri(), tmp_path / "shallow")
    with pytest.raises(InputError, match="--unshallow"):
        read(tmp_path / "shallow")


def test_history_without_labels_is_explained(repository):
    repository.commit(["a.py"])
    with pytest.raises(InputError, match="no usable file from before 2021-06-01"):
        read(repository.folder)


def test_a_missing_git_command_is_explained(repository, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(InputError, match="not installed"):
        read(repository.folder)


@pytest.mark.parametrize(
    ("settings", "key"),
    [
        ({}, "paths"),
        ({"paths": (".",), "human_before": "June"}, "human_before"),
        ({"paths": (".",), "max_human_files": 0}, "max_human_files"),
    ],
)
def test_bad_settings_are_named(settings, key):
    with pytest.raises(InputError, match=key):
        GitSource(**settings)
