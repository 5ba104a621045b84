"""Making a failing input as simple as it can be."""

import itertools
import time
from contextlib import closing
from typing import NamedTuple

from judge.grading.progress import Progress
from judge.inputs import Description
from judge.model.text import Text
from judge.model.verdict import Verdict
from judge.search.drawing import Seen
from judge.search.duel import Bout
from judge.search.referee import Contender, Referee

_SHRINKING = Text("Shrinking the input", "입력을 줄이는 중")
_SHORT_WAIT = 0.25  # seconds of CPU after which a program is presumed to hang
_SHARE_FOR_HANGS = 1 / 3  # of the time for shrinking


class Failure(NamedTuple):
    input: bytes
    bout: Bout
    minimal: bool = False  # no simpler input was left to try


class Shrinker(NamedTuple):
    referee: Referee
    description: Description
    progress: Progress

    def shrink(self, contender: Contender, failure: Failure, seconds: float) -> Failure:
        """The result has the same verdict."""
        if failure.bout.result.verdict is not Verdict.TLE:
            return self._descend(contender, failure, time.monotonic() + seconds)
        # Each step would cost the whole limit, so take them under a short one and check the
        # last. That shrinks a hang. A slow program keeps the input on which it is clearly slow.
        limits = contender.limits.overridden(min(_SHORT_WAIT, contender.limits.time), None)
        deadline = time.monotonic() + seconds * _SHARE_FOR_HANGS
        smallest = self._descend(contender._replace(limits=limits), failure, deadline)
        if smallest.input == failure.input:
            return smallest
        bout = self.referee.alone(contender, smallest.input)
        if isinstance(bout, Bout) and bout.result.verdict is Verdict.TLE:
            return smallest._replace(bout=bout)
        return failure

    def _descend(self, contender: Contender, failure: Failure, deadline: float) -> Failure:
        verdict, passed, steps = failure.bout.result.verdict, Seen(), itertools.count(1)
        while True:
            untried = (it for it in self.description.simpler(failure.input) if it not in passed)
            with closing(self.referee.outcomes(contender, untried, deadline, False)) as outcomes:
                for data, outcome in outcomes:
                    self.progress(_SHRINKING, next(steps), 0)
                    if isinstance(outcome, Bout) and outcome.result.verdict is verdict:
                        failure = Failure(data, outcome)
                        break
                    passed.add(data)
                else:
                    return failure._replace(minimal=time.monotonic() < deadline)
            if time.monotonic() >= deadline:
                return failure
