"""Sharing jobs out among a Dask cluster's workers."""

import os
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar, cast

from msgspec.structs import replace

from judge import __version__
from judge.cache import Cache, Digest, key_of
from judge.grading.cluster import station
from judge.grading.cluster.connection import connect
from judge.grading.cluster.machine import POLL_SECONDS, Machine, MachineLost
from judge.grading.jobs.programs import BuildReport
from judge.grading.jobs.worker import ATTEMPTS, Job
from judge.model.errors import JudgeFault
from judge.model.result import Site, TestResult

R = TypeVar("R")

RETURN_SECONDS = 20  # how long jobs wait for a lost worker's replacement, if no other will do
MOST_JOBS = 512


class ClusterPool:
    """A submission stays on one worker, so that it is built once and timed on one machine."""

    jobs_per_submission = 1

    def __init__(self, address: str, cache: Cache, sandbox: bool) -> None:
        self._cache = cache
        self._order = station.Order(f"classjudge-{os.urandom(8).hex()}", __version__, sandbox)
        self._client = connect(address)
        self._machines: dict[str, Machine] = {}
        self._homes: dict[Digest, Machine] = {}
        self._choosing = threading.Lock()
        self._closed = threading.Event()
        self._last_loss = float("-inf")
        self._threads = ThreadPoolExecutor(MOST_JOBS, thread_name_prefix="cluster")
        self._take_roll()
        self._watcher = threading.Thread(target=self._watch, daemon=True)
        self._watcher.start()

    @property
    def size(self) -> int:
        """Twice the threads, so that each has a job in hand while another is on its way."""
        return min(max(2 * sum(it.threads for it in self._machines.values()), 1), MOST_JOBS)

    def submit(self, job: Job[R]) -> Future[R]:
        return self._threads.submit(self._perform, job)

    def close(self) -> None:
        self._closed.set()
        self._watcher.join()
        self._note_workers({})
        self._threads.shutdown(cancel_futures=True)
        with suppress(OSError):
            if self._client.status == "running":
                self._client.run(station.close, self._order, on_error="ignore")
        self._client.close()

    def _perform(self, job: Job[R]) -> R:
        for _ in range(ATTEMPTS):
            with suppress(MachineLost):
                machine = self._assign(job)
                try:
                    site = machine.site(job.sources[0].language)
                    return _stamped(machine.perform(job, self._cache), cast(Site, site))
                except OSError as error:
                    raise JudgeFault(f"the cluster cannot be reached: {error}") from error
                finally:
                    with self._choosing:
                        machine.load -= 1
        self._check_scheduler()
        raise JudgeFault(f"{ATTEMPTS} workers in turn were lost while they had this job")

    def _assign(self, job: Job[R]) -> Machine:
        able, key = self._able(job), key_of(job.sources[0].identity)
        with self._choosing:
            if self._homes.get(key) not in able:
                self._homes[key] = min(able, key=lambda machine: machine.load / machine.threads)
            self._homes[key].load += 1
            return self._homes[key]

    def _able(self, job: Job[R]) -> list[Machine]:
        """The workers that have the job's toolchains and the confinement."""
        while True:
            self._check_scheduler()
            refusals = {
                machine: [
                    s for it in job.sources if isinstance(s := machine.site(it.language), str)
                ]
                for machine in self._machines.values()
            }
            if able := [machine for machine, reasons in refusals.items() if not reasons]:
                return able
            if time.monotonic() > self._last_loss + RETURN_SECONDS or self._closed.wait(
                POLL_SECONDS
            ):
                why = "; ".join(sorted({reasons[0] for reasons in refusals.values()}))
                raise JudgeFault(f"no worker can run this: {why or 'none is left'}")

    def _check_scheduler(self) -> None:
        if self._client.status != "running":
            raise JudgeFault("the connection to the cluster's scheduler was lost")

    def _watch(self) -> None:
        while not self._closed.wait(POLL_SECONDS):
            self._take_roll()

    def _take_roll(self) -> None:
        try:
            self._note_workers(self._client.nthreads())
        except Exception:  # however the scheduler failed, no job may go on waiting for it
            self._note_workers({})

    def _note_workers(self, threads: dict[str, int]) -> None:
        gone = [machine for address, machine in self._machines.items() if address not in threads]
        if gone:
            self._last_loss = time.monotonic()
        # A new dict, since other threads are reading the old one.
        self._machines = {
            address: self._machines.get(address) or Machine(self._client, self._order, address, n)
            for address, n in threads.items()
        }
        for machine in gone:  # only now, or its jobs could be given straight back to it
            machine.lost = True


def _stamped(result: R, site: Site) -> R:
    return (
        cast(R, replace(result, site=site))
        if isinstance(result, BuildReport | TestResult)
        else result
    )
