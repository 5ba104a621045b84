"""A search for a slower input, and the proof that what it found is really slower."""

import math
import time

from judge.checkers.excerpts import head
from judge.grading.jobs.trial import Test
from judge.grading.progress import Progress
from judge.grading.workshop import Workshop
from judge.search.slow_inputs import Candidate, find_slow_input
from judge.timing.model import Reading, Search, Series, SlowInput
from judge.timing.repeats import NOISE_RATIO, runs_wanted
from judge.timing.stopwatch import Stopwatch, ceiling_for

FOUND = "(search)"
_LEAST_RATIO, _LEAST_LEAD = 1.2, 0.005  # to be slower beyond doubt


def search_for_slower(
    workshop: Workshop,
    stopwatch: Stopwatch,
    test: Test,
    timed: Series,
    *,
    limit: float,
    runs: int,
    seed: int,
    seconds: float,
    progress: Progress,
) -> Search:
    """`test` is the slowest one, and `timed` its runs. An input that fails counts as found."""
    cache, ceiling, began = workshop.session.cache, ceiling_for(limit), time.monotonic()
    decisive: list[Reading] = []  # a run that ends the search, and need not be paid for twice

    def cost(data: bytes) -> float:
        reading = stopwatch.glance(FOUND, data, ceiling)
        decisive[:] = [reading] if reading.failure or reading.stopped else []
        return math.inf if decisive else reading.time

    tried, candidate = find_slow_input(
        workshop,
        cost,
        Candidate(cache.path(test.input).read_bytes(), f"test {test.name}", timed.best),
        enough=NOISE_RATIO * limit,
        seed=seed,
        seconds=seconds,
        progress=progress,
    )
    spent = time.monotonic() - began
    if not candidate:
        return Search(seed=seed, tried=tried, seconds=spent)

    series = Series(FOUND, tuple(decisive or [stopwatch.check(FOUND, candidate.data, ceiling)]))
    rival = timed
    while not series.failure and len(series.runs) < runs_wanted(series, runs, limit):
        rival = rival.plus(stopwatch.time(test, ceiling))
        series = series.plus(stopwatch.glance(FOUND, candidate.data, ceiling))
    found = None
    if series.failure or is_slower(series, rival, limit):
        excerpt = head(cache.path(cache.hold(candidate.data)))
        found = SlowInput(
            data=candidate.data, excerpt=excerpt, origin=candidate.origin, series=series
        )
    return Search(seed=seed, tried=tried, seconds=spent, rival=rival, found=found)


def is_slower(series: Series, rival: Series, limit: float) -> bool:
    """The slowest of many candidates is always slower by luck, so a clear lead is needed."""
    clear_lead = max(rival.best * _LEAST_RATIO, rival.median + _LEAST_LEAD)
    return series.best > clear_lead or rival.worst <= limit < series.best
