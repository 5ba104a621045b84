"""Starting a launcher process. This imports little, so that it can come before all else."""

import os
import subprocess
import sys
from contextlib import suppress
from importlib.util import find_spec
from typing import TYPE_CHECKING

from judge.sandbox import wire

if TYPE_CHECKING:
    from judge.sandbox.spec import Guards

_BOOT = "import sys; sys.path += sys.argv[1:]; from judge.sandbox.launcher import main; main()"


def start_launcher(guards: "Guards | None" = None) -> "subprocess.Popen[bytes]":
    """With no guards named, it takes all that there are."""
    process = subprocess.Popen(
        [sys.executable, "-I", "-S", "-X", "utf8", "-c", _BOOT, *_package_roots()],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        cwd=os.path.abspath(os.sep),  # the shell would pass the grader's folder on as OLDPWD
        # Ctrl-C then reaches the grader alone, which winds down in order.
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )
    assert process.stdin
    with suppress(OSError):  # a dead launcher shows on reading
        wire.send(process.stdin, (guards,))
    return process


class HeadStart:
    """A fully guarded launcher that boots on another core while the grader is still importing."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = start_launcher()

    def take(self) -> "subprocess.Popen[bytes] | None":
        process, self._process = self._process, None
        return process

    def discard(self) -> None:
        if process := self.take():
            process.communicate()


def _package_roots() -> list[str]:
    """Where the launcher's imports live. It skips `site`, which is slow."""
    specs = (find_spec(name) for name in ("judge", "msgspec", "psutil"))
    origins = (os.path.abspath(spec.origin) for spec in specs if spec and spec.origin)
    return list(dict.fromkeys(os.path.dirname(os.path.dirname(path)) for path in origins))
