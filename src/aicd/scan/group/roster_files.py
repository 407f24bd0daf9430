"""The students in a class list or a gradebook export."""

import csv
import io
import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from aicd.code.decoding import decode_source
from aicd.core.errors import InputError
from aicd.scan.read import limits

_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_SEPARATORS = ",;\t"
_ROWS_BEFORE_HEADER = 10
_HEADERS = {
    "first": r"(?:first|given|fore)names?|first|vorname|voornaam|prenom|nombre|fornavn",
    "last": r"(?:last|family|sur)name|last|nachname|achternaam|nom(?:defamille)?|apellidos?|sobrenome|cognome",
    "name": r"(?:student|full|sortable|display)?name|students?|naam|nome|vollstandigername|nomcomplet"
    r"|姓名|氏名|이름|фио",
    "id": r"(?:student|user|sisuser|sislogin|login|net|display|orgdefined|canvas|university|s|u|e)?id(?:number|nummer)?"
    r"|(?:roster)?identifier|(?:github)?(?:username|login)|user|(?:student)?(?:number|no|nummer)|matrikelnummer"
    r"|benutzername|gebruikersnaam|e?mail(?:address|adresse)?|学号|学籍番号|학번",
}
# Canvas's gradebook has rows for the points and for the teacher's own test account.
_NOT_STUDENTS = re.compile(
    r"points possible|student, test|test student|class average|muted|manual posting", re.IGNORECASE
)


class Student(NamedTuple):
    name: str
    ids: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.name} ({self.ids[0]})" if self.name and self.ids else self.name or self.ids[0]


def folded(text: str) -> list[str]:
    """The words of the text, without case or accents."""
    return re.findall(r"[^\W_]+", normalize("NFC", re.sub("[\u0300-\u036f]", "", normalize("NFKD", text).casefold())))


def read_students(path: Path, encoding: str | None) -> list[Student]:
    rows = [cells for row in _rows(path, encoding) if any(cells := [cell.strip().lstrip("#'") for cell in row])]
    for at, row in enumerate(rows[:_ROWS_BEFORE_HEADER]):
        kinds = [_kind_of_header(cell) for cell in row]
        # A lone word above wider rows is a title.
        if any(kinds) and (sum(map(bool, row)) > 1 or max(sum(map(bool, it)) for it in rows) == 1):
            rows = rows[at + 1 :]
            break
    else:
        kinds, rows = _guess_columns(rows)
    row_numbers = [[str(number)] for number in range(1, len(rows) + 1)]
    if kinds.count("id") > 1 and kinds[0] == "id" and [row[:1] for row in rows] == row_numbers:
        kinds[0] = None
    students = [it for row in rows if any(it := _student(kinds, row)) and not _NOT_STUDENTS.fullmatch(it.name)]
    if not students:
        raise InputError(f"--roster {path} lists no students. It needs a column of names or of ids.")
    students = list(dict.fromkeys(students))
    # What several rows share, such as "-", is nobody's id.
    uses = Counter(number for student in students for number in student.ids)
    return [
        it for name, ids in students if any(it := Student(name, tuple(number for number in ids if uses[number] == 1)))
    ]


def _rows(path: Path, encoding: str | None) -> list[list[str]]:
    try:
        with path.open("rb") as file:
            data = file.read(limits.ROSTER_BYTES + 1)
    except OSError as error:
        raise InputError(f"--roster {path} can't be read: {error.strerror}.") from error
    if len(data) > limits.ROSTER_BYTES:
        raise InputError(f"--roster {path} is too large: the limit is {limits.in_megabytes(limits.ROSTER_BYTES)}.")
    # Blackboard's `.xls` is text, so the content decides.
    if data.startswith(_WORKBOOK_STARTS):
        return _workbook_rows(path, data)
    if (text := decode_source(data, encoding)) is None or data.startswith(b"%PDF"):
        raise InputError(f"--roster {path} is not a table. Save it as CSV.")
    try:
        tables = [
            list(csv.reader(io.StringIO(text, newline=None), delimiter=it, skipinitialspace=True)) for it in _SEPARATORS
        ]
    except csv.Error as error:
        raise InputError(f"--roster {path} is a damaged table: {error}.") from error
    # A comma is also part of `Last, First` and of marks, so it loses a tie.
    return max(reversed(tables), key=lambda rows: sum(len(row) > 1 for row in rows))


def _workbook_rows(path: Path, data: bytes) -> list[list[str]]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        rows = (
            CalamineWorkbook.from_filelike(io.BytesIO(data)).get_sheet_by_index(0, load_merged_cells=False).to_python()
        )
    except CalamineError as error:
        raise InputError(f"--roster {path} is not a workbook that can be read. Save it as CSV.") from error
    return [[str(cell).removesuffix(".0") for cell in row] for row in rows]


def _kind_of_header(cell: str) -> str | None:
    word = "".join(folded(cell.removesuffix("(s)")))
    return next((kind for kind, pattern in _HEADERS.items() if re.fullmatch(pattern, word)), None)


def _guess_columns(rows: list[list[str]]) -> tuple[list[str | None], list[list[str]]]:
    """For a list whose header is missing or in another language. Returns the rows without that header."""
    is_coded = re.compile(r"[\d@]").search
    if len(rows) > 1 and not is_coded("".join(rows[0][:3])) and all(is_coded("".join(row[:3])) for row in rows[1:]):
        rows = rows[1:]
    kinds: list[str | None] = []
    for at in range(max(map(len, rows), default=0)):
        cells = [row[at] for row in rows if row[at : at + 1] > [""]]
        if 2 * sum(bool(is_coded(cell)) or (cell.islower() and " " not in cell) for cell in cells) > len(cells):
            is_a_mark = at > 1 and all(re.fullmatch(r"\d{1,3}(?:[.,]\d+)?", cell) for cell in cells) and "id" in kinds
            kinds.append("id" if len(set(cells)) == len(cells) and not is_a_mark else None)
        else:
            kinds.append("first" if cells and kinds.count("first") < 2 and 2 * len(set(cells)) > len(cells) else None)
    return kinds, rows


def _student(kinds: list[str | None], row: list[str]) -> Student:
    cells = {kind: [cell for it, cell in zip(kinds, row, strict=False) if it == kind and cell] for kind in _HEADERS}
    # Beside a column of first names, one called "Name" holds the last names.
    last = cells["last"] or [name for name in cells["name"][:1] if not all(it in name for it in cells["first"])]
    name = " ".join(cells["first"] + last) if cells["first"] else next(iter(cells["name"] + last), "")
    return Student(name, tuple(dict.fromkeys(cells["id"])))
