"""How commands end, and what they leave behind, when something outside them goes wrong."""

import os
import signal
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import psutil
import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's signals and devices")

SOURCE = "".join(f"value_{at} = {at}\n" for at in range(20))
# Two workers each take a batch, say so, and never finish it.
STUCK_SCAN = """
import os, time
from aicd.cli.main import main
from aicd.core import parallel
from aicd.scan.score import workers

def stuck(*_):
    open(f"busy-{os.getpid()}", "w").close()
    time.sleep(600)

parallel._core_count = lambda: 2
workers.MIN_PARALLEL_BYTES, workers.BATCH_FILES, workers._scored_without_text = 0, 1, stuck
main()
"""
STUCK_HISTORY = """
import time
from aicd.cli.main import main
from aicd.scan.history import timeline

timeline.commit_ids = lambda *_: time.sleep(600)
main()
"""


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize(
    ("victim", "number", "status"),
    [
        ("group", "SIGINT", 130),
        ("parent", "SIGTERM", 143),
        ("group", "SIGHUP", 129),
        ("parent", "SIGKILL", -9),
        ("worker", "SIGKILL", 2),
    ],
)
def test_a_signal_stops_a_parallel_scan_and_leaves_nothing(victim, number, status):
    with zipfile.ZipFile("class.zip", "w") as archive:
        for name in ("first", "second", "third"):
            archive.writestr(f"{name}/main.py", SOURCE)
    (scratch := Path("scratch").absolute()).mkdir()
    with subprocess.Popen(
        [sys.executable, "-c", STUCK_SCAN, "scan", "class.zip", "--fail-on", "any-file"],
        env=os.environ | {"TMPDIR": str(scratch)},
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: [signal.signal(it, signal.SIG_DFL) for it in (signal.SIGINT, signal.SIGHUP)],
    ) as scan:
        try:
            wait_until(lambda: len(list(Path().glob("busy-*"))) == 2)
            workers = psutil.Process(scan.pid).children(recursive=True)
            os.kill({"group": -scan.pid, "parent": scan.pid, "worker": workers[-1].pid}[victim], signal.Signals[number])
            assert b"Traceback" not in scan.communicate(timeout=60)[1]
        finally:
            scan.kill()
    assert scan.returncode == status
    wait_until(lambda: all(map(is_gone, workers)))
    assert not list(scratch.iterdir())


def test_a_killed_scan_leaves_no_copy_of_a_students_history():
    for name in ("first", "second"):
        Path("class", name, ".git").mkdir(parents=True)
        Path("class", name, ".git", "HEAD").write_text("ref: refs/heads/main\n")
        Path("class", name, "main.py").write_text(SOURCE)
    (scratch := Path("scratch").absolute()).mkdir()
    (other := scratch / "aicd-of-another-scan").mkdir()
    command, environment = [sys.executable, "-c", STUCK_HISTORY, "scan", "class"], os.environ | {"TMPDIR": str(scratch)}
    with subprocess.Popen(command, env=environment, start_new_session=True) as scan:
        try:
            wait_until(lambda: list(scratch.glob("*/.git/HEAD")))
        finally:
            os.killpg(scan.pid, signal.SIGKILL)
    wait_until(lambda: list(scratch.iterdir()) == [other])


@pytest.mark.parametrize(("source", "status", "out"), [(SOURCE, 0, "-"), ("\0", 1, "-"), ("\0", 1, "/dev/stdout")])
def test_a_closed_pipe_changes_neither_the_gate_nor_the_sheet(source, status, out):
    Path("a.py").write_text(source[:50])
    reader, writer = os.pipe()
    os.close(reader)
    arguments = ["scan", "a.py", "--sheet", "sheet.csv", "-o", out, "--fail-on", "any-file"]
    done = subprocess.run([sys.executable, "-m", "aicd", *arguments], stdout=writer, stderr=writer)
    os.close(writer)
    assert done.returncode == status
    assert len(Path("sheet.csv").read_text().splitlines()) == 2


def test_a_full_disk_is_a_failure():
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([sys.executable, "-m", "aicd", "--version"], stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (2, b"aicd: [Errno 28] No space left on device\n")


@pytest.mark.parametrize("error", [KeyError("k"), EOFError(), BrokenPipeError(32, "p"), MemoryError(), SystemExit(1)])
def test_any_error_is_status_2_without_a_traceback(command, monkeypatch, error):
    def fail(*_, **__):
        raise error

    monkeypatch.setattr("aicd.detector.saved.load", fail)
    result = command("scan", ".")
    assert (result.status, result.err[:6]) == (2, "aicd: ")
    assert "Traceback" not in result.err
