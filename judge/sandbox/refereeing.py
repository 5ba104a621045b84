"""Two connected runs of which the second judges the first.

Whether the referee's ruling rests on what it was told or on the talk breaking off must not
depend on which process the system ran first. So the end of the first run's output is kept from the
referee until it has nothing else left to do, and whether it came to that is recorded.
"""

from judge.sandbox.host import Child
from judge.sandbox.relay import Relay
from judge.sandbox.spec import Outcome

QUIET_SAMPLES = 2
SPINNING_CPU = 0.5  # seconds after the end of its input


class Refereeing:
    def __init__(self, relay: Relay, accepting: tuple[int, ...]) -> None:
        self._relay, self._accepting = relay, accepting
        self._quiet, self._cpu, self._cpu_when_starved = 0, 0.0, 0.0
        self.starved = False
        relay.may_close.clear()

    def observe(self, referee: Child, cpu: float) -> None:
        waiting = self._relay.drained.is_set() and cpu == self._cpu and not referee.is_runnable()
        self._quiet, self._cpu = self._quiet + 1 if waiting else 0, cpu
        if not self.starved and self._quiet >= QUIET_SAMPLES and not referee.has_ended():
            self.starved, self._cpu_when_starved = True, cpu
            self._relay.may_close.set()

    def dismisses(self, side: int, other: Outcome) -> bool:
        """Whether a live run can no longer change the result, given how the other ended."""
        if side == 0:
            return other.status not in self._accepting
        spinning = self.starved and self._cpu - self._cpu_when_starved > SPINNING_CPU
        return spinning and not other.succeeded
