"""Reading an input into a record, which validates it. Portable: see `standalone`."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any, NoReturn

from judge.inputs.expressions import Expression, ExpressionError, Scope
from judge.inputs.graph_checks import graph_fault
from judge.inputs.rules import (
    ORDERS,
    Graph,
    Line,
    Record,
    Repeat,
    Value,
    Violation,
    amount,
    columns,
    count_of,
)

if TYPE_CHECKING:
    from judge.inputs.rules import Step

_LONGEST_NUMBER = 2000
_MOST_EMPTY_ROWS = 1_000_000
_NUMBER = re.compile(r"(-?)(0|[1-9][0-9]*)(?:\.([0-9]+))?")


class Invalid(Exception):
    def __init__(self, line: int, message: str) -> None:
        self.violation = Violation(line, message)
        super().__init__(str(self.violation))


def validate(steps: tuple[Step, ...], data: bytes) -> Violation | None:
    try:
        read(steps, data)
    except Invalid as invalid:
        return invalid.violation
    return None


def read(steps: tuple[Step, ...], data: bytes) -> Record:
    """Raises Invalid."""
    try:
        reader = _Reader(data.decode())
    except UnicodeDecodeError as error:
        raise Invalid(data.count(b"\n", 0, error.start) + 1, "this is not UTF-8 text") from None
    try:
        record = reader.block(steps)
    except ExpressionError as error:
        reader.fail(str(error))
    while reader.at < len(reader.lines):
        if extra := reader.tokens():
            reader.fail(f"expected the end of the input, found {_shown(extra[0])}")
    return record


def _shown(value: Any) -> str:
    if isinstance(value, list):
        return f"a list of {len(value)}"
    if isinstance(value, str):
        return repr(value if len(value) <= 40 else value[:40] + "...")
    return str(value)[:60]


def _raw_number(token: str, decimals: int) -> int | None:
    match = _NUMBER.fullmatch(token) if len(token) <= _LONGEST_NUMBER else None
    if not match or len(match[3] or "") > decimals:
        return None
    raw = int(match[1] + match[2] + (match[3] or "").ljust(decimals, "0"))
    return None if match[1] and not raw else raw


def _plain_integers(tokens: list[str], low: int, high: int) -> list[int] | None:
    """The fast path. On None, reading one token at a time finds the fault."""
    if not tokens or max(map(len, tokens)) > _LONGEST_NUMBER:
        return None
    try:
        numbers = list(map(int, tokens))
    except ValueError:
        return None
    fine = low <= min(numbers) and max(numbers) <= high and list(map(str, numbers)) == tokens
    return numbers if fine else None


class _Reader:
    def __init__(self, text: str) -> None:
        self.lines = text.rstrip(" \t\r\n").split("\n")
        self.at = 0  # lines read so far
        self.empty_rows = 0
        self.scope: Scope = {}

    def fail(self, message: str, line: int = 0) -> NoReturn:
        raise Invalid(line or max(self.at, 1), message)

    def tokens(self) -> list[str]:
        self.at += 1
        text = self.lines[self.at - 1].rstrip(" \t\r") if self.at <= len(self.lines) else ""
        tokens = text.split(" ") if text else []
        if "" in tokens:
            self.fail("values must be one space apart, with none before the first")
        return tokens

    def missing(self, what: str, found: str = "") -> NoReturn:
        end = "input" if self.at > len(self.lines) else "line"
        self.fail(f"expected {what}, found {found or 'the end of the ' + end}")

    def block(self, steps: tuple[Step, ...]) -> Record:
        record: Record = {}
        for step in steps:
            if isinstance(step, Line):
                self.line(step, record)
            elif isinstance(step, Repeat):
                record[step.key] = self.repeat(step)
            else:
                self.graph(step, record)
        return record

    def line(self, step: Line, record: Record) -> None:
        if step.values and step.values[0].one_per_line:
            value = step.values[0]
            assert value.size
            start = self.at + 1
            tokens = self.table(count_of(value.size, self.scope), [value.name])
            self.keep(record, value, self.array(value, tokens, start, 1))
        elif step.values:
            self.values(step.values, record)
        if step.where and not step.where(self.scope):
            self.broken(step.where)

    def values(self, values: tuple[Value, ...], record: Record) -> None:
        tokens, used = self.tokens(), 0
        for value in values:
            raw: Any = None
            if value.when and not value.when(self.scope):
                pass
            elif value.size:
                count = count_of(value.size, self.scope)
                if len(tokens) - used < count:
                    self.missing(f"{count} value(s) of {value.name}", str(len(tokens) - used))
                raw = self.array(value, tokens[used : used + count], self.at, 0)
                used += count
            else:
                low, high = value.bounds(self.scope)
                if used >= len(tokens) and not (value.alphabet and low == 0):
                    self.missing(value.name)
                token = tokens[used] if used < len(tokens) else ""
                raw = self.item(value, value.name, token, (low, high), self.at)
                used += 1
            self.keep(record, value, raw)
        if used < len(tokens):
            found = _shown(tokens[used])
            self.fail(f"expected the end of the line after {values[-1].name}, found {found}")

    def keep(self, record: Record, value: Value, raw: Any) -> None:
        record[value.name] = raw
        self.scope[value.name] = value.meaning(raw)

    def broken(self, rule: Expression, line: int = 0) -> NoReturn:
        values = ", ".join(f"{name} is {_shown(self.scope[name])}" for name in sorted(rule.names))
        self.fail(f"'{rule.text}' does not hold: {values}", line)

    def item(self, value: Value, label: str, token: str, bounds: tuple[int, int], line: int) -> Any:
        raw: Any
        if value.choices:
            if token not in value.choices:
                self.fail(
                    f"{label} is {_shown(token)}, not one of {', '.join(value.choices)}", line
                )
            raw = value.choices.index(token)
        elif value.alphabet:
            raw = token
            if stray := token.lstrip(value.alphabet):
                place = len(token) - len(stray) + 1
                self.fail(
                    f"character {place} of {label} is {stray[0]!r}, not in its alphabet", line
                )
            if not bounds[0] <= len(token) <= bounds[1]:
                self.fail(f"{label} has length {len(token)}, {_outside(value, bounds)}", line)
        else:
            raw = _raw_number(token, value.decimals)
            if raw is None:
                kind = (
                    f"number of at most {value.decimals} decimals" if value.decimals else "integer"
                )
                self.fail(f"{label} is {_shown(token)}, not a plain {kind}", line)
            if not bounds[0] <= raw <= bounds[1]:
                self.fail(f"{label} is {token[:60]}, {_outside(value, bounds)}", line)
        if value.where:
            self.scope[value.name] = value.meaning(raw)
            if not value.where(self.scope):
                self.broken(value.where, line)
        return raw

    def array(self, value: Value, tokens: list[str], line: int, stride: int) -> list[Any]:
        """Item i is on line `line + i * stride`."""
        bounds = value.bounds(self.scope)
        plain = value.is_integer and not value.where
        items: list[Any] = (plain and _plain_integers(tokens, *bounds)) or [
            self.item(value, f"{value.name}[{at + 1}]", token, bounds, line + at * stride)
            for at, token in enumerate(tokens)
        ]
        if fault := _disorder(value, items):
            at, rule = fault
            self.fail(f"{value.name}[{at + 1}] is {tokens[at][:60]}, {rule}", line + at * stride)
        return items

    def table(self, rows: int, names: list[str]) -> list[str]:
        """The tokens of so many lines, each with one for each name."""
        tokens: list[str] = []
        for _ in range(rows):
            row = self.tokens()
            if len(row) != len(names):
                self.missing(" and ".join(names), f"{len(row)} value(s)" if row else "")
            tokens += row
        return tokens

    def repeat(self, step: Repeat) -> list[Record]:
        rows = []
        limits = [amount(total.limit, self.scope) for total in step.totals]
        sums = [0] * len(limits)
        seen: dict[tuple[Any, ...], int] = {}
        for number in range(1, count_of(step.size, self.scope) + 1):
            self.scope[step.counter] = number
            before = self.at
            rows.append(self.block(step.steps))
            if step.distinct and seen.setdefault(step.identity(rows[-1]), before) != before:
                names, first = " and ".join(step.distinct), seen[step.identity(rows[-1])] + 1
                self.fail(f"line {first} has the same {names}; rows must be distinct", before + 1)
            if self.at == before or self.at > len(self.lines):
                self.empty_rows += 1
                if self.empty_rows > _MOST_EMPTY_ROWS:
                    self.fail(f"more than {_MOST_EMPTY_ROWS} rows are empty", len(self.lines))
            for at, total in enumerate(step.totals):
                sums[at] += amount(total.term, self.scope)
                if sums[at] > limits[at]:
                    over = f"reaches {sums[at]}, over its limit of {limits[at]}"
                    self.fail(f"the total of {total.term.text} {over}", before + 1)
        self.scope.update(columns(step.steps, rows))
        return rows

    def graph(self, step: Graph, record: Record) -> None:
        nodes, start = count_of(step.nodes, self.scope), self.at + 1
        names = ["a node", "a node", *(value.name for value in step.values)]
        tokens, width = self.table(count_of(step.size, self.scope), names), len(names)
        low, high = Expression(str(step.first)), Expression(str(step.first + nodes - 1))
        tails, heads = (
            self.array(Value(name, step.line, low, high), tokens[at::width], start, 1)
            for at, name in enumerate(("first node", "second node"))
        )
        record[step.key] = [(tail, heads[at]) for at, tail in enumerate(tails)]
        for at, value in enumerate(step.values, 2):
            self.keep(record, value, self.array(value, tokens[at::width], start, 1))
        if fault := graph_fault(step, nodes, record[step.key]):
            self.fail(fault[1], start + fault[0])


def _outside(value: Value, bounds: tuple[int, int]) -> str:
    worked_out = "..".join(map(value.spell, bounds))
    if value.low.names or value.high.names:
        return f"outside {value.low.text}..{value.high.text} (here {worked_out})"
    return f"outside {worked_out}"


def _disorder(value: Value, items: list[Any]) -> tuple[int, str] | None:
    if value.order:
        descending = ORDERS[value.order][0]
        for at in range(1, len(items)):
            if items[at] > items[at - 1] if descending else items[at] < items[at - 1]:
                return at, f"but the order must be '{value.order}'"
    if value.distinct and len(set(items)) < len(items):
        seen: dict[Any, int] = {}
        for at, item in enumerate(items):
            if seen.setdefault(item, at) != at:
                return at, f"as is {value.name}[{seen[item] + 1}], but they must be distinct"
    return None
