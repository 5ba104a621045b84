"""The bounds that values can attain, and those that given inputs miss."""

from collections.abc import Iterable
from contextlib import suppress

from judge.inputs.building import Builder, Oversized, Stuck
from judge.inputs.editing import Site, sites
from judge.inputs.expressions import Scope
from judge.inputs.outline import Outline
from judge.inputs.rules import Line, Record
from judge.inputs.solving import Solver
from judge.inputs.styles import Corner


def extremes(outline: Outline) -> dict[str, tuple[int, int]]:
    """Of each single integer outside any repeat, with the others at either of their ends."""
    lines = _single_values(outline)
    names = [value.name for line in lines for value in line.values if value.is_integer]
    found: dict[str, list[int]] = {name: [] for name in names}
    for name in names:
        for others in ("low", "high"):
            for end in ("low", "high"):
                with suppress(Stuck, Oversized):
                    style = Corner(outline, others, others, aims={name: end})
                    record = Builder(style).block(lines)
                    found[name] += [record[name]] if record[name] is not None else []
    return {name: (min(seen), max(seen)) for name, seen in found.items() if seen}


def _single_values(outline: Outline) -> tuple[Line, ...]:
    """The top level without its bulk, and without what depends on that."""
    lines: list[Line] = []
    known: set[str] = set()
    for step in outline.steps:
        for value in step.values if isinstance(step, Line) else ():
            rules = (value.low, value.high, value.when, *outline.conditions[value.name])
            needs = {name for rule in rules if rule for name in rule.names} - {value.name}
            if not (value.size or value.alphabet) and needs <= known:
                lines.append(Line(step.line, (value,)))
                known.add(value.name)
    return tuple(lines)


def unreached(outline: Outline, records: Iterable[Record]) -> list[str]:
    fixed, solver = extremes(outline), Solver()
    reached: set[tuple[str, int]] = set()
    wanted: dict[tuple[str, int], int] = {}
    for record in records:
        scope: Scope = {}
        for site in sites(outline.steps, record, scope):
            name = site.value.name
            items = site.raw if site.value.size else [site.raw]
            if site.value.choices:
                reached.update((name, item) for item in items)
                continue
            items = [len(item) for item in items] if site.value.alphabet else items
            for end, best in enumerate((min, max)):
                if (name, end) in reached:
                    continue
                bound = (
                    fixed[name][end] if name in fixed else _end(outline, site, scope, end, solver)
                )
                wanted[name, end] = best(bound, wanted.get((name, end), bound))
                if best(*items, bound) in items:
                    reached.add((name, end))
    missed = []
    for name, value in outline.values.items():
        missed += [
            f"{name} = {w}" for at, w in enumerate(value.choices) if (name, at) not in reached
        ]
        for end, rule in () if value.choices else enumerate((value.low, value.high)):
            if (name, end) not in reached:
                known = (name, end) in wanted and (name in fixed or not rule.names)
                label = f"len({name})" if value.alphabet else name
                missed.append(f"{label} = {value.spell(wanted[name, end]) if known else rule.text}")
    return list(dict.fromkeys(missed))


def _end(outline: Outline, site: Site, scope: Scope, end: int, solver: Solver) -> int:
    bound = site.high if end else site.low
    rules = [] if site.value.alphabet else outline.conditions[site.value.name]
    found = solver.nearest(site.value, rules, scope, bound, site.low, site.high)
    solver.reward()
    return bound if found is None else found
