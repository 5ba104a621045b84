"""The environment and kernel limits that every program starts with, on every system."""

import math
import os
import sys

from judge.model.limits import MB
from judge.sandbox.scratch import Scratch
from judge.sandbox.spec import Run, RunLimits


def environment(run: Run, scratch: Scratch) -> dict[str, str]:
    """Nothing of the grader's own is passed on, but what Windows cannot start without."""
    base = {
        "PATH": os.defpath,
        "LC_ALL": "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8",
        "HOME": scratch.tmp,
        "TMPDIR": scratch.tmp,
    }
    if os.name == "nt":
        base |= {"SYSTEMROOT": os.environ["SYSTEMROOT"], "TEMP": scratch.tmp, "TMP": scratch.tmp}
    return base | {
        name: value.replace("{scratch}", scratch.work) for name, value in run.environment.items()
    }


def kernel_limits(limits: RunLimits) -> dict[int, tuple[int, int]]:
    """Soft and hard rlimits. Address space is left alone: Java and Node reserve gigabytes."""
    import resource

    def clamped(kind: int, wanted: int, raisable: bool = False) -> tuple[int, tuple[int, int]]:
        hard = resource.getrlimit(kind)[1]
        soft = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        return kind, (soft, hard if raisable else soft)

    return dict(
        [
            # Just above the memory limit, so that runaway recursion meets that limit first.
            clamped(resource.RLIMIT_STACK, limits.memory + 16 * MB, raisable=True),
            clamped(resource.RLIMIT_FSIZE, limits.file_size),
            clamped(resource.RLIMIT_NOFILE, 1024),
            clamped(resource.RLIMIT_CORE, 1),  # unlike 0, this also stops piped core dumps
            clamped(resource.RLIMIT_CPU, math.ceil(limits.cpu) + 2),  # should the launcher die
        ]
    )
