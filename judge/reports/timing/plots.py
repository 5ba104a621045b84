"""Bars and curves in characters."""

from click import style

from judge.model.limits import format_duration
from judge.model.text import Locale, Text
from judge.reports.layout import dim, pad, width
from judge.reports.timing.axes import growth_axes
from judge.reports.timing.wording import rough_duration
from judge.timing.compliance import SAFE_SHARE
from judge.timing.model import Growth

_ROWS, _COLUMNS = 12, 56
_LEGEND = Text(
    "● fitted  ○ left out  ▲ stopped  · curve  ─ limit; logarithmic axes",
    "● 반영  ○ 제외  ▲ 중단  · 곡선  ─ 제한, 로그 눈금",
)


def bar(best: float, worst: float, limit: float, scale: float, length: int) -> str:
    """Solid up to the best run and shaded up to the worst, with a line at the limit."""
    colour = "green" if worst <= SAFE_SHARE * limit else "yellow" if best <= limit else "red"
    solid, shaded = (min(round(length * time / scale), length) for time in (best, worst))
    edge = max(round(length * limit / scale), 1)
    cells = [style("█" if solid else "▏", fg=colour)] * max(solid, 1)
    cells += [style("▒", fg=colour)] * (shaded - len(cells))
    cells += [dim("·")] * (edge - len(cells))
    cells.insert(edge, "│")
    return pad("".join(cells), length + 1)


def growth_plot(growth: Growth, limit: float, locale: Locale) -> list[str]:
    sizes, times, curve = growth_axes(growth, limit, _COLUMNS)

    def row(share: float) -> int:
        return round(share * (_ROWS - 1))

    grid = [[" "] * _COLUMNS for _ in range(_ROWS)]
    grid[row(times.share(limit))] = [style("─", fg="red")] * _COLUMNS
    marks = [(across, up, style("·", fg="cyan")) for across, up in curve]
    for point in sorted(growth.points, key=lambda point: point.fitted):
        mark = "▲" if point.series.stopped else "●" if point.fitted else dim("○")
        marks.append((sizes.share(point.size), times.share(point.series.best), mark))
    for across, up, mark in marks:
        grid[row(up)][round(across * (_COLUMNS - 1))] = mark

    labels = {row(times.share(it)): rough_duration(it).pick(locale) for it in times.decades(5)}
    labels[row(times.share(limit))] = format_duration(limit)
    margin = max(map(width, labels.values()))
    lines = [
        dim(pad(labels.get(number, ""), margin, right=True) + (" ┤" if number in labels else " │"))
        + "".join(cells).rstrip()
        for number, cells in reversed(list(enumerate(grid)))
    ]
    first, last = (f"{growth.variable}={size}" for size in (sizes.low, sizes.high))
    below = [
        "└" + "─" * _COLUMNS,
        " " + first + pad(last, _COLUMNS - width(first), right=True),
        " " + _LEGEND.pick(locale),
    ]
    return lines + [dim(" " * (margin + 1) + line) for line in below]
