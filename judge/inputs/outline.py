"""What follows from a description, worked out once: which values are counts, and foresight."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from judge.inputs.expressions import Expression, ExpressionError
from judge.inputs.graph_shapes import edge_limits
from judge.inputs.rules import Graph, Line, Repeat, Value, all_steps, all_values

if TYPE_CHECKING:
    from judge.inputs.rules import Step


class Outline:
    def __init__(self, steps: tuple[Step, ...]) -> None:
        self.steps = steps
        self.values = {value.name: value for value in all_values(steps)}
        self.counts = _counts(steps)
        # Those that count cases with counts of their own.
        self.cases = {
            name
            for step in all_steps(steps)
            if isinstance(step, Repeat) and _counts(step.steps) & _names(step.steps)
            for name in step.size.names
        }
        # A value's own `where`, and each later rule in which it is the last unknown.
        self.conditions = {n: [v.where] if v.where else [] for n, v in self.values.items()}
        self._look_ahead(steps, [])

    def _look_ahead(self, steps: tuple[Step, ...], known: list[tuple[str, bool]]) -> None:
        """`known` has the names so far, and whether each is one value that is yet to choose."""
        for step in steps:
            if isinstance(step, Repeat):
                inner = [*known, (step.counter, False)]
                self._look_ahead(step.steps, inner)
                for total in step.totals:
                    self._attach(f"({total.term.text}) <= {total.key}", inner[len(known) :])
                known += [(name, False) for name in _names(step.steps)]
                continue
            if isinstance(step, Graph):
                fewest, most = edge_limits(step, step.nodes.text)
                size = _term(step.size)
                self._attach(f"{fewest} <= {size}{f' <= {most}' * bool(most)}", known)
            for value in step.values:
                if not value.when and (room := _room(value)):
                    self._attach(room, known)
                known.append((value.name, not value.size and not value.when))
            if isinstance(step, Line) and step.where:
                for clause in step.where.clauses:
                    self._attach(clause, known)

    def _attach(self, text: str, known: list[tuple[str, bool]]) -> None:
        with suppress(ExpressionError):  # too long: retries take its place
            rule = Expression(text)
            name, single = next((pair for pair in known[::-1] if pair[0] in rule.names), ("", 0))
            if single:
                self.conditions[name].append(rule)


def _room(value: Value) -> str | None:
    """What must hold for the range to have enough values."""
    low, high = _term(value.low), _term(value.high)
    if not value.size:
        return f"{low} <= {high}" if low != high else None
    if value.distinct and not (value.alphabet or value.decimals):
        return f"{_term(value.size)} <= {high}{'' if low == '1' else f' - {low} + 1'}"
    return None


def _term(expression: Expression) -> str:
    """Bracketed only if need be, since errors quote these rules."""
    return expression.text if expression.text.isalnum() else f"({expression.text})"


def _names(steps: tuple[Step, ...]) -> set[str]:
    return {value.name for value in all_values(steps)}


def _counts(steps: tuple[Step, ...]) -> set[str]:
    """The names that decide how long an input is. A string decides its own length."""
    names: set[str] = set()
    for step in all_steps(steps):
        if not isinstance(step, Line):
            names |= step.size.names | (step.nodes.names if isinstance(step, Graph) else set())
    for value in all_values(steps):
        names |= value.size.names if value.size else set()
        if value.alphabet:
            names |= value.low.names | value.high.names
            names |= {value.name} if value.low.text != value.high.text else set()
    return names
