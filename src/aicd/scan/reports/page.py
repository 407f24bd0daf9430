"""A scan as one page. Its script draws only the rows and the file in view, so it stays quick at any size."""

import json
from collections import Counter
from itertools import groupby
from pathlib import Path
from typing import Any, TextIO

from markupsafe import Markup

from aicd.code.lexing import is_comment, split_regions
from aicd.output.pages import render_page
from aicd.output.text import printable
from aicd.scan.judging.rollup import by_folder, by_language, by_submission, overall, skip_counts
from aicd.scan.reports.wording import LEADS, STRONGEST_FIRST, declarations, false_flags, percent, strength
from aicd.scan.results import FileResult, Listing, Scan

_ROLLUP_FIELDS = ("verdict", "score", "files", "judged_files", "flagged_files", "lines", "share")


def write_scan_page(scan: Scan, out: TextIO) -> None:
    files, submissions = sorted(scan.files, key=strength), by_submission(scan)
    is_class = len(submissions) > 1
    rollups = {"submissions": submissions * is_class, "folders": by_folder(scan), "languages": by_language(scan)}
    overview: dict[str, Any] = {
        kind: [
            {"name": printable(it.name), "reason": printable(it.reason or "")}
            | {field: getattr(it, field) for field in _ROLLUP_FIELDS}
            for it in rows
        ]
        for kind, rows in rollups.items()
    }
    overview["skipped"] = [{"name": printable(reason), "files": count} for reason, count in skip_counts(files)]
    verdicts = Counter([it.verdict for it in submissions] if is_class else [file.verdict for file in files])
    render_page(
        out,
        "aicd.scan.reports",
        "scan.html",
        scan=scan,
        subject=printable(scan.subject),
        # A folder's name is enough, and its path is nobody else's business.
        detector=Path(scan.detector).name,
        whole=overall(scan),
        is_class=is_class,
        counts={verdict: verdicts[verdict] for verdict in STRONGEST_FIRST},
        leads=LEADS,
        declarations=declarations(scan),
        false_flags=false_flags(scan),
        percent=percent,
        overview=_embedded(overview | {"files": [_row(number, file) for number, file in enumerate(files)]}),
        listings=((at, _embedded(_details(file, file.listing))) for at, file in enumerate(files) if file.listing),
    )


def _row(number: int, file: FileResult) -> dict[str, Any]:
    return {
        "id": number,
        "name": printable(file.path),
        "submission": printable(file.submission or ""),
        "language": file.language,
        "verdict": file.verdict,
        "score": file.score,
        "reason": printable(file.reason or ""),
        "lines": file.lines,
        "share": round(file.flagged_lines / file.lines, 4) if file.lines else None,
    }


def _details(file: FileResult, listing: Listing) -> dict[str, Any]:
    document = listing.document
    pieces = split_regions("\n".join(document.lines), document.language)
    # Consecutive positions keep the same distance from their rank.
    runs = [list(run) for _, run in groupby(enumerate(listing.judged), key=lambda pair: pair[1] - pair[0])]
    return {
        "pieces": pieces,
        "comments": [int(it) for it in map(is_comment, pieces[::2], pieces[1::2])],
        "places": document.places,
        "judged": [[run[0][1], run[-1][1]] for run in runs],
        "spans": [span.record() for span in file.spans],
        "evidence": [[printable(it.text), round(it.weight, 3), it.line] for it in listing.evidence],
    }


def _embedded(value: object) -> Markup:
    """JSON that can't end the script element that holds it, as it has no `<`."""
    return Markup(json.dumps(value, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c"))
