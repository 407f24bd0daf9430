from contextlib import redirect_stdout
from typing import TextIO

import attrs

from aicd import LIKELY_HUMAN, SKIPPED, UNCERTAIN, Format, counted, figure, percent, print_table, say
from aicd.scan import (
    LEADS,
    UNCALIBRATED,
    FileResult,
    Rollup,
    Scan,
    by_folder,
    by_language,
    chance_of_error,
    checks_of,
    comparisons,
    declarations,
    false_flags,
    findings,
    in_words,
    opening_of,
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
    """Prints tables and sentences for the terminal."""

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
        _print_leads(scan)
        _print_submissions(scan)
    # In a class of one-file submissions, a table of files would only repeat the one above.
    has_classes = any(file.probabilities for file in scan.files)
    is_compared = scan.comparison and scan.comparison.uses_answers
    if len(submissions) <= 1 or len(submissions) < len(scan.files) or not is_compared or has_classes:
        _print_files(scan)
    if len(submissions) <= 1:
        _print_shares("folder", by_folder(scan, _FOLDER_DEPTH))
    if len(languages := by_language(scan)) > 1 or len(submissions) <= 1:
        _print_shares("language", languages)
    if len(scan.files) > _MAX_ROWS and (reasons := skip_counts(scan.files)):
        print_table(["skipped", "files"], [[reason, f"{count:,}"] for reason, count in reasons])
    if len(submissions) > 1:
        say(tally(scan, "submission", submissions), "bold")
    say(tally(scan, "file", scan.files), "bold")
    for line in [*declarations(scan), *findings(scan)]:
        say(line, None if line.startswith(" ") else "bold")
    if scan.pairs:
        _print_pairs(scan)
    if not whole.lines:
        hint = " Edits that are not committed, or with --staged not staged, don't count." * scan.is_change
        say(f"There is nothing to score.{hint}")
        return
    if scan.false_positive_limit is not None or whole.flagged_lines:
        say(f"{percent(whole.share)} of {counted(whole.lines, 'judged line')} look machine-written.")
    if len(submissions) <= 1 < whole.judged_files:
        say(f"Taken together: {in_words(scan, whole)}" + (f" ({whole.reason})." if whole.reason else "."), "bold")
    for paragraph in comparisons(scan):
        say(paragraph)
    if scan.is_case and scan.comparison:
        say(chance_of_error(scan.comparison, whole))
    say(false_flags(scan))
    say(LEADS)


def _print_leads(scan: Scan) -> None:
    if len(scan.submissions) == 1:
        lines = checks_of(scan, scan.submissions[0])
    else:
        opening, lines = opening_of(scan), []
        say(opening.headline, "bold")
        for lead in opening.leads:
            lines += [f"  {lead.name}: {lead.reason}", *(f"    {it}" for it in lead.checks)]
        lines += [f"  Matching code links {', '.join(group)}." for group in opening.groups]
        lines += [opening.rest] * bool(opening.rest)
    for line in [*lines, ""]:
        say(line)


def _print_submissions(scan: Scan) -> None:
    def note(it: Rollup) -> str:
        is_in_reason = not it.found or it.found in (it.reason or "")
        return "; ".join(filter(None, [it.reason, None if is_in_reason else f"found {it.found}"]))

    rows = [
        [
            it.name,
            in_words(scan, it),
            note(it),
            it.rank or "-",
            figure(it.score),
            f"{it.judged_files:,} of {it.files:,}",
            percent(it.share),
        ]
        for it in scan.submissions
        if len(scan.submissions) <= _MAX_ROWS or it.verdict != LIKELY_HUMAN or it.found
    ]
    print_table(["submission", "verdict", "note", "rank", "score", "files", "flagged lines"], rows, text_columns=3)
    if hidden := len(scan.submissions) - len(rows):
        say(f"Not shown: {counted(hidden, 'submission')} with nothing found. --sheet lists them all.")
        say()


def _print_pairs(scan: Scan) -> None:
    closest = short_list(scan.pairs)
    rows = [[it.first, it.second, it.grade, f"{it.similarity:.0%}"] for it in closest.pairs]
    say()
    print_table(["closest pairs", "", "grade", "similarity"], rows, text_columns=3)
    for note in closest.notes:
        say(note)
    say()


def _print_files(scan: Scan) -> None:
    files = scan.files
    ranked = sorted(files, key=strength)
    shown = ranked if len(files) <= _MAX_ROWS else [file for file in ranked if file.spans][:_MAX_ROWS]
    shown = shown or [file for file in ranked if file.verdict != SKIPPED][:_MAX_ROWS]
    if shown:
        has_agents = any(file.declared for file in shown)
        of_class = ["class", "probabilities"] * any(file.probabilities for file in shown)
        rows = [
            [
                it.path,
                in_words(scan, it),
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
