"""Ask for each answer that a folder still lacks, and keep it as soon as it comes."""

import asyncio
import re
from collections import Counter
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryFile
from textwrap import shorten
from typing import NamedTuple

import attrs

from aicd.core.errors import InputError
from aicd.core.events import note, progress
from aicd.output.files import remove, replacing, write_json
from aicd.scan.answers.endpoint import CallError, Endpoint
from aicd.scan.answers.prompts import prompt
from aicd.scan.answers.replies import source_files

RECORD = "answer.json"


class _Request(NamedTuple):
    model: str
    number: int
    folder: Path


class Outcome(NamedTuple):
    written: int
    kept: int
    """How many of the wanted answers were there before."""
    missing: int


@attrs.define(kw_only=True)
class Collector:
    endpoint: Endpoint
    assignment: str
    folder: Path
    language: str | None = None
    max_tokens: int | None = None
    temperature: float | None = None
    _given_up: set[str] = attrs.field(init=False, factory=set)
    _codes: Counter[tuple[str, ...]] = attrs.field(init=False, factory=Counter)

    def collect(self, models: Sequence[str], count: int, at_once: int) -> Outcome:
        """`count` answers from each model, each in a folder of its own."""
        names = _folder_names(models)
        wanted = [
            _Request(model, number, self.folder / f"{name}-{prompt('', number).style}-{number + 1:02}")
            for number in range(count)
            for model, name in names.items()
        ]
        self._prepare_folder()
        missing = [request for request in wanted if not request.folder.exists()]
        if missing:
            note(f"Sending the assignment to {self.endpoint.origin}. Answers to get: {len(missing):,}.")
        with progress("Asking", len(missing)) as advance:
            asyncio.run(self._ask_all(missing, at_once, advance))
        if repeats := self._codes.total() - len(self._codes):
            note(f"Answers that repeat another: {repeats:,}. A higher --temperature would vary them.", warning=True)
        written = self._codes.total()
        return Outcome(written, len(wanted) - len(missing), len(missing) - written)

    @property
    def _digest(self) -> str:
        return sha256(self.assignment.encode(errors="replace")).hexdigest()

    def _prepare_folder(self) -> None:
        """Fail before any call is paid for."""
        if self.folder.exists() and not self.folder.is_dir():
            raise InputError(f"{self.folder} is a file. Name a folder for the answers.")
        self.folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=self.folder).close()
        for draft in self.folder.glob(".*-[0-9][0-9]*.????????.tmp"):
            remove(draft)
        for record in self.folder.glob(f"*/{RECORD}"):
            if self._digest not in record.read_text(encoding="utf-8", errors="replace"):
                raise InputError(
                    f"{self.folder} holds answers to another task, starter code or language. Name another folder."
                )

    async def _ask_all(self, requests: list[_Request], at_once: int, advance: Callable[[int], None]) -> None:
        waiting = iter(requests)

        async def work() -> None:
            for request in waiting:
                if request.model not in self._given_up:
                    await self._ask(request)
                advance(1)

        try:
            await asyncio.gather(*(work() for _ in range(at_once)))
        finally:
            await self.endpoint.close()

    async def _ask(self, request: _Request) -> None:
        style, text = prompt(self.assignment, request.number)
        try:
            reply = await self.endpoint.ask(request.model, text, self.max_tokens, self.temperature)
        except CallError as error:
            note(f"{request.model}: {error}", warning=True)
            self._given_up.update([request.model] if error.is_lasting else [])
            return
        files = source_files(reply.text, self.language)
        if reply.is_cut_off:
            note(f"{request.folder.name}: the reply was cut off. See --max-tokens.", warning=True)
        if not files:
            said = shorten(reply.text, 100, placeholder=" …")
            note(f"{request.folder.name}: the reply has no code in a language that aicd reads: {said!r}", warning=True)
            return
        with replacing(request.folder) as draft:
            draft.mkdir()
            for name, code in files.items():
                (draft / name).write_text(code, encoding="utf-8", errors="replace")
            record = {
                "model": request.model,
                "style": style,
                "time": datetime.now(UTC).isoformat(timespec="seconds"),
                "assignment_sha256": self._digest,
                "cut_off": reply.is_cut_off,
                "prompt": text,
                "reply": reply.text,
            }
            write_json(draft / RECORD, record)
        self._codes[tuple(files.values())] += 1


def _folder_names(models: Sequence[str]) -> dict[str, str]:
    names = {model: re.sub(r"[^a-z\d.]+", "-", model.lower()).strip("-.")[-80:] for model in models}
    if not all(names.values()):
        raise InputError("--model needs a model's name, as the server lists it.")
    if len(set(names.values())) < len(names):
        raise InputError("Two --model names differ only in case or punctuation. Give each its own -o folder.")
    return names
