"""What a description says, and the records that hold one input. Portable: see `standalone`."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NamedTuple

from judge.inputs.expressions import Expression, ExpressionError, Scope
from judge.inputs.functions import exact

# One pass through a list of steps: the raw form of each value by its name, and the rows of
# each repeat or graph by its key. A raw real is scaled to an integer; a raw choice is an index.
Record = dict[str, Any]

# Whether each order is (descending, strict).
ORDERS = {
    "sorted": (False, False),
    "increasing": (False, True),
    "reversed": (True, False),
    "decreasing": (True, True),
}


class Value(NamedTuple):
    """A number, choice or string; with `size`, an array of them."""

    name: str
    line: int
    low: Expression  # of a string, these bound its length
    high: Expression
    decimals: int = 0
    choices: tuple[str, ...] = ()
    alphabet: str = ""
    size: Expression | None = None
    order: str = ""
    distinct: bool = False
    one_per_line: bool = False
    where: Expression | None = None
    when: Expression | None = None

    @property
    def is_integer(self) -> bool:
        return not (self.decimals or self.choices or self.alphabet)

    def bounds(self, scope: Scope) -> tuple[int, int]:
        """The least and greatest raw value, or length."""
        low, high = self.low(scope), self.high(scope)
        if self.decimals or type(low) is not int or type(high) is not int:
            scale = 10**self.decimals
            low = math.ceil(amount(self.low, scope) * scale)
            high = math.floor(amount(self.high, scope) * scale)
        return (max(low, 0) if self.alphabet else low), high

    def meaning(self, raw: Any) -> Any:
        """What an expression sees."""
        if raw is None or not (self.decimals or self.choices):
            return raw
        if isinstance(raw, list):
            return [self.meaning(item) for item in raw]
        if self.decimals:
            return exact(Fraction(raw, 10**self.decimals))
        word = self.choices[raw]
        return int(word) if len(word) < 100 and word.removeprefix("-").isdecimal() else word

    def spell(self, raw: Any) -> str:
        if self.choices:
            return str(self.choices[raw])
        if self.decimals:
            whole, part = divmod(abs(raw), 10**self.decimals)
            return f"{'-' if raw < 0 else ''}{whole}.{part:0{self.decimals}}"
        return str(raw)


class Line(NamedTuple):
    """With no values it is only a condition, and takes no line of input."""

    line: int
    values: tuple[Value, ...]
    where: Expression | None = None


class Total(NamedTuple):
    key: str  # names, in a scope, the most that the current row may add
    term: Expression
    limit: Expression


class Repeat(NamedTuple):
    line: int
    key: str
    size: Expression
    steps: tuple[Step, ...]
    counter: str = ""
    totals: tuple[Total, ...] = ()
    distinct: tuple[str, ...] = ()  # no two rows agree in all of these

    def identity(self, row: Record) -> tuple[Any, ...]:
        return tuple(row[name] for name in self.distinct)


class Graph(NamedTuple):
    """One edge a line. Each weight is an array with an item for each edge."""

    line: int
    key: str
    nodes: Expression
    size: Expression
    first: int = 1
    connected: bool = False
    simple: bool = True
    directed: bool = False
    acyclic: bool = False
    values: tuple[Value, ...] = ()


class Violation(NamedTuple):
    line: int  # of the input, from 1
    message: str

    def __str__(self) -> str:
        return f"line {self.line}: {self.message}"


if TYPE_CHECKING:
    Step = Line | Repeat | Graph


def amount(expression: Expression, scope: Scope) -> Any:
    found = expression(scope)
    if not isinstance(found, (int, Fraction)):
        raise ExpressionError(f"'{expression.text}' is not a number")
    return found


def count_of(expression: Expression, scope: Scope) -> int:
    found = expression(scope)
    if not isinstance(found, int) or found < 0:
        raise ExpressionError(f"'{expression.text}' is not a whole number of 0 or more")
    return found


def all_steps(steps: tuple[Step, ...]) -> Iterator[Step]:
    for step in steps:
        yield step
        if isinstance(step, Repeat):
            yield from all_steps(step.steps)


def all_values(steps: tuple[Step, ...]) -> Iterator[Value]:
    for step in all_steps(steps):
        if not isinstance(step, Repeat):
            yield from step.values


def columns(steps: tuple[Step, ...], rows: list[Record]) -> Scope:
    """After a repeat, each name in it stands for the list of its values."""
    found: Scope = {}
    for step in steps:
        if isinstance(step, Repeat):
            found.update(columns(step.steps, [inner for row in rows for inner in row[step.key]]))
        else:
            for value in step.values:
                found[value.name] = value.meaning([row[value.name] for row in rows])
    return found


class Components:
    """Union-find over any nodes."""

    def __init__(self) -> None:
        self._parent: dict[int, int] = {}

    def root(self, node: int) -> int:
        parent = self._parent
        while node in parent:
            above = parent[node]
            parent[node] = parent.get(above, above)
            node = parent[node]
        return node

    def join(self, a: int, b: int) -> bool:
        """False if they were joined already."""
        a, b = self.root(a), self.root(b)
        if a != b:
            self._parent[a] = b
        return a != b
