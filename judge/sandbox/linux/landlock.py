"""Landlock rulesets, which decide the files that a program may open."""

import os
import stat
import struct
from collections.abc import Iterable
from typing import NamedTuple

from judge.sandbox.linux.libc import syscall

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_PATH_BENEATH = 1

EXECUTE, WRITE_FILE, READ_FILE, READ_DIR = 1, 2, 4, 8
_MAKE_CHAR, _MAKE_BLOCK, _REFER, _TRUNCATE, _IOCTL_DEV = 1 << 6, 1 << 11, 1 << 13, 1 << 14, 1 << 15
_FILE_RIGHTS = EXECUTE | WRITE_FILE | READ_FILE | _TRUNCATE | _IOCTL_DEV
_FIRST_RIGHTS = _REFER - 1
_LATER_RIGHTS = {2: _REFER, 3: _TRUNCATE, 5: _IOCTL_DEV}  # by the ABI version that brought each

TRUNCATION_ABI, _TCP_ABI, SIGNAL_ABI = 3, 4, 6

READ = EXECUTE | READ_FILE | READ_DIR
WRITE = WRITE_FILE | READ_FILE | _TRUNCATE
OWN = (_FIRST_RIGHTS | _REFER | _TRUNCATE) & ~(_MAKE_CHAR | _MAKE_BLOCK)

_RULE = struct.Struct("=Qi")


class Rule(NamedTuple):
    """Rights on an open file, or on all beneath an open folder."""

    handle: int
    rights: int

    @classmethod
    def on(cls, handle: int, rights: int) -> "Rule":
        mode = os.fstat(handle).st_mode
        if stat.S_ISFIFO(mode):  # Landlock leaves pipes alone
            return cls(handle, 0)
        return cls(handle, rights if stat.S_ISDIR(mode) else rights & _FILE_RIGHTS)


def abi_version() -> int:
    try:
        return syscall(_CREATE_RULESET, 0, 0, 1)
    except OSError:
        return 0


def create_ruleset(abi: int, rules: Iterable[Rule]) -> int:
    """A descriptor for a ruleset that denies all it can but ``rules``."""
    handled = _FIRST_RIGHTS | sum(right for since, right in _LATER_RIGHTS.items() if abi >= since)
    tcp = 0b11 if abi >= _TCP_ABI else 0  # bind and connect
    scoped = 0b11 if abi >= SIGNAL_ABI else 0  # abstract sockets and signals
    attributes = struct.pack("=QQQ", handled, tcp, scoped)
    ruleset = syscall(_CREATE_RULESET, attributes, len(attributes), 0)
    try:
        for handle, rights in rules:
            if rights:
                syscall(_ADD_RULE, ruleset, _PATH_BENEATH, _RULE.pack(rights & handled, handle), 0)
    except OSError:
        os.close(ruleset)
        raise
    return ruleset


def restrict_thread(ruleset: int) -> None:
    syscall(_RESTRICT_SELF, ruleset, 0)
