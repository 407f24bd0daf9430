import os

import pytest

from aicd.scan.history.api import read_history


@pytest.fixture
def commit(git, write, monkeypatch):
    """Commits these files, where None removes one, and gives the commit's hash."""

    def make(files, message="Change", *, day="2025-06-01", author="Developer <developer@example.org>", agent=False):
        for name in ("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"):
            monkeypatch.setenv(name, f"{day}T12:00:00Z")
        for name, content in files.items():
            os.remove(name) if content is None else write({name: content})  # noqa: PTH107
        git("add", "--all", "--force")
        trailer = "\n\nCo-authored-by: Claude <noreply@anthropic.com>" * agent
        git("commit", "--allow-empty", "--author", author, "--message", message + trailer)
        return git("rev-parse", "HEAD").stdout.strip()

    return make


@pytest.fixture
def history(detector):
    return lambda folder=".", **options: read_history(folder, detector, **options)


@pytest.fixture
def records(history):
    """Each commit's record, by its hash."""
    return lambda *folder, **options: {it.commit: it.record() for it in history(*folder, **options).commits}


@pytest.fixture
def history_command(command, detector, monkeypatch):
    monkeypatch.setattr("aicd.detector.saved.load", lambda *_, **__: detector)
    return lambda *arguments: command("history", *arguments)
