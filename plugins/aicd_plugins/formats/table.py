from collections.abc import Sequence
from contextlib import redirect_stdout
from typing import TextIO

import attrs

from aicd import SKIPPED, UNCERTAIN, Format, counted, figure, percent, print_table, printable, say
from aicd.scan import (
    LEADS,
    UNCALIBRATED,
    FileResult,
    Rollup,
    Scan,
    ShortList,
    by_folder,
    by_language,
    chance_of_error,
    comparisons,
    declarations,
    false_flags,
    findings,
    overall,
    short_list,
    skip_counts,
    strength,
    tally,
)

_MAX_ROWS = 50
_MAX_SPANS = 3
_FOLDER_DEPTH = 2


@attrs.define(kw_only=True, slots=False)
class Table(Format):
    """Tables and sentences for the terminal."""

    suffixes = (".txt",)
    is_for_terminal = True

    def write(self, scan: Scan, out: TextIO) -> None:
        with redirect_stdout(out):
            _print_scan(scan)


def _print_scan(scan: Scan) -> None:
    say(f"Scan of {scan.subject}", "bold")
    say()
    submissions, whole = scan.submissions, overall(scan)
    if len(submissions) > 1 or scan.is_case or comparisons(scan):
        _print_submissions(submissions)
    # In a class of one-file submissions, a table of files would only repeat the one above.
    has_classes = any(file.probabilities for file in scan.files)
    if len(submissions) <= 1 or len(submissions) < len(scan.files) or not comparisons(scan) or has_classes:
        _print_files(scan.files)
    if len(submissions) <= 1:
        _print_shares("folder", by_folder(scan, _FOLDER_DEPTH))
    _print_shares("language", by_language(scan))
    if len(scan.files) > _MAX_ROWS and (reasons := skip_counts(scan.files)):
        print_table(["skipped", "files"], [[reason, f"{count:,}"] for reason, count in reasons])
    if len(submissions) > 1:
        say(tally("submission", [it.verdict for it in submissions]), "bold")
    say(tally("file", [file.verdict for file in scan.files]), "bold")
    for line in [*declarations(scan), *findings(scan)]:
        say(line, None if line.startswith(" ") else "bold")
    if scan.pairs:
        _print_pairs(short_list(scan.pairs))
    if not whole.lines:
        hint = " Edits that are not committed, or with --staged not staged, don't count." * scan.is_change
        say(f"There is nothing to score.{hint}")
        return
    if scan.false_positive_limit is not None or whole.flagged_lines:
        say(f"{percent(whole.share)} of {counted(whole.lines, 'judged line')} look machine-written.")
    if len(submissions) <= 1 < whole.judged_files:
        say(f"Taken together: {whole.verdict}" + (f" ({whole.reason})." if whole.reason else "."), "bold")
    for paragraph in comparisons(scan):
        say(paragraph)
    if scan.is_case and scan.comparison:
        say(chance_of_error(scan.comparison, whole))
    say(false_flags(scan))
    say(LEADS)


def _print_submissions(submissions: Sequence[Rollup]) -> None:
    def note(it: Rollup) -> str:
        is_told = not it.found or it.found in (it.reason or "")
        return "; ".join(filter(None, [it.reason, None if is_told else f"found {it.found}"]))

    rows = [
        [
            it.name,
            it.verdict,
            note(it),
            it.rank or "-",
            figure(it.score),
            f"{it.judged_files:,} of {it.files:,}",
            percent(it.share),
        ]
        for it in submissions
    ]
    print_table(["submission", "verdict", "note", "rank", "score", "files", "flagged lines"], rows, text_columns=3)


def _print_pairs(closest: ShortList) -> None:
    rows = [[it.first, it.second, it.grade, f"{it.similarity:.0%}"] for it in closest.pairs]
    say()
    print_table(["closest pairs", "", "grade", "similarity"], rows, text_columns=3)
    for group in closest.clusters:
        say(printable(f"A cluster of {len(group):,} is linked by matching code: {', '.join(group)}."))
    for note in closest.notes:
        say(note)
    say()


def _print_files(files: Sequence[FileResult]) -> None:
    ranked = sorted(files, key=strength)
    shown = ranked if len(files) <= _MAX_ROWS else [file for file in ranked if file.spans][:_MAX_ROWS]
    shown = shown or [file for file in ranked if file.verdict != SKIPPED][:_MAX_ROWS]
    if shown:
        has_agents = any(file.declared for file in shown)
        of_class = ["class", "probabilities"] * any(file.probabilities for file in shown)
        rows = [
            [
                it.path,
                it.verdict,
                *_class_of(it) * bool(of_class),
                _note(it),
                figure(it.score),
                *[it.declared or "-"] * has_agents,
            ]
            for it in shown
        ]
        headers = ["file", "verdict", *of_class, "note", "score", *["declared"] * has_agents]
        print_table(headers, rows, text_columns=3 + len(of_class))
    if len(shown) < len(files):
        say(f"Not shown: {counted(len(files) - len(shown), 'file')}. The html, csv and jsonl formats list them all.")
        say()


def _class_of(file: FileResult) -> list[str]:
    return [file.predicted_class or "-", file.likely_classes]


def _note(file: FileResult) -> str:
    if not file.spans:
        # That a detector has no threshold is said once, below the tables.
        return "" if file.reason == UNCALIBRATED else file.reason or ""
    more = f" and {len(file.spans) - _MAX_SPANS} more" if len(file.spans) > _MAX_SPANS else ""
    lines = f"lines {', '.join(map(str, file.spans[:_MAX_SPANS]))}{more}"
    return f"{lines}: {file.reason}" if file.verdict == UNCERTAIN else lines


def _print_shares(kind: str, rollups: list[Rollup]) -> None:
    if sum(it.judged_files for it in rollups) < 2:
        return
    ranked = sorted(rollups, key=lambda it: (-it.flagged_lines, -it.lines))
    rows = [
        [it.name, f"{it.judged_files:,}", f"{it.flagged_files:,}", f"{it.lines:,}", percent(it.share)]
        for it in ranked[:_MAX_ROWS]
    ]
    more = [[f"({len(ranked) - _MAX_ROWS:,} more in the html format)", "", "", "", ""]] * (len(ranked) > _MAX_ROWS)
    print_table([kind, "files", "flagged files", "lines", "flagged lines"], rows + more)
