"""The sentences that the terminal and the page share."""

import math

from judge.model.limits import format_duration
from judge.model.text import Text
from judge.model.verdict import Verdict
from judge.timing.compliance import NOISY_SPREAD
from judge.timing.model import (
    Advice,
    Compliance,
    Extreme,
    LanguageGap,
    Search,
    Series,
    Timing,
)

LABELS = {
    Compliance.WITHIN: Text("Within the limit", "제한 안"),
    Compliance.BORDERLINE: Text("Borderline", "아슬아슬"),
    Compliance.OVER: Text("Over the limit", "제한 초과"),
}
_LONG_TIMES = (
    (365 * 86400, Text("years", "년")),
    (86400, Text("days", "일")),
    (3600, Text("h", "시간")),
    (60, Text("min", "분")),
)


def duration(seconds: float, at_least: bool = False) -> str:
    shown = f"{seconds * 1000:.1f} ms" if seconds < 0.00995 else format_duration(seconds)
    return ">" * at_least + shown


def figures(series: Series) -> list[str]:
    """Best, median and worst."""
    stops = [run.time for run in series.runs if run.stopped]
    times = (series.best, series.median, series.worst)
    return [duration(time, time >= min(stops, default=math.inf)) for time in times]


def share(used: float, limit: float) -> str:
    ratio = used / limit
    return "<1%" if ratio < 0.005 else f"{ratio:.0%}"


def extreme(it: Extreme | None) -> str:
    return duration(it.time, it.at_least) if it else "–"


def gap_ratio(gap: LanguageGap) -> str:
    if gap.ratio is None or not gap.failing:
        return "–"
    return f"{'>' * gap.failing.at_least}{rough(gap.ratio):g}×"


def summary(timing: Timing) -> Text:
    """For a timing that has a slowest test."""
    assert timing.slowest and timing.worst is not None
    test, limit = timing.slowest, timing.limits.time
    allowed, used = format_duration(limit), share(timing.worst, limit)
    if timing.compliance is not Compliance.OVER:
        return Text(
            f"the worst run used {used} of the {allowed} limit; the slowest test is {test.name}",
            f"최대 실행 시간은 제한 {allowed}의 {used}입니다. 가장 느린 테스트: {test.name}",
        )
    ratio = test.best / limit
    times = f"{ratio:.1f}" if ratio >= 1.1 else f"{max(ratio, 1.01):.2f}"
    if test.stopped:
        return Text(
            f"{test.name} was stopped at {times} times the {allowed} limit",
            f"{test.name}: 제한 {allowed}의 {times}배에서 중단했습니다",
        )
    return Text(
        f"{test.name} takes {times} times the {allowed} limit at best",
        f"{test.name}: 가장 빠른 실행도 제한 {allowed}의 {times}배입니다",
    )


def notes(timing: Timing) -> list[Text]:
    found = list(timing.notes)
    if skipped := len(timing.tests) - len(timing.timed):
        total = len(timing.tests)
        found.append(
            Text(
                f"{skipped} of {total} tests were skipped, since the answer was already sure",
                f"결과가 이미 확실하여 테스트 {total}개 중 {skipped}개를 건너뛰었습니다",
            )
        )
    return found


def warnings(timing: Timing) -> list[Text]:
    found, noise = [], timing.noise
    if noise.too_noisy and not timing.failure:
        cause = Text(
            f"identical runs differed {noise.spread:.1f}-fold",
            f"같은 실행끼리 {noise.spread:.1f}배 차이",
        )
        if noise.spread < NOISY_SPREAD:
            cause = Text("runs had to wait for a core", "실행이 CPU를 기다림")
        found.append(
            Text(
                f"the machine is too noisy to tell ({cause.en}); try again later",
                f"측정이 흔들려 판단하기 어렵습니다({cause.ko}). 나중에 다시 재어 보세요",
            )
        )
    if timing.expect is Verdict.TLE and not timing.passes(strict=False):
        found.append(Text("it is declared TLE", "TLE로 선언된 풀이입니다"))
    elif timing.expect and not timing.passes(strict=False):
        found.append(Text("it should pass", "통과해야 하는 풀이입니다"))
    return found


def search_finding(search: Search) -> Text:
    effort = Text(
        f" (inputs tried: {search.tried}, in {search.seconds:.1f} s, seed {search.seed})",
        f" (입력 {search.tried}개 시도, {search.seconds:.1f} s, 시드 {search.seed})",
    )
    if not search.found or not search.rival:
        return (
            Text("found nothing slower than the tests", "더 느린 입력을 찾지 못했습니다") + effort
        )
    if search.found.series.failure:
        return Text("found an input on which it fails", "실패하는 입력을 찾았습니다") + effort
    taken, rival = figures(search.found.series)[0], duration(search.rival.best)
    return (
        Text(
            f"found an input that takes {taken}, against {rival} for {search.rival.name}",
            f"{taken} 걸리는 입력을 찾았습니다. {search.rival.name}에서는 {rival}입니다",
        )
        + effort
    )


def keeping(saved_as: str) -> Text:
    if saved_as:
        return Text(f"saved as test {saved_as}", f"{saved_as} 테스트로 저장했습니다")
    return Text(
        "--save adds it to the problem's tests", "--save로 문제의 테스트에 넣을 수 있습니다"
    )


def recommendation(advice: Advice) -> list[Text]:
    """The conclusion first, then its grounds."""
    now = format_duration(advice.current)
    if advice.least is None:
        return [
            Text(
                "No limit can be recommended: no solution that should pass was timed in full.",
                "통과해야 하는 풀이를 끝까지 재지 못해 제한을 추천할 수 없습니다.",
            )
        ]
    least = duration(advice.least)
    grounds = Text(
        f"All that should pass are within a limit of {least} or more.",
        f"제한이 {least} 이상이면 통과해야 하는 풀이가 모두 여유 있게 통과합니다.",
    )
    if not advice.least:
        grounds = Text(
            "All that should pass do so on their language's allowance alone.",
            "통과해야 하는 풀이는 모두 언어별 추가 시간만으로 통과합니다.",
        )
    if advice.recommended is None:
        conclusion = Text(
            "No limit separates the solutions that should pass from those that should not.",
            "통과해야 하는 풀이와 통과하면 안 되는 풀이를 가르는 제한이 없습니다.",
        )
    elif advice.recommended == advice.current:
        conclusion = Text(
            f"Recommended limit for this machine: {now}, as it is.",
            f"이 컴퓨터에 맞는 제한: {now} (지금 그대로)",
        )
    else:
        better = format_duration(advice.recommended)
        conclusion = Text(
            f"Recommended limit for this machine: {better}, in place of {now}.",
            f"이 컴퓨터에 맞는 제한: {better} (지금은 {now})",
        )
    found = [conclusion, grounds, _upper_ground(advice.most)]
    if advice.recommended and not advice.comfortable:
        found.append(
            Text(
                "The gap is narrow, so noise may change verdicts. Larger tests would widen it.",
                "차이가 작아 판정이 흔들릴 수 있습니다. 더 큰 테스트를 넣으면 차이가 벌어집니다.",
            )
        )
    return found


def _upper_ground(most: float | None) -> Text:
    if most is None:
        return Text(
            "No solution that is declared TLE was timed, so nothing bounds it from above.",
            "시간을 잰 TLE 풀이가 없어 위쪽 한계는 알 수 없습니다.",
        )
    if not most:
        return Text(
            "One that should not pass does so on its language's allowance alone.",
            "통과하면 안 되는 풀이가 언어별 추가 시간만으로 통과합니다.",
        )
    return Text(
        f"All that should not pass are over any limit below {duration(most)}.",
        f"제한이 {duration(most)}보다 짧으면 통과하면 안 되는 풀이가 모두 제한을 넘깁니다.",
    )


def rough_duration(seconds: float) -> Text:
    if seconds > 1000 * _LONG_TIMES[0][0]:
        return Text("more than 1000 years", "1000년 이상")
    for length, unit in _LONG_TIMES:
        if seconds >= 2 * length:
            return Text(f"{rough(seconds / length):g} ", f"{rough(seconds / length):g}") + unit
    return Text(duration(rough(seconds)))


def rough(number: float) -> float:
    """To two digits, which is all that a prediction is good for. An integer stays one."""
    return round(number, 1 - math.floor(math.log10(number)))
