"""Starting a confined program, held just before its exec.

A throw-away thread confines itself and starts a shell, which forks the program. The shell is
there for the sake of the memory figure: the kernel's peak starts from the size of whatever
forked, and a shell is tiny. It is then killed, so that the launcher adopts the program.
"""

import _thread
import os
import queue
import select
import signal
import socket
import struct
from collections.abc import Callable, Sequence
from typing import NamedTuple

from judge.sandbox.host import Streams
from judge.sandbox.linux.confiner import Confiner
from judge.sandbox.linux.gate import Gate
from judge.sandbox.linux.libc import spawn

# In the foreground, since a shell makes its background jobs ignore SIGINT.
_HOLD = 'cd "$0" && [ -x "$1" ] && (echo >&3 && read -r _ <&3 && exec "$@" 3>&-); :'
_CREDENTIALS = struct.Struct("iII")


class Held(NamedTuple):
    pid: int
    session: int
    gate: Gate | None
    line: socket.socket  # a newline sent here lets the program go


class Usher:
    """One run's throw-away thread. It takes its seccomp filter, which is slow, ahead of the run."""

    def __init__(self, confiner: Confiner) -> None:
        self._confiner = confiner
        self._gates: queue.SimpleQueue[Gate | Exception | None] = queue.SimpleQueue()
        self._orders: queue.SimpleQueue[Callable[[], int]] = queue.SimpleQueue()
        self._results: queue.SimpleQueue[int | Exception] = queue.SimpleQueue()
        _thread.start_new_thread(self._serve, ())  # threading's handshakes would cost 5% of a run

    def start_held(
        self,
        ruleset: int | None,
        argv: Sequence[str],
        environment: dict[str, str],
        folder: str,
        streams: Streams,
    ) -> Held:
        gate = self._gates.get()
        if isinstance(gate, Exception):
            raise OSError(str(gate))
        line, far_end = socket.socketpair()
        line.setsockopt(socket.SOL_SOCKET, socket.SO_PASSCRED, 1)  # the kernel says who is calling

        def confine_and_spawn() -> int:
            with far_end:
                self._confiner.restrict_thread(ruleset)
                shell = ["/bin/sh", "-c", _HOLD, folder, *argv]
                return spawn(shell, environment, [*streams, far_end.fileno()])

        self._orders.put(confine_and_spawn)
        pid = _await_caller(line, gate)
        shell = self._results.get()
        if isinstance(shell, int):
            os.kill(shell, signal.SIGKILL)
            os.waitpid(shell, 0)
            if pid:
                return Held(pid, shell, gate, line)
        line.close()
        if gate:
            os.close(gate.listener)
        raise OSError(f"{argv[0]} cannot be executed" if isinstance(shell, int) else str(shell))

    def _serve(self) -> None:
        try:
            self._gates.put(self._confiner.filter_thread())
        except Exception as error:
            self._gates.put(error)
            return
        confine_and_spawn = self._orders.get()
        try:
            self._results.put(confine_and_spawn())
        except Exception as error:
            self._results.put(error)


def _await_caller(line: socket.socket, gate: Gate | None) -> int | None:
    poller = select.poll()
    poller.register(line, select.POLLIN)
    if gate:
        poller.register(gate.listener, select.POLLIN)
    while line.fileno() not in dict(poller.poll()):
        if gate and (call := gate.receive()):
            gate.allow(call)  # only our own shell is running so far
    greeting, extras, _, _ = line.recvmsg(1, socket.CMSG_SPACE(_CREDENTIALS.size))
    return _CREDENTIALS.unpack(extras[0][2])[0] if greeting else None
