"""The statistics of compliance: from runs to an answer, and how far it can be trusted."""

from collections.abc import Sequence
from statistics import median

from judge.timing.model import Compliance, Noise, Series

SAFE_SHARE = 0.75  # of the limit
NOISY_SPREAD = 1.25
_CROWDED_WAIT = 1.5  # wall time over CPU time
_TOO_BRIEF = 0.02  # seconds, below which a ratio of two runs says nothing of the machine


def compliance(tests: Sequence[Series], limit: float) -> Compliance:
    """Here and below, every test has at least one run."""
    if any(test.best > limit for test in tests):
        return Compliance.OVER
    if all(test.worst <= SAFE_SHARE * limit for test in tests):
        return Compliance.WITHIN
    return Compliance.BORDERLINE


def slowest(tests: Sequence[Series], limit: float) -> Series:
    """One slow run is weaker evidence than a slow median, so repeated tests come first."""
    if overruns := [test for test in tests if test.best > limit]:
        return max(overruns, key=lambda test: (test.stopped, len(test.runs), test.best))
    return max(tests, key=lambda test: (len(test.runs) > 1, test.median))


def noise(tests: Sequence[Series], limit: float, overloaded: bool = False) -> Noise:
    """`overloaded` tells waiting for a core from a program that sleeps of its own accord."""
    lasting = [test for test in tests if test.best >= _TOO_BRIEF]
    spread = max((test.worst / test.best for test in lasting), default=1.0)
    waits = [run.wall / run.time for test in lasting for run in test.runs]
    crowded = overloaded and bool(waits) and median(waits) >= _CROWDED_WAIT
    # A crowded machine can slow every run alike, which the spread would not show.
    doubt = max(spread, NOISY_SPREAD) if crowded else spread
    could_change = {
        Compliance.WITHIN: max(test.worst for test in tests) * doubt > SAFE_SHARE * limit,
        Compliance.BORDERLINE: True,
        Compliance.OVER: max(test.best for test in tests) / doubt <= limit,
    }[compliance(tests, limit)]
    return Noise(spread, crowded, too_noisy=doubt >= NOISY_SPREAD and could_change)
