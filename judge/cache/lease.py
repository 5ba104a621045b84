"""A running judge's own folder in the cache, which also tells other judges that it is alive."""

import os
import shutil
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

_LOCK = "lock"
_SETTLING_SECONDS = 5  # a folder this young may be about to get its lock


class Lease:
    def __init__(self, leases: Path) -> None:
        leases.mkdir(parents=True, exist_ok=True)
        self.folder = Path(tempfile.mkdtemp(dir=leases))
        self._lock = os.open(self.folder / _LOCK, os.O_CREAT | os.O_WRONLY)
        if sys.platform != "win32":
            import fcntl

            with suppress(OSError):  # some network file systems have no locks
                fcntl.flock(self._lock, fcntl.LOCK_EX)

    def release(self) -> None:
        os.close(self._lock)
        shutil.rmtree(self.folder, ignore_errors=True)


def oldest_live_start(leases: Path) -> float:
    """When the longest-running judge started. The folders of killed ones are removed."""
    starts = [float("inf")]
    for folder in leases.glob("*"):
        try:
            started = (folder / _LOCK).stat().st_mtime
            alive = _is_locked(folder / _LOCK) or time.time() - started < _SETTLING_SECONDS
        except OSError:
            started, alive = time.time(), _is_young(folder)
        if alive:
            starts.append(started)
        else:
            shutil.rmtree(folder, ignore_errors=True)
    return min(starts)


def _is_young(folder: Path) -> bool:
    with suppress(OSError):
        return time.time() - folder.stat().st_mtime < _SETTLING_SECONDS
    return False


def _is_locked(lock: Path) -> bool:
    try:
        if sys.platform == "win32":
            lock.rename(lock)  # refused while another process has it open
        else:
            import fcntl

            with lock.open() as file:
                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError:
        return True
    return False
