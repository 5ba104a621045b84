"""Random choices that depend on the seed alone.

Only `random()` and `getrandbits()` are used: Python may change its other methods.
"""

import hashlib
import random
from collections.abc import Sequence
from typing import Any, TypeVar

T = TypeVar("T")
_FLOAT_IS_FAIR = 1 << 36


class Chance:
    def __init__(self, seed: int | str) -> None:
        digest = hashlib.sha256(str(seed).encode(errors="replace")).digest()
        source = random.Random(int.from_bytes(digest, "big"))
        self._fraction = source.random
        self._bits = source.getrandbits

    def below(self, limit: int) -> int:
        if limit <= _FLOAT_IS_FAIR:
            return int(self._fraction() * limit)
        return self._bits(limit.bit_length() + 16) % limit

    def between(self, low: int, high: int) -> int:
        return low + self.below(high - low + 1)

    def many(self, count: int, low: int, high: int) -> list[int]:
        span, fraction = high - low + 1, self._fraction
        if span <= _FLOAT_IS_FAIR:
            return [low + int(fraction() * span) for _ in range(count)]
        return [low + self.below(span) for _ in range(count)]

    def magnitude(self, most: int) -> int:
        """From 0 to `most`, each number of bits being as likely as another."""
        bits = self.below(most.bit_length() + 1)
        return self.between(1 << bits >> 1, min(most, (1 << bits) - 1))

    def pick(self, choices: Sequence[T]) -> T:
        return choices[self.below(len(choices))]

    def shuffle(self, items: list[Any]) -> None:
        fraction = self._fraction
        for at in range(len(items) - 1, 0, -1):
            other = int(fraction() * (at + 1))
            items[at], items[other] = items[other], items[at]

    def sample(self, count: int, low: int, high: int) -> list[int]:
        """Distinct values in random order."""
        if high - low < 3 * count:
            everything = list(range(low, high + 1))
            self.shuffle(everything)
            return everything[:count]
        found: dict[int, None] = {}
        while len(found) < count:
            found.update(dict.fromkeys(self.many(count - len(found), low, high)))
        return list(found)
