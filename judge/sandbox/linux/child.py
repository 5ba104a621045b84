"""A running program on Linux, whose every descendant falls to the launcher."""

import errno
import os
import resource
import signal
import time
from contextlib import suppress

import psutil

from judge.model.limits import KB
from judge.sandbox.host import Ended
from judge.sandbox.linux import proc
from judge.sandbox.linux.gate import Call, Gate
from judge.sandbox.linux.libc import open_pidfd
from judge.sandbox.linux.seccomp import OPEN_FLAGS_ARGUMENT, SIGNAL_CALLS
from judge.sandbox.linux.spawning import Held
from judge.sandbox.process_setup import kernel_limits
from judge.sandbox.spec import RunLimits

_CLONE_THREAD = 0x10000


class LinuxChild:
    def __init__(
        self, held: Held, limits: RunLimits, tmp: str, running: "list[LinuxChild]"
    ) -> None:
        """``running`` is the launcher's list of live children, which this one joins."""
        self.pid, self.session, self.gate = held.pid, held.session, held.gate
        self.reaped_cpu = 0.0
        self.over_task_limit = False
        self._tmp, self._running, self._task_limit = tmp, running, limits.tasks
        self._tasks_at_most = 1
        self.may_have_forked = held.gate is None
        self._processes: dict[int, psutil.Process] = {}
        self._status: int | None = None
        self._peak = 0
        with held.line:
            self.pidfd = open_pidfd(self.pid)
            for kind, values in kernel_limits(limits).items():
                resource.prlimit(self.pid, kind, values)
            running.append(self)
            self.started = time.monotonic()
            held.line.send(b"\n")

    def members(self) -> list[psutil.Process]:
        self._reap_ended_orphans()
        known, self._processes = self._processes, {}
        for pid in self._pids():
            with suppress(psutil.Error):
                self._processes[pid] = known.get(pid) or psutil.Process(pid)
        return list(self._processes.values())

    def is_runnable(self) -> bool:
        return any(map(proc.is_runnable, self._processes))

    def has_ended(self) -> bool:
        return self._status is not None or self._reap(self.pid, os.WNOHANG)

    def finish(self) -> Ended:
        # The gate is no longer answered, so nothing can fork faster than it is killed.
        while adopted := self._adopted():
            for pid in proc.with_descendants(adopted):
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
            for pid in adopted:
                self._reap(pid, 0)
        self._running.remove(self)
        os.close(self.pidfd)
        if self.gate:
            os.close(self.gate.listener)
        assert self._status is not None
        return Ended(self._status, self.reaped_cpu, self._peak)

    def answer_gate(self) -> None:
        if not self.gate or not (call := self.gate.receive()):
            return
        if call.name in OPEN_FLAGS_ARGUMENT:
            flags = call.arguments[OPEN_FLAGS_ARGUMENT[call.name]]
            self.gate.give_unnamed_file(call, self._tmp, flags)
        elif call.name not in SIGNAL_CALLS:
            self._admit_task(self.gate, call)
        elif self._owns(call.arguments[0]):
            self.gate.allow(call)
        else:
            self.gate.refuse(call)

    def _admit_task(self, gate: Gate, call: Call) -> None:
        if self._tasks_at_most >= self._task_limit:  # counting is slow, so it waits until now
            self._reap_ended_orphans()
            self._tasks_at_most = len(self._tasks())
        if self._tasks_at_most >= self._task_limit:
            self.over_task_limit = True
            gate.refuse(call, errno.EAGAIN)
            return
        self._tasks_at_most += 1
        if call.name != "clone" or not call.arguments[0] & _CLONE_THREAD:
            self.may_have_forked = True
        gate.allow(call)

    def _owns(self, target: int) -> bool:
        """As kill() reads it: a task, 0 for the caller's group, or minus a group."""
        return target != -1 and abs(target) in (0, self.session, *self._tasks())

    def _tasks(self) -> list[int]:
        return [task for pid in self._pids() for task in proc.threads_of(pid)]

    def _pids(self) -> list[int]:
        return proc.with_descendants(self._adopted()) if self.may_have_forked else [self.pid]

    def _adopted(self) -> list[int]:
        """The launcher's children that are this run's. Strays count against the first run."""
        if not self.may_have_forked:
            return [self.pid] if self._status is None else []
        return [pid for pid in proc.children_of(os.getpid()) if self._owner(pid) is self]

    def _owner(self, pid: int) -> "LinuxChild":
        session = os.getsid(pid)
        owners = (run for run in self._running if pid == run.pid or session == run.session)
        return next(owners, next(run for run in self._running if run.may_have_forked))

    def _reap_ended_orphans(self) -> None:
        for pid in self._adopted():
            if pid != self.pid:
                self._reap(pid, os.WNOHANG)

    def _reap(self, pid: int, options: int) -> bool:
        reaped, status, usage = os.wait4(pid, options)
        if reaped:
            self.reaped_cpu += usage.ru_utime + usage.ru_stime
            self._peak = max(self._peak, usage.ru_maxrss * KB)
            if pid == self.pid:
                self._status = os.waitstatus_to_exitcode(status)
        return bool(reaped)
