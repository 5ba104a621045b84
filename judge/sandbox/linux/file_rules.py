"""Which files a run may open, as Landlock rules."""

import os
from collections.abc import Iterator
from contextlib import suppress

from judge.sandbox.host import Streams
from judge.sandbox.linux.landlock import OWN, READ, READ_DIR, READ_FILE, WRITE, Rule
from judge.sandbox.scratch import Scratch

_SYSTEM = (
    *("/bin", "/lib", "/lib32", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib32", "/usr/lib64"),
    *("/usr/libexec", "/usr/include", "/usr/share", "/usr/local/lib", "/usr/local/include"),
    *("/nix/store", "/etc/ld.so.cache", "/etc/localtime"),
    *("/dev/zero", "/dev/random", "/dev/urandom"),
    *("/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/sys/devices/system/cpu"),
)
_POLICIES_KEPT = 2  # a submission's and its checker's


class FileRules:
    """Keeps the paths of recent policies open, since one program runs on many tests."""

    def __init__(self) -> None:
        self._system = dict.fromkeys(os.path.realpath(p) for p in _SYSTEM if os.path.exists(p))
        self._recent: dict[tuple[tuple[str, ...], ...], list[Rule]] = {}

    def for_run(
        self, readable: tuple[str, ...], hidden: tuple[str, ...], streams: Streams, scratch: Scratch
    ) -> list[Rule]:
        key = readable, hidden, scratch.writable
        lasting = self._recent.pop(key, None) or self._open(*key)
        self._recent[key] = lasting
        if len(self._recent) > _POLICIES_KEPT:
            for rule in self._recent.pop(next(iter(self._recent))):
                os.close(rule.handle)
        # Opening /dev/stdin and its like opens the file behind it afresh.
        return [*lasting, *map(Rule.on, streams, (READ_FILE, WRITE, WRITE))]

    def _open(
        self, readable: tuple[str, ...], hidden: tuple[str, ...], writable: tuple[str, ...]
    ) -> list[Rule]:
        # Working in /usr/lib itself must not hide the C library.
        secrets = [path for path in hidden if path not in self._system]
        roots = self._system | dict.fromkeys(map(os.path.realpath, readable))
        grants = [grant for root in roots for grant in _carve(root, secrets)]
        rules = []
        for path, rights in (*grants, *((folder, OWN) for folder in writable), (os.devnull, WRITE)):
            # A rule only allows, so one less is safe.
            with suppress(FileNotFoundError, NotADirectoryError, PermissionError):
                rules.append(Rule.on(os.open(path, os.O_PATH), rights))
        return rules


def _carve(root: str, hidden: list[str]) -> Iterator[tuple[str, int]]:
    """Landlock only allows, so a secret inside a folder is left out by allowing all around it."""
    inside = [path for path in hidden if path.startswith(root.rstrip("/") + "/")]
    if not inside:
        yield root, READ
        return
    yield root, READ_DIR
    with suppress(OSError):
        for entry in list(os.scandir(root)):
            if not entry.is_symlink() and entry.path not in inside:
                yield from _carve(entry.path, inside)
