"""The grader's handle on one launcher process."""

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
        self.folder: Path | None = None  # known once the launcher has spoken
        self._confinement: Confinement | None = None
        self._sending = threading.Lock()
        early = head_start.take() if head_start and guards == Guards() else None
        self.process = early or startup.start_launcher(guards)
        assert self.process.stdin and self.process.stdout
        self._requests, self._replies = self.process.stdin, self.process.stdout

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
        if self.folder and self.folder.exists():  # the launcher was killed before it tidied up
            from judge.sandbox.portable import end_orphans

            end_orphans(self.folder)
            remove_tree(str(self.folder))

    def _await_greeting(self) -> Confinement:
        if self._confinement is None:
            self.folder = Path(self._receive())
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
