import errno
import io
import pickle
import struct
import tempfile
import zipfile
import zlib
from pathlib import Path

import pytest

import aicd
from aicd.scan import Span, by_submission, scan_paths
from aicd.scan.read import limits
from aicd.scan.read.documents import NoCodeError, decode
from aicd.scan.read.entries import Entry
from aicd.scan.read.scratch import scratch_space

COMMENTS = {
    "cp932": "学生の平均点を計算して、その結果を返します",
    "cp1251": "вычисляет средний балл всех студентов и возвращает результат",
    "euc-kr": "모든 학생의 평균 점수를 계산하고 결과를 반환합니다",
    "big5": "計算所有學生的平均成績並且傳回這個結果",
    "cp1254": "bütün öğrencilerin not ortalamasını döndürür, başka bir şey değil",  # noqa: RUF001
}


@pytest.mark.parametrize("encoding", COMMENTS)
def test_code_pages_are_detected(encoding):
    text = f"# {COMMENTS[encoding]}\ntotal = 0\n"
    assert aicd.decode_source(text.encode(encoding)) == text


@pytest.mark.parametrize("saved_as", ["utf-8", "utf-8-sig", "utf-16", "shift_jis"])
def test_a_named_encoding_leaves_unicode_files_alone(saved_as):
    text = f"# {COMMENTS['cp932']}\n"
    assert aicd.decode_source(text.encode(saved_as), "shift_jis") == text


@pytest.mark.parametrize(
    "start", [b"# \x81\x8d\x8f\xff\n", b"# \xe3\x81\n", b"BMI = 1\n", b"x = '" + b"\x1b" * 50 + b"'\n"]
)
@pytest.mark.parametrize("encoding", [None, "shift_jis"])
def test_odd_bytes_lose_no_file(write, scan, code, start, encoding):
    write({"a.py": start + code.human().encode()})
    assert scan("a.py", encoding=encoding)["a.py"].lines == 13


@pytest.mark.parametrize(
    ("encoding", "named", "name"),
    [
        ("cp866", None, "Первая лабораторная работа"),
        ("cp932", None, "はじめての課題の提出"),
        ("cp949", None, "첫번째 과제 제출"),
        ("cp850", None, "Übung für Anfänger"),
        ("cp866", "cp1251", "Ян"),
        ("gbk", "gbk", "李"),
    ],
)
def test_zip_names_in_a_code_page_are_read(write, scan, zipped, encoding, named, name):
    raw = name.encode(encoding)
    write({"a.zip": zipped({"N" * len(raw) + ".py": ""}).replace(b"N" * len(raw), raw)})
    assert list(scan("a.zip", encoding=named)) == [f"a.zip/{name}.py"]


@pytest.mark.parametrize(("checked", "expected"), [(b"__.py", "李明.py"), (b"renamed since", "__.py")])
def test_a_zips_unicode_path_is_used_unless_it_is_stale(scan, checked, expected):
    member, field = zipfile.ZipInfo("__.py"), struct.pack("<BL", 1, zlib.crc32(checked)) + "李明.py".encode()
    member.extra = struct.pack("<HH", 0x7075, len(field)) + field
    with zipfile.ZipFile("a.zip", "w") as archive:
        archive.writestr(member, "")
    assert list(scan("a.zip")) == [f"a.zip/{expected}"]


@pytest.mark.parametrize(
    "magic", ["%%file a.py", "%%writefile -a a.py", "%%python", "%%memit", "%%script python3", "%%anything -x"]
)
def test_python_under_a_cell_magic_is_judged(write, scan, code, notebook, magic):
    write({"a.ipynb": notebook(f"{magic}\n{code.machine()}")})
    assert [file.spans for file in scan().values()] == [(Span(2, 13, 0.98, cell=2),)]


def test_each_language_of_a_notebook_has_a_record(write, scan, code, notebook):
    cells = (code.human(), f"%%writefile a.cpp\n{code.machine()}", "%%bash\nls\n", "%%writefile a.txt\nwords")
    write({"a.ipynb": notebook(*cells)})
    assert {path: (file.language, file.reason or file.verdict) for path, file in scan().items()} == {
        "a.ipynb": ("python", "likely-human"),
        "a.ipynb#cpp": ("cpp", "likely-machine"),
        "a.ipynb#bash": ("bash", "not in a supported language"),
        "a.ipynb#txt": ("txt", "not in a supported language"),
    }


@pytest.mark.parametrize(
    ("name", "page", "language"),
    [
        ("a.Rmd", "# T\n````\n```{python}\nshown\n```\n````\n```{python one, echo=FALSE}\n%s```\ntext\n", "python"),
        ("a.qmd", "---\r\n---\r\n```python\r\nshown\r\n```\r\n```{python}\r\n#| echo: false\r\n%s```\r\n", "python"),
        (
            "a.vue",
            '<p/>\n<!--\n<script>\nold\n</script>\n-->\n<script lang="ts" generic="A<B>">\n%s</script>',
            "typescript",
        ),
        ("a.svelte", '<script src="a.js" />\n\n\n\n\n\n<script>\n%s</script>\n<style>p {}</style>\n', "javascript"),
    ],
)
def test_code_in_a_page_keeps_its_line_numbers(write, scan, code, detector, name, page, language):
    write({name: page % code.machine()})
    (file,) = scan().values()
    assert (file.language, file.lines, file.spans) == (language, 12, (Span(8, 19, 0.98),))


def test_a_language_is_judged_only_by_a_detector_that_knows_it(write, scan, code, notebook, detector):
    write({"a.Rmd": f"```{{r}}\n{code.human()}```\n", "b.ipynb": notebook(code.human(), language="R")})
    assert {file.reason for file in scan().values()} == {"not in a supported language"}
    detector.settings.languages = ("r",)
    assert {(file.language, file.lines) for file in scan().values()} == {("r", 12)}


def test_copies_count_once(write, detector, code, notebook, zipped):
    work, old = notebook(code.machine()), notebook(code.machine("old"))
    files = {
        "s1": {"a.ipynb": work, ".ipynb_checkpoints/a-checkpoint.ipynb": old},
        "s2": {".ipynb_checkpoints/a-checkpoint.ipynb": work},
        "s3": {"a.ipynb": work, "a (1).ipynb": work, "all.zip": zipped({"a.ipynb": work})},
        "s4": {"a.py": code.machine(), ".history/a_20240102100000.py": code.machine("old")},
    }
    for student, own in files.items():
        write(own, f"class/{student}")
    result = scan_paths("class", detector)
    assert [(it.judged_files, it.flagged_files) for it in by_submission(result)] == [(1, 1)] * 4
    assert {file.reason for file in result.files if file.lines} == {None}


@pytest.mark.parametrize("data", [list(range(2000)), {f"k{n}": "a; b" for n in range(900)}, "x; " * 900])
def test_a_long_line_of_data_is_not_minified_code(write, scan, code, data):
    write({"a.py": f"DATA = {data!r};\n{code.human()}"})
    assert scan()["a.py"].verdict == "likely-human"


@pytest.mark.parametrize("name", ["main.py.txt", "Main.PY.TXT", "main.py-1.txt", "main.py (1)", "C#/main.py.txt"])
def test_an_added_extension_hides_no_code(write, scan, code, name):
    write({name: code.human()})
    assert (scan()[name].language, scan()[name].lines) == ("python", 12)


@pytest.mark.parametrize("start", ['<?xml version="1.0"?>\n<!DOCTYPE TS>\n', "<!DOCTYPE TS>", "\ufeff\n", ""])
@pytest.mark.parametrize("handed_in", [False, True])
def test_qts_translations_are_not_typescript(write, scan, code, start, handed_in):
    write(
        {"de.ts": f'{start}<TS version="2.1">\n' + "<source>polished</source>\n" * 20, "a.ts": f"<T>x;\n{code.human()}"}
    )
    files = scan(handed_in=handed_in)
    assert (files["de.ts"].reason, files["a.ts"].lines) == ("not in a supported language", 13)


def test_one_students_large_archive_leaves_room_for_the_others(write, scan, code, zipped, monkeypatch):
    monkeypatch.setattr(limits, "BYTES_AT_ANY_RATIO", 200_000)
    works = {f"s{n}.zip": zipped({"a.py": code.human() + "\n" * 5000}) for n in (2, 3)}
    write({"all.zip": zipped({"s1.zip": zipped({"a.py": "#" * 199_000}), **works})})
    assert [file.lines for file in scan("all.zip").values()] == [0, 12, 12]
    monkeypatch.setattr(limits, "ARCHIVE_BYTES", 205_000)
    with pytest.raises(aicd.InputError, match="past the limits"):
        scan("all.zip")


@pytest.mark.parametrize("scanned", ["class", "class/s1.zip", "all.zip"])
def test_a_full_disk_ends_the_scan(write, scan, code, zipped, monkeypatch, scanned):
    class FullDisk(io.BytesIO):
        def write(self, data):
            raise OSError(errno.ENOSPC, "No space left on device")

    work = zipped({"a.py": code.machine()})
    write({"class/s1.zip": work, "all.zip": zipped({"s1.zip": work})})
    monkeypatch.setattr("aicd.scan.read.scratch.TemporaryFile", lambda **_: FullDisk())
    with pytest.raises(aicd.InputError, match="temporary folder: No space left"):
        scan(scanned)


def test_scratch_contents_have_no_name_and_reach_a_worker(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with scratch_space() as scratch:
        sent = [pickle.dumps(Entry("a.py", "a.py").holding(data, scratch)) for data in (b"one", b"two")]
        assert not list(tmp_path.iterdir())
    assert [pickle.loads(it).read() for it in sent] == [b"one", b"two"]


@pytest.mark.parametrize(
    ("name", "data", "unjudged"),
    [
        ("a.py", b"x = 1\n\0", True),
        ("a.ipynb", b"{", True),
        ("a.ipynb", b'{"cells": []}', False),
        ("a.vue", b"<p/>", False),
    ],
)
def test_a_reason_says_whether_code_went_unjudged(name, data, unjudged):
    with pytest.raises(NoCodeError) as reason:
        decode(name, data)
    assert reason.value.unjudged is unjudged


def test_no_result_holds_an_absolute_path(write, detector, code, tmp_path, monkeypatch):
    write({f"private/{it}/work/a.py": code.human() for it in ("x", "y")} | {"here/b.py": code.human()})
    monkeypatch.chdir("here")

    def paths(*names):
        return [file.path for file in scan_paths([tmp_path / name for name in names], detector).files]

    assert paths("private/x", "here") == ["x/work/a.py", "b.py"]
    assert paths("private/x/work", "private/y/work") == ["x/work/a.py", "y/work/a.py"]
    assert scan_paths(Path("../private/x"), detector).files[0].path == "../private/x/work/a.py"


def test_a_students_page_shows_no_folder_of_the_teachers(write, scan_command, code):
    write({f"suspects/{day}/{student}/a.py": code.machine() for day in ("early", "late") for student in ("s1", "s2")})
    scan_command(Path("suspects").resolve(), "--group", "2", "--submission", "suspects/late/s1", "-o", "one.html")
    page = Path("one.html").read_text()
    assert "s1/a.py" in page
    assert not any(word in page for word in ("suspects", "late/", "s2/"))
