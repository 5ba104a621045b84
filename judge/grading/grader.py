"""Grading any number of submissions through a pool."""

import queue
from collections import Counter
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from typing import Any, TypeVar

from judge.grading.attempt import Attempt, Entry
from judge.grading.pool import Pool
from judge.grading.progress import Progress, ignore_progress
from judge.model.errors import JudgeFault
from judge.model.result import Result
from judge.model.text import Text
from judge.model.verdict import Verdict

R = TypeVar("R")

# Second runs are made one at a time, so they end once this many have confirmed the first.
MOST_CONFIRMED_STOPS = 3
MOST_CONFIRMED_NEAR_MISSES = 8

_GRADING = Text("Running tests", "채점 중")
_RERUNNING = Text("Running slow tests again, alone", "시간을 넘긴 테스트를 단독으로 다시 실행 중")


def grade_in_order(
    pool: Pool, entries: list[Entry], fail_fast: bool = False, progress: Progress = ignore_progress
) -> Iterator[Result]:
    """Each result comes as soon as all before it have."""
    total = sum(len(entry.suite.tests) for entry in entries)
    early: dict[int, Result] = {}
    expected = 0
    for number, result in grade_as_ready(
        pool, entries, fail_fast, lambda activity, done, _: progress(activity, done, total)
    ):
        early[number] = result
        while expected in early:
            yield early.pop(expected)
            expected += 1


def grade_as_ready(
    pool: Pool,
    entries: Iterable[Entry],
    fail_fast: bool = False,
    progress: Progress = ignore_progress,
) -> Iterator[tuple[int, Result]]:
    """Yields each entry's position and result. Entries are drawn only as the pool needs them.

    Submissions that overran their time come last, when the pool is free to run them alone.
    """
    rounds = _Rounds(pool, progress)
    numbered = enumerate(Attempt(entry, fail_fast) for entry in entries)
    attempts: Iterable[tuple[int, Attempt]] = numbered
    while attempts:
        late = []
        for number, attempt in rounds.run(attempts):
            if attempt.overruns():
                late.append((number, attempt))
            else:
                yield number, attempt.result()
        attempts = unfinished = list[tuple[int, Attempt]]()
        for number, attempt in late:
            progress(_RERUNNING, rounds.tests_done, 0)
            _run_again_alone(pool, attempt)
            if attempt.has_tests_left:  # it was failing fast, and that failure did not hold
                unfinished.append((number, attempt))
            else:
                yield number, attempt.result()


class _Rounds:
    """Keeps the pool fed, earliest submission first."""

    def __init__(self, pool: Pool, progress: Progress) -> None:
        self._pool, self._progress = pool, progress
        self._finished: queue.SimpleQueue[Future[Any]] = queue.SimpleQueue()
        self._running: dict[Future[Any], tuple[int, int | None]] = {}  # submission, test
        self._jobs_out: Counter[int] = Counter()
        self._open: dict[int, Attempt] = {}
        self.tests_done = 0

    def run(self, attempts: Iterable[tuple[int, Attempt]]) -> Iterator[tuple[int, Attempt]]:
        waiting = iter(attempts)
        while True:
            # One job more than there are workers, so that none waits for this thread.
            while len(self._running) <= self._pool.size and self._start_one(waiting):
                pass
            if not self._running:
                return
            self._progress(_GRADING, self.tests_done, 0)
            number = self._collect(self._finished.get())
            if not self._jobs_out[number] and not self._open[number].has_tests_left:
                del self._jobs_out[number]
                yield number, self._open.pop(number)

    def _start_one(self, waiting: Iterator[tuple[int, Attempt]]) -> bool:
        for number, attempt in self._open.items():
            has_room = self._jobs_out[number] < self._pool.jobs_per_submission
            if has_room and (test := attempt.next_test()) is not None:
                self._track(self._pool.submit(attempt.trial(test)), number, test)
                return True
        for number, attempt in waiting:
            self._open[number] = attempt
            if attempt.build is not None:
                return self._start_one(waiting)
            self._track(self._pool.submit(attempt.build_job), number, None)
            return True
        return False

    def _track(self, future: Future[Any], number: int, test: int | None) -> None:
        self._running[future] = number, test
        self._jobs_out[number] += 1
        future.add_done_callback(self._finished.put)

    def _collect(self, future: Future[Any]) -> int:
        number, test = self._running.pop(future)
        self._jobs_out[number] -= 1
        if test is None:
            self._open[number].build = _value_or_fault(future)
        else:
            self._open[number].record(test, _value_or_fault(future))
            self.tests_done += 1
        return number


def _run_again_alone(pool: Pool, attempt: Attempt) -> None:
    """A second run that passes is free. Those that fail add about half the first round's time."""
    stops = min(max(len(attempt.overruns()) // (2 * pool.size), 1), MOST_CONFIRMED_STOPS)
    patience = {True: stops, False: MOST_CONFIRMED_NEAR_MISSES}
    while overruns := attempt.overruns():
        test = overruns[0]
        attempt.settled.add(test)
        was_stopped = attempt.results[test].stopped
        if patience[was_stopped]:
            attempt.record(test, _value_or_fault(pool.submit(attempt.trial(test, overtime=1))))
            patience[was_stopped] -= attempt.results[test].verdict is Verdict.TLE


def _value_or_fault(future: Future[R]) -> R | JudgeFault:
    try:
        return future.result()
    except JudgeFault as fault:
        return fault
