"""The guides work as written. `test_install.py` follows the plugin authors' guide, which installs a package."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pandas as pd
import pytest

ROOT = Path(__file__).parents[1]
pytestmark = pytest.mark.skipif(not shutil.which("bash"), reason="runs shell commands")


def blocks(guide, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / guide).read_text(encoding="utf-8"), re.DOTALL)


def follow(guide):
    """Run a guide's `sh` blocks in one shell, and return what they print."""
    result = subprocess.run(["bash", "-ec", "".join(blocks(guide, "sh"))], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout + result.stderr


@pytest.fixture(autouse=True)
def as_in_a_clone(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", "examples")
    Path("gitconfig").write_text("[user]\nname = Maintainer\nemail = maintainer@example.org\n")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)


def test_the_teachers_guide():
    follow("teachers.md")
    assert len(pd.read_csv("students.csv")) == 10
    assert all(Path(it).stat().st_size for it in ("report.html", "case.html", "assignment.html"))

    serve = next(it for it in blocks("teachers.md", "bash") if it.startswith("aicd serve"))
    with subprocess.Popen([*shlex.split(serve), "--no-browser"], stdout=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http://\S+", server.stdout.readline())[0]
            assert "Check the course" in build_opener(ProxyHandler({})).open(address).read().decode()
        finally:
            server.terminate()


def test_the_maintainers_guide(command, monkeypatch):
    output = follow("maintainers.md")
    assert output.count("failed with status 1") == 1
    assert Path("practice/history.html").exists()

    monkeypatch.chdir("practice")
    Path("policy.toml").write_text(blocks("maintainers.md", "toml")[0])
    assert command("scan", "--diff", "main", "--policy", "policy.toml", "--fail-on", "policy").status == 0


def test_the_researchers_guide(sample_records):
    pd.DataFrame(sample_records(200)).to_csv("rows.csv", index=False)
    Path("mine.toml").write_text(blocks("researchers.md", "toml")[0])
    follow("researchers.md")
    assert len(pd.read_csv("predictions.csv")) == 200
    assert Path("audit.html").exists()

    names = {"__name__": __name__}
    exec(blocks("researchers.md", "python")[0], names)
    assert names["run"].metrics["macro_f1"] > 0.6
