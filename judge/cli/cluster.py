"""Choosing the pool that grades a class."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib.util import find_spec

from judge.grading.pool import Pool
from judge.grading.session import Session
from judge.model.errors import InputError


@contextmanager
def grading_pool(session: Session, address: str | None) -> Iterator[Pool]:
    if address is None:
        yield session.pool
        return
    if not find_spec("distributed"):
        raise InputError("--cluster needs Dask: in classjudge's folder, pip install '.[cluster]'")
    from judge.grading.cluster.pool import ClusterPool

    with closing(ClusterPool(address, session.cache, session.settings.sandbox)) as pool:
        yield pool
