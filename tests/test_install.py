"""What a new user installs: in a new environment without torch, outside the checkout."""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
pytestmark = pytest.mark.skipif(not shutil.which("bash"), reason="runs shell commands")


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run([sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "-w", folder, ROOT], check=True)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def shell(tmp_path_factory, wheel):
    folder = tmp_path_factory.mktemp("environment")
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    environment = os.environ | {"PATH": f"{folder / 'bin'}{os.pathsep}{os.environ['PATH']}", "PYTHONPATH": ""}

    def run(script, status=0):
        result = subprocess.run(["bash", "-ec", script], env=environment, capture_output=True, text=True)
        assert result.returncode == status, result.stdout + result.stderr
        return result

    run(f"pip install --quiet --no-compile '{wheel}' pytest")
    return run


def scanned(shell, *options):
    shutil.copy(ROOT / "src" / "aicd" / "core" / "rows.py", "sample.py")
    return json.loads(shell(f"aicd scan sample.py --format jsonl {' '.join(options)}").stdout)


def test_the_wheel_holds_the_product_and_no_tests(wheel):
    files = {it.filename: it.file_size for it in zipfile.ZipFile(wheel).infolist()}
    assert {"aicd/py.typed", "aicd/__init__.pyi", "aicd/recipes/fast_repositories.csv"} <= files.keys()
    assert not [name for name in files if "/tests/" in name]
    assert 0 < sum(size for name, size in files.items() if name.startswith("aicd/detector/bundled/fast/")) < 15_000_000


def test_it_runs_and_scans_without_torch_and_names_the_extra(shell):
    assert "torch" not in shell("pip list").stdout
    assert "only a demonstration" in shell("aicd run quickstart").stdout
    assert 0 <= scanned(shell)["score"] <= 1
    assert "Install the extra `neural`" in shell("aicd run malto_subtask_c", status=2).stderr


def test_the_tutorial_works_as_written(shell):
    page = (ROOT / "docs" / "plugins.md").read_text(encoding="utf-8")
    start, encoder, finish = re.findall(r"```(?:sh|python)\n(.*?)```", page, re.DOTALL)
    shell(start)
    Path("aicd-line-lengths/src/aicd_line_lengths/__init__.py").write_text(encoder)
    output = shell(f"cd aicd-line-lengths\n{finish}").stdout
    assert all(text in output for text in ("passed", "line_lengths", "gain"))


def test_an_outside_encoder_trains_reloads_and_scans(shell):
    shutil.copytree(ROOT / "examples" / "aicd-compression", "example")
    shell("pip install --quiet ./example; pytest example; aicd run quickstart example/recipe.toml --out run")
    assert json.loads(Path("run/logs/epochs.jsonl").read_text())["member"] == "ngrams"
    assert 0 <= scanned(shell, "--detector", "run")["score"] <= 1
    shell("pip uninstall --yes aicd-compression")
    assert "Install aicd-compression" in shell("aicd scan sample.py --detector run", status=2).stderr


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="needs a clone")
def test_it_installs_from_a_git_url(shell):
    shell(f"pip install --quiet --force-reinstall --no-deps 'git+{ROOT.as_uri()}'")
    assert "macro-F1" in shell("aicd run quickstart").stdout
    assert 0 <= scanned(shell)["score"] <= 1
