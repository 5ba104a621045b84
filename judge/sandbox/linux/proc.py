"""What /proc tells more cheaply than psutil does."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress

import psutil

_HAS_CHILDREN_FILES = os.path.exists("/proc/thread-self/children")


def children_of(pid: int) -> list[int]:
    if _HAS_CHILDREN_FILES:
        return [int(child) for text in _thread_files(pid, "children") for child in text.split()]
    with suppress(psutil.Error):
        return [child.pid for child in psutil.Process(pid).children()]
    return []


def with_descendants(pids: Iterable[int]) -> list[int]:
    """Parents come first."""
    tree = list(pids)
    for pid in tree:
        tree.extend(children_of(pid))
    return list(dict.fromkeys(tree))


def threads_of(pid: int) -> list[int]:
    with suppress(OSError):
        return [int(name) for name in os.listdir(f"/proc/{pid}/task")]
    return []


def is_runnable(pid: int) -> bool:
    states = (text.rpartition(b") ")[2][:1] for text in _thread_files(pid, "stat"))
    return any(state in (b"R", b"D") for state in states)


def _thread_files(pid: int, name: str) -> Iterator[bytes]:
    for thread in threads_of(pid):
        with suppress(OSError), open(f"/proc/{pid}/task/{thread}/{name}", "rb", 0) as file:
            yield file.read()
