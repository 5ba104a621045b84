"""Measuring the cache, and keeping it under its cap."""

import os
import shutil
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from judge.cache.lease import oldest_live_start

# The cache has a folder of its own inside the one that the user names, which may hold anything.
LAYOUT = "v1"
BLOBS, BUILDS, MEMOS, LEASES = "data", "builds", "memos", "running"
_DISK_BLOCK = 4096


class Entry(NamedTuple):
    used: float
    size: int
    path: Path


def entries(cache_dir: Path, kind: str) -> list[Entry]:
    found = []
    for path in (cache_dir / LAYOUT / kind).glob("*"):
        with suppress(OSError):  # another judge may be trimming too
            status = path.stat()
            sizes = [status.st_size, *(inner.stat().st_size for inner in path.rglob("*"))]
            found.append(Entry(status.st_mtime, sum(max(s, _DISK_BLOCK) for s in sizes), path))
    return found


def trim(cache_dir: Path, cap: int) -> int:
    """Remove the least recently used entries, but none that a running judge has used.

    Returns the bytes freed.
    """
    in_use_since = oldest_live_start(cache_dir / LAYOUT / LEASES)
    everything = sorted(e for kind in (BLOBS, BUILDS, MEMOS) for e in entries(cache_dir, kind))
    excess, freed = sum(entry.size for entry in everything) - cap, 0
    for entry in everything:
        with suppress(OSError):
            if freed < excess and entry.path.stat().st_mtime < in_use_since:
                discard(entry.path)
                freed += entry.size
    return freed


def discard(path: Path) -> None:
    """A folder is renamed first, so that nobody finds half of one under its key."""
    with suppress(FileNotFoundError):
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path.rename(path.with_name(os.urandom(8).hex())), ignore_errors=True)
        else:
            path.unlink()
