import runpy
import sys
from importlib.metadata import EntryPoint
from pathlib import Path

import pytest

import aicd
from aicd import testing
from aicd.core import registry


@pytest.fixture
def install(monkeypatch):
    """Installs a format called `mine`, from an entry point's target or from the members of its class."""

    def run(target="aicd_mine:Mine", **members):
        members = {"__module__": "aicd_mine", "suffixes": (".mine",), "write": lambda *_: None} | members
        monkeypatch.setitem(sys.modules, "aicd_mine", module := type(sys)("aicd_mine"))
        module.Mine = type("Mine", (aicd.Format,), members)
        real, entry = registry.entry_points, EntryPoint("mine", target, "aicd.formats")
        monkeypatch.setattr(registry, "entry_points", lambda kind: (*real(kind), *[entry] * (kind == "format")))
        Path("a.py").write_text("x = 1\n")
        return module.Mine

    return run


def test_a_new_format_conforms_and_is_found_by_name_and_by_suffix(command, monkeypatch, install):
    assert "aicd scan FOLDER --format my_list" in command("new-plugin", "format", "my-list").out
    monkeypatch.syspath_prepend("aicd-my-list/src")
    install("aicd_my_list:MyList")
    testing.check_component(runpy.run_path("aicd-my-list/tests/test_my_list.py")["MyList"]())
    assert "format mine (aicd_my_list)" in command("plugins").out
    written = command("scan", "a.py", "--format", "mine").out
    assert written.startswith("a.py: skipped\n")
    command("scan", "a.py", "-o", "out.MY_LIST.txt")
    assert Path("out.MY_LIST.txt").read_text() == written


@pytest.mark.parametrize(
    ("members", "option", "message"),
    [
        ({}, "--format=htlm", "html"),
        ({"target": "aicd_absent:Mine"}, "--format=mine", "'mine' of aicd_absent failed to load"),
        ({"target": "aicd_absent:Mine"}, "-oout.mine", "'mine' of aicd_absent failed to load"),
        ({"write": aicd.Format.write}, "--format=mine", "lacks the method write"),
        ({"suffixes": ".mine"}, "-oout.mine", "where a tuple such as"),
        ({"suffixes": (".csv",)}, "-oout.csv", "fits the formats csv and mine"),
    ],
)
def test_a_bad_format_is_refused_before_the_scan(command, install, members, option, message):
    install(**members)
    result = command("scan", "no-such-folder", option)
    assert result.status == 2
    assert message in result.err


def test_a_format_that_does_not_load_leaves_the_others_working(command, install):
    install("aicd_absent:Mine")
    assert command("scan", "a.py", "-o", "out.csv").status == 0
    assert Path("out.csv").read_text().startswith("path,")


def test_a_format_that_fails_is_named_and_leaves_no_file(command, install):
    install(write=lambda self, scan, out: out.write("half") / 0)
    result = command("scan", "a.py", "-o", "out.mine")
    assert result.status == 2
    assert "The format 'mine' of aicd_mine failed in" in result.err
    assert not Path("out.mine").exists()


@pytest.mark.parametrize(
    ("write", "check"),
    [
        (lambda self, scan, out: out.write("fine"), "reports_the_flagged_file"),
        (lambda self, scan, out: print(scan.subject), "writes_only_to_its_file"),
        (lambda self, scan, out: out.write(scan.files[0].path), "escapes_control_characters"),
    ],
)
def test_a_check_catches_its_fault(install, write, check):
    with pytest.raises(AssertionError):
        getattr(testing.reporting, check)(install(write=write)())


def test_a_check_catches_a_format_that_needs_a_file(install):
    with pytest.raises(IndexError):
        testing.reporting.takes_odd_scans(install(write=lambda self, scan, out: out.write(scan.files[0].path))())


def test_a_check_catches_a_suffix_without_its_dot(install):
    with pytest.raises(AssertionError):
        testing.reporting.has_valid_suffixes(install(suffixes=("mine",))())
