"""Timing one run at a time, under the same confinement as in grading."""

from collections.abc import Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from judge.grading.jobs.trial import Test, Trial
from judge.grading.workshop import Workshop
from judge.languages.source import Source
from judge.model.limits import Limits
from judge.model.problem import Comparison
from judge.model.verdict import Verdict
from judge.timing.model import Reading

_LEAST_MULTIPLE, _MOST_MULTIPLE = 3, 10
_AFFORDABLE = 5.0  # seconds


def ceiling_for(limit: float) -> float:
    """Where an overrunning program is stopped. A short limit can afford a larger multiple."""
    return min(_MOST_MULTIPLE * limit, max(_LEAST_MULTIPLE * limit, _AFFORDABLE))


class Stopwatch:
    """Its methods raise JudgeFault if one of the problem's own programs fails."""

    def __init__(self, workshop: Workshop, source: Source, limits: Limits) -> None:
        self._workshop, self._source, self._limits = workshop, source, limits

    def time(self, test: Test, ceiling: float) -> Reading:
        return self._read(self._workshop.trial(self._source, test, self._limits), ceiling)

    def check(self, name: str, data: bytes, ceiling: float) -> Reading:
        """On a new input, whose answer comes from the reference if there is one."""
        if blank := self._workshop.blank_answer():
            return self.time(Test(name, self._workshop.session.cache.hold(data), blank), ceiling)
        if self._workshop.problem.is_dialogue or not self._workshop.problem.reference:
            return self.glance(name, data, ceiling)
        cache = self._workshop.session.cache
        input = cache.hold(data)
        answer = self._workshop.solve(input, name, remember=False).output()
        return self.time(Test(name, input, answer), ceiling)

    def glance(self, name: str, data: bytes, ceiling: float) -> Reading:
        """On a new input, with the output left unchecked, which spares a run of the reference."""
        with self._unanswered(name, data) as test:
            if self._workshop.problem.is_dialogue:  # which cannot go on without its judge
                return self.time(test, ceiling)
            trial = self._workshop.trial(self._source, test, self._limits)
            reading = self._read(replace(trial, checker=Comparison()), ceiling)
        wrong = reading.failure and reading.failure.verdict is Verdict.WA
        return replace(reading, failure=None) if wrong else reading

    @contextmanager
    def _unanswered(self, name: str, data: bytes) -> Iterator[Test]:
        cache = self._workshop.session.cache
        test = Test(name, cache.hold(data), cache.hold(b""))
        try:
            yield test
        finally:
            cache.release(test.input)

    def _read(self, trial: Trial, ceiling: float) -> Reading:
        # With the ceiling as its limit, a run that ends late still has its output checked.
        stretched = replace(trial, limits=replace(trial.limits, cpu=ceiling))
        result = self._workshop.session.pool.submit(stretched).result()
        stopped = result.verdict is Verdict.TLE and result.time >= ceiling
        failure = result if result.failed and not stopped else None
        return Reading(result.time, result.wall, result.memory, stopped, failure)
