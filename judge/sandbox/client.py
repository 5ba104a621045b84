"""The grader's handle on one launcher process."""

import os
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from msgspec import json, msgpack

from judge.model.errors import JudgeFault
from judge.model.result import Confinement
from judge.sandbox import wire
from judge.sandbox.scratch import remove_tree
from judge.sandbox.spec import Guards, Outcome, Reply, Run

_BOOT = (
    "import sys; sys.path += sys.argv[3:];"
    "from judge.sandbox.launcher import main; main(*sys.argv[1:3])"
)
_REPLY = msgpack.Decoder(Reply)


class LauncherDied(JudgeFault):
    """The launcher went away. The run says nothing about the program, and can be retried."""


class Sandbox:
    """Runs programs one at a time. One thread uses it; any thread may `abandon` it.

    The launcher starts at once, in the background. When its input closes, even because the
    grader was killed, it ends what it was running and removes `folder`.
    """

    def __init__(self, guards: Guards) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="classjudge-")).resolve()
        self._confinement: Confinement | None = None
        self._sending = threading.Lock()
        options = [str(self.folder), json.encode(guards).decode(), *_package_roots()]
        self.process = subprocess.Popen(
            [sys.executable, "-I", "-S", "-X", "utf8", "-c", _BOOT, *options],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # Ctrl-C then reaches the grader alone, which winds down in order.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        assert self.process.stdin and self.process.stdout
        self._requests, self._replies = self.process.stdin, self.process.stdout

    @property
    def confinement(self) -> Confinement:
        return self._await_greeting()

    def run(self, *runs: Run) -> tuple[Outcome, ...]:
        """Make one run, or two at once with each one's output as the other's input."""
        self._await_greeting()
        with self._sending, suppress(OSError, ValueError):  # a dead launcher shows on reading
            wire.send(self._requests, runs)
        reply = _REPLY.decode(self._receive())
        if reply.fault:
            raise JudgeFault(reply.fault)
        return reply.outcomes

    def abandon(self) -> None:
        with self._sending, suppress(OSError):
            self._requests.close()

    def close(self) -> None:
        self.abandon()
        with suppress(ValueError), self._replies:  # it may have been closed before
            self._replies.read()  # ends when every process of the launcher has
        self.process.wait()
        if self.folder.exists():  # the launcher was killed before it could tidy up
            from judge.sandbox.portable import end_orphans

            end_orphans(self.folder)
            remove_tree(str(self.folder))

    def _await_greeting(self) -> Confinement:
        if self._confinement is None:
            self._confinement = msgpack.decode(self._receive(), type=Confinement)
        return self._confinement

    def _receive(self) -> bytes:
        message = wire.receive(self._replies)
        if message is None:
            raise LauncherDied("the process that launches programs died")
        return message


def _package_roots() -> list[str]:
    """Where the launcher's imports live. It skips `site`, which is slow."""
    specs = (find_spec(name) for name in ("judge", "msgspec", "psutil"))
    origins = (spec.origin for spec in specs if spec and spec.origin)
    return list(dict.fromkeys(os.path.dirname(os.path.dirname(path)) for path in origins))
