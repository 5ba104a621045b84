"""The launcher's answers to the system calls that the seccomp filter refers to it."""

import ctypes
import errno
import fcntl
import os
import struct
from contextlib import suppress
from typing import NamedTuple

from judge.sandbox.linux.syscalls import Architecture

_RECEIVE, _SEND, _ADD_DESCRIPTOR = 0xC0502100, 0xC0182101, 0x40182103
_NOTIFICATION = struct.Struct("=QIIiIQ6Q")
_CONTINUE = 1


class Call(NamedTuple):
    id: int
    name: str
    arguments: tuple[int, ...]


class Gate:
    def __init__(self, listener: int, architecture: Architecture) -> None:
        self.listener = listener
        self._numbers = architecture.numbers

    def receive(self) -> Call | None:
        """None if the caller was killed or interrupted meanwhile."""
        buffer = bytearray(_NOTIFICATION.size)
        try:
            fcntl.ioctl(self.listener, _RECEIVE, buffer)
        except OSError:
            return None
        call_id, _, _, number, _, _, *arguments = _NOTIFICATION.unpack(buffer)
        name = next(name for name, known in self._numbers.items() if known == number)
        return Call(call_id, name, tuple(ctypes.c_int(each).value for each in arguments))

    def allow(self, call: Call) -> None:
        self._send(call, flags=_CONTINUE)

    def refuse(self, call: Call, error: int = errno.EPERM) -> None:
        self._send(call, error=-error)

    def give_unnamed_file(self, call: Call, folder: str, flags: int) -> None:
        """C's tmpfile() ignores TMPDIR, so it is handed a file in the scratch folder."""
        try:
            file = os.open(folder, os.O_TMPFILE | os.O_RDWR | flags & os.O_EXCL, 0o600)
            try:
                request = struct.pack("=QIIII", call.id, 0, file, 0, flags & os.O_CLOEXEC)
                self._send(call, fcntl.ioctl(self.listener, _ADD_DESCRIPTOR, bytearray(request)))
            finally:
                os.close(file)
        except OSError as error:
            self.refuse(call, error.errno or errno.EIO)

    def _send(self, call: Call, value: int = 0, error: int = 0, flags: int = 0) -> None:
        with suppress(OSError):  # the caller may be gone
            fcntl.ioctl(self.listener, _SEND, struct.pack("=QqiI", call.id, value, error, flags))
