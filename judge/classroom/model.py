"""What passes between reading a class, grading it and reporting on it."""

from datetime import datetime
from pathlib import Path

from msgspec import Struct

from judge.model.result import Result
from judge.model.text import Text
from judge.model.verdict import Verdict


class Student(Struct, frozen=True):
    id: str  # unique in the class, and the same in every run
    name: str
    slug: str  # unique too, and safe as a file's name on any system
    on_roster: bool = True  # also true when there is no roster
    other_ids: tuple[str, ...] = ()  # such as the LMS's own, by which its sheet is filled in


class Handin(Struct, frozen=True, kw_only=True):
    """One student's work on one problem. With no path and no refusal, it is missing."""

    student: Student
    problem: str
    path: Path | None = None  # the file or folder to grade, unpacked
    name: str = ""  # what it was called when handed in
    refusal: Text = Text()  # why it cannot be graded
    in_doubt: bool = False  # it has no program, but one whose sender is uncertain may be its own
    late: bool = False  # as the download marks it
    submitted: datetime | None = None
    notes: tuple[Text, ...] = ()


class Leftover(Struct, frozen=True):
    """Something in the download that was not graded."""

    name: str
    reason: Text
    student: Student | None = None


class Intake(Struct, frozen=True):
    layout: str  # the kind of download that was recognised
    students: tuple[Student, ...]
    handins: tuple[Handin, ...]  # one for each student and problem, in that order
    leftovers: tuple[Leftover, ...]


class Task(Struct, frozen=True):
    """One problem of the assignment."""

    problem: str
    title: Text
    weight: float  # its share of the total; the weights add up to 1
    max_score: float


class Adjustment(Struct, frozen=True):
    """A late penalty, an extension or an override."""

    reason: Text
    change: float | None  # in the problem's points; None where there was no raw score


class Finding(Struct, frozen=True):
    """An input on which the audit saw a submission fail. Its texts are printable."""

    input: str
    expected: str
    output: str
    verdict: Verdict
    secret: bool  # it coincides with a hidden test, so the student may not see it


class Mark(Struct, frozen=True, kw_only=True):
    """One student's standing on one problem. The tests' details are in its `Result`."""

    problem: str
    verdict: Verdict
    raw: float | None  # None after a JE, or while the student's work is in doubt
    score: float | None  # after adjustments
    max_score: float
    language: str | None = None
    time: float = 0.0  # of the slowest test
    late: bool = False
    adjustments: tuple[Adjustment, ...] = ()

    @property
    def awaits_judge(self) -> bool:
        return self.score is None and self.verdict is Verdict.JE

    @property
    def in_doubt(self) -> bool:
        return self.score is None and self.verdict is not Verdict.JE


class Standing(Struct, frozen=True):
    student: Student
    marks: tuple[Mark, ...]  # in the order of the tasks
    total: float | None  # out of the assignment's points; None while any score is


class Work(Struct, frozen=True):
    """The details behind a mark, loaded for one student at a time."""

    result: Result
    path: Path | None = None  # the graded file or folder
    finding: Finding | None = None


class Gradebook(Struct, frozen=True):
    tasks: tuple[Task, ...]
    points: float  # what the whole assignment is out of
    standings: tuple[Standing, ...]
    leftovers: tuple[Leftover, ...]
