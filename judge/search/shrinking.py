"""Making a failing input as simple as it can be."""

import itertools
import time
from collections import deque
from collections.abc import Iterator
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
        start = 0
        while time.monotonic() < deadline:
            places: deque[int] = deque()
            untried = self._untried(failure.input, start, passed, places)
            with closing(self.referee.outcomes(contender, untried, deadline, False)) as outcomes:
                for data, outcome in outcomes:
                    self.progress(_SHRINKING, next(steps), 0)
                    place = places.popleft()
                    if isinstance(outcome, Bout) and outcome.result.verdict is verdict:
                        # Once only values change, the bolder steps have just been refused.
                        # Leaving them for last halves the number of runs.
                        start = place if len(data.split()) == len(failure.input.split()) else 0
                        failure = Failure(data, outcome)
                        break
                    passed.add(data)
                else:
                    return failure._replace(minimal=time.monotonic() < deadline)
        return failure

    def _untried(
        self, data: bytes, start: int, passed: Seen, places: deque[int]
    ) -> Iterator[bytes]:
        """Simpler inputs, from the one at `start` and round again. Notes the place of each."""
        for first, end in ((start, None), (0, start)):
            simpler = enumerate(self.description.simpler(data))
            for place, candidate in itertools.islice(simpler, first, end):
                if candidate not in passed:
                    places.append(place)
                    yield candidate
