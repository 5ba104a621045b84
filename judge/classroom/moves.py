"""Whose marks moved since the last completed run, and why."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from judge.classroom.record import KeptMark, Record
from judge.model.verdict import Verdict

Cause = Literal[
    "source",
    "tests",
    "limits",
    "toolchain",
    "confinement",
    "adjustment",
    "judge_error",
    "regraded",
    "added",
    "removed",
]


class Move(NamedTuple):
    student: str
    name: str
    problem: str
    before: KeptMark | None
    after: KeptMark | None
    causes: tuple[Cause, ...]


def find_moves(record: Record, problems: Iterable[str], marks: Sequence[KeptMark]) -> list[Move]:
    """A problem's first run moves nothing."""
    moves: list[Move] = []
    for problem in problems:
        if earlier := record.last_marks(problem):
            now = {mark.student: mark for mark in marks if mark.basis.problem == problem}
            for student, either in (now | earlier | now).items():
                before, after = earlier.get(student), now.get(student)
                if causes := _causes(before, after):
                    moves.append(Move(student, either.name, problem, before, after, causes))
    return moves


def _causes(before: KeptMark | None, after: KeptMark | None) -> tuple[Cause, ...]:
    if not before or not after:
        return ("added" if after else "removed",)
    if (before.verdict, before.raw, before.score) == (after.verdict, after.raw, after.score):
        return ()
    causes: list[Cause] = []
    if (before.verdict, before.raw) != (after.verdict, after.raw):
        causes += list(_changes(before, after)) or ["regraded"]
    if before.adjustments != after.adjustments or not causes:
        causes.append("adjustment")
    return tuple(causes)


def _changes(before: KeptMark, after: KeptMark) -> Iterator[Cause]:
    old, new = before.basis, after.basis
    same_source = old.source == new.source
    if not same_source:
        yield "source"
    if Verdict.JE in (before.verdict, after.verdict):
        yield "judge_error"
    elif old.tests and new.tests:
        if old.tests != new.tests:
            yield "tests"
        # A new source may be in another language, which has limits and a toolchain of its own.
        comparable = same_source or old.commands == new.commands
        if comparable and old.limits != new.limits:
            yield "limits"
        if comparable and (old.commands, before.toolchain) != (new.commands, after.toolchain):
            yield "toolchain"
        if before.isolated != after.isolated:
            yield "confinement"
