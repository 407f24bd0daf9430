import runpy
import sys
from importlib.metadata import EntryPoint
from pathlib import Path

import attrs
import pytest

import aicd
from aicd import testing
from aicd.core import registry
from aicd.scan.find import finders


@pytest.fixture
def install(monkeypatch):
    def run(target):
        real, entry = registry.entry_points, EntryPoint("mine", target, "aicd.finders")
        monkeypatch.setattr(registry, "entry_points", lambda kind: (*real(kind), *[entry] * (kind == "finder")))
        finders._finders.cache_clear()

    yield run
    finders._finders.cache_clear()


@pytest.fixture
def finder_with(monkeypatch, install):
    """Installs a finder whose `find` is this function of the first document and the assignment."""

    def make(function):
        @attrs.define(kw_only=True, slots=False)
        class Mine(aicd.Finder):
            """Finds what the test says."""

            example = {"a.py": "x = 1"}  # noqa: RUF012

            def find(self, assignment):
                return [function(it, assignment) for it in aicd.documents_of(assignment.submissions)[:1]]

        Mine.__module__ = "aicd_mine"
        monkeypatch.setitem(sys.modules, "aicd_mine", type(sys)("aicd_mine"))
        sys.modules["aicd_mine"].Mine = Mine
        install("aicd_mine:Mine")
        return Mine()

    return make


def finding(document, lines=range(0), **fields):
    return aicd.Finding(**{"kind": "a", "label": "b", "description": "C."} | fields, place=aicd.Place(document, lines))


def test_a_new_finder_conforms_and_reaches_a_scan(command, monkeypatch, install):
    assert "aicd scan FOLDER" in command("new-plugin", "finder", "my-keys").out
    monkeypatch.syspath_prepend("aicd-my-keys/src")
    install("aicd_my_keys:MyKeys")
    testing.check_component(runpy.run_path("aicd-my-keys/tests/test_my_keys.py")["MyKeys"]())
    assert "finder mine (aicd_my_keys)" in command("plugins").out
    Path("a.py").write_text('import os\nkey = "YOUR_API_KEY_HERE"\n')
    assert "a.py, line 2: A placeholder for a key" in command("scan", "a.py").out


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda it, _: 1 / 0, "failed in `find`"),
        (lambda it, _: "text", "yielded a str"),
        (lambda it, _: finding(aicd.Document()), "in none of the submissions"),
        (lambda it, _: finding(it, range(5, 9)), "in none of the submissions"),
        (lambda it, _: finding(it, quote=None), "not a string"),
        (lambda it, _: finding(it, details={"a": {1}}), "not JSON serializable"),
    ],
)
def test_a_faulty_finder_is_named(command, finder_with, function, message):
    finder_with(function)
    Path("a.py").write_text("x = 1\n")
    result = command("scan", "a.py")
    assert result.status == 2
    assert "The finder 'mine' of aicd_mine" in result.err
    assert message in " ".join(result.err.split())


@pytest.mark.parametrize(
    ("function", "check"),
    [
        (lambda it, _: finding(it), "finds_the_same_in_any_order"),
        (lambda it, _: [], "finds_its_example"),
        (lambda it, _: finding(it), "passes_over_starter_code"),
        (lambda it, whole: finding(it, description=whole.submissions[-1].name), "names_no_other_student"),
        (lambda it, _: finding(it, quote=it.lines[0][0]), "takes_odd_files"),
    ],
)
def test_a_check_catches_its_fault(finder_with, function, check):
    with pytest.raises(AssertionError):
        getattr(testing.finding, check)(finder_with(function))
