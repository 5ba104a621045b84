"""The two ways in which work can fail. A student's failure is a value, never one of these."""

from collections.abc import Iterable

from msgspec import Struct


class JudgeError(Exception):
    """Base of every error that classjudge raises on purpose."""


class InputError(JudgeError):
    """The user's arguments, settings or files are wrong. Exit status 2."""


class JudgeFault(JudgeError):
    """The judge, a toolchain or one of the problem's programs failed: JE, exit status 3."""


class Mistake(Struct, frozen=True, order=True):
    """One thing wrong in a file. The message says what to do about it."""

    file: str
    line: int  # counted from 1; 0 stands for the file as a whole
    message: str

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}" if self.line else self.file
        return f"{place}: {self.message}"


class FileMistakes(InputError):
    """Everything wrong with a file, reported together."""

    def __init__(self, mistakes: Iterable[Mistake]) -> None:
        self.mistakes = tuple(sorted(set(mistakes)))
        super().__init__("\n".join(map(str, self.mistakes)))
