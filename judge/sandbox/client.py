"""The grader's handle on one launcher process."""

import tempfile
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from judge.model.errors import JudgeFault
from judge.model.result import Confinement
from judge.sandbox import startup, wire
from judge.sandbox.scratch import remove_tree
from judge.sandbox.spec import Guards, Outcome, Reply, Run


class LauncherDied(JudgeFault):
    """The launcher went away. The run says nothing about the program, and can be retried."""


class Sandbox:
    """Runs programs one at a time. One thread uses it; any thread may `abandon` it.

    The launcher starts at once, in the background. When its input closes, even because the
    grader was killed, it ends what it was running and removes `folder`.
    """

    def __init__(self, guards: Guards, head_start: startup.HeadStart | None = None) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="classjudge-")).resolve()
        self._confinement: Confinement | None = None
        self._sending = threading.Lock()
        self.process = (head_start and head_start.take()) or startup.start_launcher()
        assert self.process.stdin and self.process.stdout
        self._requests, self._replies = self.process.stdin, self.process.stdout
        self._send((str(self.folder), guards))

    @property
    def confinement(self) -> Confinement:
        return self._await_greeting()

    def run(self, *runs: Run) -> tuple[Outcome, ...]:
        """Make one run, or two at once with each one's output as the other's input."""
        self._await_greeting()
        self._send(runs)
        reply: Reply = self._receive()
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
            self._confinement = self._receive()
        return self._confinement

    def _send(self, message: object) -> None:
        with self._sending, suppress(OSError):  # a dead launcher shows on reading
            if not self._requests.closed:
                wire.send(self._requests, message)

    def _receive(self) -> Any:
        message = wire.receive(self._replies)
        if message is None:
            raise LauncherDied("the process that launches programs died")
        return message
