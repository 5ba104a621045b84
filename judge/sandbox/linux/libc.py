"""The few C calls that Python does not offer."""

import ctypes
import os
import signal
from collections.abc import Mapping, Sequence

libc = ctypes.CDLL(None, use_errno=True)
libc.syscall.restype = ctypes.c_long

_PIDFD_OPEN = 434
_PR_SET_CHILD_SUBREAPER = 36
_PR_SET_NO_NEW_PRIVS = 38
_CAPABILITY_VERSION_3 = 0x20080522
_SPAWN_SETSIGDEF, _SPAWN_SETSIGMASK, _SPAWN_SETSID = 0x04, 0x08, 0x80
_OPAQUE_SIZE = 512  # room for any of libc's spawn structures


def checked(result: int) -> int:
    if result < 0:
        number = ctypes.get_errno()
        raise OSError(number, os.strerror(number))
    return result


def syscall(number: int, *arguments: int | bytes) -> int:
    widened = (ctypes.c_long(a) if isinstance(a, int) else a for a in (number, *arguments))
    return checked(libc.syscall(*widened))


def open_pidfd(pid: int) -> int:
    return syscall(_PIDFD_OPEN, pid, 0)  # some builds of Python lack os.pidfd_open


def adopt_orphans() -> None:
    _switch_on(_PR_SET_CHILD_SUBREAPER)


def forbid_new_privileges() -> None:
    _switch_on(_PR_SET_NO_NEW_PRIVS)


def drop_privileges() -> None:
    """For the calling thread and its children only. Root cannot regain them by exec."""
    forbid_new_privileges()
    header = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION_3, 0)
    checked(libc.capset(header, (ctypes.c_uint32 * 6)()))


def _switch_on(option: int) -> None:
    checked(libc.prctl(option, *map(ctypes.c_ulong, (1, 0, 0, 0))))


def spawn(argv: Sequence[str], environment: Mapping[str, str], descriptors: Sequence[int]) -> int:
    """Start a program in a new session, with ``descriptors`` as its 0, 1, 2 and so on.

    os.posix_spawn would keep the interpreter's lock, and the clone inside it waits for another
    thread of ours to allow it.
    """
    actions, attributes, signals = (ctypes.create_string_buffer(_OPAQUE_SIZE) for _ in range(3))
    libc.posix_spawn_file_actions_init(actions)
    for target, descriptor in enumerate(descriptors):
        libc.posix_spawn_file_actions_adddup2(actions, descriptor, target)
    libc.posix_spawnattr_init(attributes)
    libc.posix_spawnattr_setflags(attributes, _SPAWN_SETSID | _SPAWN_SETSIGDEF | _SPAWN_SETSIGMASK)
    libc.posix_spawnattr_setsigmask(attributes, signals)
    for ignored in (signal.SIGPIPE, signal.SIGXFSZ, signal.SIGINT, signal.SIGQUIT, signal.SIGHUP):
        libc.sigaddset(signals, ignored)
    libc.posix_spawnattr_setsigdefault(attributes, signals)

    pid = ctypes.c_int()
    arguments = _strings(argv)
    variables = _strings([f"{name}={value}" for name, value in environment.items()])
    error = libc.posix_spawn(
        ctypes.byref(pid), arguments[0], actions, attributes, arguments, variables
    )
    libc.posix_spawn_file_actions_destroy(actions)
    if error:
        raise OSError(error, os.strerror(error), argv[0])
    return pid.value


def _strings(texts: Sequence[str]) -> "ctypes.Array[ctypes.c_char_p]":
    return (ctypes.c_char_p * (len(texts) + 1))(*map(os.fsencode, texts), None)
