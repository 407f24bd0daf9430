"""Read the students from a class list or a gradebook export."""

import csv
import io
import re
from collections import Counter
from pathlib import Path
from unicodedata import normalize

from aicd.code.decoding import decode_source
from aicd.core.errors import InputError
from aicd.core.events import note
from aicd.core.platforms import Person
from aicd.scan.read import limits

WORD = re.compile(r"[^\W_]+")

_looks_like_an_id = re.compile(r"[\d@]").search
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
# Gradebooks have rows for the points, for the teacher's own test account and for figures about the class.
_NOT_A_STUDENT = re.compile(
    r"points possible|student test|test student|muted|manual posting"
    r"|(?:(?:class|group|overall|grand) )?(?:totals?|sum|count|average|mean|median)(?: \d+)?(?: students)?"
)


def folded(text: str) -> str:
    """Return the text without case or accents."""
    return normalize("NFC", re.sub("[\u0300-\u036f]", "", normalize("NFKD", text).casefold()))


def words_of(text: str) -> list[str]:
    return WORD.findall(folded(text))


def read_students(path: Path, encoding: str | None) -> list[Person]:
    """Return a student for each row. Two rows with the same name and no ids count as two students."""
    rows = [cells for row in table_rows(path, encoding) if any(cells := list(map(_plain, row)))]
    for at, row in enumerate(rows[:_ROWS_BEFORE_HEADER]):
        kinds = [_kind_of_header(cell) for cell in row]
        # A lone word above wider rows is a title.
        if any(kinds) and (sum(map(bool, row)) > 1 or max(sum(map(bool, it)) for it in rows) == 1):
            rows = [it for it in rows[at + 1 :] if it != row]
            break
    else:
        kinds, rows = _guess_columns(rows)
    rows = [row for row in rows if not _is_a_summary(_student(kinds, row))]
    if kinds.count("id") > 1 and kinds[0] == "id" and all(row[0] == str(at) for at, row in enumerate(rows, 1)):
        kinds[0] = None
    listed = [it for row in rows if any(it := _student(kinds, row))]
    students = list({it if it.ids else at: it for at, it in enumerate(listed)}.values())
    # A value that several rows share, such as "-", is not an id.
    uses = Counter(number for student in students for number in student.ids)
    students = [it for name, ids in students if any(it := Person(name, tuple(n for n in ids if uses[n] == 1)))]
    while students and _is_a_footer(students[-1], students[:-1]):
        note(f"The roster's last row, {str(students.pop())!r}, doesn't look like a student, so it is ignored.")
    if not students:
        raise InputError(f"The roster {path} lists no students. It needs a column of names or of ids.")
    return students


def _plain(cell: str) -> str:
    """Return a cell without the spaces, leading `#` or `'`, and trailing `.0` that spreadsheets add."""
    return re.sub(r"^(\d+)\.0+$", r"\1", " ".join(cell.split()).lstrip("#'"))


def _is_a_summary(row: Person) -> bool:
    return any(_NOT_A_STUDENT.fullmatch(" ".join(words_of(cell))) for cell in (row.name, *row.ids[:1]))


def _is_a_footer(last: Person, others: list[Person]) -> bool:
    """Return whether only the last row has neither a full name nor an id, as with a total in any language."""

    def is_a_person(row: Person) -> bool:
        return sum(map(str.isalpha, words_of(row.name))) > 1 or any(map(_looks_like_an_id, row.ids))

    # A count of the students may stand in the column of ids, and a login may have no digit.
    ids = tuple(it for it in last.ids if it != str(len(others)))
    has_login = any(it.islower() and it.isalpha() for it in ids)
    return len(others) > 1 and not (is_a_person(Person(last.name, ids)) or has_login) and all(map(is_a_person, others))


def table_rows(path: Path, encoding: str | None) -> list[list[str]]:
    """Return the cells of a workbook's first sheet, or of a text table with any usual separator."""
    try:
        with path.open("rb") as file:
            data = file.read(limits.ROSTER_BYTES + 1)
    except OSError as error:
        raise InputError(f"The file {path} can't be read: {error.strerror}.") from error
    if len(data) > limits.ROSTER_BYTES:
        raise InputError(f"The file {path} is too large: the limit is {limits.in_megabytes(limits.ROSTER_BYTES)}.")
    # Blackboard's `.xls` is text, so the content decides.
    if data.startswith(_WORKBOOK_STARTS):
        return _workbook_rows(path, data)
    if (text := decode_source(data, encoding)) is None or data.startswith(b"%PDF"):
        raise InputError(f"The file {path} is not a table. Save it as CSV.")
    try:
        tables = [
            list(csv.reader(io.StringIO(text, newline=None), delimiter=it, skipinitialspace=True)) for it in _SEPARATORS
        ]
    except csv.Error as error:
        raise InputError(f"The file {path} is a damaged table: {error}.") from error
    # Commas also occur in `Last, First` and in grades, so the other separators win a tie.
    return max(reversed(tables), key=lambda rows: sum(len(row) > 1 for row in rows))


def _workbook_rows(path: Path, data: bytes) -> list[list[str]]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        rows = (
            CalamineWorkbook.from_filelike(io.BytesIO(data)).get_sheet_by_index(0, load_merged_cells=False).to_python()
        )
    except CalamineError as error:
        raise InputError(f"The file {path} is not a workbook that can be read. Save it as CSV.") from error
    return [list(map(str, row)) for row in rows]


def _kind_of_header(cell: str) -> str | None:
    word = "".join(words_of(cell.removesuffix("(s)")))
    return next((kind for kind, pattern in _HEADERS.items() if re.fullmatch(pattern, word)), None)


def _guess_columns(rows: list[list[str]]) -> tuple[list[str | None], list[list[str]]]:
    """Return the kinds of the columns, and the rows, of a list whose header is missing or in another language."""
    if (
        len(rows) > 1
        and not _looks_like_an_id("".join(rows[0][:3]))
        and all(_looks_like_an_id("".join(row[:3])) for row in rows[1:])
    ):
        rows = rows[1:]
    kinds: list[str | None] = []
    for at in range(max(map(len, rows), default=0)):
        cells = [row[at] for row in rows if row[at : at + 1] > [""]]
        if 2 * sum(bool(_looks_like_an_id(cell)) or (cell.islower() and " " not in cell) for cell in cells) > len(
            cells
        ):
            is_a_mark = at > 1 and all(re.fullmatch(r"\d{1,3}(?:[.,]\d+)?", cell) for cell in cells) and "id" in kinds
            kinds.append("id" if len(set(cells)) == len(cells) and not is_a_mark else None)
        else:
            kinds.append("first" if cells and kinds.count("first") < 2 and 2 * len(set(cells)) > len(cells) else None)
    return kinds, rows


def _student(kinds: list[str | None], row: list[str]) -> Person:
    cells = {kind: [cell for it, cell in zip(kinds, row, strict=False) if it == kind and cell] for kind in _HEADERS}
    # Beside a column of first names, one called "Name" holds the last names.
    last = cells["last"] or [name for name in cells["name"][:1] if not all(it in name for it in cells["first"])]
    name = " ".join(cells["first"] + last) if cells["first"] else next(iter(cells["name"] + last), "")
    return Person(name, tuple(dict.fromkeys(cells["id"])))
