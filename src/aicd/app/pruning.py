"""Remove and edit files by path, including files inside nested archives."""

import shutil
import tarfile
import zipfile
from collections.abc import Callable, Mapping
from io import BytesIO
from pathlib import Path, PurePosixPath
from tempfile import TemporaryFile
from typing import IO

from aicd.output.files import replacing
from aicd.scan.read import limits
from aicd.scan.read.entries import archive_suffix, as_text
from aicd.scan.read.zip_names import member_names

_LOCKED_FLAG, _UTF8_FLAG = 0x1, 0x800
_COMPRESSION = {".tar.gz": "gz", ".tgz": "gz", ".tar.bz2": "bz2", ".tar.xz": "xz"}


class _KeptName(zipfile.ZipInfo):
    """A member whose name keeps its bytes. `zipfile` would recode one that is not in UTF-8, and so garble it."""

    __slots__ = ()

    def _encodeFilenameFlags(self) -> tuple[bytes, int]:
        return self.orig_filename.encode("utf-8" if self.flag_bits & _UTF8_FLAG else "cp437"), self.flag_bits


class Pruner:
    """Removes the `doomed` paths and applies the `edits`. Paths continue into archives, as a scan's do."""

    def __init__(
        self, doomed: set[PurePosixPath], edits: Mapping[PurePosixPath, Callable[[bytes], bytes]], encoding: str | None
    ) -> None:
        self._doomed, self._edits, self._encoding = doomed, edits, encoding
        self._on_the_way = {it for path in (*doomed, *edits) for it in (path, *path.parents)}

    def prune(self, item: Path) -> None:
        path = _scan_path(PurePosixPath("/"), item.as_posix())
        if path in self._doomed:
            shutil.rmtree(item) if item.is_dir() and not item.is_symlink() else item.unlink()
        elif item.is_symlink() or not (path in self._on_the_way or item.name == "__MACOSX"):
            return
        elif item.is_dir():
            for inner in list(item.iterdir()):
                self.prune(inner)
        elif not item.name.startswith("._"):
            with replacing(item) as draft, item.open("rb") as old, draft.open("w+b") as new:
                shutil.copymode(item, draft)
                self._rewrite(path, old, new)

    def _rewrite(self, path: PurePosixPath, old: IO[bytes], new: IO[bytes]) -> None:
        if path in self._edits:
            new.write(self._edits[path](old.read()))
            return
        is_tar = tarfile.is_tarfile(old)
        old.seek(0)
        (self._rewrite_tar if is_tar else self._rewrite_zip)(path, old, new)

    def _rewritten(self, path: PurePosixPath, member: IO[bytes]) -> bytes:
        with TemporaryFile() as old, BytesIO() as new:
            shutil.copyfileobj(member, old)
            old.seek(0)
            self._rewrite(path, old, new)
            return new.getvalue()

    def _is_doomed(self, path: PurePosixPath) -> bool:
        return not self._doomed.isdisjoint((path, *path.parents))

    def _needs_rewriting(self, path: PurePosixPath, name: str) -> bool:
        is_a_file = not (name.endswith("/") or "__MACOSX" in name or PurePosixPath(name).name.startswith("._"))
        return is_a_file and (path in self._edits or (path in self._on_the_way and bool(archive_suffix(name))))

    def _rewrite_zip(self, archive: PurePosixPath, old: IO[bytes], new: IO[bytes]) -> None:
        """Rewrite a zip. Untouched members are copied byte for byte, so even a locked or damaged one is kept."""
        with zipfile.ZipFile(old) as source, zipfile.ZipFile(new, "w", zipfile.ZIP_DEFLATED) as target:
            members = source.infolist()
            starts = sorted({it.header_offset for it in members})
            ends = dict(zip(starts, [*starts[1:], source.start_dir], strict=True))
            target.comment = source.comment
            for info, name in zip(members, member_names(members, self._encoding), strict=True):
                name = name.replace("\\", "/")
                if self._is_doomed(path := _scan_path(archive, name)):
                    continue
                if self._needs_rewriting(path, name) and not info.flag_bits & _LOCKED_FLAG:
                    target.writestr(name, self._rewritten(path, source.open(info)))
                    continue
                old.seek(info.header_offset)
                size, info.header_offset = ends[info.header_offset] - info.header_offset, new.tell()
                for done in range(0, size, limits.MEGABYTE):
                    new.write(old.read(min(limits.MEGABYTE, size - done)))
                info.__class__ = _KeptName
                target.filelist.append(info)
                target.start_dir = new.tell()

    def _rewrite_tar(self, archive: PurePosixPath, old: IO[bytes], new: IO[bytes]) -> None:
        mode = f"w:{_COMPRESSION.get(archive_suffix(archive.name), '')}"
        with tarfile.open(fileobj=old) as source, tarfile.open(fileobj=new, mode=mode) as target:  # type: ignore[call-overload]
            for info in source:
                if self._is_doomed(path := _scan_path(archive, info.name)):
                    continue
                content = source.extractfile(info) if info.isfile() else None
                if content and self._needs_rewriting(path, info.name):
                    data = self._rewritten(path, content)
                    content, info.size = BytesIO(data), len(data)
                    info.pax_headers = {key: it for key, it in info.pax_headers.items() if key != "size"}
                target.addfile(info, content)


def _scan_path(start: PurePosixPath, name: str) -> PurePosixPath:
    """Return the path that a scan gives this name. A macOS `._` metadata file gets the path of its own file."""
    parts = [it for it in as_text(name).split("/") if it not in ("", ".", "..")]
    shadows = [it.removeprefix("._") for it in parts if it != "__MACOSX"]
    return start.joinpath(*shadows)
