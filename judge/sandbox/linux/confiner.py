"""Finding out which guards this kernel offers, and putting a thread under them."""

import os
import re
import sys
import threading
from contextlib import suppress

from judge.model.result import Confinement
from judge.sandbox import gaps
from judge.sandbox.linux import landlock, seccomp
from judge.sandbox.linux.gate import Gate
from judge.sandbox.linux.libc import drop_privileges, forbid_new_privileges
from judge.sandbox.linux.syscalls import ARCHITECTURES
from judge.sandbox.spec import Guards

_FIRST_KERNEL_WITH_GATE = (5, 9)


class Confiner:
    def __init__(self, guards: Guards, in_namespaces: bool) -> None:
        self.landlock_abi = min(guards.landlock, landlock.abi_version())
        self._in_namespaces = in_namespaces
        self._filter = b""
        self._filter_flags = 0
        self._architecture = ARCHITECTURES.get(os.uname().machine) if sys.maxsize >> 32 else None
        if guards.seccomp:
            # A filter cannot be removed, so each kind is tried in a thread that is thrown away.
            probe = threading.Thread(target=self._choose_filter)
            probe.start()
            probe.join()

    def filter_thread(self) -> Gate | None:
        """The first step. A failure in either fails the run: a reported guard is never skipped."""
        if not self._filter or not self._architecture:
            return None
        forbid_new_privileges()
        listener = seccomp.restrict_thread(self._architecture, self._filter, self._filter_flags)
        return Gate(listener, self._architecture) if self._filter_flags else None

    def restrict_thread(self, ruleset: int | None) -> None:
        """The second step. Until then the thread keeps the privileges that shield it from runs."""
        if ruleset is not None or self._filter or self._in_namespaces:
            drop_privileges()
        if ruleset is not None:
            landlock.restrict_thread(ruleset)

    def describe(self) -> Confinement:
        files, calls, spaces = self.landlock_abi > 0, bool(self._filter), self._in_namespaces
        layers = {f"Landlock {self.landlock_abi}": files, "seccomp": calls, "namespaces": spaces}
        if not any(layers.values()):
            return Confinement(gaps=gaps.EVERYTHING)
        closed = {
            gaps.READ: files,
            gaps.WRITE: self.landlock_abi >= landlock.TRUNCATION_ABI or (files and calls),
            gaps.METADATA: calls,
            gaps.NETWORK: calls or spaces,
            gaps.SOCKETS: calls,
            gaps.SIGNALS: self.landlock_abi >= landlock.SIGNAL_ABI
            or bool(self._filter_flags)
            or spaces,
            gaps.OTHER_PROCESSES: calls or spaces,
        }
        return Confinement(
            layers=tuple(name for name, present in layers.items() if present),
            gaps=tuple(gap for gap, is_closed in closed.items() if not is_closed),
            isolated=closed[gaps.READ] and closed[gaps.WRITE],
        )

    def _choose_filter(self) -> None:
        if not self._architecture:
            return
        # Only one listener may stand above a process, and WSL and some containers have theirs.
        choices = [seccomp.NEW_LISTENER | seccomp.WAIT_KILLABLE, seccomp.NEW_LISTENER, 0]
        kernel = tuple(map(int, re.findall(r"\d+", os.uname().release)[:2]))
        for flags in choices if kernel >= _FIRST_KERNEL_WITH_GATE else [0]:
            code = seccomp.compile_filter(
                self._architecture,
                gated=bool(flags),
                guard_signals=self.landlock_abi < landlock.SIGNAL_ABI,
                guard_truncation=self.landlock_abi < landlock.TRUNCATION_ABI,
            )
            with suppress(OSError):
                drop_privileges()
                listener = seccomp.restrict_thread(self._architecture, code, flags)
                if flags:
                    os.close(listener)
                self._filter, self._filter_flags = code, flags
                return
