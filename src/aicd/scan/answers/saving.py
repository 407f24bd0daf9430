"""Save an AI answer as a folder with its source files and a record of where they came from."""

from collections.abc import Mapping
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from aicd.code.replies.files import source_files
from aicd.core.errors import InputError
from aicd.output.files import replacing, write_json
from aicd.scan.answers.prompts import MAX_CHARACTERS

RECORD = "answer.json"


def save_answer(folder: Path, files: Mapping[str, str], record: Mapping[str, object]) -> None:
    with replacing(folder) as draft:
        for name, code in files.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).write_text(code, encoding="utf-8", errors="replace")
        write_json(draft / RECORD, {"time": datetime.now(UTC).isoformat(timespec="seconds"), **record})


def save_pasted_reply(answers: Path, reply: str, language: str | None) -> dict[str, str]:
    """Save a reply that was copied from a chat as a new answer in this folder, and return its files."""
    if len(reply) > MAX_CHARACTERS:
        raise InputError(f"That reply has over {MAX_CHARACTERS:,} characters. Paste one reply at a time.")
    files = source_files(reply, language)
    if not files:
        raise InputError("No code was found in that reply. Use the chat's own button to copy the whole reply.")
    for other in answers.glob("*/"):
        if all((other / name).is_file() and (other / name).read_bytes() == it.encode() for name, it in files.items()):
            raise InputError(f"That answer is here already, as {other.name}. Ask again in a new chat.")
    folder = next(it for number in count(1) if not (it := answers / f"chat-{number:02}").exists())
    save_answer(folder, files, {"reply": reply})
    return files
