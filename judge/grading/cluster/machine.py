"""One Dask worker, as the grader sees it: what it can run, and which files it has."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError, wait
from typing import Any, TypeVar

from distributed import Client, Future, KilledWorker

from judge.cache import Cache, Digest, key_of
from judge.grading.cluster import station
from judge.grading.cluster.addresses import is_private_channel
from judge.grading.jobs.worker import Job
from judge.model.errors import JudgeFault
from judge.model.language import Language
from judge.model.result import Site

R = TypeVar("R")

POLL_SECONDS = 0.5


class MachineLost(Exception):
    """The worker went away. Whatever it was doing can be done elsewhere."""


class Machine:
    def __init__(self, client: Client, order: station.Order, address: str, threads: int) -> None:
        self.address, self.threads = address, threads
        self.load = 0  # jobs given to it and not yet finished
        self.lost = False
        self._client, self._order = client, order
        self._sites: dict[Digest, Site | str] = {}
        self._has: set[Digest] = set()
        self._examining, self._sending = threading.Lock(), threading.Lock()

    def site(self, language: Language) -> Site | str:
        """Where and with what it would run that language, or why it may not."""
        if not is_private_channel(self.address):
            return "it is neither on loopback nor reached by TLS"
        key = key_of(language)
        with self._examining:
            if key not in self._sites:
                try:
                    self._sites[key] = self._call(station.examine, language)
                except JudgeFault as fault:
                    self._sites[key] = str(fault)
        return self._sites[key]

    def perform(self, job: Job[R], cache: Cache) -> R:
        needed = {*job.data, *(d for source in job.sources for d in source.files.values())}
        if not needed <= self._has:
            self._send(needed, cache)
        result: R = self._call(station.perform, job)
        return result

    def _send(self, digests: set[Digest], cache: Cache) -> None:
        with self._sending:
            unknown = sorted(digests - self._has)
            for digest in self._call(station.lacking, unknown) if unknown else ():
                if self._call(station.receive, cache.path(digest).read_bytes()) != digest:
                    raise JudgeFault(f"{cache.path(digest)} changed during grading")
            self._has |= digests

    def _call(self, task: Callable[..., Any], argument: object) -> Any:
        future = self._client.submit(
            task, self._order, argument, workers=[self.address], pure=False
        )
        # Dask's own timeout breaks a fetch that is under way, so the polling is done outside it.
        fetch = asyncio.run_coroutine_threadsafe(_fetch(future), self._client.loop.asyncio_loop)
        try:
            # A task pinned to a worker that has died would wait for it for ever.
            while not self.lost and not wait([fetch], POLL_SECONDS).done:
                pass
            fetch.cancel()  # nothing, if it has ended
            return fetch.result()
        except (KilledWorker, CancelledError) as error:
            raise MachineLost from error
        except JudgeFault:
            raise
        except Exception as error:
            raise JudgeFault(f"the worker failed: {error!r}") from error
        finally:
            future.release()


async def _fetch(future: Future) -> Any:
    return await future
