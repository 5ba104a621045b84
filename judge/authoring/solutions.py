"""Grading a problem's own solutions, and holding each to what the problem expects of it."""

from collections.abc import Iterator
from typing import NamedTuple

from judge.authoring.expectations import first_breach, is_settled_by_timeout
from judge.authoring.findings import Finding, error, some_of, warning
from judge.grading.attempt import Entry
from judge.grading.grader import grade_in_order
from judge.grading.progress import Progress
from judge.grading.suite import Suite, declared
from judge.grading.workshop import Workshop
from judge.languages.toolchain import NotInstalled
from judge.model.errors import InputError
from judge.model.problem import Problem, Program, Solution, WrittenTest
from judge.model.result import Result
from judge.model.verdict import Verdict

_COMPILER_LINES = 10


class Graded(NamedTuple):
    solution: Solution
    result: Result
    is_reference: bool


def meets_expectation(solution: Solution, result: Result) -> bool:
    if solution.conditions is not None:
        return not first_breach(solution, result)
    return result.verdict is solution.expect


def solutions_of(problem: Problem) -> list[Solution]:
    """The reference comes first, and once, even if `solutions` lists it too."""
    if not problem.reference:
        return list(problem.solutions)
    if problem.is_package:
        return sorted(problem.solutions, key=lambda it: it.program is not problem.reference)
    others = [
        solution
        for solution in problem.solutions
        if solution.expect is not Verdict.AC or not _same(solution.program, problem.reference)
    ]
    return [Solution(problem.reference), *others]


def _same(one: Program, other: Program) -> bool:
    return (one.path, one.code, one.language) == (other.path, other.code, other.language)


def grade_solutions(
    suite: Suite, progress: Progress, fail_fast: bool = False
) -> tuple[list[Graded], list[Finding]]:
    """Those that can be run, and why the others cannot."""
    workshop, reference = suite.workshop, suite.problem.reference
    runnable, findings = [], []
    for solution in solutions_of(suite.problem):
        if obstacle := _obstacle(workshop, solution.program):
            findings.append(obstacle)
        else:
            runnable.append(solution)
    entries = [
        Entry(
            suite,
            workshop.source(it.program),
            it.program.name,
            stop_at_timeout=is_settled_by_timeout(it),
        )
        for it in runnable
    ]
    # A package's conditions may speak of any test.
    fail_fast &= all(it.conditions is None for it in runnable)
    results = grade_in_order(workshop.session.pool, entries, fail_fast, progress)
    graded = [
        Graded(solution, result, solution.program is reference)
        for solution, result in zip(runnable, results, strict=True)
    ]
    return graded, findings


def _obstacle(workshop: Workshop, program: Program) -> Finding | None:
    try:
        workshop.session.builder.toolchain(workshop.source(program).language)
    except InputError as mistake:
        if workshop.problem.is_package:  # it may hold solutions in any language
            return warning("solutions", f"{program.name} was not run: {mistake}")
        return error("solutions", str(mistake))
    except NotInstalled as absence:
        return warning(
            "solutions",
            f"{program.name} was not run. {absence}",
            f"{program.name}: 실행하지 못했습니다. {absence}",
        )
    return None


def check_verdicts(graded: list[Graded]) -> Iterator[Finding]:
    """The reference's wrong answers are left to `check_answers`."""
    for solution, result, is_reference in graded:
        if solution.conditions is not None:
            yield from _check_conditions(solution, result)
            continue
        if is_reference:
            others = (t for t in result.tests if t.failed and t.verdict is not Verdict.WA)
            failure = next(others, None)
            if not failure and result.verdict in (Verdict.AC, Verdict.WA):
                continue
        elif meets_expectation(solution, result):
            continue
        else:
            failure = result.first_failure
        name, expected = solution.program.name, solution.expect
        got = failure.verdict if failure else result.verdict
        reason = result.compiler_output or ("" if failure else result.message.en)
        detail = "".join(f"\n{line}" for line in reason.splitlines()[:_COMPILER_LINES])
        en, ko = f"{name} should get {expected}, but gets {got}", f"{name}: {expected} 예상, {got}"
        if got is Verdict.AC:
            en += "; add a test that it fails"
            ko += " 판정. 이 풀이가 통과하지 못하는 테스트를 추가하세요"
        else:
            en, ko = en + detail, f"{ko} 판정{detail}"
        yield error("solutions", en, ko, failure)


def _check_conditions(solution: Solution, result: Result) -> Iterator[Finding]:
    if breach := first_breach(solution, result):
        name, (message, test) = solution.program.name, breach
        reason = result.compiler_output or ("" if test else result.message.en)
        detail = "".join(f"\n{line}" for line in reason.splitlines()[:_COMPILER_LINES])
        yield error(
            "solutions", f"{name} {message.en}{detail}", f"{name}: {message.ko}{detail}", test
        )


def check_answers(problem: Problem, graded: list[Graded]) -> Iterator[Finding]:
    if problem.is_package and problem.reference:
        return  # its conditions already hold the reference to every answer
    if not problem.reference:
        if not any(solution.expect is Verdict.AC for solution in problem.solutions):
            yield warning(
                "answers",
                "nothing confirms the answers; add a `reference`",
                "정답을 확인할 프로그램이 없습니다. `reference`를 추가하세요",
            )
        return
    written = {
        test.name
        for test, *_ in declared(problem)
        if isinstance(test, WrittenTest) and test.answer is not None
    }
    wrong = [t for it in graded if it.is_reference for t in it.result.tests if t.verdict == "WA"]
    if disputed := [test for test in wrong if test.name in written]:
        names = some_of([test.name for test in disputed])
        yield error(
            "answers",
            f"the reference disagrees with the written answer of {names}",
            f"기준 풀이의 출력이 적어 둔 정답과 다릅니다: {names}",
            disputed[0],
        )
    if own := [test for test in wrong if test.name not in written]:
        names = some_of([test.name for test in own])
        yield error(
            "answers",
            f"the reference fails against its own answer on {names}; "
            "its output varies, or the checker is wrong",
            f"기준 풀이가 자신이 만든 정답으로 오답 판정을 받았습니다: {names}. "
            "출력이 매번 다르거나 채점 프로그램이 잘못되었습니다",
            own[0],
        )
