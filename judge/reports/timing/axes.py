"""What a growth plot shows, and where, as shares of its width and height. Both axes are
logarithmic, so a power is a straight line."""

import math
from typing import NamedTuple

from judge.timing.fitting import time_at
from judge.timing.model import Growth

_SHORTEST = 1e-4  # seconds
_HEADROOM = 1000  # times the limit, past which a prediction runs off the top


class Axis(NamedTuple):
    low: float
    high: float

    def share(self, value: float) -> float:
        return math.log(max(value, self.low) / self.low) / math.log(self.high / self.low)

    def value(self, share: float) -> float:
        return self.low * math.pow(self.high / self.low, share)

    def decades(self, most: int) -> list[float]:
        first, last = math.ceil(math.log10(self.low)), math.floor(math.log10(self.high))
        stride = (last - first) // most + 1
        return [10.0**power for power in range(first, last + 1, max(stride, 1))]


class GrowthAxes(NamedTuple):
    sizes: Axis
    times: Axis
    curve: list[tuple[float, float]]


def growth_axes(growth: Growth, limit: float, steps: int) -> GrowthAxes:
    """For a growth with points. The curve has `steps` places, less any above the top."""
    times = [point.series.best for point in growth.points]
    top = max(*times, limit, min(growth.predicted or 0, _HEADROOM * limit))
    axes = GrowthAxes(
        Axis(min(growth.points[0].size, growth.largest - 1), growth.largest),
        Axis(max(min(*times, limit), _SHORTEST) / 1.5, top * 1.5),
        [],
    )
    if not growth.fit:
        return axes
    for step in range(steps):
        across = step / (steps - 1)
        up = axes.times.share(time_at(growth.fit.curve, axes.sizes.value(across)))
        if up <= 1:
            axes.curve.append((across, up))
    return axes
