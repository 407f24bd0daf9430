"""A scan as one page, or one submission as a case file.

The page's script draws only the rows and the file in view, so it stays quick at any size. A case file has no script.
"""

import json
from collections import defaultdict
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any, TextIO

from markupsafe import Markup

from aicd.output.pages import render_page
from aicd.output.text import percent, printable
from aicd.scan.decide.results import FileResult, Rollup, skip_counts
from aicd.scan.pipeline import PageRoom
from aicd.scan.reports import page_parts
from aicd.scan.reports.comparisons import chance_of_error, comparisons
from aicd.scan.reports.leads import checks_of, opening_of
from aicd.scan.reports.page_code import LINES_IN_PART, CodeStore
from aicd.scan.reports.pairs import pairs_by_name, short_list
from aicd.scan.reports.wording import ALIKE, LEADS, declarations, false_flags, in_words, tally
from aicd.scan.results import Scan, by_folder, by_language, overall, strongest_files
from aicd.scan.values.findings import labels_of

_ROLLUP_FIELDS = ("verdict", "score", "rank", "found", "files", "judged_files", "flagged_files", "lines", "share")


def write_scan_page(scan: Scan, out: TextIO) -> None:
    files, submissions = strongest_files(scan), list(scan.submissions)
    files_of = defaultdict(list)
    for file in files:
        files_of[file.submission].append(file)
    render_page(
        out,
        "aicd.scan.reports",
        "case.html" if scan.is_case else "scan.html",
        scan=scan,
        # Only the folder's name is shown, since its path is private.
        detector=Path(scan.detector).name,
        whole=overall(scan),
        files=files,
        submissions=submissions,
        files_of=files_of,
        leads=LEADS,
        alike=ALIKE,
        comparisons=comparisons(scan),
        in_words=partial(in_words, scan),
        checks_of=partial(checks_of, scan),
        false_flags=false_flags(scan),
        chance_of_error=chance_of_error,
        parts=page_parts,
        printable=printable,
        **({} if scan.is_case else _overview(scan, files, submissions)),
    )


def _overview(scan: Scan, files: list[FileResult], submissions: list[Rollup]) -> dict[str, Any]:
    is_class = len(submissions) > 1
    rollups = {"submissions": submissions * is_class, "folders": by_folder(scan), "languages": by_language(scan)}
    tables: dict[str, Any] = {
        kind: [
            {"name": printable(it.name), "reason": printable(it.reason or ""), "words": in_words(scan, it)}
            | {field: getattr(it, field) for field in _ROLLUP_FIELDS}
            for it in rows
        ]
        for kind, rows in rollups.items()
    }
    tables["skipped"] = [{"name": printable(reason), "files": count} for reason, count in skip_counts(files)]
    code, room = CodeStore(), PageRoom()
    tables["files"] = [_row(number, file, in_words(scan, file), code, room) for number, file in enumerate(files)]
    return {
        "is_class": is_class,
        "opening": opening_of(scan),
        "tally": tally(scan, "submission", submissions) if is_class else tally(scan, "file", files),
        "declarations": declarations(scan),
        "closest": short_list(scan.pairs),
        "pairs_of": pairs_by_name(scan.pairs),
        "percent": percent,
        "code": code,
        "lines_in_part": LINES_IN_PART,
        "embedded": _embedded,
        "tables": {kind: _packed(rows) for kind, rows in tables.items()},
    }


def _packed(rows: list[dict[str, Any]]) -> list[list[Any]]:
    """Return the rows as a header and lists of values, which takes half the space."""
    return [list(rows[0] if rows else ()), *(list(row.values()) for row in rows)]


def _row(number: int, file: FileResult, words: str, code: CodeStore, room: PageRoom) -> dict[str, Any]:
    is_listed = file.lines and file.document.lines and room.takes(file.document, has_spans=bool(file.spans))
    return {
        "id": number,
        "name": printable(file.path),
        "submission": printable(file.submission or ""),
        "language": file.language,
        "verdict": file.verdict,
        "words": words,
        "score": file.score,
        "predicted_class": printable(file.predicted_class or ""),
        "probabilities": printable(file.likely_classes),
        "reason": printable(file.reason or ""),
        "found": labels_of(file.findings),
        "lines": file.lines,
        "share": round(file.flagged_lines / file.lines, 4) if file.lines else None,
        "listing": _listing(file, code) if is_listed else None,
    }


def _listing(file: FileResult, code: CodeStore) -> list[Any]:
    """Return the index of a file's stored code, the first and last line of each judged run, and its spans."""
    # Consecutive positions keep the same distance from their rank.
    runs = [list(run) for _, run in groupby(enumerate(file.document.judged), key=lambda pair: pair[1] - pair[0])]
    return [
        code.number(file.document),
        [[run[0][1], run[-1][1]] for run in runs],
        [it.record() for it in file.spans],
    ]


def _embedded(value: object) -> Markup:
    """Return JSON with `<` escaped, so that it can't close the script element that contains it."""
    return Markup(json.dumps(value, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c"))
