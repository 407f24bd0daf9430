import os
import subprocess
import sys
from pathlib import Path

import pytest

import aicd
from aicd.core import parallel


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr(parallel, "_core_count", lambda: 2)


def test_results_keep_their_order_and_workers_are_used_again():
    def work(number):
        print("This must not reach the pipe.")
        return number, os.getpid()

    first, second = (list(parallel.map_in_workers(work, range(50), 2)) for _ in range(2))
    assert [number for number, _ in first] == [number for number, _ in second] == list(range(50))
    workers = {pid for _, pid in first + second}
    assert len(workers) == 2
    assert os.getpid() not in workers


def test_a_slow_reader_holds_up_the_batches():
    batches = iter(range(1000))
    results = parallel.map_in_workers(abs, batches, 2)
    next(results)
    results.close()
    assert next(batches) <= 10


def test_a_workers_error_is_raised_as_it_was():
    def work(_):
        raise aicd.SettingError("size", "is too large")

    with pytest.raises(aicd.SettingError, match="size: is too large"):
        list(parallel.map_in_workers(work, range(3), 2))


def test_a_script_needs_no_main_guard():
    Path("script.py").write_text(
        "import os, aicd\nfrom aicd.core import parallel\n"
        "parallel.MIN_PARALLEL_CHARACTERS, parallel._core_count = 0, lambda: 2\n"
        "def where(rows): return os.getpid()\n"
        "print(os.getpid() in list(aicd.map_batches(where, aicd.Rows({'code': ['x'] * 3000}), 'Testing')))\n"
    )
    done = subprocess.run([sys.executable, "script.py"], capture_output=True, text=True, timeout=60)
    assert (done.stdout, done.stderr) == ("False\n", "")
