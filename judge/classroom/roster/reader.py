"""From a table's rows to the people on it."""

import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path

from judge.classroom.roster.columns import (
    Columns,
    Unclear,
    guessed_columns,
    header_index,
    looks_like_id,
    named_columns,
    plain_header,
    role_of,
)
from judge.classroom.roster.model import Person, Roster, Sheet
from judge.files.tables import Row, Table, read_tables
from judge.model.errors import FileMistakes, InputError, Mistake
from judge.model.text import printable

_INVISIBLE = re.compile("[\u200b\u200e\u200f\u2060\ufeff\x1a]")
_REMARK = re.compile(
    r"(?i)[#※]|((grand |sub)?totals?|count|sum|average|합 ?계|총 ?계|소계|계|총원|총 ?인원|총|평균)"
    r"( students)?[\s:]*(\d+ ?(명|students)?)?$"
)
_TEST_STUDENTS = ("studenttest", "teststudent", "학생테스트", "테스트학생")
_ROUNDED = re.compile(r"\d[.,]\d+[eE]\+?\d+|\d[eE]\+\d+")
_MOST_MISTAKES = 20


def read_roster(path: Path) -> Roster:
    """Raises InputError, naming the line where it can, rather than guess who is who."""
    table = _only_list(path, read_tables(path))
    rows = _tidy_rows(table)
    at = header_index(rows)
    header = None if at is None else rows[at]
    body = _body(rows, at)
    try:
        if not body:
            raise Unclear("it lists nobody")
        columns = named_columns(header, body) if header else guessed_columns(body)
    except Unclear as error:
        raise InputError(f"{path}: {printable(str(error))}") from None

    points = next((row for row in body if plain_header(row.cell(0)) == "pointspossible"), None)
    people = [it for row in body if row is not points and (it := _person(row, columns))]
    if not people:
        raise InputError(f"{path}: it lists nobody")
    _check_ids(path, people)
    sheet = (
        Sheet(columns.lms, header.cells, points, table.source) if header and columns.lms else None
    )
    return Roster(path, tuple(people), sheet)


def _only_list(path: Path, tables: list[Table]) -> Table:
    filled = [table for table in tables if table.rows]
    if not filled:
        raise InputError(f"{path}: it is empty")
    lists = [table for table in filled if header_index(table.rows) is not None] or filled
    if len(lists) > 1:
        names = printable(", ".join(table.name for table in lists))
        raise InputError(
            f"{path}: several sheets could be the roster ({names}); hide or delete all but one"
        )
    return lists[0]


def _tidy_rows(table: Table) -> list[Row]:
    rows = [Row(row.line, tuple(map(_tidy, row.cells)), row.start) for row in table.rows]
    rows = [row for row in rows if any(row.cells)]
    if any(len(row.cells) > 1 for row in rows):
        return rows
    # A typed list, such as "2026001 Ann Smith".
    split = [Row(row.line, _id_and_name(row.cells[0]), row.start) for row in rows]
    return split if sum(len(row.cells) > 1 for row in split) * 2 > len(rows) else rows


def _id_and_name(line: str) -> tuple[str, ...]:
    words = line.split(" ")
    for cut in range(1, min(len(words), 4)):
        halves = " ".join(words[:cut]), " ".join(words[cut:])
        if all(map(role_of, halves)):
            return halves
    if len(words) > 1 and looks_like_id(words[0]):
        return words[0], " ".join(words[1:])
    if len(words) > 1 and looks_like_id(words[-1]) and len(words[-1]) >= 5:
        return " ".join(words[:-1]), words[-1]
    return (line,)


def _tidy(cell: str) -> str:
    cell = " ".join(_INVISIBLE.sub("", unicodedata.normalize("NFC", cell)).split())
    # Spreadsheets' ways of keeping a number as text, and of spoiling one.
    kept = re.fullmatch(r"""="(\w[\w-]*)"|'(\d[\d-]*)|(\d{4,})\.0+""", cell)
    return kept[kept.lastindex or 0] if kept else cell


def _body(rows: list[Row], header_at: int | None) -> list[Row]:
    """Without titles, totals, remarks, rules and repeats of the header."""
    if header_at is not None:
        header = rows[header_at].cells
        rows = [row for row in rows[header_at + 1 :] if row.cells != header]
    filled = [[cell for cell in row.cells if re.search(r"\w", cell)] for row in rows]
    wide = sum(len(cells) > 1 for cells in filled) * 2 >= len(rows)
    body: list[Row] = []
    for row, cells in zip(rows, filled, strict=True):
        if not cells or _REMARK.match(cells[0]):
            continue
        is_title = header_at is None and not body and not looks_like_id(cells[0])
        is_sentence = ":" in cells[0] or (" " in cells[0] and re.search(r"\d", cells[0]))
        if not (wide and len(cells) == 1 and (is_title or is_sentence)):
            body.append(row)
    return body


def _person(row: Row, columns: Columns) -> Person | None:
    first, last = row.cell(columns.first), row.cell(columns.last)
    joined = last + first if re.fullmatch("[가-힣]+", last + first) else f"{first} {last}".strip()
    names = [*filter(None, (joined, *map(row.cell, columns.names)))]
    ids = [cell for cell in map(row.cell, columns.ids) if _is_filled(cell)]
    number = re.search(r"\d+$", row.cell(columns.lms_id))
    lms_id = number[0] if number else ""
    if columns.lms == "canvas" and (not lms_id or _is_test_student(names, ids)):
        return None
    if not (ids or lms_id or names):
        return None
    id = ids[0] if ids else lms_id or names[0]
    return Person(
        id=id,
        name=names[0] if names else "",
        other_ids=tuple(dict.fromkeys(each for each in ids if each != id)),
        other_names=tuple(names[1:]),
        lms_id=lms_id,
        group=row.cell(columns.group),
        row=row,
    )


def _is_filled(cell: str) -> bool:
    return cell.casefold() not in ("", "-", "n/a", "#n/a", "null")


def _is_test_student(names: list[str], ids: list[str]) -> bool:
    """Canvas's Student View account has no SIS id, and a long random login if any."""
    is_named = any(plain_header(name) in _TEST_STUDENTS for name in names)
    return is_named and all(len(id) >= 32 for id in ids)


def _check_ids(path: Path, people: Sequence[Person]) -> None:
    mistakes = []
    seen: dict[str, Person] = {}
    for person in people:
        earlier = seen.setdefault(person.id.casefold(), person)
        if _ROUNDED.fullmatch(person.id):
            message = (
                f"a spreadsheet has rounded the id to {person.id}; "
                "format the column as text and enter the ids again"
            )
        elif earlier is person:
            continue
        elif person.id == person.name:
            message = f"{person.name} is also on line {earlier.row.line}; give each an id"
        else:
            message = (
                f"the id {person.id} is also on line {earlier.row.line}; "
                "remove one row, or correct its id"
            )
        mistakes.append(Mistake(str(path), person.row.line, printable(message)))
    if mistakes:
        raise FileMistakes(mistakes[:_MOST_MISTAKES])
