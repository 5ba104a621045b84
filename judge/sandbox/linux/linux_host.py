"""The Linux launcher's side of a run: confine it, start it and wait on it."""

import os
import resource
import select
import sys
import time
from collections.abc import Sequence

from judge.sandbox import wire
from judge.sandbox.host import Abandoned, Child, Streams
from judge.sandbox.linux import landlock, namespaces
from judge.sandbox.linux.child import LinuxChild
from judge.sandbox.linux.confiner import Confiner
from judge.sandbox.linux.file_rules import FileRules
from judge.sandbox.linux.libc import adopt_orphans
from judge.sandbox.linux.spawning import Usher
from judge.sandbox.process_setup import environment
from judge.sandbox.scratch import Scratch
from judge.sandbox.spec import Guards, Run


class LinuxHost:
    def __init__(self, folder: str, guards: Guards, in_namespaces: bool) -> None:
        adopt_orphans()
        most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]  # each rule keeps one open
        resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
        self._in_namespaces = in_namespaces
        self._confiner = Confiner(guards, in_namespaces)
        self._usher: Usher | None = None
        self._files = FileRules()
        self._running: list[LinuxChild] = []
        self.confinement = self._confiner.describe()
        self.folder = self.reach(folder)
        self._scratches = [
            namespaces.scratch(slot) if in_namespaces else Scratch(f"{folder}/{slot}")
            for slot in range(3)
        ]

    def next_request(self) -> Sequence[Run] | None:
        runs: Sequence[Run] | None = wire.receive(sys.stdin.buffer)
        return runs

    def reach(self, path: str) -> str:
        return namespaces.outer(path) if self._in_namespaces else path

    def scratch(self, slot: int) -> Scratch:
        return self._scratches[slot]

    def start(self, run: Run, streams: Streams, scratch: Scratch) -> Child:
        if self._in_namespaces:
            namespaces.reveal(run.readable)
        ruleset = None
        if abi := self._confiner.landlock_abi:
            readable, hidden = (tuple(map(self.reach, each)) for each in (run.readable, run.hidden))
            ruleset = landlock.create_ruleset(
                abi, self._files.for_run(readable, hidden, streams, scratch)
            )
        try:
            variables = environment(run, scratch)
            usher, self._usher = self._usher or Usher(self._confiner), None
            held = usher.start_held(ruleset, run.argv, variables, scratch.work, streams)
        finally:
            if ruleset is not None:
                os.close(ruleset)
        return LinuxChild(held, run.limits, scratch.tmp, self._running)

    def wait(self, children: Sequence[Child], seconds: float) -> None:
        self._usher = self._usher or Usher(self._confiner)  # while there is nothing else to do
        gates = {child.gate.listener: child for child in self._running if child.gate}
        grader = sys.stdin.fileno()
        poller = select.poll()
        for descriptor in (grader, *gates, *(child.pidfd for child in self._running)):
            poller.register(descriptor, select.POLLIN)
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0:
            for descriptor, events in poller.poll(left * 1000):
                if descriptor == grader:
                    raise Abandoned
                if descriptor not in gates:
                    return
                if not events & select.POLLIN:  # its last process is exiting
                    poller.unregister(descriptor)
                    continue
                child = gates[descriptor]
                had_forked = child.may_have_forked
                child.answer_gate()
                if child.may_have_forked and not had_forked:
                    return
