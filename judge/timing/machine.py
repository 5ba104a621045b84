"""The machine on which times were taken, for whoever has to defend them later."""

import platform
import re
import socket
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import psutil

from judge import __version__
from judge.model.text import printable
from judge.settings import usable_cores
from judge.timing.model import Machine


def describe_machine() -> Machine:
    return Machine(
        host=printable(socket.gethostname()),
        system=printable(platform.platform()),
        processor=printable(_processor()),
        cores=usable_cores(),
        memory=psutil.virtual_memory().total,
        load=round(psutil.getloadavg()[0], 2),
        judge=__version__,
        measured_at=datetime.now().astimezone().isoformat(timespec="seconds"),
    )


def is_overloaded() -> bool:
    return psutil.getloadavg()[0] > usable_cores()


def _processor() -> str:
    with suppress(OSError):
        facts = Path("/proc/cpuinfo").read_text(errors="replace")
        if name := re.search(r"^model name\s*:\s*(.+)", facts, re.MULTILINE):
            return name[1]
    return platform.processor() or platform.machine()
