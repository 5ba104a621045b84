"""What the supervisor needs from an operating system."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import psutil

from judge.model.result import Confinement
from judge.sandbox.scratch import Scratch
from judge.sandbox.spec import Run


class Abandoned(Exception):
    """The grader has gone, or wants the run to stop."""


class Streams(NamedTuple):
    stdin: int
    stdout: int
    stderr: int


class Ended(NamedTuple):
    """The kernel's own final figures, or zero where it gives none."""

    status: int
    cpu: float
    memory: int


class Child(Protocol):
    """A started program, with all its descendants."""

    started: float  # by time.monotonic
    reaped_cpu: float  # of orphans that have ended
    over_task_limit: bool
    may_have_forked: bool  # until it has, the kernel's final figures tell all

    def members(self) -> list[psutil.Process]:
        """Its processes, parents first."""

    def is_runnable(self) -> bool:
        """Whether it is known to be running, or waiting for a core or a disk."""

    def has_ended(self) -> bool: ...

    def finish(self) -> Ended:
        """Kill and reap whatever is left."""


class Host(Protocol):
    confinement: Confinement
    folder: str  # for the launcher's own files

    def next_request(self) -> Sequence[Run] | None: ...

    def reach(self, path: str) -> str:
        """The name by which the launcher opens one of the grader's paths."""

    def scratch(self, slot: int) -> Scratch:
        """Slot 0 is for a run by itself, and 1 and 2 are for connected ones."""

    def start(self, run: Run, streams: Streams, scratch: Scratch) -> Child: ...

    def wait(self, children: Sequence[Child], seconds: float) -> None:
        """Return when a child ends or first forks, or the time is up. Raises Abandoned."""
