"""Running a command for its wall time and peak memory."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

JUDGE = str(Path(sys.executable).with_name("judge"))
REPOSITORY = Path(__file__).resolve().parent.parent


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # of the largest process


class Lab:
    """A scratch folder, with caches of its own for the judge and for the peer."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.environment = os.environ | {
            "JUDGE_CACHE_DIR": str(folder / "judge-cache"),
            "XDG_CACHE_HOME": str(folder / "cache"),
        }
        self.environment.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has bytecode

    def write(self, name: str, content: str | bytes) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def run(self, *command: str | Path, status: int = 0) -> Cost:
        """Fails on any other exit status, so that no figure comes from a run that went wrong."""
        with tempfile.NamedTemporaryFile("r") as usage, tempfile.TemporaryFile("w+") as log:
            # GNU time, because a child of this process would inherit its peak memory.
            timed = ["/usr/bin/time", "-q", "-f", "%M", "-o", usage.name, *command]
            start = time.perf_counter()
            ended = subprocess.run(
                timed, cwd=self.folder, env=self.environment, stdout=log, stderr=log
            )
            seconds = time.perf_counter() - start
            if ended.returncode != status:
                log.seek(0)
                sys.exit(f"{command} exited {ended.returncode}:\n{log.read()[-2000:]}")
            return Cost(seconds, int(usage.read()) / 1024)


def in_turn(contenders: Sequence[Callable[[], Cost]], rounds: int) -> list[Cost]:
    """Each one's medians. They alternate, so that all meet the same noise, after a warm-up."""
    costs = [[contender() for contender in contenders] for _ in range(rounds + 1)][1:]
    return [
        Cost(*(statistics.median(figures) for figures in zip(*own, strict=True)))
        for own in zip(*costs, strict=True)
    ]
