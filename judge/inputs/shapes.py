"""Numbers and arrays worth testing. A string is an array of places in its alphabet."""

from judge.inputs.chance import Chance

ARRAY_SHAPES = (
    *("random", "sorted", "reversed", "equal", "few", "negative", "positive", "edges"),
    *("magnitudes", "nearly-sorted", "mountain", "periodic", "palindrome", "lowest", "highest"),
)


def clamp(number: int, low: int, high: int) -> int:
    return low if number < low else high if number > high else number


def narrowed(low: int, high: int, size: float) -> tuple[int, int]:
    """The part of a range nearest zero. Its number of bits grows with `size`, from 0 to 1."""
    origin = clamp(0, low, high)
    sixteenths = int((high - low).bit_length() * 16 * size)
    reach = 2 + ((16 + sixteenths % 16) << sixteenths // 16 >> 4)
    return max(low, origin - reach), min(high, origin + reach)


def any_magnitude(chance: Chance, low: int, high: int) -> int:
    origin = clamp(0, low, high)
    if origin == high or (origin > low and chance.below(2)):
        return origin - chance.magnitude(origin - low)
    return origin + chance.magnitude(high - origin)


def telling_number(chance: Chance, low: int, high: int, previous: int | None = None) -> int:
    roll = chance.below(20)
    if roll < 7:
        return chance.between(low, high)
    if roll < 13:
        return any_magnitude(chance, low, high)
    if roll < 15 and previous is not None and low <= previous <= high:
        return clamp(previous + chance.pick((0, 0, -1, 1)), low, high)
    if roll == 15:
        power = 1 << abs(any_magnitude(chance, low, high)).bit_length() >> 1
        return clamp(power + chance.between(-1, 1), low, high)
    if roll == 16:
        return high - chance.magnitude(high - low)
    near = (low, low, high, high, low + 1, high - 1, low + 2, high - 2, 0)
    return clamp(chance.pick(near), low, high)


def array(chance: Chance, shape: str, count: int, low: int, high: int) -> list[int]:
    if shape in ("equal", "lowest", "highest"):
        item = {"lowest": low, "highest": high}.get(shape, telling_number(chance, low, high))
        return [item] * count
    if shape in ("few", "edges", "periodic"):
        pool = [telling_number(chance, low, high) for _ in range(chance.between(2, 5))]
        if shape == "periodic":
            return (pool * (count // len(pool) + 1))[:count]
        pool = [low, high] if shape == "edges" else pool
        return [pool[at] for at in chance.many(count, 0, len(pool) - 1)]
    if shape == "magnitudes":
        return [any_magnitude(chance, low, high) for _ in range(count)]
    items = chance.many(count, *_signed(shape, low, high, 1))
    if shape == "palindrome":
        return items[: (count + 1) // 2] + items[: count // 2][::-1]
    return _arranged(chance, shape, items)


def distinct_array(chance: Chance, shape: str, count: int, low: int, high: int) -> list[int]:
    if shape == "lowest":
        return list(range(low, low + count))
    if shape == "highest":
        return list(range(high, high - count, -1))
    if shape == "edges":
        return [high - at // 2 if at % 2 else low + at // 2 for at in range(count)]
    if shape in ("equal", "few"):  # as close together as they can be
        low = telling_number(chance, low, high - count + 1)
        high = low + count - 1
    return _arranged(chance, shape, chance.sample(count, *_signed(shape, low, high, count)))


def _signed(shape: str, low: int, high: int, room: int) -> tuple[int, int]:
    if shape == "negative" and -low >= room:
        return low, min(high, -1)
    if shape == "positive" and high >= room:
        return max(low, 1), high
    return low, high


def _arranged(chance: Chance, shape: str, items: list[int]) -> list[int]:
    if shape in ("sorted", "reversed", "nearly-sorted", "mountain"):
        items.sort(reverse=shape == "reversed")
    if shape == "mountain":
        return items[::2] + items[1::2][::-1]
    if shape == "nearly-sorted" and items:
        for _ in range(1 + len(items) // 100):
            a, b = chance.many(2, 0, len(items) - 1)
            items[a], items[b] = items[b], items[a]
    return items
