"""One program through all that `judge time` was asked to do."""

from functools import cached_property, partial
from typing import NamedTuple

from msgspec.structs import replace

from judge.grading.jobs import hints
from judge.grading.jobs.programs import Build
from judge.grading.progress import Progress, ignore_progress
from judge.grading.suite import Suite, prepare_suite
from judge.grading.workshop import Workshop
from judge.languages.source import Source
from judge.model.errors import InputError, JudgeFault
from judge.model.limits import Limits
from judge.model.text import Text, printable
from judge.model.verdict import Verdict
from judge.search.drawing import complaint_about
from judge.search.slow_inputs import require_inputs
from judge.timing.compliance import compliance, noise, slowest
from judge.timing.growth import measure_growth
from judge.timing.machine import is_overloaded
from judge.timing.model import Compliance, Timing
from judge.timing.repeats import time_tests
from judge.timing.scaling import Scaling
from judge.timing.slow_search import search_for_slower
from judge.timing.stopwatch import Stopwatch, ceiling_for

_NO_SEARCH = Text(
    "no search was made, since a test is over the limit already",
    "이미 제한을 넘는 테스트가 있어 탐색하지 않았습니다",
)


class Request(NamedTuple):
    limits: Limits
    runs: int = 5
    grow: str | None = None
    search_seconds: float = 0.0
    seed: int = 1


class Examiner:
    """Raises InputError, before anything is run, if the problem cannot serve the request."""

    def __init__(
        self, workshop: Workshop, request: Request, progress: Progress = ignore_progress
    ) -> None:
        self.workshop, self.request, self._progress = workshop, request, progress
        self._scaling = None
        if request.grow is not None:
            if not workshop.description:
                raise InputError(
                    f"--grow scales a variable of `input`, and {workshop.problem.id} has no `input`"
                )
            self._scaling = Scaling(
                workshop.description, request.grow, request.seed, partial(complaint_about, workshop)
            )
        if request.search_seconds:
            require_inputs(workshop)
        if self._scaling or request.search_seconds:
            workshop.blank_answer()  # refuses a dialogue that cannot take new inputs

    def examine(self, source: Source, name: str, patience: float = 0.0) -> Timing:
        """With `patience`, a test is given up as too slow only past that many seconds."""
        timing = Timing(
            problem=self.workshop.problem.id,
            submission=printable(name),
            language=source.language.id,
            limits=self.request.limits.granting(source.language.allowance),
            verdict=Verdict.JE,
            notes=(*source.notes, *self.workshop.problem.notes),
        )
        try:
            return self._examine(timing, source, max(patience, timing.limits.time))
        except JudgeFault as fault:
            return replace(timing, message=Text(printable(str(fault))))

    @cached_property
    def _suite(self) -> Suite:
        return prepare_suite(self.workshop, progress=self._progress)

    def _examine(self, timing: Timing, source: Source, patience: float) -> Timing:
        tests = self._suite.tests
        build = self.workshop.session.pool.submit(Build(source)).result()
        timing = replace(timing, site=build.site)
        if build.error is not None:
            hint = hints.for_compile_error(build.error)
            return replace(timing, verdict=Verdict.CE, compiler_output=build.error, message=hint)

        stopwatch = Stopwatch(self.workshop, source, self.request.limits)
        ceiling = ceiling_for(patience)
        series = time_tests(
            [test.name for test in tests],
            lambda index: stopwatch.time(tests[index], ceiling),
            runs=self.request.runs,
            limit=patience,
            ceiling=ceiling,
            progress=self._progress,
        )
        timing = _concluded(replace(timing, tests=tuple(series)))
        if self._scaling and not timing.failure:
            growth = measure_growth(
                self._scaling, stopwatch.glance, stopwatch.check, timing.limits.time, self._progress
            )
            timing = _concluded(replace(timing, growth=growth))
        if self.request.search_seconds and not timing.failure:
            timing = self._searched(timing, stopwatch)
        return timing

    def _searched(self, timing: Timing, stopwatch: Stopwatch) -> Timing:
        if timing.compliance is Compliance.OVER or not timing.slowest:
            return replace(timing, notes=(*timing.notes, _NO_SEARCH))
        search = search_for_slower(
            self.workshop,
            stopwatch,
            self._suite.tests[timing.tests.index(timing.slowest)],
            timing.slowest,
            limit=timing.limits.time,
            runs=self.request.runs,
            seed=self.request.seed,
            seconds=self.request.search_seconds,
            progress=self._progress,
        )
        found = (search.found.series,) if search.found else ()
        return _concluded(replace(timing, search=search, tests=(*timing.tests, *found)))


def _concluded(timing: Timing) -> Timing:
    """With the verdict that follows from its runs."""
    timed, limit = timing.timed, timing.limits.time
    grown = [point.series for point in timing.growth.points] if timing.growth else []
    failure = next((series.failure for series in (*timed, *grown) if series.failure), None)
    if failure:
        # A program that waits for ever uses no CPU time, but it is late all the same.
        late = Compliance.OVER if failure.verdict is Verdict.TLE else None
        return replace(
            timing, verdict=failure.verdict, compliance=late, failure=failure, slowest=None
        )
    answer = compliance(timed, limit)
    return replace(
        timing,
        verdict=Verdict.TLE if answer is Compliance.OVER else Verdict.AC,
        compliance=answer,
        slowest=slowest(timed, limit),
        noise=noise(timed, limit, is_overloaded()),
    )
