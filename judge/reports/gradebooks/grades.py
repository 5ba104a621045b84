"""grades.csv and grades.xlsx, which hold the same table."""

import csv
import io
import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from decimal import Decimal
from pathlib import Path

from judge.classroom.model import Gradebook, Leftover, Standing
from judge.files.writing import replacing
from judge.model.errors import InputError
from judge.model.text import Locale, Text, printable
from judge.reports.gradebooks.numbers import rounded
from judge.reports.layout import width

Cell = str | Decimal | None

_FORMULA_STARTS = tuple("=+-@＝＋－＠")  # noqa: RUF001
_LONGEST_CELL = 2000
_WIDEST_COLUMN = 50


def write_gradebooks(book: Gradebook, out: Path, locale: Locale = "en") -> list[Path]:
    """The headers are the same in every locale; reasons and notes are translated."""
    rows = list(_table(book, locale))
    writers: dict[str, Callable[[list[list[Cell]], Path], None]] = {
        "grades.csv": _write_csv,
        "grades.xlsx": _write_xlsx,
    }
    if _are_current(rows, out / "grades.csv", out / "grades.xlsx"):
        return [out / name for name in writers]
    for name, write in writers.items():
        try:
            out.mkdir(parents=True, exist_ok=True)
            with replacing(out / name) as draft:
                write(rows, draft)
        except OSError as error:
            raise InputError(
                f"{out / name}: {error.strerror}; if it is open in a spreadsheet, close it"
            ) from error
    with suppress(OSError):
        _pair(out / "grades.csv", out / "grades.xlsx")
    return [out / name for name in writers]


def _pair(sheet: Path, workbook: Path) -> None:
    """Equal times say that the two were written together, and not saved over since."""
    written = workbook.stat()
    os.utime(sheet, ns=(written.st_atime_ns, written.st_mtime_ns))


def _are_current(rows: list[list[Cell]], sheet: Path, workbook: Path) -> bool:
    with suppress(OSError):
        is_pair = sheet.stat().st_mtime_ns == workbook.stat().st_mtime_ns
        return is_pair and sheet.read_bytes() == _csv(rows)
    return False


def _table(book: Gradebook, locale: Locale) -> Iterator[list[Cell]]:
    adjusted = {mark.problem for it in book.standings for mark in it.marks if mark.adjustments}
    header: list[Cell] = ["student", "name"]
    for task in book.tasks:
        kinds = ["score", "verdict"] + ["raw score", "adjustments"] * (task.problem in adjusted)
        header += (f"{task.problem} {kind}" for kind in kinds)
    yield [*header, "total", "notes"]

    leftovers: dict[str, list[Leftover]] = {}
    for leftover in book.leftovers:
        if leftover.student:
            leftovers.setdefault(leftover.student.id, []).append(leftover)
    for standing in book.standings:
        row: list[Cell] = [_text(standing.student.id), _text(standing.student.name)]
        for mark in standing.marks:
            row += [_number(mark.score), mark.verdict.value]
            if mark.problem in adjusted:
                reasons = "; ".join(each.reason.pick(locale) for each in mark.adjustments)
                row += [_number(mark.raw), _text(reasons)]
        notes = _notes(standing, leftovers.get(standing.student.id, []))
        yield [*row, _number(standing.total), _text("; ".join(it.pick(locale) for it in notes))]


def _notes(standing: Standing, leftovers: list[Leftover]) -> Iterator[Text]:
    if not standing.student.on_roster:
        yield Text("not on the roster", "명단에 없음")
    for mark in standing.marks:
        if mark.awaits_judge:
            yield Text(f"{mark.problem}: ") + Text("judge error, no mark", "채점 오류로 점수 없음")
        if mark.in_doubt:
            yield Text(f"{mark.problem}: ") + Text(
                "no mark, as unmatched work may be theirs", "제출자 미확정으로 점수 없음"
            )
        if mark.late:
            yield Text(f"{mark.problem}: ") + Text("late", "지각 제출")
    for leftover in leftovers:
        yield Text(f"{leftover.name}: ") + leftover.reason


def _number(mark: float | None) -> Decimal | None:
    return None if mark is None else rounded(mark)


def _text(text: str) -> str:
    text = printable(" ".join(text.split()))
    return text if len(text) <= _LONGEST_CELL else text[: _LONGEST_CELL - 1] + "…"


def _write_csv(rows: list[list[Cell]], path: Path) -> None:
    path.write_bytes(_csv(rows))


def _csv(rows: list[list[Cell]]) -> bytes:
    text = io.StringIO(newline="")
    csv.writer(text).writerows(map(_defused, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")


def _defused(cell: Cell) -> Cell:
    if not isinstance(cell, str):
        return cell
    # Where the list separator is a semicolon, Excel starts a new cell after each one.
    pieces = cell.split(";")
    return ";".join(
        "'" + it if it.lstrip(' "').startswith(_FORMULA_STARTS) else it for it in pieces
    )


def _write_xlsx(rows: list[list[Cell]], path: Path) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet("grades")
    sheet.freeze_panes = "C2"
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(rows[0]))}{len(rows)}"
    for number, column in enumerate(zip(*rows, strict=True), 1):
        widest = max(width(str(cell or "")) for cell in column)
        sheet.column_dimensions[get_column_letter(number)].width = min(widest + 4, _WIDEST_COLUMN)
    for row in rows:
        values = (float(it) if isinstance(it, Decimal) else it or None for it in row)
        cells = [WriteOnlyCell(sheet, value) for value in values]
        for cell, value in zip(cells, row, strict=True):
            if value and isinstance(value, str):
                cell.data_type = "s"  # openpyxl takes a leading = for a formula
                cell.number_format = "@"
            if row is rows[0]:
                cell.font = Font(bold=True)
        sheet.append(cells)
    workbook.save(path)
