"""Finding the number nearest to a wish that meets a value's conditions."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from contextlib import suppress

from judge.inputs.expressions import FAULTS, Expression, Formula, Scope
from judge.inputs.rules import Value

_NEARBY = 300
_WIDEST_SCAN = 1_000_000
_EFFORT = 1_500_000


class Solver:
    def __init__(self) -> None:
        self.effort = _EFFORT  # evaluations left; success earns some back
        self.fault = ""  # why a condition last had no value
        self._allowed: dict[tuple[str, int, int], list[int]] = {}

    def holds(self, rules: list[Expression], scope: Scope) -> bool:
        self.effort -= 1
        try:
            for rule in rules:
                if not rule(scope):
                    return False
        except ValueError as error:
            self.fault = str(error)
            return False
        return True

    def reward(self) -> None:
        self.effort = min(self.effort + 2 * _NEARBY, _EFFORT)

    def nearest(
        self, value: Value, rules: list[Expression], scope: Scope, wish: int, low: int, high: int
    ) -> int | None:
        """Overwrites the value in the scope."""
        if not rules:
            return wish

        def fits(raw: int) -> bool:
            scope[value.name] = value.meaning(raw)
            return self.holds(rules, scope)

        if fits(wish):
            return wish
        key = (value.name, low, high)
        if key not in self._allowed:
            crossings = self._crossings(value, rules, scope, wish, low, high)
            if (found := _near(fits, wish, crossings, low, high)) is not None:
                return found
            dependent = any(rule.names - {value.name} for rule in rules)
            if high - low > min(_WIDEST_SCAN, self.effort):
                # Where other values take part, drawing them again beats a long walk.
                walk = 0 if dependent else min(self.effort // 8, 20_000)
                return next(filter(fits, _likely(wish, low, high, walk)), None)
            if dependent:
                return next(filter(fits, _outward(wish, low, high, high - low)), None)
            self._allowed[key] = list(filter(fits, range(low, high + 1)))
        at = bisect_left(self._allowed[key], wish)
        around = self._allowed[key][max(at - 1, 0) : at + 1]
        return min(around, key=lambda raw: abs(raw - wish), default=None)

    def _crossings(
        self, value: Value, rules: list[Expression], scope: Scope, wish: int, low: int, high: int
    ) -> list[int]:
        """Where the sides of a comparison change places, as at N*M == 10^6."""

        def side(raw: int, left: Formula, right: Formula) -> int:
            self.effort -= 1
            scope[value.name] = value.meaning(raw)
            a, b = left(scope), right(scope)
            return int(a > b) - int(a < b)

        found = []
        for sides in (sides for rule in rules for sides in rule.sides):
            with suppress(*FAULTS):
                here = side(wish, *sides)
                for far in (low, high):
                    near = wish
                    if side(far, *sides) == here:
                        continue
                    while abs(far - near) > 1:
                        middle = (near + far) // 2
                        near, far = (
                            (middle, far) if side(middle, *sides) == here else (near, middle)
                        )
                    found.append(far)
        return sorted(found, key=lambda raw: abs(raw - wish))


def _near(
    fits: Callable[[int], bool], wish: int, crossings: list[int], low: int, high: int
) -> int | None:
    for reach in (2, _NEARBY):
        for start in (wish, *crossings):
            for raw in _outward(start, low, high, reach):
                if fits(raw):
                    return raw
    return None


def _outward(start: int, low: int, high: int, reach: int) -> Iterator[int]:
    yield start
    for distance in range(1, min(reach, max(start - low, high - start)) + 1):
        if start - distance >= low:
            yield start - distance
        if start + distance <= high:
            yield start + distance


def _likely(wish: int, low: int, high: int, walk: int) -> Iterator[int]:
    """For a range too wide to scan: round numbers, then a walk from three places."""
    for base in (10, 2):
        unit = base
        while unit <= max(high, -low):
            below = wish - wish % unit
            yield from (raw for raw in (below, below + unit) if low <= raw <= high)
            unit *= base
    for start in (wish, low, high):
        yield from _outward(start, low, high, walk)
