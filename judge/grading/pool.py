"""The seam between deciding what to run and running it, and the pool on this machine."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Protocol, TypeVar

from judge.grading.jobs.worker import Job, Worker
from judge.model.errors import JudgeFault

R = TypeVar("R")


class Pool(Protocol):
    @property
    def size(self) -> int:
        """How many jobs it performs at once."""

    @property
    def jobs_per_submission(self) -> int:
        """How many of one submission's jobs are worth giving it together."""

    def submit(self, job: Job[R]) -> Future[R]:
        """The future holds a JudgeFault if the job could not be performed."""


class LocalPool:
    """Threads that each drive one launcher. The work itself happens in other processes."""

    def __init__(self, size: int, hire: Callable[[], Worker]) -> None:
        self.size, self._hire = size, hire
        self.jobs_per_submission = size + 1
        self._threads = ThreadPoolExecutor(size, thread_name_prefix="worker")
        self._workers: list[Worker] = []
        self._idle: list[Worker] = []
        self._lock = threading.Lock()
        self._closed = False

    def warm_up(self) -> None:
        """Let the first launcher start while the caller is still reading its files."""
        self._idle.append(self._take())

    def submit(self, job: Job[R]) -> Future[R]:
        return self._threads.submit(self.perform, job)

    def perform(self, job: Job[R]) -> R:
        """In the calling thread."""
        worker = self._take()
        try:
            return worker.perform(job)
        finally:
            self._idle.append(worker)

    def close(self) -> None:
        """Stops whatever is running, and returns once no process or folder is left."""
        self._threads.shutdown(wait=False, cancel_futures=True)
        with self._lock:
            self._closed = True
        for worker in self._workers:
            worker.abandon()
        self._threads.shutdown()
        for worker in self._workers:
            worker.sandbox.close()

    def _take(self) -> Worker:
        with self._lock:
            if self._closed:
                raise JudgeFault("grading was stopped")
            if self._idle:
                return self._idle.pop()
            self._workers.append(self._hire())
            return self._workers[-1]
