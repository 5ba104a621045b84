"""Tables as people save them: delimited text in any usual encoding, or an xlsx workbook."""

import codecs
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from judge.files.encoding import decode, marked_encoding
from judge.model.errors import InputError
from judge.model.limits import MB, format_size

LARGEST_TABLE = 16 * MB
MOST_ROWS = 50_000
_SEPARATORS = "\t;,|"  # on a tie the earlier wins, since a comma may be part of a name
_SEPARATOR_LINE = re.compile(r'(?i)"?sep=(.)"?[,;\t ]*(?:\r\n?|\n)')
_LINE_END = re.compile(r"\r\n?|\n")
_SAMPLE = 200_000  # characters from which the separator is chosen


class Row(Struct, frozen=True):
    line: int  # counted from 1
    cells: tuple[str, ...]
    start: int = 0  # in the text of a delimited file

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


class Delimited(Struct, frozen=True):
    """A text file, kept so that it can be written back as it was."""

    text: str  # with its BOM, if it has one
    codec: str
    separator: str

    def with_cells(self, column: int, values: Mapping[Row, str]) -> bytes:
        """The file's own bytes, except for one cell of each of these rows."""
        pieces, done = [], 0
        for row in sorted(values, key=lambda row: row.start):
            cells = _row_at(self.text, row.start, self.separator)
            value = values[row]
            if column < len(cells):
                start, end = cells[column].span("cell")
                quoted, padding = cells[column]["quoted"] is not None, ""
            else:
                start = end = cells[-1].end("cell")
                quoted, padding = False, self.separator * (column - len(cells) + 1)
            if quoted or any(c in value for c in self.separator + '"\r\n'):
                value = '"' + value.replace('"', '""') + '"'
            pieces += [self.text[done:start], padding, value]
            done = end
        return "".join([*pieces, self.text[done:]]).encode(self.codec)


class Table(Struct, frozen=True):
    rows: tuple[Row, ...]  # without the blank ones
    name: str = ""  # of the worksheet
    source: Delimited | None = None


class _OpenQuote(ValueError):
    def __init__(self, position: int) -> None:
        self.position = position


def read_tables(path: Path) -> list[Table]:
    """One table for a text file, and one for each visible sheet of a workbook."""
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_TABLE + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    if len(data) > LARGEST_TABLE:
        raise InputError(f"{path}: a table may be {format_size(LARGEST_TABLE)} at most")
    if data.startswith(b"PK\x03\x04"):
        from judge.files.workbooks import read_sheets

        return [
            Table(tuple(Row(line, cells) for line, cells in rows), name)
            for name, rows in read_sheets(path, data, MOST_ROWS)
        ]
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(
            f"{path}: it is an old .xls workbook, or has a password; save it as plain .xlsx or CSV"
        )
    return [_read_delimited(path, data)]


def _read_delimited(path: Path, data: bytes) -> Table:
    try:
        codec = _exact_codec(data)
    except ValueError as error:
        raise InputError(f"{path}: {error}; save it as CSV or .xlsx") from error
    text = data.decode(codec)
    start = len(text) - len(text.lstrip("\ufeff"))
    if re.match(r"(?i)\s*<(!doctype|html|table|\?xml|meta)", text[start : start + 200]):
        raise InputError(f"{path}: it is a web page; open it in Excel and save it as .xlsx or CSV")
    if declared := _SEPARATOR_LINE.match(text, start):
        separator, start = declared[1], declared.end()
    else:
        separator = max(_SEPARATORS, key=lambda it: _rows_split_by(it, text[:_SAMPLE], start))
    rows = []
    try:
        for row in _rows(text, start, separator):
            if row.line > MOST_ROWS:
                raise InputError(f"{path}: a table may have {MOST_ROWS:,} rows at most")
            if any(cell.strip() for cell in row.cells):
                rows.append(row)
    except _OpenQuote as error:
        line = len(_LINE_END.findall(text, 0, error.position)) + 1
        raise InputError(f"{path}:{line}: a quotation mark is never closed") from None
    return Table(tuple(rows), source=Delimited(text, codec, separator))


def _exact_codec(data: bytes) -> str:
    """One that neither drops nor adds a BOM."""
    name = decode(data)[1]
    codec = marked_encoding(data) or name
    if codec in ("utf-16", "utf-32"):
        return codec + ("-le" if data.startswith(codecs.BOM_UTF16_LE) else "-be")
    return codec.removesuffix("-sig")


def _rows_split_by(separator: str, text: str, start: int) -> int:
    count = 0
    with suppress(_OpenQuote):
        for row in _rows(text, start, separator):
            count += len(row.cells) > 1
    return count


def _rows(text: str, start: int, separator: str) -> Iterator[Row]:
    line = len(_LINE_END.findall(text, 0, start)) + 1
    while start < len(text):
        cells = _row_at(text, start, separator)
        values = (
            c["cell"] if c["quoted"] is None else c["quoted"].replace('""', '"') for c in cells
        )
        yield Row(line, tuple(values), start)
        line += len(_LINE_END.findall(text, start, cells[-1].end()))
        start = cells[-1].end()


def _row_at(text: str, position: int, separator: str) -> list[re.Match[str]]:
    """The csv module cannot say where a cell lies, which `Delimited.with_cells` needs."""
    mark = re.escape(separator)
    quoted = r' *"(?P<quoted>[^"]*(?:""[^"]*)*)"[ \xa0]*'
    bare = rf'(?! *"[^"\r\n]*(?:[\r\n]|\Z))[^{mark}\r\n]*'
    pattern = re.compile(rf"(?P<cell>{quoted}|{bare})(?:(?P<more>{mark})|\r\n?|\n|\Z)")
    cells: list[re.Match[str]] = []
    while not cells or cells[-1]["more"]:
        if not (cell := pattern.match(text, position)):
            raise _OpenQuote(position)
        cells.append(cell)
        position = cell.end()
    return cells
