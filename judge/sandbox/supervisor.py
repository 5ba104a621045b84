"""Holding one run, or two connected ones, to their limits."""

import os
import time
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from typing import IO

from msgspec.structs import replace

from judge.sandbox.host import Ended, Host, Streams
from judge.sandbox.meter import Meter
from judge.sandbox.refereeing import Refereeing
from judge.sandbox.relay import Relay
from judge.sandbox.spec import Ending, Outcome, Run

SAMPLE_SECONDS = 0.01
LONGEST_PAUSE = 0.05
FILL_RATE = 2 << 30  # bytes of fresh memory or file that one thread can take in a second
CORES = os.cpu_count() or 1
# CPU time advances in ticks of 10 ms, so idleness is judged over a longer window.
IDLE_WINDOW = 0.2
BUSY_CPU = 0.015
STDERR_KEPT = 8 << 10  # from each end


def supervise(host: Host, runs: Sequence[Run]) -> tuple[Outcome, ...]:
    with ExitStack() as cleanup:
        relay = Relay() if len(runs) == 2 else None
        refereeing = Refereeing(relay, runs[1].accepting) if relay and runs[1].accepting else None
        with ExitStack() as handed_over:
            if relay:
                cleanup.callback(relay.close)
                for end in (*relay.ends[0], *relay.ends[1]):
                    handed_over.callback(os.close, end)
            watches = [_Watch(host, run, side, relay, cleanup) for side, run in enumerate(runs)]
        outcomes = _watch_to_the_end(host, watches, refereeing)
    if refereeing:
        outcomes = outcomes[0], replace(outcomes[1], starved=refereeing.starved)
    if relay:
        return tuple(replace(each, transcript=tuple(relay.transcript)) for each in outcomes)
    return outcomes


def _watch_to_the_end(
    host: Host, watches: "list[_Watch]", refereeing: Refereeing | None
) -> tuple[Outcome, ...]:
    outcomes: dict[_Watch, Outcome] = {}
    idleness = _Idleness()
    while running := [watch for watch in watches if watch not in outcomes]:
        host.wait([watch.child for watch in running], running[0].pause())
        for watch in running:
            overrun = None
            if watch.child.has_ended() or (overrun := watch.sample(idleness.seconds)):
                outcomes[watch] = watch.conclude(overrun, first=not outcomes)
                idleness = _Idleness()  # the other side gets time to notice
                break
        else:
            idleness.update(running)
            if refereeing and watches[1] in running:
                refereeing.observe(watches[1].child, watches[1].meter.cpu)
        if len(outcomes) == 1 < len(watches):
            [(ended, outcome)] = outcomes.items()
            [other] = set(watches) - {ended}
            if refereeing and refereeing.dismisses(watches.index(other), outcome):
                outcomes[other] = other.conclude(Ending.DISMISSED, first=False)
            ended.hang_up()
    return tuple(outcomes[watch] for watch in watches)


class _Idleness:
    """Time in which no side wanted a core. One that waits on a busy partner is not idle."""

    def __init__(self) -> None:
        self.seconds = 0.0
        self._since = time.monotonic()
        self._cpu = 0.0

    def update(self, watches: "list[_Watch]") -> None:
        now = time.monotonic()
        if now - self._since < IDLE_WINDOW:
            return
        cpu = sum(watch.meter.cpu for watch in watches)
        if cpu - self._cpu < BUSY_CPU and not any(watch.child.is_runnable() for watch in watches):
            self.seconds += min(now - self._since, 2 * IDLE_WINDOW)  # the machine may have paused
        self._since, self._cpu = now, cpu


class _Watch:
    """One started run."""

    def __init__(
        self, host: Host, run: Run, side: int, relay: Relay | None, cleanup: ExitStack
    ) -> None:
        self._host, self._run, self._side, self._relay = host, run, side, relay
        self._ended: Ended | None = None
        self.meter = Meter(floor=0 if run.measured else run.limits.memory)
        self._scratch_room = run.limits.scratch
        self._scratch = host.scratch(side + 1 if relay else 0)
        cleanup.callback(self._scratch.wipe)
        for name, source in run.files.items():
            self._scratch.stage(name, host.reach(source))

        self._stderr = cleanup.enter_context(_create(os.path.join(host.folder, f"stderr-{side}")))
        if relay:
            stdin, self._stdout = relay.ends[side]
        else:
            source = host.reach(run.stdin or os.devnull)
            stdin = cleanup.enter_context(open(source, "rb", 0)).fileno()  # noqa: SIM115
            target = host.reach(run.stdout) if run.stdout else os.path.join(host.folder, "stdout")
            self._stdout = cleanup.enter_context(_create(target)).fileno()
        streams = Streams(stdin, self._stdout, self._stderr.fileno())
        self.child = host.start(run, streams, self._scratch)
        cleanup.callback(self._finish)

    def pause(self) -> float:
        """Until the next sample. If samples add nothing to the figures, they wait for a limit."""
        if self._relay or (self._run.measured and self.child.may_have_forked):
            return SAMPLE_SECONDS
        limits, meter = self._run.limits, self.meter
        room = min(limits.memory - meter.memory, self._scratch_room)
        soonest = min(limits.cpu - meter.cpu, room / FILL_RATE) / min(meter.tasks or 1, CORES)
        return min(max(soonest, SAMPLE_SECONDS), LONGEST_PAUSE)

    def sample(self, idle: float) -> Ending | None:
        """Measure the live program, and name the limit that it has passed, if any."""
        members = self.child.members()
        self.meter.sample(members, self.child.reaped_cpu)
        if overrun := self._overrun(self.meter.cpu, self.meter.memory, [p.pid for p in members]):
            return overrun
        if idle > self._run.limits.idle:
            return Ending.IDLE
        return Ending.WALL if self._elapsed() > self._run.limits.wall else None

    def conclude(self, stopped_for: Ending | None, first: bool) -> Outcome:
        wall = self._elapsed()
        ended = self._finish()
        cpu, memory = max(ended.cpu, self.meter.cpu), max(ended.memory, self.meter.memory)
        overrun = stopped_for or self._overrun(cpu, memory, [])
        if self._run.keep and overrun is not Ending.SCRATCH:
            self._scratch.collect(self._host.reach(self._run.keep))
        return Outcome(
            ending=overrun or (Ending.SIGNALLED if ended.status < 0 else Ending.EXITED),
            status=ended.status,
            stopped=stopped_for is not None,
            cpu=cpu,
            wall=wall,
            memory=memory,
            stderr=_both_ends(self._stderr),
            ended_first=first,
        )

    def hang_up(self) -> None:
        """Let the other side learn that this one has ended."""
        if self._relay:
            self._relay.ended[self._side].set()

    def _overrun(self, cpu: float, memory: int, pids: list[int]) -> Ending | None:
        limits = self._run.limits
        if self.child.over_task_limit or self.meter.tasks > limits.tasks:
            return Ending.TASKS
        if memory > limits.memory:
            return Ending.MEMORY
        # By size, since languages differ in how they end at the kernel's file size limit.
        printed = self._relay.written[self._side] if self._relay else _size(self._stdout)
        if max(printed, _size(self._stderr.fileno())) > limits.output:
            return Ending.OUTPUT
        self._scratch_room = self._scratch.room(limits.scratch, pids)
        if self._scratch_room < 0:
            return Ending.SCRATCH
        return Ending.CPU if cpu > limits.cpu else None

    def _elapsed(self) -> float:
        return time.monotonic() - self.child.started

    def _finish(self) -> Ended:
        self._ended = self._ended or self.child.finish()
        return self._ended


def _create(path: str) -> IO[bytes]:
    with suppress(FileNotFoundError):
        os.unlink(path)  # truncating instead would make ext4 flush the file when it is closed
    return open(path, "x+b", 0)


def _size(descriptor: int) -> int:
    return os.fstat(descriptor).st_size


def _both_ends(file: IO[bytes]) -> bytes:
    size = _size(file.fileno())
    file.seek(0)
    if size <= 2 * STDERR_KEPT:
        return file.read(size)
    start = file.read(STDERR_KEPT)
    file.seek(size - STDERR_KEPT)
    return start + b"\n...\n" + file.read(STDERR_KEPT)
