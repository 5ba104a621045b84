"""Exit statuses."""

from enum import IntEnum


class Status(IntEnum):
    OK = 0
    FAILED = 1
    BAD_INPUT = 2
    JUDGE_ERROR = 3
    INTERRUPTED = 130
