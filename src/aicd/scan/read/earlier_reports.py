"""Recognise what an earlier scan wrote, which may be replaced and is nobody's submission."""

import re
from pathlib import Path

FORMAT_OF_SUFFIX = {
    **{".html": "html", ".htm": "html", ".csv": "csv", ".txt": "table", ".md": "markdown"},
    **{".sarif": "sarif", ".sarif.json": "sarif", ".jsonl": "jsonl", ".json": "jsonl"},
}

_BEGINNINGS = re.compile(
    r"Scan of [^\n]*\n\n.*(?:verdict|nothing to score)|<!doctype html>.*<title>Scan of "
    r"|### aicd: `"
    r'|\{"path": .*"verdict": |\{\s*"version": "2.1.0",.*"name": "aicd"'
    r"|path,language,verdict,score,|submission,verdict,reason,highest_score,",
    re.DOTALL,
)
_BEGINNING_BYTES = 8192


def is_report(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return bool(_BEGINNINGS.match(file.read(_BEGINNING_BYTES).decode("utf-8-sig", errors="replace")))
    except OSError:
        return False
