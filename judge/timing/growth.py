"""Measuring how time grows, with no run much longer than a second."""

import math
import random
import time
from collections.abc import Callable
from itertools import groupby, pairwise

from msgspec.structs import replace

from judge.grading.progress import Progress, ignore_progress
from judge.model.errors import InputError
from judge.model.limits import format_duration
from judge.model.text import Text
from judge.timing.fitting import (
    FEWEST_POINTS,
    CannotTell,
    fit_growth,
    is_flat,
    largest_within,
    time_at,
)
from judge.timing.model import Fit, Growth, Point, Reading, Series
from judge.timing.repeats import NOISE_RATIO
from judge.timing.scaling import Placement, Scaling

RUN_BUDGET = 1.0  # seconds beyond start-up, for which the climb aims
_CEILING = 3 * RUN_BUDGET  # for a run that overshoots that aim
_LONGEST_DRAW = 1.5  # seconds to make an input, after which no larger one is made
_STARTUP_RUNS = 3
_ROUNDS = 3, 5, 7  # runs at each size; the later figures while doubt remains
_GOOD_MARGIN = 0.03
_POINTS = 8
_LEAST_WORK = 0.005  # seconds beyond start-up that can be measured at all
_WIDEST_RISE = 50  # below the greatest time; further down, lower-order terms take over
_MOST_RETREATS = 3

_CLIMBING = Text("Growing the input", "입력을 키우는 중")
_REPEATING = Text("Timing each size again", "크기마다 반복 측정 중")

# Takes a name for the input, the input, and the CPU time at which to stop.
Run = Callable[[str, bytes, float], Reading]


def measure_growth(
    scaling: Scaling, glance: Run, check: Run, limit: float, progress: Progress = ignore_progress
) -> Growth:
    """Only `check` judges the output, and it is used once, at the largest size reached."""
    ladders: list[_Ladder] = []
    for placement in scaling.placements:
        ladders.append(_Ladder(scaling, placement, glance, progress))
        ladders[-1].climb()
        if ladders[-1].failed:
            return ladders[-1].growth(limit)
    ladder = max(ladders, key=lambda it: it.steepness)
    if len(ladder.finished) > 1:
        ladder.run(ladder.finished[-1], check)
        for rounds in _ROUNDS:
            ladder.fill()
            ladder.repeat(rounds)
            if ladder.is_settled(limit):
                break
    return ladder.growth(limit)


class _Ladder:
    """Runs at rising sizes, with the other variables placed in one way."""

    def __init__(self, scaling: Scaling, placement: Placement, run: Run, progress: Progress):
        self._scaling, self._placement = scaling, placement
        self._run, self._progress = run, progress
        self._inputs: dict[int, bytes] = {}
        self._series: dict[int, Series] = {}
        self._too_large = False  # to make another, larger input
        self._refusal = ""  # why an input could not be made

    @property
    def failed(self) -> bool:
        return any(series.failure for series in self._series.values())

    @property
    def finished(self) -> list[int]:
        return sorted(size for size, series in self._series.items() if not series.stopped)

    @property
    def steepness(self) -> float:
        """The time at the largest size, as a straight line would have it."""
        top = max(self._series, default=0)
        return self._series[top].best * self._scaling.high / top if top else 0.0

    def climb(self) -> None:
        size, high = self._scaling.low, self._scaling.high
        while not self.failed:
            reached = self._visit(size)
            if reached and self._series[reached].stopped:
                self._retreat(reached)
                return
            if reached and len(self._series) == 1:
                for _ in range(_STARTUP_RUNS - 1):
                    self.run(reached)
            following = min(self._next_size(reached) if reached else 2 * size, high)
            if following <= size or self._too_large:
                return
            size = following

    def fill(self) -> None:
        """Split the widest gaps among the sizes that count, or that lie just below those."""
        tried: set[int] = set()
        while 0 < len(fitted := self._fitted()) < _POINTS and len(tried) < 2 * _POINTS:
            sizes = self.finished[self.finished.index(fitted[0]) - 1 :]
            gaps = [(b / a, _between(a, b)) for a, b in pairwise(sizes)]
            gaps = [gap for gap in gaps if gap[1] not in {*tried, *self._series}]
            if self.failed or not gaps:
                return
            tried.add(size := max(gaps)[1])
            self._visit(size)

    def repeat(self, rounds: int) -> None:
        """In shuffled rounds, so that a slow spell of the machine does not bend the curve."""
        for done in range(1, rounds):
            self._progress(_REPEATING, done, rounds)
            sizes = sorted({self.finished[0], *self._fitted(), self.finished[-1]})
            for size in random.Random(done).sample(sizes, len(sizes)):
                if not self.failed and (size == sizes[0] or len(self._series[size].runs) <= done):
                    self.run(size)

    def is_settled(self, limit: float) -> bool:
        """Whether more rounds would add nothing."""
        work = [] if self.failed else [self._work(size) for size in self._fitted()]
        if len(work) < FEWEST_POINTS or is_flat(work):
            return True
        fit = self.growth(limit).fit
        return fit is not None and fit.margin <= _GOOD_MARGIN

    def run(self, size: int, run: Run | None = None) -> None:
        series = self._series.get(size, Series(f"{self._scaling.variable}={size}"))
        ceiling = _CEILING + (self._startup if self._series else 0)
        reading = (run or self._run)(series.name, self._inputs[size], ceiling)
        self._series[size] = series.plus(reading)

    def growth(self, limit: float) -> Growth:
        scaling, fitted = self._scaling, [] if self.failed else self._fitted()
        values = scaling.values(scaling.high, self._placement)
        growth = Growth(
            variable=scaling.variable,
            seed=scaling.seed,
            largest=scaling.high,
            others=tuple(item for item in values.items() if item[0] != scaling.variable),
            points=tuple(Point(n, self._series[n], n in fitted) for n in sorted(self._series)),
        )
        if scaling.high in self.finished and not self.failed:
            measured = self._series[scaling.high].best
            all_fit = all(series.best <= limit for series in self._series.values())
            growth = replace(
                growth, predicted=measured, largest_fitting=scaling.high if all_fit else None
            )
        try:
            self._rule_out_fitting(fitted)
            times = {size: self._series[size].best for size in fitted}
            fit = fit_growth(times, self.finished[0], self._startup)
            _hold_to_larger_sizes(fit, [it for it in growth.points if it.size > fitted[-1]])
        except CannotTell as doubt:
            return replace(growth, doubt=doubt.reason)
        fitting = largest_within(fit.curve, limit, self.finished[0], scaling.high)
        return replace(
            growth,
            fit=fit,
            predicted=growth.predicted or time_at(fit.curve, scaling.high),
            largest_fitting=growth.largest_fitting or fitting,
        )

    def _rule_out_fitting(self, fitted: list[int]) -> None:
        """Raises CannotTell, with a more exact reason than a fit could give."""
        if not self._series:
            refusal = Text(self._refusal)
            raise CannotTell(
                Text("no input could be made: ", "입력을 만들 수 없습니다: ") + refusal
            )
        if self.failed:
            raise CannotTell(Text("the program failed", "프로그램이 실패했습니다"))
        first, last = self._series[min(self._series)], self._series[max(self._series)]
        if first.stopped:
            taken = format_duration(first.best)
            raise CannotTell(
                Text(
                    f"even {first.name} takes more than {taken}",
                    f"{first.name}에서도 {taken} 넘게 걸립니다",
                )
            )
        if not fitted and not last.stopped:
            startup = format_duration(self._startup)
            raise CannotTell(
                Text(
                    f"even {last.name} is too near the start-up time of {startup}",
                    f"{last.name}에서도 시작 시간({startup})과 거의 같습니다",
                )
            )

    @property
    def _startup(self) -> float:
        """The sizes just above the smallest cost no more, and give a quiet run more chances."""
        return min(series.best for series in self._series.values())

    @property
    def _floor(self) -> float:
        """Work below this is lost in the wobble of start-up."""
        first = self._series[min(self._series)]
        return max(_LEAST_WORK, first.best / 2, first.median - first.best)

    def _work(self, size: int) -> float:
        return self._series[size].best - self._startup

    def _fitted(self) -> list[int]:
        """The last unbroken run of sizes that stand clear. A lone one lower down is noise."""
        runs = groupby(self.finished, key=lambda size: self._work(size) >= self._floor)
        clear = [[], *(list(sizes) for is_clear, sizes in runs if is_clear)][-1]
        greatest = max(map(self._work, clear), default=0)
        upper = [size for size in clear if self._work(size) * _WIDEST_RISE >= greatest]
        return upper if len(upper) >= _POINTS - 3 else clear

    def _visit(self, wanted: int) -> int | None:
        """Runs the allowed size nearest to the wanted one, and gives it, if it is new."""
        values = self._scaling.values(wanted, self._placement)
        size = values.get(self._scaling.variable, 0)
        if size < 1 or size in self._series:
            return None
        self._progress(_CLIMBING + Text(f" ({self._scaling.variable}={size})"), 0, 0)
        began = time.process_time()
        try:
            self._inputs[size] = self._scaling.input(values)
        except InputError as error:
            self._refusal = str(error)
        self._too_large |= time.process_time() - began > _LONGEST_DRAW
        if size not in self._inputs:
            return None
        self.run(size)
        return size

    def _next_size(self, size: int) -> int:
        """As far as the steepness so far allows. No further means that the climb is over."""
        work, below = self._work(size), [n for n in self.finished if n < size]
        if work < self._floor or not below:
            return 2 * size if size > 4 else size + 1
        # The size before may be lost in start-up, which makes the slope look gentler than it is.
        rise = work / max(self._work(below[-1]), self._floor / 4)
        slope = max(math.log(rise) / math.log(size / below[-1]), 1.0)
        stride = min((RUN_BUDGET / work) ** (1 / slope), 2.0)
        if work > RUN_BUDGET / 2:
            return size
        if size * stride >= size + 1:
            return int(size * stride)
        return size + 1 if work * (1 + 1 / size) ** slope < _CEILING else size

    def _retreat(self, stopped: int) -> None:
        """Look between the last size that finished and one that did not."""
        for _ in range(_MOST_RETREATS):
            if not self.finished or self._work(self.finished[-1]) > RUN_BUDGET / 4:
                return
            size = self._visit(_between(self.finished[-1], stopped))
            if not size or self.failed:
                return
            stopped = size if self._series[size].stopped else stopped


def _hold_to_larger_sizes(fit: Fit, points: list[Point]) -> None:
    """Raises CannotTell if runs beyond the fitted ones, such as a stopped one, belie the curve."""
    for point in points:
        series = point.series
        ratio = series.best / time_at(fit.curve, point.size)
        if ratio > NOISE_RATIO or (ratio < 1 / NOISE_RATIO and not series.stopped):
            raise CannotTell(
                Text(
                    f"{series.name} breaks the trend of the smaller sizes",
                    f"{series.name}에서 더 작은 크기들의 추세를 벗어납니다",
                )
            )


def _between(low: int, high: int) -> int:
    return min(max(math.isqrt(low * high), low + 1), high)
