"""A roster, once it is read."""

from pathlib import Path
from typing import Literal

from msgspec import Struct

from judge.files.tables import Delimited, Row

Lms = Literal["canvas", "moodle"]


class Person(Struct, frozen=True, kw_only=True):
    id: str
    name: str
    other_ids: tuple[str, ...] = ()  # logins and e-mail addresses
    other_names: tuple[str, ...] = ()
    lms_id: str = ""  # the number by which the sheet's LMS names downloads
    group: str = ""
    row: Row


class Sheet(Struct, frozen=True):
    """What is needed to fill in a roster that is an LMS's own export."""

    lms: Lms
    headers: tuple[str, ...]
    points_possible: Row | None  # Canvas's row of maximums
    source: Delimited | None  # None if it was saved as a workbook


class Roster(Struct, frozen=True):
    path: Path
    people: tuple[Person, ...]
    sheet: Sheet | None = None
