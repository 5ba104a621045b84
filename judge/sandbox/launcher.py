"""The launcher process: it stays outside the sandbox, and starts and watches each run."""

import os
import sys
import tempfile
from contextlib import suppress

from judge.sandbox import wire
from judge.sandbox.host import Abandoned, Host
from judge.sandbox.scratch import remove_tree
from judge.sandbox.spec import Guards, Reply
from judge.sandbox.supervisor import supervise


def main() -> None:
    if not (orders := wire.receive(sys.stdin.buffer)):
        return
    guards = orders[0] or Guards()
    folder = os.path.realpath(tempfile.mkdtemp(prefix="classjudge-"))
    try:
        with suppress(BrokenPipeError):
            wire.send(sys.stdout.buffer, folder)
        if sys.platform == "linux" and not guards.portable and _has_pidfd():
            from judge.sandbox.linux.keeper import keep

            keep(folder, guards, serve)
        else:
            from judge.sandbox.portable import PortableHost

            serve(PortableHost(folder))
    finally:
        remove_tree(folder)
    os._exit(0)  # the grader is waiting, and there is nothing to flush


def serve(host: Host) -> None:
    with suppress(Abandoned, BrokenPipeError):
        wire.send(sys.stdout.buffer, host.confinement)
        while runs := host.next_request():
            try:
                reply = Reply(supervise(host, runs))
            except OSError as error:
                reply = Reply(fault=f"a program could not be run: {error}")
            wire.send(sys.stdout.buffer, reply)


def _has_pidfd() -> bool:
    from judge.sandbox.linux.libc import open_pidfd

    try:
        os.close(open_pidfd(os.getpid()))
    except OSError:
        return False
    return True
