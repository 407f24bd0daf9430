import os
import subprocess

import pytest

PERSON = "Developer <developer@example.org>"


class TinyRepository:
    """A repository that a test writes commit by commit."""

    def __init__(self, folder):
        self.folder = folder
        folder.mkdir(parents=True)
        self.git("init", "--initial-branch=main")

    def git(self, *arguments, day="2025-03-01"):
        environment = os.environ | {
            "GIT_CONFIG_GLOBAL": os.devnull,
            "GIT_COMMITTER_NAME": "Developer",
            "GIT_COMMITTER_EMAIL": "developer@example.org",
            "GIT_COMMITTER_DATE": f"{day}T12:00:00Z",
            "GIT_AUTHOR_DATE": f"{day}T12:00:00Z",
        }
        command = ["git", "-C", self.folder, *arguments]
        return subprocess.run(command, env=environment, check=True, capture_output=True, text=True).stdout

    def commit(self, files, message="Add code", *, day="2025-03-01", author=PERSON):
        """Write `files`, a mapping to texts or a list of paths that each get code of their own."""
        texts = files if isinstance(files, dict) else {path: self.code(path + day) for path in files}
        for path, text in texts.items():
            (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / path).write_bytes(text if isinstance(text, bytes) else text.encode())
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "--author", author, "--message", message, day=day)
        return self.git("rev-parse", "HEAD").strip()

    def agent_commit(self, files, subject="Add code", **details):
        return self.commit(files, f"{subject}\n\nCo-Authored-By: Claude <noreply@anthropic.com>", **details)

    def code(self, topic, lines=10):
        return "".join(f"value_{line} = compute({self.folder.name!r}, {topic!r})\n" for line in range(lines))


@pytest.fixture
def new_repository(tmp_path):
    return lambda name: TinyRepository(tmp_path / "remote" / name)


@pytest.fixture
def repository(new_repository):
    return new_repository("Team/project")
