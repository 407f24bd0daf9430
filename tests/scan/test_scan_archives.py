import io
import tarfile
import tempfile
from pathlib import Path

import pytest

import aicd
from aicd.scan.read import limits


def tarred(files):
    with tarfile.open(fileobj=(data := io.BytesIO()), mode="w:gz") as archive:
        for name, text in files.items():
            info = tarfile.TarInfo(name)
            info.size, info.linkname = len(text or ""), "a.py"
            info.type = tarfile.REGTYPE if text else tarfile.SYMTYPE
            archive.addfile(info, io.BytesIO((text or "").encode()))
    return data.getvalue()


def test_archives_inside_archives_are_read(write, scan, code, zipped):
    inner = {"s1.ZIP": zipped({"a.py": code.machine()}), "s2.tar.gz": tarred({"./a.py": code.human(), "b.py": None})}
    write({"all.zip": zipped(inner | {"s3.zip": b"PK no", "s4.zip": zipped({}), "s5.rar": b"Rar!"})})
    assert {path: (it.submission, (it.reason or it.verdict).split(":")[0]) for path, it in scan("all.zip").items()} == {
        "all.zip/s1.ZIP/a.py": ("s1", "likely-machine"),
        "all.zip/s2.tar.gz/a.py": ("s2", "likely-human"),
        "all.zip/s2.tar.gz/b.py": ("s2", "a link, which is not followed"),
        "all.zip/s3.zip": ("s3", "a damaged archive"),
        "all.zip/s4.zip": ("s4", "an empty archive"),
        "all.zip/s5.rar": ("s5", "an archive that can't be opened"),
    }


def test_no_member_reaches_the_disk(write, scan, code, zipped, tmp_path, monkeypatch):
    names = ["../../up.py", f"{tmp_path}/absolute.py", "..\\back.py"]
    write({"a.zip": zipped(dict.fromkeys(names, code.human())), "deep/temporary/": ""})
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "deep" / "temporary"))
    assert [file.verdict for file in scan("a.zip").values()] == ["likely-human"] * 3
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["a.zip", "deep", "temporary"]


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
def test_names_without_the_unicode_flag_are_read(write, scan, code, zipped, encoding):
    name = "第一组学生的作业文件"
    raw = name.encode(encoding)
    write({"a.zip": zipped({"N" * len(raw) + ".py": code.human()}).replace(b"N" * len(raw), raw)})
    assert list(scan("a.zip")) == [f"a.zip/{name}.py"]


def test_a_password_is_the_reason(write, scan, code, zipped):
    data = bytearray(zipped({"a.py": code.human()}))
    data[data.index(b"PK\1\2") + 8] |= 1
    write({"a.zip": bytes(data)})
    assert scan("a.zip")["a.zip/a.py"].reason == "protected by a password"


@pytest.mark.parametrize(("limit", "message"), [("ARCHIVE_BYTES", "unpacks to more"), ("ARCHIVE_FILES", "holds more")])
def test_a_named_archive_past_a_limit_is_refused(write, scan, code, zipped, monkeypatch, limit, message):
    files = {f"{number}.py": code.human() for number in range(5)}
    write({"a.zip": zipped(files), "a.tgz": tarred(files)})
    monkeypatch.setattr(limits, limit, 3)
    for name in ("a.zip", "a.tgz"):
        with pytest.raises(aicd.InputError, match=message):
            scan(name)


def test_an_archive_that_packs_too_well_is_refused(write, scan, zipped, monkeypatch):
    write({"a.zip": zipped({"a.py": "x = 1\n" * 100_000})})
    monkeypatch.setattr(limits, "BYTES_AT_ANY_RATIO", 1000)
    with pytest.raises(aicd.InputError, match="past the limits"):
        scan("a.zip")


def test_one_student_past_a_limit_costs_no_other(write, scan, code, zipped, monkeypatch):
    nested = zipped({"a.py": code.human()})
    for _ in range(limits.ARCHIVE_DEPTH):
        nested = zipped({"again.zip": nested})
    large = zipped({"a.py": "#" * 20_000})
    write({"all.zip": zipped({"s1.zip": large, "s2.zip": nested, "s3.zip": zipped({"a.py": code.human()})})})
    monkeypatch.setattr(limits, "INNER_ARCHIVE_BYTES", 10_000)
    reasons = {file.submission: file.reason for file in scan("all.zip").values()}
    assert "unpacks to more than" in reasons["s1"]
    assert "nested more than 4 deep" in reasons["s2"]
    assert reasons["s3"] is None


def test_many_installed_packages_are_one_record(write, scan, code, zipped):
    packages = {f"s1/node_modules/p/{number}.js": "" for number in range(150)}
    write({"all.zip": zipped(packages | {"s1/a.js": code.human(), "s2/a.js": code.human()})})
    files = scan("all.zip")
    assert len(files) == 3
    assert files["all.zip/s1/node_modules/"].reason == "installed packages: 150 files"


def test_a_damaged_archive_that_was_named_is_bad_input(scan):
    Path("a.zip").write_bytes(b"no archive")
    with pytest.raises(aicd.InputError, match="a damaged archive"):
        scan("a.zip")
