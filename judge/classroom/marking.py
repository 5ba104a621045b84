"""A graded class: its marks, and their details, which stay in the record until asked for."""

from collections.abc import Collection, Sequence

from judge.classroom.adjustments import DIGITS, Policy
from judge.classroom.basis import Basis
from judge.classroom.cases import Case, grade_of, result_of
from judge.classroom.model import Gradebook, Intake, Mark, Standing, Student, Task, Work
from judge.classroom.moves import find_moves
from judge.classroom.record import KeptMark, Record


class GradedClass:
    def __init__(
        self,
        record: Record,
        intake: Intake,
        cases: Sequence[Case],
        fresh: Collection[Basis],
        *,
        tasks: tuple[Task, ...],
        points: float,
        policy: Policy,
    ) -> None:
        self._record, self._fresh = record, fresh
        self._cases = {(case.handin.student.id, case.handin.problem): case for case in cases}
        self._kept: list[KeptMark] = []
        standings = []
        for student in intake.students:
            marks = tuple(self._mark(student, task, policy) for task in tasks)
            standings.append(Standing(student, marks, _total(marks, tasks, points)))
        self.layout = intake.layout
        self.book = Gradebook(tasks, points, tuple(standings), intake.leftovers)
        self.moves = find_moves(record, (task.problem for task in tasks), self._kept)
        self.graded = sum(case.basis in fresh for case in cases if not case.settled)
        self.reused = sum(not case.settled for case in cases) - self.graded

    def work_of(self, student: Student, problem: str) -> Work:
        case = self._cases[student.id, problem]
        audit = self._record.audit(case.basis)
        finding = audit.finding if audit else None
        return Work(result_of(case, self._record), case.handin.path, finding)

    def was_reused(self, student: Student, problem: str) -> bool:
        case = self._cases[student.id, problem]
        return not case.settled and case.basis not in self._fresh

    def complete(self) -> None:
        """Once the moves have been reported, these marks are the ones to compare with."""
        self._record.complete_run((task.problem for task in self.book.tasks), self._kept)

    def _mark(self, student: Student, task: Task, policy: Policy) -> Mark:
        case = self._cases[student.id, task.problem]
        grade = grade_of(case, self._record)
        score, late, adjustments = policy.apply(case.handin, grade.score, task.max_score)
        self._kept.append(
            KeptMark(
                student=student.id,
                name=student.name,
                verdict=grade.verdict,
                raw=grade.score,
                score=score,
                toolchain=grade.toolchain,
                isolated=grade.isolated,
                adjustments="\n".join(it.reason.pick("en") for it in adjustments),
                basis=case.basis,
            )
        )
        return Mark(
            problem=task.problem,
            verdict=grade.verdict,
            raw=grade.score,
            score=score,
            max_score=task.max_score,
            language=case.source.language.id if case.source else None,
            time=grade.time,
            late=late,
            adjustments=adjustments,
        )


def _total(marks: Sequence[Mark], tasks: Sequence[Task], points: float) -> float | None:
    total = 0.0
    for mark, task in zip(marks, tasks, strict=True):
        if mark.score is None:
            return None
        total += task.weight * mark.score / task.max_score if task.max_score else 0
    return round(total * points, DIGITS)
