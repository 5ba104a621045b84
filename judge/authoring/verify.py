"""Checking a problem itself. Each check stands alone, so one fault hides no other."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from judge.authoring.coverage import check_bounds, check_generators
from judge.authoring.damage import check_checker
from judge.authoring.findings import Check, Finding, error, some_of
from judge.authoring.mutation import Hunt, Mutant, mutate
from judge.authoring.package_inputs import check_package_inputs
from judge.authoring.solutions import Graded, check_answers, check_verdicts, grade_solutions
from judge.grading.progress import Progress, ignore_progress
from judge.grading.suite import Suite, prepare_suite
from judge.grading.workshop import Workshop
from judge.languages.toolchain import NotInstalled
from judge.model.errors import InputError, JudgeFault
from judge.model.problem import CheckerProgram


class Verification(Struct, frozen=True):
    problem: str
    tests: tuple[str, ...] = ()
    graded: tuple[Graded, ...] = ()
    findings: tuple[Finding, ...] = ()
    mutants: tuple[Mutant, ...] | None = None

    @property
    def passed(self) -> bool:
        return not any(finding.severity == "error" for finding in self.findings)


def verify(
    workshop: Workshop,
    hunt: Hunt | None = None,
    progress: Progress = ignore_progress,
    fail_fast: bool = False,
) -> Verification:
    problem = workshop.declared
    try:
        _require_toolchains(workshop)
        suite = prepare_suite(workshop, progress=progress, set_aside_invalid=True)
    except InputError as mistake:
        return Verification(problem.id, findings=(error("problem", str(mistake)),))
    except JudgeFault as fault:
        return Verification(problem.id, findings=(error("judge", str(fault)),))

    findings = list(_check_tests(suite))
    if not suite.tests:
        return Verification(problem.id, findings=tuple(findings))
    # Subtasks may have lost all their tests, so the rest are not scored by subtask.
    suite = suite._replace(partial=bool(findings))
    graded, obstacles = grade_solutions(suite, progress, fail_fast)
    findings += [
        *obstacles,
        *check_answers(problem, graded),
        *check_verdicts(graded),
        *check_generators(suite),
        *_guarded("tests", check_package_inputs(suite)),
        *_guarded("checker", check_checker(suite)),
        *_guarded("bounds", check_bounds(suite)),
    ]
    mutants = None
    if hunt:
        mutants, found = mutate(suite, graded, hunt, progress)
        findings += found
    findings.sort(key=lambda finding: finding.severity != "error")
    names = tuple(test.name for test in suite.tests)
    return Verification(problem.id, names, tuple(graded), tuple(findings), mutants)


def _require_toolchains(workshop: Workshop) -> None:
    """Of the programs without which nothing can be said about the problem."""
    problem, checker = workshop.declared, workshop.declared.checker
    judging = checker.program if isinstance(checker, CheckerProgram) else None
    talking = problem.interactor.program if problem.interactor else None
    for program in filter(None, (problem.reference, problem.validator, judging, talking)):
        workshop.session.builder.toolchain(workshop.source(program).language)


def _check_tests(suite: Suite) -> Iterator[Finding]:
    for test in suite.invalid:
        yield error("tests", str(test.mistake))
    # A program that fails on many tests is reported once. Its messages start with its role.
    by_program: dict[str, list[tuple[str, JudgeFault]]] = {}
    for name, fault in suite.faults:
        by_program.setdefault(str(fault).partition("),")[0], []).append((name, fault))
    for faults in by_program.values():
        names, fault = some_of([name for name, _ in faults]), faults[0][1]
        check: Check = "judge" if isinstance(fault, NotInstalled) else "tests"
        yield error(
            check, f"cannot prepare {names}: {fault}", f"준비하지 못한 테스트 {names}: {fault}"
        )


def _guarded(check: Check, findings: Iterable[Finding]) -> Iterator[Finding]:
    try:
        yield from findings
    except (InputError, JudgeFault) as trouble:
        yield error(check, str(trouble))
