import io
import json
import random
import shutil
import subprocess
import zipfile
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from playwright.sync_api import sync_playwright

import aicd
from aicd.detector.saved import Measured
from aicd.scan import scan_paths
from aicd.scan.group.gathering import gather
from aicd.scan.group.roster import Roster
from aicd.scan.group.roster_files import read_students
from aicd.scan.pipeline import read_submissions
from aicd.scan.read.archives import Unpacker
from aicd.scan.read.roots import open_roots
from aicd.scan.read.scratch import scratch_space


class FakeDetector:
    """Calls code machine-written by its share of lines that say `polished`, or by the tail that it names."""

    name = "fake"
    classes = ("human", "machine")

    def __init__(self, calibrated=True):
        self.false_positive_limit = 0.01 if calibrated else None
        measured = Measured(human_rows=2000, false_positive_rate=0.008, other_rows=1000, recall=0.6)
        self.settings = SimpleNamespace(languages=aicd.LANGUAGES, notice="", measured=measured if calibrated else None)
        self.voters = {}
        self.seen = []

    def fingerprint(self):
        return repr(self.false_positive_limit)

    def inputs(self, rows):
        return rows

    def decide_from_votes(self, rows, votes):
        return self.decide(rows)

    def decide(self, rows):
        self.seen += list(rows.code)
        shares = np.array([code.count("polished") / sum(map(bool, code.splitlines())) for code in rows.code])
        scores = np.clip(shares, 0.02, 0.98)
        tails = np.where(scores > 0.6, 1e-4, 1 - scores)
        tails[["borderline" in code for code in rows.code]] = 0.008
        verdicts = np.select([tails <= 0.01, scores < 0.4], ["likely-machine", "likely-human"], "uncertain")
        calibration = (verdicts, tails) if self.false_positive_limit else ()
        probabilities = np.column_stack([1 - scores, scores])
        return aicd.Decisions(aicd.Classes(), probabilities, scores > 0.5, np.array([0.5, 0.5]), *calibration)

    def explain_rows(self, rows):
        return list(map(self._explain, rows.code))

    def _explain(self, code):
        lines = [number for number, line in enumerate(code.splitlines(), 1) if "polished" in line]
        return [aicd.Evidence("a name with <polished>", 2.0, it, "polished") for it in lines[:1]] + [
            aicd.Evidence("terse", -1.0, 1, "def")
        ]


@pytest.fixture(autouse=True)
def cache_folder(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder := tmp_path_factory.mktemp("cache")))
    return folder


@pytest.fixture
def detector():
    return FakeDetector()


@pytest.fixture
def uncalibrated():
    return FakeDetector(calibrated=False)


@pytest.fixture
def code():
    """Makes functions of distinct lines, which the fake detector takes for a person's or a model's."""

    def function(word, name, lines):
        body = "".join(f"    {name}_{at} = {word}({name}_{at - 1}, 'k{at}')\n" for at in range(1, lines))
        return f"def {name}({word}_{name}):\n{body}"

    return SimpleNamespace(
        human=lambda name="mine", lines=12: function("rough", name, lines),
        machine=lambda name="theirs", lines=12: function("polished", name, lines),
        borderline=lambda name="close", lines=12: function("borderline", name, lines),
    )


@pytest.fixture
def assignment():
    """Makes varied answers to one task, in a person's or a model's style, which the fake detector can't tell apart."""
    rng = random.Random(0)
    shared = ["grade = weigh(scores, {})", "report(grade, {})", "scores.append({})"]
    styles = {
        "person": ["{0}=grade+{1}", "print({0},{1})", "if {0}=={1}: {0}=0", "{0}=[{1},{1}]"],
        "model": ["{0}_total = sum(scores) if scores else {1}", "validate({0}_value, limit={1})", "{0}: int = {1}"],
    }

    def answer(style, lines=16):
        def line():
            name, number = "".join(rng.choices("abcdefgh", k=4)), rng.randrange(1000)
            return rng.choice(styles[style]).format(name, number)

        return "".join(
            f"{rng.choice(shared).format(rng.randrange(1000)) if at % 4 == 0 else line()}\n" for at in range(lines)
        )

    def folder(name, count, style):
        return {f"{name}{number:03}/main.py": answer(style) for number in range(count)}

    return SimpleNamespace(answer=answer, folder=folder)


@pytest.fixture
def write():
    def write_files(files, folder="."):
        for name, content in files.items():
            path = Path(folder, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.mkdir() if name.endswith("/") else path.write_bytes(_as_bytes(content))
        return folder

    return write_files


@pytest.fixture
def zipped():
    def zip_files(files):
        with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in files.items():
                archive.writestr(name, _as_bytes(content))
        return data.getvalue()

    return zip_files


@pytest.fixture
def notebook():
    """Makes a notebook whose first cell is text, and whose others hold this code."""

    def make(*sources, language="python"):
        cells = [{"cell_type": "code", "source": it.splitlines(keepends=True), "outputs": []} for it in sources]
        text = {"cell_type": "markdown", "source": "polished " * 50}
        metadata = {"kernelspec": {"language": language}}
        return json.dumps({"cells": [text, *cells], "metadata": metadata, "nbformat": 4}, indent=1)

    return make


@pytest.fixture
def scan(detector):
    """Scans with the fake detector, and gives the results by path."""
    return lambda *paths, **options: {file.path: file for file in scan_paths(paths or ".", detector, **options).files}


@pytest.fixture
def submissions(write, zipped):
    """Gives the submissions that a scan finds in an archive of empty files with these names."""

    def read(names, roster=None):
        write({"all.zip": zipped(dict.fromkeys(names, ""))})
        with scratch_space() as scratch:
            unpacker, students = Unpacker(scratch), roster and Roster(read_students(Path(roster), None))
            return read_submissions(gather(open_roots(["all.zip"], unpacker), unpacker, roster=students).entries)

    return read


@pytest.fixture
def scan_command(command, detector, monkeypatch):
    monkeypatch.setattr("aicd.detector.saved.load", lambda *_, **__: detector)
    return lambda *arguments: command("scan", *arguments)


@pytest.fixture
def git(write, monkeypatch):
    """Runs git in a new repository in the current folder. `git.commit` writes files and commits everything."""
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", "/dev/null")
    monkeypatch.delenv("GIT_INDEX_FILE", raising=False)

    def run(*arguments):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        return subprocess.run(["git", *identity, *map(str, arguments)], check=True, capture_output=True, text=True)

    def commit(files):
        write(files)
        run("add", "--all", "--force")
        run("commit", "--allow-empty", "--message", "Change")

    run("init", "--initial-branch=main")
    run.commit = commit
    return run


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs Chromium")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=quiet)


@pytest.fixture
def open_page(browser):
    """Opens a file in a browser. The page must raise no error and request nothing."""
    page, problems, opened = browser.new_page(), [], set()
    page.on("pageerror", lambda error: problems.append(error))
    page.on("console", lambda message: problems.append(message.text))
    page.on("request", lambda request: request.url in opened or problems.append(request.url))

    def open_file(name):
        opened.add(url := Path(name).resolve().as_uri())
        page.goto(url)
        return page

    yield open_file
    page.close()
    assert problems == []


def _as_bytes(content):
    return content.encode() if isinstance(content, str) else content
