"""What runs on a Dask worker. Each function here is sent to one as a task."""

import threading
from typing import Any, NamedTuple, TypeVar

from distributed import get_worker
from msgspec.structs import replace

from judge import __version__
from judge.cache import Digest
from judge.grading.jobs.programs import Probe
from judge.grading.jobs.worker import Job
from judge.grading.session import Session
from judge.model.errors import JudgeFault
from judge.model.language import Language
from judge.model.result import Site
from judge.settings import Settings

R = TypeVar("R")

_OPENING = threading.Lock()


class Order(NamedTuple):
    """Which run a task belongs to, and on what terms."""

    run: str
    version: str
    sandbox: bool


class _Station:
    """One run's session on one worker. It is kept among the plugins, which Dask tears down."""

    def __init__(self, order: Order) -> None:
        self.session = Session(replace(Settings(), sandbox=order.sandbox))

    def teardown(self, worker: object = None) -> None:
        self.session.close()


def examine(order: Order, language: Language) -> Site:
    """Raises JudgeFault if this worker must not be given programs in that language."""
    if order.version != __version__:
        raise JudgeFault(f"it has classjudge {__version__}, not {order.version}")
    site = perform(order, Probe(language))
    if order.sandbox and not site.confinement.isolated:
        raise JudgeFault(site.confinement.warning)
    return replace(site, host=f"{site.host} ({get_worker().name})")


def lacking(order: Order, digests: list[Digest]) -> list[Digest]:
    return [digest for digest in digests if not _session(order).cache.has(digest)]


def receive(order: Order, content: bytes) -> Digest:
    cache = _session(order).cache
    cache.keep(digest := cache.hold(content))
    return digest


def perform(order: Order, job: Job[R]) -> R:
    return _session(order).pool.perform(job)


def close(order: Order, dask_worker: Any) -> None:
    if station := dask_worker.plugins.pop(order.run, None):
        station.teardown()


def _session(order: Order) -> Session:
    stations: dict[str, _Station] = get_worker().plugins
    with _OPENING:
        if order.run not in stations:
            stations[order.run] = _Station(order)
    return stations[order.run].session
