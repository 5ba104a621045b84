"""Which test to run next, so that the time goes where it can change the answer."""

from collections.abc import Callable, Iterator, Sequence

from judge.grading.progress import Progress, ignore_progress
from judge.model.text import Text
from judge.timing.model import Reading, Series

MOST_REPEATED = 5  # tests
NOISE_RATIO = 2.0  # by which identical runs are taken to differ at most
_PATIENCE = 2  # overruns go on until they have cost this many ceilings

_TIMING = Text("Timing tests", "시간 측정 중")
_REPEATING = Text("Repeating the slowest tests", "가장 느린 테스트 반복 측정 중")


def time_tests(
    names: Sequence[str],
    run: Callable[[int], Reading],
    *,
    runs: int,
    limit: float,
    ceiling: float,
    progress: Progress = ignore_progress,
) -> list[Series]:
    """`run` takes a test's position. A failure ends it all, and so does a sure overrun."""
    plan = _Plan([Series(name) for name in names], runs, limit, ceiling, progress)
    for index in plan.order():
        reading = run(index)
        plan.tests[index] = plan.tests[index].plus(reading)
        if reading.failure:
            break
    return plan.tests


def runs_wanted(test: Series, runs: int, limit: float) -> int:
    """Fewer for a test so far over the limit that noise cannot explain it."""
    if test.stopped:
        return 1
    return min(runs, 2) if test.best > NOISE_RATIO * limit else runs


class _Plan:
    def __init__(
        self, tests: list[Series], runs: int, limit: float, ceiling: float, progress: Progress
    ) -> None:
        self.tests = tests
        self._runs, self._limit, self._ceiling, self._progress = runs, limit, ceiling, progress

    def order(self) -> Iterator[int]:
        """Each run must be recorded in `tests` before the next is asked for."""
        for index in range(len(self.tests)):
            self._progress(_TIMING, index, len(self.tests))
            yield index
            if self.tests[index].stopped:
                return
            if sum(self.tests[i].best for i in self._overruns()) >= _PATIENCE * self._ceiling:
                yield from self._second_chances()
                if self._overruns():
                    return
        yield from self._second_chances()
        if not self._overruns():
            yield from self._rounds()

    def _overruns(self) -> list[int]:
        return [i for i, test in enumerate(self.tests) if test.runs and test.best > self._limit]

    def _second_chances(self) -> Iterator[int]:
        """Until the worst overrun is confirmed, or every one has had a run in time."""
        while overruns := self._overruns():
            index = max(overruns, key=lambda i: (len(self.tests[i].runs), self.tests[i].best))
            done = len(self.tests[index].runs)
            wanted = runs_wanted(self.tests[index], self._runs, self._limit)
            if done >= wanted:
                return
            self._progress(_REPEATING, done, wanted)
            yield index

    def _rounds(self) -> Iterator[int]:
        """In turn, so that a slow spell of the machine does not fall on one test alone."""
        ranking = sorted(range(len(self.tests)), key=lambda i: -self.tests[i].worst)
        bar = max(test.best for test in self.tests) / NOISE_RATIO
        chosen = [i for i in ranking[:MOST_REPEATED] if self.tests[i].worst >= bar]
        turns = [i for done in range(self._runs) for i in chosen if len(self.tests[i].runs) <= done]
        for done, index in enumerate(turns):
            self._progress(_REPEATING, done, len(turns))
            yield index
