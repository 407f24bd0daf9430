import json
import os
import re
from importlib.metadata import version
from pathlib import Path
from typing import Any, TextIO
from urllib.parse import quote

import attrs

from aicd import LIKELY_MACHINE, SKIPPED, Format, counted, note
from aicd.scan import (
    LEADS,
    FileResult,
    Scan,
    Span,
    declarations,
    embeds_code,
    false_flags,
    is_notebook,
    overall,
    skip_counts,
    strength,
)

_FILE_RULE, _SPAN_RULE = "likely-machine", "likely-machine-lines"
_RULES = {
    _FILE_RULE: "The judged code in this file looks machine-written",
    _SPAN_RULE: "These lines look machine-written, though the rest of the file doesn't",
}
# GitHub refuses a run with more results.
MAX_RESULTS = 25_000


@attrs.define(kw_only=True, slots=False)
class Sarif(Format):
    """Writes SARIF 2.1.0, for code scanning in CI."""

    suffixes = (".sarif", ".sarif.json")

    def write(self, scan: Scan, out: TextIO) -> None:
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
        notices = [
            _notice("note", f"Skipped {counted(count, 'file')}: {why}.") for why, count in skip_counts(scan.files)
        ]
        if unjudged := sum(file.unjudged for file in scan.files):
            notices.append(_notice("warning", f"The source in {counted(unjudged, 'file')} could not be judged."))
        if scan.declared:
            notices.append(_notice("note", "\n".join(declarations(scan))))
        spans = [(file, span) for file in scan.files for span in file.spans]
        if len(spans) > MAX_RESULTS:
            message = f"SARIF holds only the strongest {MAX_RESULTS:,} of {len(spans):,} spans. JSONL holds them all."
            note(message, warning=True)
            notices.append(_notice("warning", message))
            spans = sorted(spans, key=lambda it: strength(it[0]))[:MAX_RESULTS]
        run: dict[str, Any] = {
            "tool": {"driver": {"name": "aicd", "version": version("aicd-detect"), "rules": rules}},
            "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notices}],
            "results": [_result(file, span, level) for file, span in spans],
            "properties": {
                "verdict": whole.verdict,
                "reason": whole.reason,
                "judgedFiles": sum(file.verdict != SKIPPED for file in scan.files),
            },
        }
        if classed := [file for file in scan.files if file.probabilities]:
            run["artifacts"] = [{"location": _location(file), "properties": file.class_record()} for file in classed]
        schema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
        json.dump({"version": "2.1.0", "$schema": schema, "runs": [run]}, out, indent=1)
        out.write("\n")


def _result(file: FileResult, span: Span, level: str) -> dict[str, Any]:
    is_flagged = file.verdict == LIKELY_MACHINE
    location: dict[str, Any] = {"artifactLocation": _location(file)}
    # A cell's lines are not the lines of the notebook's JSON.
    first, last = (1, 1) if is_notebook(file.path) else (span.start_line, span.end_line)
    location["region"] = {"startLine": first, "endLine": last}
    where = f"Lines {span.start_line}-{span.end_line}" + (f" of cell {span.cell}" if span.cell else "")
    return {
        "ruleId": _FILE_RULE if is_flagged else _SPAN_RULE,
        "level": level if is_flagged else "note",
        "message": {"text": f"{where} look machine-written (score {span.score:.2f}). This is a lead, not proof."},
        "locations": [{"physicalLocation": location}],
        "properties": {
            "score": span.score,
            "fileScore": file.score,
            "submission": file.submission,
            "declared": file.declared,
            **file.class_record(),
        },
    }


def _location(file: FileResult) -> dict[str, str]:
    return {"uri": quote(os.fsencode(_repository_path(file)))}


def _notice(level: str, text: str) -> dict[str, Any]:
    return {"level": level, "message": {"text": text}}


def _repository_path(file: FileResult) -> str:
    """Return the file's path from the top of the current repository, or else of its own repository."""
    real = Path(file.document.real_path)
    for folder in (Path.cwd(), real.parent) if file.document.real_path else ():
        top = next((it for it in (folder, *folder.parents) if os.path.lexists(it / ".git")), None)
        if top and real.is_relative_to(top):
            return real.relative_to(top).as_posix()
    return re.sub(r"#\w+$", "", file.path) if embeds_code(file.path) else file.path  # Such as `work.ipynb#cpp`.
