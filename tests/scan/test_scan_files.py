import io
import os
import sys
from pathlib import Path
from random import Random

import pytest

import aicd
from aicd.scan import Span, scan_paths
from aicd.scan.read import limits


def test_each_file_gets_a_verdict_or_a_reason(write, scan, code):
    write(
        {
            "MINE.PY": code.human(),
            "theirs.py": code.machine(),
            "broken.py": code.human() + "def ((( '''",
            "empty.py": "",
            "tiny.c": "int x;\n",
            "notes.txt": code.machine(),
            "binary.py": bytes(range(256)) * 8,
            "huge.py": "x = 1\n" * (limits.SOURCE_BYTES // 5),
        }
    )
    files = scan()
    assert {path: (file.verdict, file.reason) for path, file in files.items()} == {
        "MINE.PY": ("likely-human", None),
        "theirs.py": ("likely-machine", None),
        "broken.py": ("likely-human", None),
        "empty.py": ("skipped", "empty"),
        "tiny.c": ("skipped", "too short to judge: 1 of the 10 lines needed"),
        "notes.txt": ("skipped", "not in a supported language"),
        "binary.py": ("skipped", "binary, or in an unknown encoding: see --encoding"),
        "huge.py": ("skipped", "too large: the limit is 1 MB"),
    }
    assert all((file.score is None) == (file.verdict == "skipped") for file in files.values())


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize(
    ("encoding", "comment"),
    [
        *(
            (it, "durée de l'opération, déjà vérifiée")
            for it in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252")
        ),
        ("gbk", "计算所有学生的平均成绩并返回结果"),
        ("utf-8", "→ ✓"),
    ],
)
def test_the_detector_sees_the_same_text_however_it_was_saved(write, scan, code, detector, encoding, comment, line_end):
    text = f"# {comment}\n{code.human()}"
    write({"a.py": text.replace("\n", line_end).encode(encoding)})
    scan("a.py")
    assert detector.seen == [text]


@pytest.mark.parametrize("comment", ["✓", "x\u200b"])
def test_valid_utf8_with_a_single_symbol_is_not_read_as_windows_1252(code, comment):
    text = f"# {comment}\n{code.human()}"
    assert aicd.decode_source(text.encode()) == text


def test_an_encoding_can_be_named(write, scan, code, detector):
    write({"a.py": (text := f"# привет\n{code.human()}").encode("cp1251")})
    scan("a.py", encoding="cp1251")
    assert detector.seen == [text]
    assert scan("a.py", encoding="utf-8")["a.py"].verdict == "likely-human"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"encoding": "runes"}, "Unknown text encoding"),
        ({"language": "cobol"}, "unknown language"),
        ({"group": "("}, "--group takes"),
        ({"group": "folders"}, "--group takes"),
        ({"templates": "missing"}, "no file or folder"),
        ({"templates": "notes.txt"}, "holds no source code"),
    ],
)
def test_bad_options_are_refused(write, scan, options, message):
    write({"notes.txt": "text"})
    with pytest.raises(aicd.InputError, match=message):
        scan(**options)


def test_links_pipes_and_odd_names_are_listed(write, scan, code):
    write({"main.py": code.human(), os.fsdecode(b"caf\xe9.py"): code.human(), "a\nb [x].py": code.human()})
    write({"__MACOSX/._main.py": b"\0\5", "._main.py": b"\0\5", ".DS_Store": b"\0"})
    Path("loop").symlink_to(".")
    Path("dangling.py").symlink_to("nowhere")
    os.mkfifo("pipe.py")
    assert {path: file.reason for path, file in scan().items()} == {
        "main.py": None,
        "caf\\xe9.py": None,
        "a\nb [x].py": None,
        "loop": "a link, which is not followed",
        "dangling.py": "a link, which is not followed",
        "pipe.py": "not a regular file",
    }


def test_unreadable_files_and_folders_are_listed(write, scan, code, monkeypatch):
    def refusing(real):
        def call(path, *arguments, **options):
            if "locked" in str(path):
                raise PermissionError(13, "Permission denied")
            return real(path, *arguments, **options)

        return call

    write({"main.py": code.human(), "locked.py": code.human(), "locked/a.py": code.human()})
    monkeypatch.setattr(Path, "open", refusing(Path.open))
    monkeypatch.setattr(os, "scandir", refusing(os.scandir))
    denied = "unreadable: Permission denied"
    assert {path: file.reason for path, file in scan().items()} == {
        "main.py": None,
        "locked.py": denied,
        "locked/": denied,
    }


def test_a_file_named_twice_counts_once(write, scan, code):
    write({"src/a.py": code.human()})
    assert list(scan("src", "src/a.py", Path("src").resolve())) == ["src/a.py"]


def test_standard_input_is_read_and_its_language_guessed(scan, code, notebook, monkeypatch):
    for text in (code.machine(), notebook(code.machine())):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode("utf-16"))))
        file = scan("-")["-"]
        assert (file.language, file.verdict, file.lines) == ("python", "likely-machine", 12)


def test_a_notebook_has_spans_in_its_cells(write, scan, code, notebook):
    cells = ("%matplotlib inline\n" + code.human("a", 30), "%%bash\nls polished\n", "!pip list\n" + code.machine())
    write({"work.IPYNB": notebook(*cells), "r.ipynb": notebook(code.human(), language="R"), "cut.ipynb": '{"cells": ['})
    files = scan()
    assert (files["work.IPYNB"].lines, files["work.IPYNB"].spans) == (42, (Span(2, 13, 0.98, cell=4),))
    assert files["r.ipynb"].reason == "not in a supported language"
    assert files["cut.ipynb"].reason == "a damaged notebook"


def test_a_project_skips_what_is_not_its_work(write, scan, code):
    names = ["main.py", "vendor/a.py", "a.min.js", "out/a.py", "src/skip.py", "src/keep.py", "api/a.py", "dist/ours.py"]
    write(dict.fromkeys([*names, "old/a.py"], code.machine()))
    write(
        {
            ".gitignore": "out/\nsrc/*.py\n!out/a.py\n\\\n",
            "src/.gitignore": "!keep.py\r\n".encode("utf-8-sig"),
            ".gitattributes": "api/** linguist-generated=true\ndist/* -linguist-generated\n",
            "tool.go": "// Code generated by stringer. DO NOT EDIT.\n" + code.machine(),
            "yarn.lock": "",
        }
    )
    reasons = {path: file.reason for path, file in scan(exclude=["old"]).items() if ".git" not in path}
    assert reasons == {
        **dict.fromkeys(["main.py", "src/keep.py", "dist/ours.py"]),
        **dict.fromkeys(["out/a.py", "src/skip.py"], "ignored by .gitignore"),
        "vendor/a.py": "vendored code",
        "a.min.js": "minified code",
        "api/a.py": "marked linguist-generated in .gitattributes",
        "tool.go": "generated by a tool",
        "yarn.lock": "lock file",
        "old/a.py": "left out by --exclude",
    }
    assert sum(file.verdict == "likely-machine" for file in scan(everything=True).values()) == 10


def test_a_subfolder_obeys_its_repository_unless_it_is_ignored_itself(git, write, scan, code):
    write({".gitignore": "*_old.py\nvendor/\n", "src/a_old.py": code.human(), "vendor/b.py": code.human()})
    assert scan("src")["src/a_old.py"].reason == "ignored by .gitignore"
    assert scan("vendor")["vendor/b.py"].verdict == "likely-human"


@pytest.mark.parametrize(
    ("pattern", "left"), [("*.js", "ac"), ("old/", "bc"), ("repo/old", "bc"), ("./repo/*.py", "ab"), ("repo", "abc")]
)
def test_exclude_counts_from_the_scanned_folder_or_the_current_one(write, scan, code, pattern, left):
    write(dict.fromkeys(["old/a.py", "b.js", "c.py"], code.human()), "repo")
    assert sorted(Path(path).stem for path, it in scan("repo", exclude=pattern).items() if it.lines) == list(left)


def test_exclude_takes_an_absolute_path(write, scan, code, tmp_path):
    write(dict.fromkeys(["old/a.py", "b.py"], code.human()), "repo")
    files = scan(tmp_path / "repo", exclude=[str(tmp_path / "repo" / "old"), tmp_path.name])
    assert [path for path, file in files.items() if file.lines] == ["repo/b.py"]


def test_an_uncalibrated_detector_scores_and_never_flags(write, code, uncalibrated):
    write({"a.py": code.machine(lines=60)})
    (file,) = scan_paths("a.py", uncalibrated).files
    assert (file.verdict, file.score, file.spans) == ("uncertain", 0.98, ())


def test_no_bytes_abort_a_scan(write, scan, code, notebook, zipped):
    random = Random(0)
    originals = {
        "py": code.human().encode(),
        "ipynb": notebook(code.human()).encode(),
        "zip": zipped({"a.py": code.human()}),
    }
    for number in range(300):
        suffix, data = random.choice(list(originals.items()))
        damaged = bytearray(data[: random.choice([len(data), random.randrange(1, len(data))])])
        for _ in range(random.randrange(4)):
            damaged[random.randrange(len(damaged))] = random.randrange(256)
        write({f"s{number}/work.{suffix}": bytes(damaged)})
    files = scan(group="1").values()
    assert len({file.submission for file in files}) == 300
    assert all(file.reason if file.verdict == "skipped" else file.score for file in files)
