"""The SQLite file that holds every result. docs/class.md describes its tables.

Later releases must read what this one writes. Structs are stored as JSON, by their fields'
names, so a field may be added with a default; any other change needs a new FORMAT.
"""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from msgspec import DecodeError, Struct, json
from msgspec.structs import astuple

from judge.classroom.basis import Basis
from judge.classroom.model import Finding
from judge.model.errors import InputError
from judge.model.result import Result
from judge.model.verdict import Verdict

FORMAT = 1
_APPLICATION_ID = int.from_bytes(b"CJDG")
_BUSY_SECONDS = 10

_BASIS = "problem, source, tests, limits, commands"
_BASIS_COLUMNS = ", ".join(f"{name} TEXT NOT NULL" for name in _BASIS.split(", "))
_WHERE_BASIS = f"WHERE ({_BASIS}) = (?, ?, ?, ?, ?)"
_SCHEMA = f"""
BEGIN;
CREATE TABLE results (
    {_BASIS_COLUMNS},
    verdict TEXT NOT NULL, score REAL, time REAL NOT NULL,
    toolchain TEXT NOT NULL, local_toolchain TEXT NOT NULL, isolated INTEGER NOT NULL,
    graded_at TEXT NOT NULL, result TEXT NOT NULL,
    PRIMARY KEY ({_BASIS}));
CREATE TABLE audits (
    {_BASIS_COLUMNS}, audit TEXT NOT NULL, PRIMARY KEY ({_BASIS}));
CREATE TABLE marks (
    student TEXT NOT NULL, name TEXT NOT NULL, verdict TEXT NOT NULL, raw REAL, score REAL,
    toolchain TEXT NOT NULL, isolated INTEGER NOT NULL, adjustments TEXT NOT NULL,
    {_BASIS_COLUMNS},
    PRIMARY KEY (student, problem));
CREATE TABLE regrading (problem TEXT PRIMARY KEY);
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT};
COMMIT;
"""


class Grade(NamedTuple):
    """The little of a result that marks are made from."""

    verdict: Verdict
    score: float | None
    time: float = 0.0  # of the slowest test
    toolchain: str = ""  # the version that it ran with, wherever that was
    local_toolchain: str = ""  # the version on the grading machine then, if it had one
    isolated: bool = False


class Audit(Struct, frozen=True):
    seconds: float  # how long the search was allowed
    tried: int
    finding: Finding | None = None
    # The finding's whole input and answer, as its own texts may be cut short.
    input: bytes = b""
    answer: bytes = b""


class KeptMark(NamedTuple):
    """A mark as a completed run left it, with all that it rested on."""

    student: str
    name: str
    verdict: Verdict
    raw: float | None
    score: float | None
    toolchain: str
    isolated: bool
    adjustments: str
    basis: Basis


class Record:
    """Results are filed by their basis, so identical work is graded once."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def grade(self, basis: Basis) -> Grade | None:
        columns = ", ".join(Grade._fields)
        query = f"SELECT {columns} FROM results {_WHERE_BASIS}"
        row = self._database.execute(query, astuple(basis)).fetchone()
        return Grade(_verdict(row[0]), *row[1:]) if row else None

    def result(self, basis: Basis) -> Result:
        query = f"SELECT result FROM results {_WHERE_BASIS}"
        [stored] = self._database.execute(query, astuple(basis)).fetchone()
        return json.decode(stored, type=Result)

    def keep_result(self, basis: Basis, result: Result, local_toolchain: str) -> None:
        grade = Grade(
            result.verdict,
            result.score,
            max((test.time for test in result.tests), default=0.0),
            result.site.toolchain,
            local_toolchain,
            result.site.confinement.isolated,
        )
        now = datetime.now(UTC).isoformat(timespec="microseconds")
        with self._database:
            self._insert("results", (*astuple(basis), *grade, now, json.encode(result).decode()))

    def audit(self, basis: Basis) -> Audit | None:
        query = f"SELECT audit FROM audits {_WHERE_BASIS}"
        row = self._database.execute(query, astuple(basis)).fetchone()
        return json.decode(row[0], type=Audit) if row else None

    def keep_audit(self, basis: Basis, audit: Audit) -> None:
        with self._database:
            self._insert("audits", (*astuple(basis), json.encode(audit).decode()))

    def start_regrading(self, problems: Iterable[str]) -> None:
        """Forget the problems' results, unless this resumes a regrading that was cut short."""
        with self._database as database:
            for row in ((problem,) for problem in problems):
                if database.execute("INSERT OR IGNORE INTO regrading VALUES (?)", row).rowcount:
                    database.execute("DELETE FROM results WHERE problem = ?", row)

    def last_marks(self, problem: str) -> dict[str, KeptMark]:
        """By student, from the last run of this problem that was completed."""
        rows = self._database.execute("SELECT * FROM marks WHERE problem = ?", (problem,))
        return {
            student: KeptMark(
                student, name, _verdict(verdict), raw, score, tool, isolated, adjusted, Basis(*rest)
            )
            for student, name, verdict, raw, score, tool, isolated, adjusted, *rest in rows
        }

    def complete_run(self, problems: Iterable[str], marks: Iterable[KeptMark]) -> None:
        with self._database as database:
            for problem in problems:
                database.execute("DELETE FROM marks WHERE problem = ?", (problem,))
                database.execute("DELETE FROM regrading WHERE problem = ?", (problem,))
            for mark in marks:
                self._insert("marks", (*mark[:-1], *astuple(mark.basis)))

    def _insert(self, table: str, row: Sequence[object]) -> None:
        places = ", ".join("?" * len(row))
        self._database.execute(f"INSERT OR REPLACE INTO {table} VALUES ({places})", row)


@contextmanager
def open_record(path: Path) -> Iterator[Record]:
    """Whenever the file turns out to be unusable, it is left as it is and InputError says why."""
    try:
        with closing(sqlite3.connect(path, timeout=_BUSY_SECONDS)) as database:
            _prepare(database, path)
            yield Record(database)
    except sqlite3.ProgrammingError:
        raise
    except (sqlite3.DatabaseError, DecodeError) as error:
        if _is_passing(error):
            raise InputError(f"the record {path} cannot be used now: {error}") from error
        raise InputError(
            f"the record {path} is damaged ({error}), and was left as it is. Restore it from a "
            "copy, or move it away to grade everyone afresh; your adjustments are not kept in it"
        ) from error


def _prepare(database: sqlite3.Connection, path: Path) -> None:
    [owner], [version], [tables] = (
        database.execute(query).fetchone()
        for query in (
            "PRAGMA application_id",
            "PRAGMA user_version",
            "SELECT count(*) FROM sqlite_master",
        )
    )
    if tables and owner != _APPLICATION_ID:
        raise InputError(f"{path} is another program's database; move it, or choose another --out")
    if version > FORMAT:
        raise InputError(
            f"the record {path} is format {version}, and this release reads up to {FORMAT}; "
            "upgrade classjudge, or choose another --out"
        )
    [health] = database.execute("PRAGMA quick_check(1)").fetchone()
    if health != "ok":
        raise sqlite3.DatabaseError(health.splitlines()[-1])
    # A commit then outlives a kill without waiting for the disk, and readers never block it.
    database.execute("PRAGMA journal_mode = WAL")
    database.execute("PRAGMA synchronous = NORMAL")
    database.execute("PRAGMA cache_size = -512")  # KB
    if not tables:
        database.executescript(_SCHEMA)


def _is_passing(error: Exception) -> bool:
    """A full disk, a lock or a lack of permission, as opposed to harm to the file."""
    causes = ("BUSY", "LOCKED", "READONLY", "IOERR", "FULL", "CANTOPEN", "PERM")
    return getattr(error, "sqlite_errorname", "").removeprefix("SQLITE_").startswith(causes)


def _verdict(stored: str) -> Verdict:
    if stored not in Verdict.__members__:
        raise sqlite3.DatabaseError(f"{stored!r} is no verdict")
    return Verdict(stored)
