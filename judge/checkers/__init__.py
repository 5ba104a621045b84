"""Comparing a program's output with the answer, in memory that does not grow with either."""

from collections.abc import Callable
from pathlib import Path

from judge.checkers import forms
from judge.checkers.kattis import check_kattis
from judge.checkers.lines import check_exact, check_lines
from judge.checkers.source import Source, common_prefix
from judge.checkers.tokens import check_float, check_tokens
from judge.checkers.unordered import check_unordered
from judge.model.problem import Comparison
from judge.model.result import Difference

__all__ = ["compare", "tidy"]

# Takes the output, the answer, and the number of leading bytes that they have in common.
Checker = Callable[[Source, Source, int, Comparison], Difference | None]

CHECKERS: dict[str, Checker] = {
    "lines": check_lines,
    "tokens": check_tokens,
    "exact": check_exact,
    "unordered": check_unordered,
    "float": check_float,
    "kattis": check_kattis,
}


def compare(comparison: Comparison, output: Path, answer: Path) -> Difference | None:
    """Say where the output departs from the answer, or return None to accept it."""
    with open(output, "rb", 0) as output_file, open(answer, "rb", 0) as answer_file:
        got, expected = Source(output_file), Source(answer_file)
        shared = common_prefix(got, expected)
        if shared == got.size == expected.size:
            return None
        return CHECKERS[comparison.kind](got, expected, shared, comparison)


def tidy(output: Path, target: Path) -> None:
    """Copy an output in the form that `lines` compares. A blank output gives an empty file."""
    with open(output, "rb", 0) as file, open(target, "wb") as copy:
        copy.writelines(forms.trimmed(Source(file), 0))
        if copy.tell():
            copy.write(b"\n")
