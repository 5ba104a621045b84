"""A graded class as JSON, in pieces, so that only one result is in memory at a time."""

from collections.abc import Iterator

from msgspec import json

from judge.classroom.marking import GradedClass
from judge.classroom.model import Mark, Student
from judge.classroom.record import KeptMark
from judge.classroom.run import ClassRun
from judge.model.text import Locale
from judge.reports.json_report import Json, document, result_json

_INDENT = b"\n    "


def class_document(run: ClassRun, locale: Locale) -> Iterator[bytes]:
    graded = run.graded
    opening, _, closing = document(_overview(run, locale) | {"results": []}).rpartition(b"[]")
    yield opening + b"["
    separator = b""
    for standing in graded.book.standings:
        for mark in standing.marks:
            result = json.format(json.encode(_result(graded, standing.student, mark, locale)))
            yield separator + _INDENT + result.replace(b"\n", _INDENT)
            separator = b","
    yield b"\n  ]" + closing


def _overview(run: ClassRun, locale: Locale) -> Json:
    graded, book = run.graded, run.graded.book
    return {
        "layout": graded.layout,
        "points": book.points,
        "graded": graded.graded,
        "reused": graded.reused,
        "problems": [
            {"problem": it.problem, "weight": it.weight, "max_score": it.max_score}
            for it in book.tasks
        ],
        "students": [
            {"student": student.id, "name": student.name, "on_roster": student.on_roster}
            | {"total": total}
            for student, total in ((it.student, it.total) for it in book.standings)
        ],
        "unmatched": [
            {
                "file": it.name,
                "student": it.student and it.student.id,
                "reason": it.reason.pick(locale),
            }
            for it in book.leftovers
        ],
        "changes": [
            {
                "student": move.student,
                "problem": move.problem,
                "before": _kept(move.before),
                "after": _kept(move.after),
                "why": move.causes,
            }
            for move in graded.moves
        ],
        "suspects": [
            {"student": it.student.id, "problem": it.problem, "file": str(it.file)}
            for it in run.suspects
        ],
    }


def _kept(mark: KeptMark | None) -> Json | None:
    if not mark:
        return None
    return {"verdict": mark.verdict, "score": mark.score, "raw_score": mark.raw}


def _result(graded: GradedClass, student: Student, mark: Mark, locale: Locale) -> Json:
    work = graded.work_of(student, mark.problem)
    found = work.finding
    return {
        "student": student.id,
        "name": student.name,
        **result_json(work.result, locale),
        "score": mark.score,
        "raw_score": mark.raw,
        "late": mark.late,
        "adjustments": [
            {"reason": it.reason.pick(locale), "change": it.change} for it in mark.adjustments
        ],
        "reused": graded.was_reused(student, mark.problem),
        "counterexample": found
        and {
            "input": found.input,
            "expected": found.expected,
            "output": found.output,
            "verdict": found.verdict,
            "secret": found.secret,
        },
    }
