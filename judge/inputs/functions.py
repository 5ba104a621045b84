"""The operators and functions of expressions. Portable: see `standalone`."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Any

MOST_BITS = 4096
_WITNESSES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37)
_SMALL_PRIMES = math.prod(_WITNESSES)


def number(value: Any) -> Any:
    if isinstance(value, (int, Fraction)):
        return value
    raise TypeError("text or a list stands where a number is needed")


def exact(value: Fraction) -> Any:
    return value.numerator if value.denominator == 1 else value


def power(base: Any, exponent: Any) -> Any:
    if not isinstance(exponent, int):
        raise TypeError("an exponent must be a whole number")
    base = Fraction(number(base))
    bits = max(base.numerator.bit_length(), base.denominator.bit_length()) - 1
    if bits * abs(exponent) > MOST_BITS:
        raise OverflowError(f"a power is larger than 2^{MOST_BITS}")
    return exact(base**exponent)


def prime(n: Any) -> bool:
    """Miller-Rabin, with witnesses that make it exact below 2^64."""
    if not isinstance(number(n), int) or n < 2:
        return False
    if n >> 64:
        raise OverflowError("prime() takes numbers below 2^64")
    if math.gcd(n, _SMALL_PRIMES) > 1:
        return n in _WITNESSES
    twos = ((n - 1) & (1 - n)).bit_length() - 1
    for witness in _WITNESSES[:4] if n < 3_215_031_751 else _WITNESSES:
        x = pow(witness, (n - 1) >> twos, n)
        if x == 1:
            continue
        for _ in range(twos):
            if x == n - 1:
                break
            x = x * x % n
        else:
            return False
    return True


def flat(values: Iterable[Any]) -> list[Any]:
    """The values in lists at any depth, without those that `when` left out."""
    found = []
    for value in values:
        if isinstance(value, list):
            found += flat(value)
        elif value is not None:
            found.append(value)
    return found


def _count(within: Any, wanted: Any) -> int:
    return sum(
        item.count(wanted) if isinstance(item, str) else item == wanted for item in flat([within])
    )


def _distinct(*values: Any) -> bool:
    items = values[0] if len(values) == 1 and isinstance(values[0], str) else flat(values)
    return len(set(items)) == len(items)


# Each with its number of arguments; None stands for one or more.
FUNCTIONS: dict[str, tuple[Callable[..., Any], int | None]] = {
    "abs": (abs, 1),
    "count": (_count, 2),
    "distinct": (_distinct, None),
    "gcd": (lambda *values: math.gcd(*flat(values)), None),
    "isqrt": (math.isqrt, 1),
    "len": (len, 1),
    "max": (lambda *values: max(flat(values)), None),
    "min": (lambda *values: min(flat(values)), None),
    "prime": (prime, 1),
    "sum": (lambda *values: sum(flat(values)), None),
}
