"""Searching for a small, valid input on which a program fails.

stress = Stress(workshop, seed=1)  # shares inputs and answers between programs
for source in sources:
    result = stress.search(source, seconds=10)
"""

import itertools
import math
import time
from collections.abc import Iterable
from contextlib import closing
from typing import NamedTuple

from judge.grading.jobs.programs import Build
from judge.grading.progress import Progress, ignore_progress
from judge.grading.workshop import Workshop
from judge.languages.source import Source
from judge.model.errors import JudgeFault
from judge.model.limits import Limits
from judge.model.result import TestResult
from judge.model.text import Text
from judge.model.verdict import Verdict
from judge.search.cases import Cases
from judge.search.drawing import ALL_REFUSED, MOST_REFUSED, generators
from judge.search.referee import Contender, Referee
from judge.search.shrinking import Failure, Shrinker

SHRINK_SECONDS = 30.0

_SEARCHING = Text("Trying inputs", "입력을 시험하는 중")
_MORE_AFTER_A_FAILURE = 100  # generated inputs that are looked through for a smaller one


class Counterexample(NamedTuple):
    input: bytes
    expected: bytes
    output: bytes
    verdict: Verdict
    message: Text
    seed: int  # of the search that finds it
    result: TestResult  # the run in full
    minimal: bool  # shrinking ran to its end


class StressResult(NamedTuple):
    tried: int  # up to and with the first failure
    counterexample: Counterexample | None
    exhausted: bool = False  # no new input turned up, with time and tries to spare
    compile_error: str | None = None  # the compiler's words; nothing was tried then


class Stress:
    """One problem and one seed, for any number of programs, one after another.

    `written` also tries the problem's written tests. Raises InputError if the problem has no
    reference, or nothing to make inputs from.
    """

    def __init__(self, workshop: Workshop, seed: int, *, written: bool = False) -> None:
        self._workshop, self._seed = workshop, seed
        self._referee = Referee(workshop)
        self._cases = Cases(workshop, seed, written)
        if not workshop.description:
            generators(workshop.problem)

    def search(
        self,
        source: Source,
        *,
        seconds: float = math.inf,
        tries: int | None = None,
        limits: Limits | None = None,
        shrink_seconds: float = SHRINK_SECONDS,
        progress: Progress = ignore_progress,
    ) -> StressResult:
        """Looks until `seconds` or `tries` run out, and then has `shrink_seconds` to shrink.

        Raises JudgeFault if one of the problem's own programs fails.
        """
        error = self._workshop.session.pool.submit(Build(source)).result().error
        if error is not None:
            return StressResult(0, None, compile_error=error)
        contender = Contender(source, limits or self._workshop.problem.limits)
        deadline, cases = time.monotonic() + seconds, iter(self._cases)
        tried, met, failure = self._first(
            contender, itertools.islice(cases, tries), deadline, progress
        )
        if not failure:
            return StressResult(tried, None, met != tries and time.monotonic() < deadline)

        if shrink_seconds and (description := self._workshop.description):
            shrinker = Shrinker(self._referee, description, progress)
            failure = shrinker.shrink(contender, failure, shrink_seconds)
        elif shrink_seconds:
            failure = self._smallest(contender, failure, met, shrink_seconds, progress)
        input, bout, minimal = failure
        result = bout.result
        found = Counterexample(
            input,
            bout.answer,
            bout.output,
            result.verdict,
            result.message,
            self._seed,
            result,
            minimal,
        )
        return StressResult(tried, found)

    def _first(
        self, contender: Contender, inputs: Iterable[bytes], deadline: float, progress: Progress
    ) -> tuple[int, int, Failure | None]:
        """How many inputs were tried, how many were met with the invalid ones, and the failure."""
        tried = met = refused = 0
        with closing(self._referee.outcomes(contender, inputs, deadline, True)) as outcomes:
            for met, (data, outcome) in enumerate(outcomes, 1):
                if isinstance(outcome, JudgeFault):
                    raise outcome
                tried, refused = (tried + 1, 0) if outcome else (tried, refused + 1)
                progress(_SEARCHING, tried, 0)
                if outcome and outcome.result.failed:
                    return tried, met, Failure(data, outcome)
                if refused == MOST_REFUSED and not tried:
                    break
        if refused and not tried:
            raise JudgeFault(ALL_REFUSED)
        return tried, met, None

    def _smallest(
        self, contender: Contender, failure: Failure, met: int, seconds: float, progress: Progress
    ) -> Failure:
        """In place of shrinking, where inputs come from generator programs."""
        if failure.bout.result.verdict is Verdict.TLE:
            seconds /= 3
        deadline = time.monotonic() + seconds
        smaller = []
        for data in itertools.islice(self._cases, met, met + _MORE_AFTER_A_FAILURE):
            if time.monotonic() > deadline - seconds / 2:
                break
            if len(data) < len(failure.input):
                smaller.append(data)
        smaller.sort(key=len)
        return self._first(contender, smaller, deadline, progress)[2] or failure
