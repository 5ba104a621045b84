"""Running a program on many inputs at once, with the outcome that one at a time would have."""

import itertools
import time
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Future, wait
from typing import NamedTuple

from msgspec.structs import replace

from judge.cache import Digest
from judge.grading.attempt import OVERTIME
from judge.grading.jobs.trial import Test
from judge.grading.workshop import Workshop
from judge.languages.source import Source
from judge.model.errors import InputError, JudgeError, JudgeFault
from judge.model.limits import MB, Limits
from judge.model.verdict import Verdict
from judge.search.duel import Bout, Capture, Duel

_KEPT_BYTES = 32 * MB
_OVERHEAD = 200  # bytes that Python needs to keep one more answer
_RUNS_ALONE = 2  # for a near miss of the time limit

Outcome = Bout | JudgeFault | None  # None for an input that the validator refuses


class Contender(NamedTuple):
    source: Source
    limits: Limits


class _Running(NamedTuple):
    data: bytes
    held: tuple[Digest, ...]  # the input, and its answer if that was known
    future: Future[Bout | None]


class Referee:
    """Remembers the reference's answers from one program to the next."""

    def __init__(self, workshop: Workshop) -> None:
        self._blank = workshop.blank_answer()
        if not (workshop.problem.reference or self._blank):
            raise InputError(f"{workshop.problem.id} has no `reference` to compare a program with")
        self._workshop, self._cache = workshop, workshop.session.cache
        self._reference = workshop.problem.reference
        self._answers: dict[Digest, bytes] = {}
        self._room = _KEPT_BYTES

    def outcomes(
        self, contender: Contender, inputs: Iterable[bytes], deadline: float, confirm: bool
    ) -> Generator[tuple[bytes, Outcome], None, None]:
        """In the order of the inputs, of which none is started after the deadline.

        With `confirm`, a TLE stands only if it happens again alone. Close this when done.
        """
        waiting, width = _until(deadline, inputs), self._workshop.session.pool.size + 1
        running: deque[_Running] = deque()
        put_off: deque[bytes] = deque()
        try:
            while True:
                while put_off:
                    running.append(self._start(contender, put_off.popleft()))
                for data in itertools.islice(waiting, width - len(running)):
                    running.append(self._start(contender, data))
                if not running:
                    return
                wait([running[0].future])
                data, outcome = running[0].data, self._finish(running.popleft())
                if confirm and verdict_of(outcome) is Verdict.TLE:
                    put_off.extend(each.data for each in running)
                    self._stop(running)
                    outcome = self.alone(contender, data)
                yield data, outcome
        except (GeneratorExit, JudgeError):  # an interrupt does not wait
            self._stop(running)
            raise

    def alone(self, contender: Contender, data: bytes) -> Outcome:
        """For an idle pool. It is a TLE only if it is far over the limit, or over it every time."""
        for _ in range(_RUNS_ALONE):
            outcome = self._finish(self._start(contender, data))
            if not isinstance(outcome, Bout) or outcome.result.stopped:
                break
            if outcome.result.verdict is not Verdict.TLE:
                break
        return outcome

    def _start(self, contender: Contender, data: bytes) -> _Running:
        workshop, input = self._workshop, self._cache.hold(data)
        answer = self._cache.hold(self._answers[input]) if input in self._answers else ""
        test = Test("stress", input, answer)
        duel = Duel(workshop.trial(contender.source, test, contender.limits, OVERTIME))
        if self._blank:  # the interactor needs no answer
            trial = replace(duel.trial, test=replace(test, answer=self._blank))
            duel = Duel(trial, workshop.validation(input, False))
        elif self._reference and not answer:
            job = workshop.job(self._reference, "reference", input=input)
            duel = Duel(duel.trial, workshop.validation(input, False), Capture(job, job.role))
        held = (input, answer) if answer else (input,)
        return _Running(data, held, workshop.session.pool.submit(duel))

    def _finish(self, running: _Running) -> Outcome:
        input, outcome = running.held[0], None
        try:
            outcome = None if running.future.cancelled() else running.future.result()
        except JudgeFault as fault:
            return fault
        finally:
            if running.future.done():
                for digest in running.held:
                    self._cache.release(digest)
        if outcome and input not in self._answers and len(outcome.answer) < self._room:
            self._answers[input] = outcome.answer
            self._room -= len(outcome.answer) + _OVERHEAD
        return outcome

    def _stop(self, running: deque[_Running]) -> None:
        for each in running:
            each.future.cancel()
        while running:
            self._finish(running.popleft())


def verdict_of(outcome: Outcome) -> Verdict | None:
    return outcome.result.verdict if isinstance(outcome, Bout) else None


def _until(deadline: float, inputs: Iterable[bytes]) -> Iterator[bytes]:
    """The first always comes, however short the time."""
    for data in inputs:
        yield data
        if time.monotonic() >= deadline:
            return
