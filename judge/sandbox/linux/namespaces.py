"""Private process ids, network, IPC, /tmp and /dev/shm, entered once for each launcher."""

import ctypes
import os
from collections.abc import Iterable
from contextlib import suppress

from judge.sandbox.linux.libc import checked, libc
from judge.sandbox.scratch import Scratch

_NEW_USER = 0x10000000
_NEW_OTHERS = 0x00020000 | 0x08000000 | 0x20000000 | 0x40000000  # mount, IPC, PID, network
_NOSUID, _NODEV, _NOEXEC, _BIND, _RECURSIVE, _SLAVE = 2, 4, 8, 0x1000, 0x4000, 0x80000

# A mount point that every system has and no graded program needs. Our tmpfs covers it, and
# holds the scratch folders and a way back to the folders that the private ones cover.
_BASE = "/dev/pts"
_PRIVATE = {os.path.realpath(path): name for path, name in (("/tmp", "tmp"), ("/dev/shm", "shm"))}
_TMPFS_OPTIONS = "size=1g,nr_inodes=64k,mode=700"


def enter() -> None:
    """The caller's next child is the first process of the new PID namespace."""
    user, group = os.geteuid(), os.getegid()
    if libc.unshare(_NEW_OTHERS) == 0:  # root needs no user namespace
        return
    checked(libc.unshare(_NEW_USER | _NEW_OTHERS))
    maps = {"setgroups": "deny", "uid_map": f"{user} {user} 1", "gid_map": f"{group} {group} 1"}
    for name, text in maps.items():
        with open(f"/proc/self/{name}", "w") as file:
            file.write(text)


def arrange_mounts() -> None:
    _mount("none", "/", flags=_RECURSIVE | _SLAVE)  # nothing below may show outside
    _mount("proc", "/proc", "proc", _NOSUID | _NODEV | _NOEXEC)
    _mount("tmpfs", _BASE, "tmpfs", _NOSUID | _NODEV, _TMPFS_OPTIONS)
    for folder, name in _PRIVATE.items():
        os.mkdir(f"{_BASE}/{name}")
        os.mkdir(f"{_BASE}/outer-{name}")
        _mount(folder, f"{_BASE}/outer-{name}", flags=_BIND | _RECURSIVE)
        _mount(f"{_BASE}/{name}", folder, flags=_BIND)


def scratch(slot: int) -> Scratch:
    """Connected runs do not get the private /tmp, where one could remove the other's links."""
    return Scratch(f"{_BASE}/{slot}", shared=() if slot else tuple(_PRIVATE))


def outer(path: str) -> str:
    """Where one of the grader's paths can be reached from in here."""
    for folder, name in _PRIVATE.items():
        if path == folder or path.startswith(folder + "/"):
            return f"{_BASE}/outer-{name}{path.removeprefix(folder)}"
    return path


def reveal(paths: Iterable[str]) -> None:
    """Make covered paths work under their own names. Landlock still decides what opens."""
    for path in paths:
        for folder in _PRIVATE:
            if path.startswith(folder + "/"):
                top = f"{folder}/{path.removeprefix(folder).split('/')[1]}"
                with suppress(FileExistsError):
                    os.symlink(outer(top), top)


def _mount(source: str, target: str, kind: str = "", flags: int = 0, options: str = "") -> None:
    names = map(os.fsencode, (source, target, kind))
    checked(libc.mount(*names, ctypes.c_ulong(flags), options.encode() or None))
