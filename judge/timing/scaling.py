"""Inputs that are alike in all but one variable.

Every single number is pinned, or the generator could undo the scaling: by drawing a start that
lies next to the goal, say, or by narrowing a grid as it gets taller.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from enum import Enum
from typing import TYPE_CHECKING, NamedTuple

from judge.files.yaml_fields import quote, suggest
from judge.inputs import Description
from judge.inputs.expressions import ExpressionError, Scope
from judge.inputs.outline import Outline
from judge.inputs.rules import Graph, Line, Repeat, Value, all_steps, amount, count_of
from judge.inputs.solving import Solver
from judge.model.errors import InputError
from judge.model.text import printable

if TYPE_CHECKING:
    from judge.inputs.rules import Step

_IN_STEP = 0.75  # far from both ends, where answers are often trivial

Values = dict[str, int]


class Placement(Enum):
    """Where the other numbers that are not counts lie in their ranges."""

    LOWEST = "lowest"
    HIGHEST = "highest"
    IN_STEP = "in step"  # they rise with the variable


class _Slot(NamedTuple):
    value: Value
    in_a_row: bool


class Scaling:
    """Raises InputError if `variable` cannot be grown. `complaint` is a further validator."""

    def __init__(
        self,
        description: Description,
        variable: str,
        seed: int,
        complaint: Callable[[bytes], str] = lambda data: "",
    ) -> None:
        self._complaint = complaint
        self.variable, self._description, self.seed = variable, description, seed
        self._outline = Outline(description.steps)
        self._partners = _graph_partners(description.steps, variable)
        self._full = self._settle(self._greatest)
        if variable not in self._full:
            raise InputError(
                printable(
                    f"cannot grow {quote(variable)}: it is no single integer or string of the "
                    f"input; {suggest(variable, self._full)}"
                )
            )
        self.high = self._full[variable]
        self.low = self._settle(lambda value, low, high: max(low, min(1, high)))[variable]
        if not 1 <= self.low < self.high:
            raise InputError(f"cannot grow {variable}: it needs at least two positive values")

    @property
    def placements(self) -> list[Placement]:
        """Those that give different inputs."""
        distinct = {str(self.values(self.high, it)): it for it in reversed(Placement)}
        return list(distinct.values())

    def values(self, size: int, placement: Placement) -> Values:
        """The variable gets the allowed value nearest to `size`."""

        def wish(value: Value, low: int, high: int) -> int:
            share = size / self.high
            if value.name == self.variable:
                return size
            if value.name in self._partners:
                return math.ceil(self._full.get(value.name, high) * share)
            if value.name in self._outline.counts:
                return self._full.get(value.name, high)
            if placement is Placement.IN_STEP:
                follows = self.variable in value.low.names | value.high.names
                return low + int((high - low) * _IN_STEP * (1 if follows else share))
            return low if placement is Placement.LOWEST else self._full.get(value.name, high)

        return self._settle(wish)

    def input(self, values: Values) -> bytes:
        """Raises InputError if there is none, or if it is too large to make."""
        fixed = {name: str(number) for name, number in values.items()}
        data = self._description.generate(self.seed, fixed, shape="random", largest=True)
        if complaint := self._complaint(data):
            raise InputError(complaint)
        return data

    def _greatest(self, value: Value, low: int, high: int) -> int:
        """Cases that share a total are costliest as a single one."""
        shares_a_total = any(
            isinstance(step, Repeat) and step.totals and value.name in step.size.names
            for step in all_steps(self._description.steps)
        )
        return 1 if shares_a_total and value.name != self.variable else high

    def _settle(self, wish: Callable[[Value, int, int], int]) -> Values:
        """Each number as near to its wish as the ones before it allow."""
        scope: Scope = {}
        settled, solver = Values(), Solver()
        for value, in_a_row in _slots(self._description.steps, scope):
            matters = value.name == self.variable or value.name in self._outline.counts
            try:
                low, high = value.bounds(scope)
            except (ExpressionError, KeyError):  # it depends on bulk that is not drawn here
                continue
            rules = [] if value.alphabet else self._outline.conditions[value.name]
            rules = [rule for rule in rules if rule.names <= {*scope, value.name}]
            wanted = min(max(wish(value, low, high), low), high)
            found = solver.nearest(value, rules, scope, wanted, low, high)
            scope.pop(value.name, None)
            if found is not None and (matters or not (in_a_row or value.alphabet)):
                settled[value.name] = found
                scope |= {} if value.alphabet else {value.name: found}
        return settled


def _slots(steps: tuple[Step, ...], scope: Scope, in_a_row: bool = False) -> Iterator[_Slot]:
    """Single integers and strings. On the way, each total is shared out evenly in `scope`."""
    for step in steps:
        if isinstance(step, Line):
            for value in step.values:
                if (value.is_integer or value.alphabet) and not (value.size or value.when):
                    yield _Slot(value, in_a_row)
        elif isinstance(step, Repeat) and step.size.names <= scope.keys():
            rows = max(count_of(step.size, scope), 1)
            for total in step.totals:
                if total.limit.names <= scope.keys():
                    scope[total.key] = amount(total.limit, scope) // rows
            yield from _slots(step.steps, scope, in_a_row=True)


def _graph_partners(steps: tuple[Step, ...], variable: str) -> set[str]:
    """Nodes and edges bound each other, so they grow together, at a steady density."""
    graphs = (step for step in all_steps(steps) if isinstance(step, Graph))
    sizes = (graph.nodes.names | graph.size.names for graph in graphs)
    return {name for names in sizes if variable in names for name in names}
