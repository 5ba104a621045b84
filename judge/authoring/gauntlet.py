"""Finding, for each of many altered copies of a correct program, a test that it fails."""

from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from itertools import islice

from msgspec.structs import replace

from judge.grading.jobs.trial import Test, Trial
from judge.grading.suite import Suite
from judge.languages.source import Source
from judge.model.errors import JudgeFault
from judge.model.result import Result, TestResult
from judge.model.text import Text, printable
from judge.model.verdict import Verdict

# Slips often loop for ever, so a copy gets only a multiple of the original's time on each test.
SLOWDOWN = 3
SLACK_SECONDS = 0.25
SECOND_CHANCE = 2  # times as long again, so that no noise passes for an endless loop

_LEAST_COST = 0.01

_Course = Generator[Trial, TestResult, TestResult | None]


class Gauntlet:
    def __init__(self, suite: Suite, original: Result) -> None:
        self._workshop = suite.workshop
        self._times = {t: run.time for t, run in zip(suite.tests, original.tests, strict=True)}
        self._runs: Counter[Test] = Counter()
        self._kills: Counter[Test] = Counter()

    def run(self, sources: Sequence[Source]) -> Iterator[tuple[int, TestResult | None]]:
        """Each source's position as it finishes, with a run that it failed, if there was one."""
        pool, waiting = self._workshop.session.pool, enumerate(map(self._course, sources))
        running: dict[Future[TestResult], tuple[int, _Course, Trial]] = {}
        while True:
            for number, course in islice(waiting, pool.size + 1 - len(running)):
                trial = next(course)
                running[pool.submit(trial)] = number, course, trial
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                number, course, trial = running.pop(future)
                try:
                    trial = course.send(_result(future, trial.test))
                    running[pool.submit(trial)] = number, course, trial
                except StopIteration as end:
                    yield number, end.value

    def _course(self, source: Source) -> _Course:
        for test in sorted(self._times, key=self._promise, reverse=True):
            result = yield self._trial(source, test, 1)
            if result.verdict is Verdict.TLE:
                result = yield self._trial(source, test, SECOND_CHANCE)
            self._runs[test] += 1
            if result.failed:
                self._kills[test] += 1
                return result
        return None

    def _promise(self, test: Test) -> float:
        """The kills to expect for each second spent."""
        chance = (self._kills[test] + 1) / (self._runs[test] + 2)
        return chance / (self._times[test] + _LEAST_COST)

    def _trial(self, source: Source, test: Test, stretch: float) -> Trial:
        trial = self._workshop.trial(source, test)
        seconds = min(SLOWDOWN * self._times[test] + SLACK_SECONDS, trial.limits.cpu)
        return replace(trial, limits=replace(trial.limits, cpu=seconds * stretch))


def _result(future: Future[TestResult], test: Test) -> TestResult:
    try:
        return future.result()
    except JudgeFault as fault:
        return TestResult(name=test.name, verdict=Verdict.JE, message=Text(printable(str(fault))))
