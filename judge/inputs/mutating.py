"""Small valid changes, for a search that climbs toward slow inputs."""

from collections.abc import Iterator
from typing import Any

from judge.inputs import shapes
from judge.inputs.chance import Chance
from judge.inputs.editing import Edit, Site, edited, sites
from judge.inputs.expressions import Scope
from judge.inputs.graph_shapes import GRAPH_SHAPES, draw_edges
from judge.inputs.outline import Outline
from judge.inputs.reading import validate
from judge.inputs.rules import Graph, Record, Repeat, all_steps, count_of
from judge.inputs.solving import Solver
from judge.inputs.writing import write

_PATIENCE = 60  # fruitless changes in a row


def neighbours(outline: Outline, record: Record, seed: int | str) -> Iterator[bytes]:
    chance, solver = Chance(seed), Solver()
    by_name: dict[str, list[Site]] = {}
    for site in sites(outline.steps, record, {}):
        by_name.setdefault(site.value.name, []).append(site)
    groups = list(by_name.values())
    tables = list(_tables(outline, record))
    seen, misses = {hash(write(outline.steps, record))}, 0
    while misses < _PATIENCE and (groups or tables):
        misses += 1
        at = chance.below(len(groups) + len(tables))
        if at < len(groups):
            edit = _change_values(chance, outline, groups[at])
        else:
            edit = _change_table(chance, *tables[at - len(groups)])
        if (changed := edited(outline, record, edit, solver)) is None:
            continue
        data = write(outline.steps, changed)
        if hash(data) not in seen and not validate(outline.steps, data):
            seen.add(hash(data))
            misses = 0
            yield data


def _tables(outline: Outline, record: Record) -> Iterator[tuple[Graph | Repeat, Record, Scope]]:
    """Each graph and repeat in its first case, with the values that it can see."""
    owners, scope = [record], dict(record)
    for step in all_steps(outline.steps):
        if not isinstance(step, Graph | Repeat):
            continue
        owner = next((owner for owner in owners if owner.get(step.key)), None)
        if owner and isinstance(step, Repeat):
            owners.append(owner[step.key][0])
            scope |= owners[-1] | {step.counter: 1}
        if owner and (isinstance(step, Repeat) or _plain(outline, step.nodes.names)):
            yield step, owner, scope


def _plain(outline: Outline, names: set[str]) -> bool:
    values = [outline.values[name] for name in names if name in outline.values]
    return all(value.is_integer and not value.size for value in values)


def _change_table(chance: Chance, step: Graph | Repeat, owner: Record, scope: Scope) -> Edit:
    rows = owner[step.key]
    if isinstance(step, Repeat):
        rows = _rearranged(chance, rows, key=_sort_key)
    elif chance.below(3):
        nodes = count_of(step.nodes, scope)
        rows = draw_edges(chance, step, chance.pick(GRAPH_SHAPES), nodes, len(rows))
    else:
        rows = sorted(rows, reverse=bool(chance.below(2)))
    return Edit({(id(owner), step.key): rows})


def _sort_key(row: Record) -> list[int]:
    return [raw for raw in row.values() if isinstance(raw, int)]


def _change_values(chance: Chance, outline: Outline, group: list[Site]) -> Edit:
    site = chance.pick(group)
    value = site.value
    if value.alphabet and not value.size:
        places = [value.alphabet.index(letter) for letter in site.raw] or [0]
        places = _changed(chance, places, 0, len(value.alphabet) - 1)
        return Edit(site.becomes("".join(value.alphabet[at] for at in places)))
    if value.alphabet or (value.distinct and chance.below(4)):
        return Edit(site.becomes(_rearranged(chance, site.raw)))
    if value.size:
        return Edit(site.becomes(_changed(chance, site.raw, site.low, site.high)))
    if len(group) > 1 and value.name not in outline.counts and chance.below(2):
        low, high = min(s.low for s in group), max(s.high for s in group)
        column = _changed(chance, [s.raw for s in group], low, high)
        return Edit({(id(s.record), value.name): x for s, x in zip(group, column, strict=True)})
    return Edit(site.becomes(_nudged(chance, site.raw, site.low, site.high)))


def _nudged(chance: Chance, number: int, low: int, high: int) -> int:
    step = chance.pick((-1, 1)) * (1 + chance.magnitude(high - low) * chance.below(2))
    return shapes.clamp(chance.pick((low, high, *[number + step] * 4)), low, high)


def _run(chance: Chance, length: int) -> slice:
    if chance.below(2):
        return slice(0, length)
    start = chance.below(length)
    return slice(start, start + 1 + chance.magnitude(length - start - 1))


def _rearranged(chance: Chance, items: list[Any], key: Any = None) -> list[Any]:
    items, run, roll = list(items), _run(chance, len(items)), chance.below(5)
    if roll < 2:
        items[run] = sorted(items[run], key=key, reverse=bool(roll))
    elif roll == 2:
        items[run] = items[run][::-1]
    elif roll == 3:
        items[run] = [chance.pick(items)] * len(items[run])
    else:
        a, b = chance.many(2, 0, len(items) - 1)
        items[a], items[b] = items[b], items[a]
    return items


def _changed(chance: Chance, items: list[int], low: int, high: int) -> list[int]:
    if chance.below(2):
        return _rearranged(chance, items)
    items, run = list(items), _run(chance, len(items))
    if chance.below(2):
        items[run] = shapes.array(
            chance, chance.pick(shapes.ARRAY_SHAPES), len(items[run]), low, high
        )
    else:
        at = chance.below(len(items))
        items[at] = _nudged(chance, items[at], low, high)
    return items
