"""Request each answer that a folder still lacks, and save it as soon as it arrives."""

import asyncio
import re
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryFile
from textwrap import shorten
from typing import NamedTuple

import attrs

from aicd.code.replies.files import source_files
from aicd.code.replies.thoughts import is_still_thinking
from aicd.core.errors import InputError
from aicd.core.events import note, progress
from aicd.output.files import remove
from aicd.scan.answers.endpoint import CallError, Endpoint
from aicd.scan.answers.prompts import Question, prompt
from aicd.scan.answers.saving import RECORD, save_answer

_DIGEST = re.compile(r'^ *"assignment_sha256": "(\w+)"', re.MULTILINE)


class _Request(NamedTuple):
    model: str
    number: int
    folder: Path


class Outcome(NamedTuple):
    written: int
    kept: int
    """The number of wanted answers that were already in the folder."""
    missing: int


@attrs.define(kw_only=True)
class Collector:
    endpoint: Endpoint
    question: Question
    folder: Path
    max_tokens: int | None = None
    temperature: float | None = None
    given_up: set[str] = attrs.Factory(set)
    """The models whose calls keep failing, and so are not asked again. A course's collectors share this set."""
    _codes: Counter[tuple[str, ...]] = attrs.field(init=False, factory=Counter)

    def collect(self, models: Sequence[str], count: int, at_once: int) -> Outcome:
        """Get `count` answers from each model, each in a folder of its own."""
        names = _folder_names(models)
        wanted = [
            _Request(model, number, self.folder / f"{name}-{prompt('', number).style}-{number + 1:02}")
            for number in range(count)
            for model, name in names.items()
        ]
        self.prepare_folder()
        missing = [request for request in wanted if not request.folder.exists()]
        if missing:
            note(f"Sending the assignment to {self.endpoint.origin}. Answers to get: {len(missing):,}.")
        with progress("Asking", len(missing)) as advance:
            asyncio.run(self._ask_all(missing, at_once, advance))
        if repeats := self._codes.total() - len(self._codes):
            note(f"Answers that repeat another: {repeats:,}. A higher --temperature would vary them.", warning=True)
        written = self._codes.total()
        return Outcome(written, len(wanted) - len(missing), len(missing) - written)

    def prepare_folder(self) -> None:
        """Create the folder and check that it can take these answers, before any request is paid for."""
        if self.folder.exists() and not self.folder.is_dir():
            raise InputError(f"{self.folder} is a file. Name a folder for the answers.")
        self.folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=self.folder).close()
        for draft in self.folder.glob(".*-[0-9][0-9]*.????????.tmp"):
            remove(draft)
        # A course's language is known only once work is handed in, so earlier answers may have been asked without it.
        own = {self.question.digest, self.question._replace(language=None).digest}
        for record in self.folder.glob(f"*/{RECORD}"):
            if not own.issuperset(_DIGEST.findall(record.read_text(encoding="utf-8", errors="replace"))):
                raise InputError(
                    f"{self.folder} holds answers to another task, starter code or language. "
                    "Move them away, or name another folder."
                )

    async def _ask_all(self, requests: list[_Request], at_once: int, advance: Callable[[int], None]) -> None:
        waiting = iter(requests)

        async def work() -> None:
            for request in waiting:
                if request.model not in self.given_up:
                    await self._ask(request)
                advance(1)

        async with self.endpoint.connected():
            await asyncio.gather(*(work() for _ in range(at_once)))

    async def _ask(self, request: _Request) -> None:
        style, text = prompt(self.question.text, request.number)
        try:
            reply = await self.endpoint.ask(request.model, text, self.max_tokens, self.temperature)
        except CallError as error:
            note(f"{request.model}: {error}", warning=True)
            self.given_up.update([request.model] if error.is_lasting else [])
            return
        is_only_thoughts = reply.is_cut_off and is_still_thinking(reply.text)
        files = {} if is_only_thoughts else source_files(reply.text, self.question.language)
        if reply.is_cut_off:
            note(f"{request.folder.name}: the reply was cut off. See --max-tokens.", warning=True)
        if not files:
            excerpt = shorten(reply.text, 100, placeholder=" …")
            note(
                f"{request.folder.name}: the reply has no code in a language that aicd reads: {excerpt!r}", warning=True
            )
            return
        record = {
            "model": request.model,
            "style": style,
            "assignment_sha256": self.question.digest,
            "cut_off": reply.is_cut_off,
            "prompt": text,
            "reply": reply.text,
        }
        save_answer(request.folder, files, record)
        self._codes[tuple(files.values())] += 1


def _folder_names(models: Sequence[str]) -> dict[str, str]:
    names = {model: re.sub(r"[^a-z\d.]+", "-", model.lower()).strip("-.")[-80:] for model in models}
    if not all(names.values()):
        raise InputError("--model needs a model's name, as the server lists it.")
    if len(set(names.values())) < len(names):
        raise InputError("Two --model names differ only in case or punctuation. Give each its own -o folder.")
    return names
