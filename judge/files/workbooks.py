"""The cells of an xlsx workbook, as text and as Excel shows them."""

import io
import re
import warnings
from pathlib import Path
from typing import Any

import openpyxl

from judge.files.archives import ArchiveLimits, open_archive
from judge.model.errors import InputError
from judge.model.limits import MB

_LIMITS = ArchiveLimits(size=128 * MB, files=5000)
_MOST_COLUMNS = 500

Rows = list[tuple[int, tuple[str, ...]]]


def read_sheets(path: Path, data: bytes, most_rows: int) -> list[tuple[str, Rows]]:
    """Each visible sheet's name, and its rows that are not blank, with their numbers."""
    with open_archive(path, _LIMITS.files) as archive:
        archive.check(archive.members, _LIMITS)
    try:
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            return [(sheet.title, _rows(path, sheet, most_rows)) for sheet in sheets]
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever a damaged part happens to cause
        raise InputError(f"{path}: it is not an xlsx workbook; save it as .xlsx or CSV") from error


def _rows(path: Path, sheet: Any, most_rows: int) -> Rows:
    sheet.reset_dimensions()  # exporters often declare too few rows
    rows: Rows = []
    for line, cells in enumerate(sheet.iter_rows(), 1):
        shown = tuple(map(_shown, cells[:_MOST_COLUMNS]))
        if any(cell.strip() for cell in shown):
            rows.append((line, shown))
        if len(rows) > most_rows:
            raise InputError(f"{path}: a table may have {most_rows:,} rows at most")
    return rows


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if type(value) is int and value >= 0:
        # A format such as 0000000 or 0000-00000 holds an id's leading zeros and hyphens.
        shape = re.sub(r'[\\"]|_.', "", cell.number_format or "").strip()
        if re.fullmatch(r"0[0-]*", shape):
            digits = list(str(value).zfill(shape.count("0")))
            tail = [digits.pop() if mark == "0" else mark for mark in reversed(shape)]
            return "".join(digits + tail[::-1])
    return "" if value is None else str(value)
