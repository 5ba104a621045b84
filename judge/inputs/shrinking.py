"""Simpler inputs, boldest first."""

from collections.abc import Iterator
from itertools import chain, permutations, product, zip_longest
from math import isqrt
from typing import Any

from judge.inputs.editing import Edit, Site, edited, sites
from judge.inputs.outline import Outline
from judge.inputs.reading import validate
from judge.inputs.rules import Graph, Record, all_steps
from judge.inputs.shapes import clamp
from judge.inputs.solving import Solver
from judge.inputs.writing import write

_COARSE = 8  # parts to cut into before any value is lowered
_FEW_EDGES = 50  # each is tried on its own
_WIDE = 2**15  # a range whose values may add up to an overflow


def simpler(outline: Outline, record: Record) -> Iterator[bytes]:
    found = list(sites(outline.steps, record, {}))
    data = write(outline.steps, record)
    weight, solver, seen = _weight(outline, record, data), Solver(), {hash(data)}
    counts = [s for s in found if s.value.name in outline.counts and not s.value.size]
    for edit in chain(
        _in_turn([_cuts(site, coarse=True) for site in counts]),
        _all_at_once(outline, found),
        _fewer_but_larger(outline, found, counts),
        _in_turn([_cuts(site, coarse=False) for site in counts]),
        _contractions(outline, counts),
        _equal_letters(found),
        _equal_values(outline, found),
        _shifts(outline, found),
        _one_at_a_time(outline, found),
    ):
        candidate = edited(outline, record, edit, solver)
        if candidate is None:
            continue
        data = write(outline.steps, candidate)
        if hash(data) not in seen:
            seen.add(hash(data))
            if not validate(outline.steps, data) and _weight(outline, candidate, data) < weight:
                yield data


def _weight(outline: Outline, record: Record, data: bytes) -> tuple[int, int, int]:
    """Falls with every step, so shrinking ends."""
    letters = magnitude = 0
    for site in sites(outline.steps, record, {}):
        if alphabet := site.value.alphabet:
            text = "".join(_items(site))
            letters += len(text)
            magnitude += sum(map(ord, text)) - len(text) * ord(alphabet[0])
        else:
            magnitude += sum([2 * abs(item) + (item < 0) for item in _items(site)])
    return len(data.split()), letters, magnitude


def _items(site: Site) -> list[Any]:
    items: list[Any] = site.raw if site.value.size else [site.raw]
    return items


def _with_items(site: Site, items: list[Any]) -> dict[tuple[int, str], Any]:
    return site.becomes(items if site.value.size else items[0])


def _in_turn(streams: list[Iterator[Edit]]) -> Iterator[Edit]:
    return (edit for edits in zip_longest(*streams) for edit in edits if edit)


def _halvings(amount: int) -> Iterator[int]:
    while amount > 1:
        amount = (amount + 1) // 2
        yield amount


def _cuts(site: Site, coarse: bool) -> Iterator[Edit]:
    """Lower a count, dropping a run of whatever it counts."""
    text = bool(site.value.alphabet)
    length = len(site.raw) if text else site.raw
    least = max(site.low, 0)
    bold = [length - least, length - max(least, 1)]
    for by in dict.fromkeys((*bold, *_halvings(length), 2)):
        if not 0 < by <= length - least or (by * _COARSE >= length) != coarse:
            continue
        starts = [length - by, *range(0, length - by, by)]
        for start in starts:
            if text:
                yield Edit(site.becomes(site.raw[:start] + site.raw[start + by :]), start)
            else:
                yield Edit(site.becomes(length - by), start, site.value.name, by)


def _fewer_but_larger(outline: Outline, found: list[Site], counts: list[Site]) -> Iterator[Edit]:
    """For an overflow, which survives a cut only if the values that remain make up for it."""
    wide = [
        site
        for site in _numeric(outline, found)
        if max(site.high, -site.low) >= _WIDE and not site.value.high.names
    ]

    def scaled(factor: int) -> dict[tuple[int, str], Any]:
        changes: dict[tuple[int, str], Any] = {}
        for site in wide:
            items = [clamp(item * factor, site.low, site.high) for item in _items(site)]
            changes |= _with_items(site, items)
        return changes

    if not wide:
        return
    extreme, doubled = scaled(max(max(site.high, -site.low) for site in wide)), scaled(2)
    for site in counts:
        if site.value.alphabet:
            continue
        for changes, kept in (
            *((extreme, few) for few in (1, 2, 3, 5)),
            (doubled, site.raw // 2 + 1),
        ):
            if site.low <= kept < site.raw:
                for start in (kept, 0):
                    cut = site.becomes(kept)
                    yield Edit(changes | cut, start, site.value.name, site.raw - kept)


def _contractions(outline: Outline, counts: list[Site]) -> Iterator[Edit]:
    """Merge the ends of an edge, which shortens a path where cutting a node would break it."""
    graphs = [step for step in all_steps(outline.steps) if isinstance(step, Graph)]
    for site, graph in product(counts, graphs):
        name, edges = site.value.name, site.record.get(graph.key, ())
        if name != graph.nodes.text or site.raw <= site.low or len(edges) > _FEW_EDGES:
            continue
        for edge in edges:
            for gone, kept in permutations(sorted(set(edge)), 2):
                # The edge itself stays on the node that goes, and so goes with it.
                moved = [
                    it if it is edge else tuple(kept if end == gone else end for end in it)
                    for it in edges
                ]
                changes = site.becomes(site.raw - 1) | {(id(site.record), graph.key): moved}
                yield Edit(changes, gone - graph.first, name, 1)


def _equal_letters(found: list[Site]) -> Iterator[Edit]:
    """One letter in every string at once, for failures that hang on a match."""
    texts = [site for site in found if site.value.alphabet]
    if sum(len(_items(site)) for site in texts) < 2:
        return
    for letter in sorted({letter for site in texts for letter in "".join(_items(site))}):
        for place in range(3):
            changes: dict[tuple[int, str], Any] = {}
            for site in texts:
                first = site.value.alphabet[place : place + 1]
                if first and first < letter:
                    changes |= _with_items(site, [it.replace(letter, first) for it in _items(site)])
            if changes:
                yield Edit(changes)


def _lower(number: int, low: int, high: int) -> Iterator[int]:
    """Values between the simplest one and `number`, by bisection."""
    origin = clamp(0, low, high)
    distance, sign = abs(number - origin), 1 if number > origin else -1
    steps = (0, 1, 2, isqrt(distance), *(distance - by for by in _halvings(distance)))
    yield from (origin + sign * step for step in dict.fromkeys(steps) if step < distance)
    if number < 0 and -number <= high:
        yield -number


def _numeric(outline: Outline, found: list[Site]) -> list[Site]:
    return [s for s in found if not s.value.alphabet and s.value.name not in outline.counts]


def _all_at_once(outline: Outline, found: list[Site]) -> Iterator[Edit]:
    """Every occurrence of a name: to its simplest, its sign, its rank, or half."""
    by_name: dict[str, list[Site]] = {}
    for site in _numeric(outline, found):
        by_name.setdefault(site.value.name, []).append(site)
    for group in by_name.values():
        if len(group) == 1 and len(_items(group[0])) == 1:
            continue
        numbers = {item for site in group for item in _items(site)}
        ranks = {0: 0}
        for sign in (1, -1):
            side = sorted((item for item in numbers if item * sign > 0), key=abs)
            origin = clamp(0, group[0].low, group[0].high)
            ranks |= {item: origin + sign * at for at, item in enumerate(side, int(not origin))}
        for change in (
            lambda item: 0,
            lambda item: clamp(item, -1, 1),
            ranks.__getitem__,
            lambda item: item // 2 if item > 0 else -(-item // 2),
        ):
            changes: dict[tuple[int, str], Any] = {}
            for site in group:
                changes |= _with_items(site, [change(item) for item in _items(site)])
            yield Edit(changes)


def _equal_values(outline: Outline, found: list[Site]) -> Iterator[Edit]:
    holders: dict[int, list[Site]] = {}
    for site in _numeric(outline, found):
        for item in _items(site):
            holders.setdefault(item, []).append(site)
    for number, group in holders.items():
        if len(group) < 2:
            continue
        group = list({id(site): site for site in group}.values())
        # The widest range, as a bound such as L..N moves along with its value.
        for lower in _lower(number, min(s.low for s in group), max(s.high for s in group)):
            changes: dict[tuple[int, str], Any] = {}
            for site in group:
                changes |= _with_items(site, [lower if x == number else x for x in _items(site)])
            yield Edit(changes)


def _one_at_a_time(outline: Outline, found: list[Site]) -> Iterator[Edit]:
    def lowerings(site: Site, at: int) -> Iterator[Edit]:
        items = _items(site)
        if site.value.alphabet:
            options: Iterator[Any] = _plainer(items[at], site)
        else:
            options = _lower(items[at], site.low, site.high)
        for option in options:
            yield Edit(_with_items(site, [*items[:at], option, *items[at + 1 :]]))

    plain = [s for s in found if s.value.alphabet or s.value.name not in outline.counts]
    return _in_turn([lowerings(site, at) for site in plain for at in range(len(_items(site)))])


def _plainer(text: str, site: Site) -> Iterator[str]:
    alphabet = site.value.alphabet
    for by in _halvings(len(text)) if site.value.size else ():
        if len(text) - by >= site.low:
            yield from (text[:at] + text[at + by :] for at in range(0, len(text), by))
    yield alphabet[0] * len(text)
    for letter in sorted(set(text)):
        yield from (text.replace(letter, first) for first in alphabet[:3] if first < letter)
    for at, letter in enumerate(text):
        yield from (text[:at] + first + text[at + 1 :] for first in alphabet[:2] if first < letter)


def _shifts(outline: Outline, found: list[Site]) -> Iterator[Edit]:
    """All values by the same amount, for failures that hang on a difference."""
    numeric = [
        site
        for site in _numeric(outline, found)
        if not site.value.choices and site.raw != clamp(0, site.low, site.high)
    ]
    numbers = [item for site in numeric for item in _items(site)]
    if len(numbers) < 2:
        return
    pivot = min(numbers, key=abs)
    if 4 * abs(pivot) < max(numbers) - min(numbers):
        return  # the large values would only creep down
    for lower in _lower(pivot, min(s.low for s in numeric), max(s.high for s in numeric)):
        changes: dict[tuple[int, str], Any] = {}
        for site in numeric:
            changes |= _with_items(site, [item + lower - pivot for item in _items(site)])
        yield Edit(changes)
