"""The runner for any system that psutil supports. It enforces limits, and confines nothing."""

import os
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

import psutil

from judge.model.limits import KB, MB
from judge.model.result import Confinement
from judge.sandbox import gaps, wire
from judge.sandbox.host import Abandoned, Child, Ended, Streams
from judge.sandbox.process_setup import environment, kernel_limits
from judge.sandbox.scratch import Scratch
from judge.sandbox.spec import Run

POSIX = os.name == "posix"
# Listing descendants reads every process of the machine, so it is done less often than sampling.
SCAN_SECONDS = 0.04


class PortableHost:
    def __init__(self, folder: str) -> None:
        self.confinement = Confinement(gaps=gaps.EVERYTHING)
        self.folder = folder
        self._requests: queue.SimpleQueue[Sequence[Run] | None] = queue.SimpleQueue()
        self._woken = threading.Event()
        self._abandoned = False
        threading.Thread(target=self._listen, daemon=True).start()

    def next_request(self) -> Sequence[Run] | None:
        return self._requests.get()

    def reach(self, path: str) -> str:
        return path

    def scratch(self, slot: int) -> Scratch:
        return Scratch(os.path.join(self.folder, str(slot)))

    def start(self, run: Run, streams: Streams, scratch: Scratch) -> Child:
        return _PortableChild(run, streams, scratch, self._woken)

    def wait(self, children: Sequence[Child], seconds: float) -> None:
        if not any(child.has_ended() for child in children):
            self._woken.wait(seconds)
        self._woken.clear()
        if self._abandoned:
            raise Abandoned

    def _listen(self) -> None:
        while request := wire.receive(sys.stdin.buffer):
            self._requests.put(request)
        self._abandoned = True
        self._woken.set()
        self._requests.put(None)


class _PortableChild:
    def __init__(
        self, run: Run, streams: Streams, scratch: Scratch, woken: threading.Event
    ) -> None:
        self.reaped_cpu = 0.0
        self.over_task_limit = False
        self.may_have_forked = True
        self._inherited_memory = psutil.Process().memory_info().rss + 4 * MB
        self._popen = subprocess.Popen(
            run.argv,
            stdin=streams.stdin,
            stdout=streams.stdout,
            stderr=streams.stderr,
            cwd=scratch.work,
            env=environment(run, scratch),
            start_new_session=True,
            preexec_fn=partial(_apply, kernel_limits(run.limits)) if POSIX else None,
        )
        self.started = self._scanned = time.monotonic()
        self._root = psutil.Process(self._popen.pid)
        self._members = [self._root]
        self._marker = Path(scratch.work).with_name("running")
        self._marker.write_text(f"{self._root.pid} {self._root.create_time()}")
        self._ended: Ended | None = None
        self._reaper = threading.Thread(target=self._reap, args=(woken,), daemon=True)
        self._reaper.start()

    def members(self) -> list[psutil.Process]:
        if time.monotonic() - self._scanned > SCAN_SECONDS:
            self._members = _family(self._root.pid, self._members)
            self._scanned = time.monotonic()
        return self._members

    def is_runnable(self) -> bool:
        # Other systems call every live process "running".
        with suppress(psutil.Error):
            return psutil.LINUX and any(p.status() == psutil.STATUS_RUNNING for p in self._members)
        return False

    def has_ended(self) -> bool:
        return self._ended is not None

    def finish(self) -> Ended:
        _end_family(self._root.pid, self._members)
        self._reaper.join()
        self._marker.unlink(missing_ok=True)
        assert self._ended
        return self._ended

    def _reap(self, woken: threading.Event) -> None:
        """The only place that waits for the program: a second reaper would read status 0."""
        self._ended = self._wait_posix() if POSIX else self._wait_windows()
        woken.set()

    def _wait_posix(self) -> Ended:
        _, status, usage = os.wait4(self._popen.pid, 0)
        self._popen.returncode = os.waitstatus_to_exitcode(status)
        peak = usage.ru_maxrss * (1 if psutil.MACOS else KB)
        # The kernel's peak starts from the launcher's size, so a lower one says nothing.
        known_peak = peak if peak > self._inherited_memory else 0
        return Ended(self._popen.returncode, usage.ru_utime + usage.ru_stime, known_peak)

    def _wait_windows(self) -> Ended:
        status = self._popen.wait()
        with suppress(psutil.Error):
            times, memory = self._root.cpu_times(), self._root.memory_info()
            return Ended(status, times.user + times.system, getattr(memory, "peak_wset", 0))
        return Ended(status, 0, 0)


def end_orphans(folder: Path) -> None:
    """End what a killed portable launcher was running."""
    for marker in folder.glob("*/running"):
        with suppress(OSError, ValueError, psutil.Error):
            pid, created = marker.read_text().split()
            root = psutil.Process(int(pid))
            if root.create_time() == float(created):
                _end_family(root.pid, [root])


def _apply(limits: dict[int, tuple[int, int]]) -> None:
    import resource

    for kind, values in limits.items():
        with suppress(ValueError, OSError):  # macOS refuses some stack sizes
            resource.setrlimit(kind, values)


def _family(session: int, known: list[psutil.Process]) -> list[psutil.Process]:
    """The known processes that live, their descendants, and orphans still in the session."""
    family = {process.pid: process for process in known if process.is_running()}
    for pid in psutil.pids() if POSIX else ():
        with suppress(psutil.Error, OSError):
            if os.getsid(pid) == session:
                family.setdefault(pid, psutil.Process(pid))
    for process in list(family.values()):
        with suppress(psutil.Error):
            if process.ppid() not in family:
                family |= {child.pid: child for child in process.children(recursive=True)}
    return list(family.values())


def _end_family(session: int, known: list[psutil.Process]) -> None:
    while known := [process for process in _family(session, known) if _is_alive(process)]:
        killed = False
        for process in known:
            with suppress(psutil.Error):
                process.kill()
                killed = True
        if not killed:  # they are beyond our rights, so trying again would never end
            return


def _is_alive(process: psutil.Process) -> bool:
    try:
        return process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1
    except psutil.Error:
        return False
