"""What a package leaves to be measured: its time limit, and the top of an unbounded score.

The figures are kept in the cache, so they hold until the tests, solutions or toolchains change.
"""

import math
import platform
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from judge.cache import Digest, key_of
from judge.cache.hashing import digest_of_file
from judge.grading import scoring
from judge.grading.attempt import Entry
from judge.grading.grader import grade_in_order
from judge.grading.jobs.checking import checker_sources
from judge.grading.progress import Progress
from judge.grading.session import Session
from judge.grading.suite import Suite, prepare_suite
from judge.grading.workshop import Workshop
from judge.model.errors import JudgeFault
from judge.model.limits import LONGEST_TIME, format_duration
from judge.model.package import TimeRule
from judge.model.problem import Problem, Solution, WrittenTest
from judge.model.result import TestResult
from judge.model.text import Text, printable
from judge.model.verdict import Verdict

CEILING = 60.0  # seconds that a solution gets while it is measured
RUNS = 3  # of the run that sets the limit
MOST_REPEATS = 16

Run = tuple[int, int]  # which solution, on which test

_MEASURING = Text("Measuring the package's solutions", "패키지의 풀이를 측정하는 중")


class Measurement(Struct, frozen=True):
    slowest: float | None = None
    solution: str = ""  # the one that took so long
    best_score: float | None = None


def calibrated(session: Session, problem: Problem, progress: Progress) -> Problem:
    limits = replace(problem.limits, time=CEILING) if problem.time_rule else problem.limits
    workshop = Workshop(session, replace(problem, limits=limits, time_rule=None), calibrate=False)
    solutions = [it for it in problem.solutions if _counts(it) and workshop.can_run(it.program)]
    key = _key(workshop, solutions)
    measured = session.cache.recall(key, Measurement)
    if not measured:
        measured = _measure(workshop, solutions, problem.time_rule, progress)
        session.cache.remember(key, measured)
    if problem.time_rule:
        problem = _with_time_limit(problem, problem.time_rule, measured)
    return _with_top_score(problem, measured) if problem.is_unbounded else problem


def _counts(solution: Solution) -> bool:
    return solution.expect is Verdict.AC or any(
        condition.sets_time_limit for condition in solution.conditions or ()
    )


def _key(workshop: Workshop, solutions: list[Solution]) -> Digest:
    problem, toolchain = workshop.problem, workshop.session.builder.toolchain
    sources = [workshop.source(solution.program) for solution in solutions]
    tests = [it for it in (*problem.samples, *problem.tests) if isinstance(it, WrittenTest)]
    judges = checker_sources(workshop.interactor or workshop.checker)
    return key_of(
        "calibration",
        platform.node(),
        [(source.identity, toolchain(source.language).version) for source in sources],
        [solution.conditions for solution in solutions],
        [(it.name, it.setup, _digest(it.input), _digest(it.answer)) for it in tests],
        [source.identity for source in judges],
        problem.limits,
        problem.score_tree,
    )


def _digest(content: bytes | Path | None) -> bytes | Digest | None:
    return digest_of_file(content) if isinstance(content, Path) else content


def _measure(
    workshop: Workshop, solutions: list[Solution], rule: TimeRule | None, progress: Progress
) -> Measurement:
    if not solutions:
        return Measurement()
    suite = prepare_suite(workshop, progress=progress)
    entries = [
        Entry(
            _part_for(it, suite), workshop.source(it.program), it.program.name, stop_at_timeout=True
        )
        for it in solutions
    ]
    pool = workshop.session.pool
    results = list(grade_in_order(pool, entries, False, lambda _, *n: progress(_MEASURING, *n)))
    for result in results:
        if result.verdict is Verdict.JE and any(test.failed for test in result.tests):
            raise JudgeFault(f"cannot measure {result.submission}: {result.message.en}")
    whole = (it for it, entry in zip(results, entries, strict=True) if not entry.suite.partial)
    scores = [it.score for it in whole if it.verdict is Verdict.AC and it.score is not None]
    times = {
        (number, index): test.time
        for number, (solution, result) in enumerate(zip(solutions, results, strict=True))
        for index, test in enumerate(result.tests)
        if _bounds_the_limit(solution, test)
    }
    if not times or not rule:
        return Measurement(best_score=max(scores, default=None))

    def again(run: Run) -> float:
        number, index = run
        return _time_again(entries[number], index, results[number].tests[index].verdict)

    (number, _), slowest = slowest_at_its_best(times, rule, again)
    return Measurement(slowest, entries[number].name, max(scores, default=None))


def _part_for(solution: Solution, suite: Suite) -> Suite:
    """One that is timed on some tests alone may well run for ever on the rest."""
    scopes = [it.tests for it in solution.conditions or () if it.sets_time_limit]
    if solution.expect is Verdict.AC or None in scopes:
        return suite
    tests = tuple(test for test in suite.tests if any(test.name in it for it in scopes if it))
    return suite._replace(tests=tests, partial=True)


def _bounds_the_limit(solution: Solution, test: TestResult) -> bool:
    """A solution that misbehaves here, perhaps for lack of a library, says nothing of the limit."""
    return test.verdict is not Verdict.SKIPPED and any(
        it.sets_time_limit
        and (it.tests is None or test.name in it.tests)
        and test.verdict in it.permitted
        for it in solution.conditions or ()
    )


def _time_again(entry: Entry, index: int, verdict: Verdict) -> float:
    """A run that ends otherwise than the first, perhaps at once, is no better time."""
    workshop = entry.suite.workshop
    trial = workshop.trial(entry.source, entry.suite.tests[index])
    again = workshop.session.pool.submit(trial).result()
    return again.time if again.verdict is verdict else math.inf


def slowest_at_its_best(
    first: dict[Run, float], rule: TimeRule, again: Callable[[Run], float]
) -> tuple[Run, float]:
    """Noise only ever adds time, so whichever run is slowest is made again, and keeps its best."""
    best, repeats = dict(first), Counter[Run]()
    while True:
        run = max(best, key=best.__getitem__)
        settled = repeats[run] == RUNS - 1 or _limit(rule, best[run]) == rule.resolution
        if settled or repeats.total() == MOST_REPEATS:
            return run, best[run]
        repeats[run] += 1
        best[run] = min(best[run], again(run))


def _limit(rule: TimeRule, slowest: float) -> float:
    steps = max(math.ceil(slowest * rule.multiplier / rule.resolution - 1e-9), 1)
    return min(round(steps * rule.resolution, 6), LONGEST_TIME)


def _with_time_limit(problem: Problem, rule: TimeRule, measured: Measurement) -> Problem:
    if measured.slowest is None:
        time, shown = problem.limits.time, format_duration(problem.limits.time)
        note = Text(
            f"no accepted solution ran here to set the time limit, so it is the default, {shown}",
            f"시간 제한을 정할 정답 풀이를 실행하지 못해 기본값 {shown}를 씁니다",
        )
    else:
        time, name = _limit(rule, measured.slowest), printable(measured.solution)
        shown, took = format_duration(time), format_duration(measured.slowest)
        note = Text(
            f"time limit {shown}: {rule.multiplier:g} times the {took} of {name}, rounded up",
            f"시간 제한 {shown}: {name}의 {took}에 {rule.multiplier:g}배를 하고 올림한 값입니다",
        )
    limits = replace(problem.limits, time=time)
    return replace(problem, limits=limits, time_rule=None, notes=(*problem.notes, note))


def _with_top_score(problem: Problem, measured: Measurement) -> Problem:
    assert problem.score_tree
    if measured.best_score and measured.best_score > 0:
        top = measured.best_score
        note = Text(
            "the score has no upper bound, and is shown against the best accepted solution's",
            "점수에 상한이 없어 가장 좋은 정답 풀이의 점수를 만점으로 표시합니다",
        )
    else:
        top = scoring.FULL_MARKS
        note = Text(
            f"the score has no upper bound, and is shown against {top:g}",
            f"점수에 상한이 없어 {top:g}점을 만점으로 표시합니다",
        )
    tree = replace(problem.score_tree, max_score=top)
    return replace(problem, score_tree=tree, notes=(*problem.notes, note))
