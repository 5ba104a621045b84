"""Which files a run may open, as Landlock rules."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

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


def rules_for(
    readable: tuple[str, ...], hidden: tuple[str, ...], streams: Streams, scratch: Scratch
) -> Iterator[Rule]:
    yield from _reading_rules(readable, hidden)
    yield from ((folder, OWN) for folder in scratch.writable)
    yield os.devnull, WRITE
    # Opening /dev/stdin and its like opens the file behind it afresh.
    yield streams.stdin, READ_FILE
    yield streams.stdout, WRITE
    yield streams.stderr, WRITE


@lru_cache(maxsize=16)
def _reading_rules(readable: tuple[str, ...], hidden: tuple[str, ...]) -> tuple[Rule, ...]:
    system = _system_roots()
    # Working in /usr/lib itself must not hide the C library.
    secrets = [path for path in hidden if path not in system]
    roots = dict.fromkeys((*system, *map(os.path.realpath, readable)))
    return tuple(rule for root in roots for rule in _carve(root, secrets))


@lru_cache(maxsize=1)
def _system_roots() -> tuple[str, ...]:
    return tuple(dict.fromkeys(os.path.realpath(path) for path in _SYSTEM if os.path.exists(path)))


def _carve(root: str, hidden: list[str]) -> Iterator[Rule]:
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
