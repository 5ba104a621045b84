"""A run and its outcome, as plain data that crosses the pipe to a launcher."""

from enum import StrEnum

from msgspec import Struct

from judge.model.limits import MB


class Guards(Struct, frozen=True):
    """Which guards a launcher may use. It reports those that it really got."""

    portable: bool = False  # psutil alone, which confines nothing
    landlock: int = 1000  # the newest ABI version to use; 0 for none
    seccomp: bool = True
    namespaces: bool = True


UNCONFINED = Guards(landlock=0, seccomp=False, namespaces=False)


class RunLimits(Struct, frozen=True, kw_only=True):
    cpu: float
    idle: float  # seconds spent neither running nor waiting for a core
    memory: int
    output: int  # for stdout and for stderr, each
    scratch: int = 128 * MB
    tasks: int = 256  # processes and threads together

    @property
    def wall(self) -> float:
        """A last resort. The CPU and idle limits stop a run first unless it is starved."""
        return 20 * self.cpu + self.idle + 10

    @property
    def file_size(self) -> int:
        """One byte more than any file may hold, so that an overrun shows in its size."""
        return max(self.output, self.scratch) + 1


class Run(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """One program to start in an empty scratch folder. Paths are absolute and resolved."""

    argv: tuple[str, ...]
    limits: RunLimits
    environment: dict[str, str] = {}  # "{scratch}" in a value stands for the scratch folder
    stdin: str | None = None
    stdout: str | None = None  # a file to create
    files: dict[str, str] = {}  # name in the scratch folder -> file or folder to copy there
    keep: str | None = None  # a folder for the files left there, but for copied-in folders
    readable: tuple[str, ...] = ()  # beside the system's own programs and libraries
    hidden: tuple[str, ...] = ()  # unreadable even where they lie inside something readable
    measured: bool = True  # False if only the limits matter, and nobody reads the figures
    # Makes the second of two connected runs a referee. Unless it ends with one of these
    # statuses, the first is dismissed.
    accepting: tuple[int, ...] = ()


class Ending(StrEnum):
    EXITED = "exited"
    SIGNALLED = "signalled"
    CPU = "cpu"
    IDLE = "idle"
    WALL = "wall"
    MEMORY = "memory"
    OUTPUT = "output"
    SCRATCH = "scratch"
    TASKS = "tasks"
    DISMISSED = "dismissed"  # the run that it was connected to had settled the result


class Outcome(Struct, frozen=True, kw_only=True):
    ending: Ending
    status: int  # the exit status, or minus the signal
    stopped: bool  # killed by the launcher
    cpu: float
    wall: float
    memory: int
    stderr: bytes  # its start and its end, if it was long
    ended_first: bool = True  # of two connected runs
    starved: bool = False  # a referee that was left waiting, and then met the end of its input
    transcript: tuple[tuple[int, bytes], ...] = ()  # their last exchanges: (which run, what)

    @property
    def succeeded(self) -> bool:
        return self.ending is Ending.EXITED and self.status == 0


class Reply(Struct, frozen=True):
    outcomes: tuple[Outcome, ...] = ()
    fault: str = ""  # why the runs could not be made
