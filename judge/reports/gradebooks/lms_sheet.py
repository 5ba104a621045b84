"""The instructor's own Canvas or Moodle sheet, with one column filled in."""

import re
import unicodedata
from pathlib import Path

from msgspec import Struct

from judge.classroom.model import Gradebook, Student
from judge.classroom.roster import Person, Roster, Sheet
from judge.classroom.roster.columns import plain_header, role_of
from judge.files.writing import write_whole
from judge.model.errors import InputError
from judge.model.text import printable
from judge.reports.gradebooks.numbers import rounded

_ASSIGNMENT = re.compile(r"(.*?) ?\((\d+)\)")  # Canvas's "title (id)"
_MOODLE_GRADE = ("grade", "성적", "점수")
_MOODLE_MAXIMUM = ("maximumgrade", "최고성적", "최대성적", "최고점수", "최대점수", "만점")
_CANVAS_OWN = re.compile(
    r"section|integrationid|rootaccount|notes|.*(current|final)(score|grade|points)"
)


class FilledSheet(Struct, frozen=True):
    path: Path
    unfilled: tuple[Student, ...]  # excused, without a total, or not on the sheet
    column: str = ""


def check_sheet(roster: Roster | None, column: str | None) -> None:
    """Raises InputError if `fill_sheet` would, so that it is known before the grading."""
    _chosen_column(roster, column)


def fill_sheet(
    book: Gradebook, roster: Roster | None, column: str | None, out: Path
) -> FilledSheet | None:
    """None if the roster is not an LMS's sheet, or if no column is chosen and none is usual."""
    index = _chosen_column(roster, column)
    if index is None or not (roster and (sheet := roster.sheet) and sheet.source):
        return None
    people = {person.id: person for person in roster.people}
    values, unfilled = {}, []
    for standing in book.standings:
        person = people.get(standing.student.id) if standing.student.on_roster else None
        if not person or standing.total is None or person.row.cell(index).upper() == "EX":
            unfilled.append(standing.student)
            continue
        maximum = _maximum(sheet, person, index)
        values[person.row] = _scaled(standing.total, book.points, maximum)

    path = out / f"{sheet.lms}-upload.csv"
    if path.resolve() == roster.path.resolve():
        raise InputError(f"{path} is the roster itself; move or rename it")
    try:
        write_whole(path, sheet.source.with_cells(index, values))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    return FilledSheet(path, tuple(unfilled), sheet.headers[index])


def _chosen_column(roster: Roster | None, wanted: str | None) -> int | None:
    if not roster or not roster.sheet or not roster.sheet.source:
        if wanted is None:
            return None
        raise InputError(
            f"to fill in the column '{printable(wanted)}', the roster must be the CSV file that "
            "Canvas's gradebook or Moodle's grading worksheet exports"
        )
    sheet = roster.sheet
    fillable = [n for n in range(len(sheet.headers)) if _is_fillable(sheet, n)]
    if wanted is None:
        usual = _MOODLE_GRADE if sheet.lms == "moodle" else ()
        found = [n for n in fillable if plain_header(sheet.headers[n]) in usual]
        if not found:
            return None
    else:
        spelling = " ".join(unicodedata.normalize("NFC", wanted).split())
        found = [n for n in fillable if sheet.headers[n] == spelling] or [
            n for n in fillable if spelling.casefold() in _spellings(sheet.headers[n])
        ]
    if len(found) != 1:
        how_many = "several columns are" if found else "no column of marks is"
        listed = ", ".join(f"'{sheet.headers[n]}'" for n in found or fillable)
        advice = f"choose from {listed}" if listed else "create the assignment, and export it again"
        raise InputError(
            printable(f"{roster.path}: {how_many} called '{wanted or 'Grade'}'; {advice}")
        )
    _check_maximums(roster, sheet, found[0])
    return found[0]


def _spellings(header: str) -> tuple[str, ...]:
    header = header.casefold()
    assignment = _ASSIGNMENT.fullmatch(header)
    return (header, *assignment.groups()) if assignment else (header,)


def _is_fillable(sheet: Sheet, column: int) -> bool:
    header = sheet.headers[column]
    if sheet.lms == "moodle":
        is_maximum = plain_header(header) in _MOODLE_MAXIMUM
        return bool(column and header and not role_of(header) and not is_maximum)
    if _ASSIGNMENT.fullmatch(header):
        return True
    read_only = sheet.points_possible and sheet.points_possible.cell(column).startswith("(")
    is_own = role_of(header) or _CANVAS_OWN.fullmatch(plain_header(header))
    return bool(header and not read_only and not is_own)


def _check_maximums(roster: Roster, sheet: Sheet, column: int) -> None:
    if sheet.lms == "moodle" and "scale" in map(plain_header, sheet.headers):
        raise InputError(f"{roster.path}: the assignment is graded on a scale; set it to points")
    for person in roster.people:
        maximum = _maximum(sheet, person, column)
        if maximum and not re.fullmatch(r"\d{1,9}([.,]\d{1,2}|\.\d+)?|\d{1,3},\d{3}\.\d+", maximum):
            raise InputError(
                f"{roster.path}: the maximum of '{printable(sheet.headers[column])}' is "
                f"'{printable(maximum)}', which is not a plain number"
            )


def _maximum(sheet: Sheet, person: Person, column: int) -> str:
    if sheet.lms == "canvas":
        return sheet.points_possible.cell(column) if sheet.points_possible else ""
    headers = enumerate(map(plain_header, sheet.headers))
    return person.row.cell(next((n for n, it in headers if it in _MOODLE_MAXIMUM), None))


def _scaled(total: float, points: float, maximum: str) -> str:
    """With the decimal mark of the sheet's own maximum. Without a maximum, the total as it is."""
    mark = "," if "," in maximum and "." not in maximum else "."
    out_of = float(maximum.replace(mark, ".").replace(",", "") or 0)
    share = total * out_of / points if out_of and points else total
    return str(rounded(share)).replace(".", mark)
