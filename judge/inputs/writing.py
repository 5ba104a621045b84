"""Writing a record out as an input."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from judge.inputs.rules import Graph, Record, Repeat, Value

if TYPE_CHECKING:
    from judge.inputs.rules import Step


def write(steps: tuple[Step, ...], record: Record) -> bytes:
    lines: list[str] = []
    _add(steps, record, lines)
    return "\n".join([*lines, ""]).encode()


def _add(steps: tuple[Step, ...], record: Record, lines: list[str]) -> None:
    for step in steps:
        if isinstance(step, Repeat):
            for row in record[step.key]:
                _add(step.steps, row, lines)
        elif isinstance(step, Graph):
            ends = [f"{a} {b}" for a, b in record[step.key]]
            weights = [_words(value, record[value.name]) for value in step.values]
            lines += map(" ".join, zip(ends, *weights, strict=False)) if weights else ends
        elif step.values:
            words: list[str] = []
            for value in step.values:
                raw = record[value.name]
                if raw is not None:
                    words += _words(value, raw) if value.size else (value.spell(raw),)
            lines += words if step.values[0].one_per_line else (" ".join(words).rstrip(" "),)


def _words(value: Value, items: list[Any]) -> Iterable[str]:
    return map(str if value.is_integer else value.spell, items)
