"""What a growth comes to, in the sentences that the terminal and the page share."""

import math

from judge.model.limits import format_duration
from judge.model.text import Text
from judge.reports.timing.wording import duration, rough, rough_duration, share
from judge.timing.fitting import EXPONENTIAL
from judge.timing.model import Fit, Growth, Timing

_BEYOND_PREDICTION = 2  # a test this many times slower shows that random inputs are not the worst


def _class_of(fit: Fit, variable: str) -> str:
    if fit.nearest == EXPONENTIAL:
        return f"{math.exp(fit.curve.parameter):.3g}^{variable}"
    return fit.nearest.replace("n", variable)


def title(growth: Growth) -> Text:
    text = Text(f"Growth in {growth.variable}", f"{growth.variable}에 따른 증가")
    if others := ", ".join(f"{name}={value}" for name, value in growth.others):
        text += Text(f" (with {others} at the largest)", f" (가장 클 때 {others})")
    return text


def findings(timing: Timing, growth: Growth) -> list[Text]:
    name, limit = growth.variable, timing.limits.time
    found = [_law(growth)]
    if growth.predicted is not None:
        found.append(_prediction(growth, growth.predicted, limit))
        surest = timing.surest
        if surest and surest.best > max(_BEYOND_PREDICTION * growth.predicted, limit / 10):
            taken = duration(surest.best, surest.stopped)
            found.append(
                Text(
                    f"{surest.name} took {taken}, so these inputs are not the worst of their size",
                    f"{surest.name}에서는 {taken} 걸렸으므로 이 입력들이 최악의 경우는 아닙니다",
                )
            )
    elif growth.points and not timing.failure:
        found.append(_last_step(growth))
    if growth.largest_fitting == 0:
        found.append(Text("no size fits the limit", "제한 안에 끝나는 크기가 없습니다"))
    elif growth.largest_fitting == growth.largest:
        found.append(
            Text(
                "on such inputs, every size fits the limit",
                "이런 입력에서는 모든 크기가 제한 안에 끝납니다",
            )
        )
    elif growth.largest_fitting:
        size = f"{name}={rough(growth.largest_fitting)}"
        found.append(
            Text(f"the limit is met up to about {size}", f"약 {size}까지 제한 안에 끝납니다")
        )
    return found


def _law(growth: Growth) -> Text:
    fit, name = growth.fit, growth.variable
    if not fit:
        return Text("cannot tell how it grows: ", "증가율을 알 수 없습니다: ") + growth.doubt
    nearest = _class_of(fit, name)
    if fit.exponent is None:
        return Text(f"grows exponentially, like {nearest}", f"{nearest}처럼 지수적으로 늘어납니다")
    power = f"{name}^{fit.exponent:.2f} (±{max(fit.margin, 0.01):.2f})"
    return Text(
        f"grows like {power}; the nearest class is O({nearest})",
        f"{power}처럼 늘어납니다. 가장 가까운 복잡도: O({nearest})",
    )


def _prediction(growth: Growth, predicted: float, limit: float) -> Text:
    largest, allowed = f"{growth.variable}={growth.largest}", format_duration(limit)
    ratio = predicted / limit
    if ratio > 1000:
        part = Text(f"far over the {allowed} limit", f"제한 {allowed} 크게 초과")
    elif ratio > 1.1:
        times = f"{rough(ratio):g}"
        part = Text(f"{times} times the {allowed} limit", f"제한 {allowed}의 {times}배")
    else:
        used = share(predicted, limit)
        part = Text(f"{used} of the {allowed} limit", f"제한 {allowed}의 {used}")
    if growth.measured_largest:
        taken = duration(predicted)
        return Text(f"measured at {largest}: {taken}, ", f"{largest}에서 측정: {taken}, ") + part
    lead = Text(f"predicted at {largest}: ", f"{largest}에서 예상: ")
    return lead + rough_duration(predicted) + Text(", ") + part


def _last_step(growth: Growth) -> Text:
    """What is known where nothing can be predicted."""
    *earlier, last = (point.series for point in growth.points)
    taken, largest = duration(last.best, last.stopped), f"{growth.variable}={growth.largest}"
    text = Text(f"{last.name} took {taken}", f"{last.name}에서 {taken} 걸렸습니다")
    if earlier:
        text += Text(f" ({earlier[-1].name}: {duration(earlier[-1].best, earlier[-1].stopped)})")
    return text + Text(f"; no prediction for {largest}", f". {largest}일 때는 예측할 수 없습니다")
