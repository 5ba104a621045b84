"""One time limit and one memory limit for every language, under which solutions keep verdicts."""

import math

from msgspec.structs import replace

from judge.authoring.export.bundle import Bundle
from judge.authoring.solutions import Graded, grade_solutions
from judge.grading.progress import Progress
from judge.grading.suite import Suite
from judge.grading.workshop import Workshop
from judge.model.limits import MB, Limits, format_duration, format_size
from judge.model.problem import Problem
from judge.model.verdict import Verdict


def settle_limits(suite: Suite, progress: Progress) -> tuple[Limits, list[Graded]]:
    """The limits, and the solutions' results under them.

    Contest systems scale time by language, but not memory. So they start as the time that is
    written and the most memory that any language gets, and move only if a solution needs it.
    """
    problem, table = suite.problem, suite.workshop.session.languages
    granted = {it.id: problem.limits.granting(it.allowance) for it in table}
    allowed = [table.named(name).id for name in problem.languages] or granted
    time, memory = problem.limits.time, max(granted[id].memory for id in allowed)
    first = Limits(time, _whole_megabytes(memory), problem.limits.output)
    graded = _grade(suite, first, progress)
    for solution, result, _ in graded:
        own = granted[result.language or ""]
        if solution.expect is not Verdict.TLE and result.verdict is Verdict.TLE:
            time = max(time, own.time)
        if solution.expect is Verdict.MLE and result.verdict is not Verdict.MLE:
            memory = min(memory, own.memory)
    limits = Limits(time, _whole_megabytes(memory), problem.limits.output)
    return limits, graded if limits == first else _grade(suite, limits, progress)


def _whole_megabytes(size: int) -> int:
    return math.ceil(size / MB) * MB


def _grade(suite: Suite, limits: Limits, progress: Progress) -> list[Graded]:
    workshop = Workshop(suite.workshop.session, replace(suite.problem, limits=limits))
    return grade_solutions(suite._replace(workshop=workshop), progress)[0]


def note_limits(problem: Problem, limits: Limits, bundle: Bundle) -> None:
    time, memory = format_duration(limits.time), format_size(limits.memory)
    if problem.limits.allowances:
        bundle.note(
            f"a package has no allowances: every language gets {time} and {memory}",
            f"패키지에는 언어별 추가 시간과 메모리가 없습니다. 모든 언어에 {time}, {memory} 적용",
        )
    if problem.limits.memory % MB or limits.output % MB:
        bundle.note("sizes were rounded up to whole MB", "크기 제한을 MB 단위로 올림했습니다")
    bundle.note(
        f"DOMjudge takes the time limit of {time}; Kattis sets its own from the accepted solutions",
        f"DOMjudge는 시간 제한 {time}를 그대로 쓰고, Kattis는 정답 풀이의 시간으로 새로 정합니다",
    )
