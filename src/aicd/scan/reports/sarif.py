"""A scan as SARIF 2.1.0, for code scanning in CI."""

import json
from importlib.metadata import version
from pathlib import Path
from typing import Any, TextIO
from urllib.parse import quote

from aicd.core.decisions import LIKELY_MACHINE, SKIPPED
from aicd.scan.judging.rollup import overall, skip_counts
from aicd.scan.reading.entries import is_notebook
from aicd.scan.reports.wording import LEADS, counted, false_flags
from aicd.scan.results import FileResult, Scan, Span

_FILE_RULE, _SPAN_RULE = "likely-machine", "likely-machine-lines"
_RULES = {
    _FILE_RULE: "The judged code in this file looks machine-written",
    _SPAN_RULE: "These lines look machine-written, though the rest of the file doesn't",
}


def write_sarif(scan: Scan, out: TextIO) -> None:
    whole = overall(scan)
    # A flag that chance explains among this many files is only a note.
    level = "warning" if whole.verdict == LIKELY_MACHINE else "note"
    rules = [
        {
            "id": rule,
            "shortDescription": {"text": text},
            "fullDescription": {"text": f"{text}. {LEADS}"},
            "help": {"text": f"{LEADS} {false_flags(scan)}"},
        }
        for rule, text in _RULES.items()
    ]
    skipped = [
        {"level": "note", "message": {"text": f"Skipped {counted(count, 'file')}: {reason}."}}
        for reason, count in skip_counts(scan.files)
    ]
    run = {
        "tool": {"driver": {"name": "aicd", "version": version("aicd-detect"), "rules": rules}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": skipped}],
        "results": [_result(file, span, level) for file in scan.files for span in file.spans],
        "properties": {
            "verdict": whole.verdict,
            "reason": whole.reason,
            "judgedFiles": sum(file.verdict != SKIPPED for file in scan.files),
        },
    }
    schema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
    json.dump({"version": "2.1.0", "$schema": schema, "runs": [run]}, out, indent=1)
    out.write("\n")


def _result(file: FileResult, span: Span, level: str) -> dict[str, Any]:
    is_flagged = file.verdict == LIKELY_MACHINE
    location: dict[str, Any] = {"artifactLocation": {"uri": _uri(file.path)}}
    # A cell's lines are not the lines of the notebook's JSON.
    first, last = (1, 1) if is_notebook(file.path) else (span.start_line, span.end_line)
    location["region"] = {"startLine": first, "endLine": last}
    where = f"Lines {span.start_line}-{span.end_line}" + (f" of cell {span.cell}" if span.cell else "")
    return {
        "ruleId": _FILE_RULE if is_flagged else _SPAN_RULE,
        "level": level if is_flagged else "note",
        "message": {"text": f"{where} look machine-written (score {span.score:.2f}). This is a lead, not proof."},
        "locations": [{"physicalLocation": location}],
        "properties": {"score": span.score, "fileScore": file.score, "submission": file.submission},
    }


def _uri(name: str) -> str:
    path = Path(name)
    if not path.is_absolute():
        return quote(name)
    return quote(path.relative_to(Path.cwd()).as_posix()) if path.is_relative_to(Path.cwd()) else path.as_uri()
