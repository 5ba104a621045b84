"""Sampling the CPU time, memory and tasks of a process tree."""

from contextlib import suppress

import psutil


class Meter:
    def __init__(self, floor: int) -> None:
        """Memory that several processes hold is slow to add up, and ignored below ``floor``."""
        self._floor = floor
        self.cpu = 0.0
        self.memory = 0  # the peak so far
        self.tasks = 0
        self._own_cpu: dict[int, float] = {}
        self._last_combined = 0

    def sample(self, members: list[psutil.Process], reaped_cpu: float) -> None:
        tree_cpu, resident, self.tasks = reaped_cpu, [], 0
        for process in members:
            with suppress(psutil.Error), process.oneshot():
                times = process.cpu_times()
                self._own_cpu[process.pid] = own = times.user + times.system
                tree_cpu += own + times.children_user + times.children_system
                resident.append(process.memory_info().rss)
                self.tasks += process.num_threads()
        # A child that nobody waits for drops out of its parent's figures, but it was seen.
        self.cpu = max(self.cpu, tree_cpu, sum(self._own_cpu.values()))
        self.memory = max([self.memory, *resident])

        # Two samples must agree, since a child shows its parent's memory until it execs.
        may_matter = sum(resident) > max(self.memory, self._floor)
        combined = _combined_memory(members) if may_matter else 0
        self.memory = max(self.memory, min(combined, self._last_combined))
        self._last_combined = combined


def _combined_memory(members: list[psutil.Process]) -> int:
    """Pages that processes share after a fork count once, where the system can tell."""
    total = 0
    for process in members:
        with suppress(psutil.Error):
            try:
                full = process.memory_full_info()
                total += getattr(full, "pss", full.uss)
            except psutil.AccessDenied:
                total += process.memory_info().rss
    return total
