"""The folder that a class's results go to: what is in it, and who may write there."""

import errno
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from judge.model.errors import InputError

RECORD = "record.sqlite"
ADJUSTMENTS = "adjustments.yaml"
CHANGES = "changes.txt"
SOURCES = "sources"
FEEDBACK = "feedback"
AUDIT = "audit"
REPORT = "report.html"
UPLOADS = ("canvas-upload.csv", "moodle-upload.csv")

_MARKER = ".classjudge"  # says that the folder is ours, and carries the lock
_GRADEBOOKS = ("grades.csv", "grades.xlsx", *UPLOADS)
_REPLACED = (SOURCES, FEEDBACK, AUDIT, REPORT, CHANGES, *_GRADEBOOKS)


def lies_within(path: Path, folders: Iterable[Path]) -> bool:
    """Whether it is, or links to, something in one of the folders."""
    whole = Path(os.path.abspath(path))
    places = (Path(os.path.realpath(path)), Path(os.path.realpath(whole.parent), whole.name))
    return any(it.is_relative_to(os.path.realpath(folder)) for folder in folders for it in places)


@contextmanager
def claim(out: Path, source: Path, inputs: Iterable[Path] = ()) -> Iterator[None]:
    """Keep ``out`` for one run. Refuses if that would harm the user's files or another run."""
    for path in (source, *inputs):
        if lies_within(path, (out / name for name in _REPLACED)):
            raise InputError(f"{path} would be replaced by the results; choose another --out")
    if not (out / _MARKER).exists() and not (out / RECORD).exists():
        _check_unused(out, source)
    out.mkdir(parents=True, exist_ok=True)
    with open(out / _MARKER, "ab") as marker:
        if not _lock(marker.fileno()):
            raise InputError(
                f"another `judge class` is writing to {out}; wait for it, or choose another --out"
            )
        yield


def _check_unused(out: Path, source: Path) -> None:
    if lies_within(out, [source]) and out.is_dir() and any(out.iterdir()):
        raise InputError(f"{out} is part of the work that is being graded; choose another --out")
    for path in (out / name for name in _REPLACED):
        if any(path.iterdir()) if path.is_dir() else os.path.lexists(path):
            raise InputError(
                f"{path} was not written by `judge class`, and would be replaced; "
                "move it, or choose another --out"
            )


def _lock(descriptor: int) -> bool:
    """The system lets go of the lock when the process ends, however it ends."""
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:  # some network file systems have no locks, which is no refusal
        return error.errno not in (errno.EAGAIN, errno.EACCES)
    return True
