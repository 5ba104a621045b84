"""What checking a problem found. All text in here is already printable."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from judge.model.result import TestResult
from judge.model.text import Text, printable

Check = Literal[
    "problem",
    "judge",
    "tests",
    "answers",
    "solutions",
    "generators",
    "checker",
    "bounds",
    "mutants",
]
Severity = Literal["error", "warning"]

_MOST_NAMES = 5


class Finding(Struct, frozen=True):
    severity: Severity
    check: Check
    message: Text
    failure: TestResult | None = None  # a run that shows it


def error(check: Check, en: str, ko: str = "", failure: TestResult | None = None) -> Finding:
    return Finding("error", check, Text(printable(en), printable(ko)), failure)


def warning(check: Check, en: str, ko: str = "") -> Finding:
    return Finding("warning", check, Text(printable(en), printable(ko)))


def some_of(names: Sequence[str]) -> str:
    rest = len(names) - _MOST_NAMES
    return ", ".join(names[:_MOST_NAMES]) + (f", … (+{rest})" if rest > 0 else "")
