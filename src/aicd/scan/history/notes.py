"""git-ai's authorship notes, as its standard 3.0.0 defines them."""

import json
import re
from collections.abc import Iterator
from typing import Any

from aicd.code.agent_names import UNNAMED, agent_name
from aicd.code.git import Repository
from aicd.scan.history.claims import Claim

SOURCE = "git-ai note"

# git-ai fetches a remote's notes to the first of these, and merges them into the second.
_REFS = ("refs/notes/ai-remote/origin", "refs/notes/ai")
_ENTRY = re.compile(r'^(?:"(?P<quoted>[^"]*)"|(?P<path>\S.*)|  (?P<key>\S+) (?P<lines>[\d,-]+))$', re.MULTILINE)
_LINES = re.compile(r"(\d{1,9})(?:-(\d{1,9}))?")
_DIVIDER = re.compile(r"^---$", re.MULTILINE)


class Notes:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        tips = filter(None, map(repository.commit, _REFS))
        # Git spreads many notes over folders that are named for the first digits of their commits.
        self._blobs = {path.replace("/", ""): blob for tip in tips for path, blob in repository.files(tip).items()}
        self.unreadable: set[str] = set()

    def claims(self, commit: str) -> list[Claim]:
        if commit not in self._blobs:
            return []
        claims = claims_in_note((self._repository.blob(self._blobs[commit]) or b"").decode(errors="replace"))
        if claims is None:
            self.unreadable.add(commit)
        return claims or []


def claims_in_note(note: str) -> list[Claim] | None:
    """Return the claims in a git-ai note, or None if it is damaged or in another format."""
    try:
        return list(_claims(note))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None


def _claims(note: str) -> Iterator[Claim]:
    attestations, metadata_text = _DIVIDER.split(note.replace("\r\n", "\n"), maxsplit=1)
    metadata = json.loads(metadata_text)
    if not metadata["schema_version"].startswith("authorship/3."):
        raise ValueError("It follows another version of the standard.")
    path = ""
    for entry in _ENTRY.finditer(attestations):
        if not entry["key"]:
            path = entry["quoted"] or entry["path"]
            continue
        agent = _agent(entry["key"], metadata)
        for first, last in _LINES.findall(entry["lines"]):
            yield Claim(path, int(first) - 1, int(last or first), agent, False, SOURCE)


def _agent(key: str, metadata: dict[str, Any]) -> str | None:
    if key.startswith("h_"):
        return None
    records = metadata.get("sessions" if key.startswith("s_") else "prompts") or {}
    session = key.partition("::")[0]
    # The earliest notes give only the first seven digits of a key.
    record = records.get(session) or next((it for name, it in records.items() if name.startswith(session)), None)
    return agent_name(record["agent_id"]["tool"]) if record else UNNAMED
