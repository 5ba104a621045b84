"""Connecting to a scheduler, and naming the likely mistake when that fails."""

import logging
import os
import queue
import threading
import warnings

import dask.config
from distributed import Client

from judge.grading.cluster.addresses import check_address
from judge.model.errors import InputError

CONNECT_SECONDS = 10
FIRST_WORKER_SECONDS = 10  # one may be starting just now
_TLS_FILES = ("ca-file", "client.cert", "client.key")


def connect(address: str) -> Client:
    """Returns once the cluster has a worker."""
    check_address(address)
    for name in ("distributed", "distributed.client"):
        logging.getLogger(name).setLevel(logging.CRITICAL)  # failures come back as results
    warnings.filterwarnings("ignore", "Sending large graph")
    client = _client_or_error(address)
    if not isinstance(client, Client):
        raise InputError(f"cannot connect to the cluster at {address}: {_cause(address, client)}")
    try:
        client.wait_for_workers(1, FIRST_WORKER_SECONDS)
    except OSError as error:
        client.close()
        raise InputError(f"the cluster at {address} has no workers; start `dask worker`") from error
    return client


def _client_or_error(address: str) -> Client | Exception:
    """In a thread, since Dask waits for ever on a server that accepts and then says nothing."""
    outcomes: queue.SimpleQueue[Client | Exception] = queue.SimpleQueue()

    def attempt() -> None:
        try:
            outcomes.put(Client(address, timeout=CONNECT_SECONDS, set_as_default=False))
        except Exception as error:
            outcomes.put(error)

    threading.Thread(target=attempt, daemon=True).start()
    try:
        return outcomes.get(timeout=CONNECT_SECONDS + 1)
    except queue.Empty:
        return TimeoutError()


def _cause(address: str, error: Exception) -> str:
    if address.startswith("tls://"):
        files = [dask.config.get(f"distributed.comm.tls.{key}", None) for key in _TLS_FILES]
        if not all(files[:2]):
            return "Dask's TLS settings must name a CA file and the client's certificate"
        if missing := [file for file in files if file and not os.path.isfile(file)]:
            return f"the TLS file {missing[0]} does not exist"
        said = str(error.__cause__ or error) or "no answer"
        return f"{said}; check the address and the TLS files"
    if isinstance(error, TimeoutError) or not isinstance(error, OSError):
        return "what listens there is no scheduler; it may be the dashboard or a worker"
    return "no scheduler answers; check that it runs, and whether it needs tls://"
