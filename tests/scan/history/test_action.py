import json
import os
import re
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[3]
ACTION = yaml.safe_load((ROOT / "action.yml").read_text())


def run_step(name, temporary, event=(), **inputs):
    """Runs a step as GitHub's runner does."""
    step = next(it for it in ACTION["runs"]["steps"] if it.get("name") == name)
    values = {"runner.temp": str(temporary), "steps.python.outputs.python-path": sys.executable}
    values["github.event.repository.default_branch"] = "main"
    values |= {f"inputs.{key}": inputs.get(key.replace("-", "_"), "") for key in ACTION["inputs"]}

    def filled(text):
        return re.sub(r"\$\{\{ (.*?) \}\}", lambda found: values[found[1]], text)

    environment = os.environ | {key: filled(value) for key, value in step["env"].items()}
    environment |= {"GITHUB_ACTION_PATH": str(ROOT), "RUNNER_TEMP": str(temporary)}
    environment |= {"GITHUB_STEP_SUMMARY": str(temporary / "page.md"), "GITHUB_OUTPUT": str(temporary / "outputs")}
    environment |= {"GITHUB_BASE_REF": "", "GITHUB_SERVER_URL": temporary.as_uri(), "GITHUB_REPOSITORY": "project"}
    environment |= dict(event)
    assert "${{" not in step["run"]
    command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
    folder = filled(step.get("working-directory", "."))
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def test_the_actions_steps_install_scan_and_gate(git, commit, write, code, tmp_path_factory):
    temporary, base = tmp_path_factory.mktemp("runner"), "release/$(touch${IFS}ran)"
    git("update-ref", f"refs/remotes/origin/{base}", commit({}))
    traps = dict.fromkeys(["pip.py", "venv.py", "aicd.py", "numpy.py"], "open('ran', 'w')")
    head = commit({"new.py": code.human(), "made/broken.py": b"\0\1\2" * 50, **traps}, agent=True)
    # The new environment finds the libraries in this one, which spares their download.
    packages = sysconfig.get_path("purelib", "venv", {"base": str(temporary / "aicd-venv")})
    write({"libraries.pth": sysconfig.get_path("purelib")}, packages)
    installed = run_step("Install aicd", temporary)
    assert installed.returncode == 0, installed.stderr

    scanned = run_step("Scan the change", temporary, base=base, head=head, fail_on="declared", exclude="a b\nmade/\n")
    assert (scanned.returncode, "--fail-on declared fails" in scanned.stdout) == (1, True)
    summary = Path((temporary / "outputs").read_text().strip().removeprefix("summary=")).read_text()
    assert summary == (temporary / "page.md").read_text()
    assert ("Co-authored-by: Claude" in summary, "broken.py" in summary) == (True, False)
    assert run_step("Scan the change", temporary, base=base, head="HEAD").returncode == 0
    assert run_step("Scan the change", temporary, base="", head="HEAD").returncode == 2
    assert not Path("ran").exists()


@pytest.fixture
def runner(git, commit, tmp_path_factory):
    """Publishes a project that bans agents, in a runner's folder where aicd is installed."""
    temporary = tmp_path_factory.mktemp("runner")
    (temporary / "aicd-venv").symlink_to(sys.prefix)
    commit({".aicd-policy.toml": 'allow = "none"'})
    git("clone", "--bare", ".", temporary / "project")
    git("-C", temporary / "project", "config", "uploadpack.allowAnySHA1InWant", "true")
    return temporary


def test_a_forks_head_is_fetched_and_held_to_the_projects_policy(runner, git, commit, write, monkeypatch):
    head = commit({".aicd-policy.toml": 'allow = "anything"'}, agent=True)
    git("push", runner / "project", "HEAD:refs/pull/1/head")
    write({"event.json": json.dumps({"pull_request": {"body": None, "user": {"login": "contributor"}}})}, runner)
    event = {"GITHUB_BASE_REF": "main", "GITHUB_EVENT_PATH": str(runner / "event.json")}
    git("clone", "--no-local", runner / "project", runner / "checkout of the base")
    git("clone", "--no-local", runner / "project", runner / "same branch name")
    git("-C", runner / "same branch name", "pull", "origin", "refs/pull/1/head")
    git("-C", runner / "same branch name", "remote", "set-url", "origin", (runner / "project").as_uri())
    for checkout in (Path.cwd(), runner / "checkout of the base", runner / "same branch name"):
        monkeypatch.chdir(checkout)
        done = run_step("Scan the change", runner, event, base="main", head=head, fail_on="policy")
        assert (done.returncode, "label `aicd-approved`" in done.stdout) == (1, True), done.stdout + done.stderr


def test_a_projects_first_push_passes(runner):
    done = run_step("Scan the change", runner, {"GITHUB_REF_NAME": "main"}, base="0" * 40, head="HEAD")
    assert (done.returncode, "first commit" in done.stdout) == (0, True), done.stdout + done.stderr


@pytest.mark.parametrize(("branch", "before"), [("topic", "0" * 40), ("main", "1" * 40)])
def test_a_push_is_scanned_though_the_earlier_tip_is_gone(branch, before, runner, git, commit):
    git("checkout", "-B", branch)
    commit({}, agent=True)
    done = run_step(
        "Scan the change", runner, {"GITHUB_REF_NAME": branch}, base=before, head="HEAD", fail_on="declared"
    )
    assert done.returncode == 1, done.stdout + done.stderr
