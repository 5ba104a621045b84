"""Building a valid record in some style."""

from __future__ import annotations

from itertools import chain
from typing import TYPE_CHECKING, Any

from judge.inputs import shapes
from judge.inputs.expressions import Expression, ExpressionError, Scope
from judge.inputs.graph_shapes import draw_edges, edge_limits
from judge.inputs.rules import ORDERS, Graph, Line, Record, Repeat, Value, amount, columns, count_of
from judge.inputs.solving import Solver
from judge.inputs.styles import Corner, Style

if TYPE_CHECKING:
    from judge.inputs.rules import Step

MOST_VALUES = 20_000_000
ROW_COST = 5  # a row takes the memory of several values in an array
_ATTEMPTS = 200
_ROW_ATTEMPTS = 30


class Stuck(Exception):
    """A dead end, from which other choices for the `blamed` names may escape."""

    def __init__(self, line: int, message: str, *rules: Expression | None) -> None:
        super().__init__(message)
        self.line = line
        self.blamed = {name for rule in rules if rule for name in rule.names}


class Oversized(Exception):
    def __init__(self, line: int) -> None:
        super().__init__(
            f"this makes an input of more than {MOST_VALUES:,} values; lower the counts, "
            "or bound their sum with 'total'"
        )
        self.line = line


class Builder:
    def __init__(
        self, style: Style, fixed: dict[str, tuple[int, int]] | None = None, most: int = MOST_VALUES
    ) -> None:
        self.most = most
        self.style = style
        self.chance = style.chance
        self.outline = style.outline
        self.fixed = fixed or {}
        self.solver = Solver()
        self.scope: Scope = {}
        self.setbacks: dict[str, int] = {}  # how often each name was blamed
        self.made = 0

    def block(self, steps: tuple[Step, ...], attempts: int = _ATTEMPTS) -> Record:
        """Raises Stuck or Oversized."""
        made, setbacks = self.made, self.setbacks
        while True:
            record: Record = {}
            try:
                for step in steps:
                    self.step(step, record)
            except Stuck as stuck:
                attempts -= 1
                self.solver.effort -= self.made - made + 20
                if not attempts or self.solver.effort <= 0 or not stuck.blamed:
                    self.setbacks = setbacks
                    raise
                self.made = made
                again = {name: self.setbacks.get(name, 0) + 1 for name in stuck.blamed}
                self.setbacks = self.setbacks | again
            else:
                self.setbacks = setbacks
                return record

    def step(self, step: Step, record: Record) -> None:
        try:
            if isinstance(step, Repeat):
                record[step.key] = self.repeat(step)
                return
            if isinstance(step, Graph):
                record[step.key] = self.edges(step)
            for value in step.values:
                record[value.name] = raw = self.value(value)
                self.scope[value.name] = value.meaning(raw)
            if isinstance(step, Line) and step.where and not step.where(self.scope):
                message = f"no values were found for which '{step.where.text}' holds"
                raise Stuck(step.line, message, step.where)
        except ExpressionError as error:
            stuck = Stuck(step.line, str(error))
            stuck.blamed = set(self.scope)
            raise stuck from None

    def reserve(self, line: int, count: int) -> None:
        self.made += count
        if self.made > self.most:
            raise Oversized(line)

    def repeat(self, step: Repeat) -> list[Record]:
        count = count_of(step.size, self.scope)
        self.reserve(step.line, count * ROW_COST)
        left = [amount(total.limit, self.scope) for total in step.totals]
        least = self._least_terms(step) if left and count else []
        greedy = bool(left) and not self.style.shape and self.chance.below(2)
        rows, start = [], self.made
        seen: set[tuple[Any, ...]] = set()
        for done in range(count):
            self.scope[step.counter] = done + 1
            for at, total in enumerate(step.totals):
                spare = left[at] - least[at] * (count - done)
                if spare < 0:
                    message = (
                        f"{count} rows cannot keep the total of {total.term.text} in its limit"
                    )
                    raise Stuck(step.line, message, step.size, total.limit, total.term)
                self.scope[total.key] = least[at] + (spare if greedy else spare // (count - done))
            rows.append(self._row(step, seen))
            self.solver.reward()
            for at, total in enumerate(step.totals):
                left[at] -= amount(total.term, self.scope)
                if left[at] < 0:
                    message = f"the total of {total.term.text} passes its limit"
                    raise Stuck(step.line, message, step.size, total.term)
            used = self.made - start
            if not left and used > 500_000 and used * count > MOST_VALUES * (done + 1):
                raise Oversized(step.line)
        self.scope.update(columns(step.steps, rows))
        return rows

    def _row(self, step: Repeat, seen: set[tuple[Any, ...]]) -> Record:
        setbacks = self.setbacks
        try:
            for _ in range(_ATTEMPTS + len(seen) * 20):
                row = self.block(step.steps, _ROW_ATTEMPTS)
                if not step.distinct:
                    return row
                if step.identity(row) not in seen:
                    seen.add(step.identity(row))
                    return row
                self.setbacks = setbacks | dict.fromkeys(step.distinct, _ATTEMPTS)
                self.solver.effort -= 10
                if self.solver.effort <= 0:
                    break
            raise Stuck(step.line, f"cannot find {len(seen) + 1} distinct rows")
        except Stuck as stuck:
            stuck.blamed |= step.size.names
            raise
        finally:
            self.setbacks = setbacks

    def _least_terms(self, step: Repeat) -> list[Any]:
        """What the smallest row adds to each total."""
        probe = Builder(Corner(self.outline, "low", "low", "lowest"), self.fixed)
        probe.solver = self.solver
        probe.scope = self.scope | {total.key: total.limit(self.scope) for total in step.totals}
        probe.scope[step.counter] = 1
        probe.block(step.steps, _ROW_ATTEMPTS)
        return [amount(total.term, probe.scope) for total in step.totals]

    def edges(self, step: Graph) -> list[tuple[int, int]]:
        nodes, count = count_of(step.nodes, self.scope), count_of(step.size, self.scope)
        fewest, most = edge_limits(step, str(nodes))
        too_many = count > Expression(most)({}) if most else count and nodes <= step.acyclic
        if too_many or count < Expression(fewest)({}):
            message = f"no such graph has {nodes} nodes and {count} edges"
            raise Stuck(step.line, message, step.nodes, step.size)
        self.reserve(step.line, count * ROW_COST)
        return draw_edges(self.chance, step, self.style.graph_shape(), nodes, count)

    def value(self, value: Value) -> Any:
        if value.when and not value.when(self.scope):
            return None
        low, high = value.bounds(self.scope)
        if value.name in self.fixed:
            low, high = max(low, self.fixed[value.name][0]), min(high, self.fixed[value.name][1])
        count = count_of(value.size, self.scope) if value.size else 1
        if not count:
            return []
        if low > high:
            raise self.dead_end(value)
        self.reserve(value.line, count)
        if not value.size:
            return (self.text if value.alphabet else self.number)(value, low, high)
        items = (self.texts if value.alphabet else self.numbers)(value, count, low, high)
        return sorted(items, reverse=ORDERS[value.order][0]) if value.order else items

    def dead_end(self, value: Value) -> Stuck:
        rules = self.outline.conditions[value.name]
        wanted = "enough distinct values" if value.distinct else "a value"
        message = f"cannot find {wanted} for {value.name}"
        if not value.choices:
            message += (
                f" {'of length' if value.alphabet else 'in'} {value.low.text}..{value.high.text}"
            )
        hidden = [rule for rule in rules if any(name[0] == "_" for name in rule.names)]
        texts = [f"'{rule.text}'" for rule in rules if rule not in hidden] + ["its total"][
            : len(hidden)
        ]
        message += f" that meets {' and '.join(texts)}" if texts else ""
        message += f" ({self.solver.fault})" if self.solver.fault else ""
        stuck = Stuck(value.line, message, value.low, value.high, value.size, *rules)
        if not (value.alphabet or value.size):
            stuck.blamed.discard(value.name)
        return stuck

    def aim(self, value: Value, low: int, high: int) -> int:
        is_count = value.name in self.outline.counts
        wish = (self.style.count if is_count else self.style.number)(value, low, high)
        setbacks = self.setbacks.get(value.name, 0)
        if setbacks >= _ATTEMPTS:
            return self.chance.between(low, high)
        if setbacks > 3:
            return shapes.telling_number(self.chance, low, high)
        if setbacks:  # step inward first, to stay near the edge that was asked for
            wish += setbacks if wish - low < high - wish else -setbacks
        return shapes.clamp(wish, low, high)

    def number(self, value: Value, low: int, high: int) -> int:
        rules, wish = self.outline.conditions[value.name], self.aim(value, low, high)
        if rules:
            # A neighbour stays on its side, or the next prime would be the same one.
            previous = self.style.previous
            if previous is not None and abs(wish - previous) == 1 and value.where:
                side = (wish, high) if wish > previous else (low, wish)
                beyond = self.solver.nearest(value, rules, self.scope, wish, *side)
                wish = wish if beyond is None else beyond
            found = self.solver.nearest(value, rules, self.scope, wish, low, high)
            if found is None:
                raise self.dead_end(value)
            wish = found
        if value.name not in self.outline.counts:
            self.style.previous = wish
        return wish

    def shape(self, value: Value, retry: bool = False) -> str:
        if retry or value.name in self.setbacks:
            return self.chance.pick(shapes.ARRAY_SHAPES)
        return self.style.array_shape()

    def numbers(self, value: Value, count: int, low: int, high: int) -> list[int]:
        if value.distinct and high - low + 1 < count:
            raise self.dead_end(value)
        window = self.style.window(low, high)
        if value.name in self.setbacks:
            window = shapes.narrowed(low, high, self.chance.below(17) / 16)
        if value.distinct and window[1] - window[0] < count:
            window = (max(low, window[0] - count), min(high, window[1] + count))
        draw = shapes.distinct_array if value.distinct else shapes.array
        items = draw(self.chance, self.shape(value), count, *window)
        return self._allowed(value, items, low, high) if value.where else items

    def _allowed(self, value: Value, wishes: list[int], low: int, high: int) -> list[int]:
        rules, moved = self.outline.conditions[value.name], {}
        for wish in dict.fromkeys(wishes):
            found = self.solver.nearest(value, rules, self.scope, wish, low, high)
            if found is None:
                raise self.dead_end(value)
            moved[wish] = found
            self.solver.reward()
        if not value.distinct:
            return [moved[wish] for wish in wishes]
        items = dict.fromkeys(moved.values())
        for raw in chain(range(wishes[0], high + 1), range(wishes[0] - 1, low - 1, -1)):
            if len(items) == len(wishes) or self.solver.effort <= 0:
                break
            self.scope[value.name] = value.meaning(raw)
            if self.solver.holds(rules, self.scope):
                items[raw] = None
                self.solver.reward()
        if len(items) < len(wishes):
            raise self.dead_end(value)
        return list(items)

    def text(self, value: Value, low: int, high: int, retry: bool = False) -> str:
        rules = self.outline.conditions[value.name]
        length = (
            shapes.telling_number(self.chance, low, high) if retry else self.aim(value, low, high)
        )
        for attempt in range(_ATTEMPTS):
            if self.made + length > self.most:
                raise Oversized(value.line)
            letters = self.style.letters(value.alphabet)
            shape = self.shape(value, attempt > 0)
            if retry or attempt % 2:
                letters, shape = (0, len(value.alphabet) - 1), "random"
            places = shapes.array(self.chance, shape, length, *letters)
            self.scope[value.name] = text = "".join([value.alphabet[at] for at in places])
            if self.solver.holds(rules, self.scope):
                self.made += length
                return text
            self.solver.effort -= length
            if self.solver.effort <= 0:
                break
            length = (low + length) // 2 if attempt % 2 else self.chance.between(low, length)
            length = shapes.telling_number(self.chance, low, high) if attempt % 20 == 19 else length
        raise self.dead_end(value)

    def texts(self, value: Value, count: int, low: int, high: int) -> list[str]:
        low = max(low, 1)  # an empty word cannot be told from no word
        if low > high:
            raise self.dead_end(value)
        if not value.distinct:
            return [self.text(value, low, high) for _ in range(count)]
        found = {self.text(value, low, high): None}
        for _ in range(20 * count + 200):
            if len(found) == count:
                return list(found)
            found[self.text(value, low, high, retry=True)] = None
        raise self.dead_end(value)
