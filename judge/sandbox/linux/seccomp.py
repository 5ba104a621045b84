"""The seccomp filter, which closes what Landlock does not cover."""

import ctypes
import errno
import os
import struct

from judge.sandbox.linux.libc import syscall
from judge.sandbox.linux.syscalls import NEWEST_KNOWN, Architecture

NEW_LISTENER, WAIT_KILLABLE = 1 << 3, 1 << 5

SIGNAL_CALLS = ("kill", "tkill", "tgkill", "rt_sigqueueinfo", "rt_tgsigqueueinfo")
OPEN_FLAGS_ARGUMENT = {"open": 1, "openat": 2}

_DENIED = """
    socket connect bind
    chmod fchmod fchmodat fchmodat2 chown fchown lchown fchownat utime utimes futimesat utimensat
    setxattr lsetxattr fsetxattr removexattr lremovexattr fremovexattr
    ptrace process_vm_readv process_vm_writev kcmp pidfd_send_signal pidfd_getfd process_madvise
    process_mrelease setpriority ioprio_set migrate_pages move_pages
    shmget shmat shmctl semget semop semtimedop semctl msgget msgsnd msgrcv msgctl mq_open mq_unlink
    add_key request_key keyctl
    unshare setns mount umount2 pivot_root chroot open_tree move_mount fsopen fsconfig fsmount
    fspick mount_setattr open_by_handle_at inotify_add_watch fanotify_init
    bpf perf_event_open userfaultfd syslog sync syncfs seccomp
"""
# Libraries fall back from these to calls that can be inspected, or whose memory is counted.
_ABSENT = """
    clone3 openat2 memfd_create memfd_secret io_uring_setup io_uring_enter io_uring_register
"""
_ONLY_ON_ITSELF = "prlimit64 sched_setaffinity sched_setparam sched_setscheduler sched_setattr"

_NAMESPACE_FLAGS = 0x7E020080
_HARMLESS_IOCTLS = (0x541B, 0x5421, 0x5450, 0x5451)  # FIONREAD, FIONBIO, FIONCLEX, FIOCLEX
_SIGNALLING_FCNTLS = (8, 15, 1024, 1026)  # F_SETOWN, F_SETOWN_EX, F_SETLEASE, F_NOTIFY
_CONNECTED_SOCKETS = (1, 5)  # stream and seqpacket; a datagram pair could send to any address
_TMPFILE_FLAG = 0o20000000

_LOAD, _AND, _IF_EQUAL, _IF_ABOVE, _IF_ANY_BIT, _RETURN = 0x20, 0x54, 0x15, 0x25, 0x45, 0x06
_KILL, _ERRNO, _NOTIFY, _ALLOW = 0x80000000, 0x00050000, 0x7FC00000, 0x7FFF0000
_DENY = _ERRNO | errno.EPERM

Code = list[bytes]


def compile_filter(
    architecture: Architecture, *, gated: bool, guard_signals: bool, guard_truncation: bool
) -> bytes:
    """``gated`` sends the calls that need a judgement to the launcher's gate.

    The guards stand in for what an older Landlock lacks.
    """
    ask = _NOTIFY if gated else _ALLOW
    rules = {
        **dict.fromkeys(_DENIED.split(), _answer(_DENY)),
        **dict.fromkeys(_ABSENT.split(), _answer(_ERRNO | errno.ENOSYS)),
        **dict.fromkeys(_ONLY_ON_ITSELF.split(), _load(0) + _among((0,), _ALLOW, _DENY)),
        "fallocate": _answer(_ERRNO | errno.EOPNOTSUPP),  # it can reserve past the size limit
        "ioctl": _load(1) + _among(_HARMLESS_IOCTLS, _ALLOW, _ERRNO | errno.ENOTTY),
        "fcntl": _load(1) + _among(_SIGNALLING_FCNTLS, _DENY, _ALLOW),
        "socketpair": _load(1, mask=0xF) + _among(_CONNECTED_SOCKETS, _ALLOW, _DENY),
        "clone": _load(0) + _when(_IF_ANY_BIT, _NAMESPACE_FLAGS, _answer(_DENY)) + _answer(ask),
        "fork": _answer(ask),
        "vfork": _answer(ask),
    }
    for name, flags in OPEN_FLAGS_ARGUMENT.items():
        rules[name] = _load(flags) + _when(_IF_ANY_BIT, _TMPFILE_FLAG, _answer(ask))
        if guard_truncation:  # Landlock would take these for a read, or for no access at all
            sly = (os.O_TRUNC | os.O_RDONLY, os.O_TRUNC | os.O_ACCMODE)
            rules[name] += _load(flags, os.O_TRUNC | os.O_ACCMODE) + _among(sly, _DENY, _ALLOW)
        else:
            rules[name] += _answer(_ALLOW)
    if guard_truncation:
        rules["truncate"] = _answer(_DENY)
    if guard_signals:
        rules |= dict.fromkeys(SIGNAL_CALLS, _answer(ask))

    names = {number: name for name, number in architecture.numbers.items()}
    bodies = [rules.get(names.get(n, ""), _answer(_ALLOW)) for n in range(NEWEST_KNOWN + 1)]
    bodies.append(_answer(_ERRNO | errno.ENOSYS))
    spans = [(n, body) for n, body in enumerate(bodies) if not n or body != bodies[n - 1]]
    # Another architecture's calls have other numbers, and would slip past.
    foreign = [*_load_word(4), _op(_IF_EQUAL, architecture.audit_id, yes=1), *_answer(_KILL)]
    return b"".join(foreign + _load_word(0) + _search(spans))


def _search(spans: list[tuple[int, Code]]) -> Code:
    """A binary search, since the kernel runs the filter on every number when it is installed."""
    if len(spans) == 1:
        return spans[0][1]
    low, high = spans[: len(spans) // 2], spans[len(spans) // 2 :]
    return _when(_IF_ABOVE, high[0][0] - 1, _search(high)) + _search(low)


def restrict_thread(architecture: Architecture, code: bytes, flags: int) -> int:
    """With NEW_LISTENER, returns the descriptor on which the gate hears of calls."""
    instructions = ctypes.create_string_buffer(code, len(code))
    program = struct.pack("HP", len(code) // 8, ctypes.addressof(instructions))
    return syscall(architecture.numbers["seccomp"], 1, flags, program)


def _op(operation: int, operand: int, yes: int = 0, no: int = 0) -> bytes:
    return struct.pack("=HBBI", operation, yes, no, operand)


def _answer(action: int) -> Code:
    return [_op(_RETURN, action)]


def _load_word(offset: int) -> Code:
    return [_op(_LOAD, offset)]


def _load(argument: int, mask: int = 0) -> Code:
    """The argument's low half, which is all that the kernel reads of those we inspect."""
    return _load_word(16 + 8 * argument) + ([_op(_AND, mask)] if mask else [])


def _when(test: int, operand: int, body: Code) -> Code:
    return [_op(test, operand, no=len(body)), *body]


def _among(values: tuple[int, ...], then: int, otherwise: int) -> Code:
    tests = [step for value in values for step in _when(_IF_EQUAL, value, _answer(then))]
    return tests + _answer(otherwise)
