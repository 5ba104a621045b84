"""Timings as the terminal shows them."""

import unicodedata

from click import style

from judge.model.limits import format_duration, format_size
from judge.model.text import Locale, Text
from judge.model.verdict import Verdict
from judge.reports.layout import bold, clip, dim, indented, labelled, pad, table, width
from judge.reports.terminal import (
    INPUT,
    NOTE,
    compile_error_lines,
    excerpt_lines,
    failure_lines,
    verdict_label,
)
from judge.reports.timing import growth_wording, wording
from judge.reports.timing.plots import bar, growth_plot
from judge.timing.model import Advice, Compliance, Search, Timing
from judge.timing.repeats import MOST_REPEATED

_COLOURS = {Compliance.WITHIN: "green", Compliance.BORDERLINE: "yellow", Compliance.OVER: "red"}
_LONGEST_NAME, _LONGEST_BAR = 24, 20
_ROOM = 73  # of 80 columns, less the indent, two gaps and the limit's line
_WARNING = Text("warning", "경고")
_MEMORY = Text("peak memory", "최대 메모리")
_TEST_COLUMNS = (
    Text("test", "테스트"),
    Text("runs", "횟수"),
    Text("best", "최소"),
    Text("median", "중앙값"),
    Text("worst", "최대"),
    Text("of limit", "제한 대비"),
)
_GAP_COLUMNS = (
    Text("language", "언어"),
    Text("limit", "제한"),
    Text("slowest to pass", "통과할 풀이 중 최대"),
    Text("fastest not to", "막을 풀이 중 최소"),
    Text("gap", "차이"),
)


def timing_lines(timing: Timing, locale: Locale, verbose: bool = False) -> list[str]:
    if timing.verdict is Verdict.CE:
        body = compile_error_lines(timing.compiler_output, timing.message, locale)
    elif timing.failure:
        body = failure_lines(timing.failure, locale)
    elif timing.slowest:
        body = [wording.summary(timing).pick(locale), *_test_rows(timing, locale, verbose)]
    else:
        body = timing.message.pick(locale).splitlines()
    body += [dim(f"{NOTE.pick(locale)}: {it.pick(locale)}") for it in wording.notes(timing)]
    warning = style(f"{_WARNING.pick(locale)}:", fg="yellow", bold=True)
    body += [f"{warning} {it.pick(locale)}" for it in wording.warnings(timing)]
    if growth := timing.growth:
        findings = [it.pick(locale) for it in growth_wording.findings(timing, growth)]
        plot = growth_plot(growth, timing.limits.time, locale) if growth.points[1:] else []
        body += ["", bold(growth_wording.title(growth).pick(locale)), *indented(findings + plot)]
    if timing.search:
        body += ["", *_search_lines(timing.search, locale)]
    return [_headline(timing, locale), *indented(body)]


def advice_lines(advice: Advice, locale: Locale) -> list[str]:
    rows = [[dim(column.pick(locale)) for column in _GAP_COLUMNS]]
    for gap in advice.languages:
        sides = (wording.extreme(side) for side in (gap.passing, gap.failing))
        rows.append([gap.language, format_duration(gap.limit), *sides, wording.gap_ratio(gap)])
    conclusion, *grounds = (it.pick(locale) for it in wording.recommendation(advice))
    return [*table(rows, right=range(1, 5)), "", bold(conclusion), *indented(grounds)]


def _headline(timing: Timing, locale: Locale) -> str:
    label = verdict_label(timing.verdict, locale)
    if timing.compliance and not timing.failure:
        words = wording.LABELS[timing.compliance].pick(locale)
        label = style(words, fg=_COLOURS[timing.compliance], bold=True)
    facts = f"{timing.problem}, {timing.language}"
    if timing.expect:
        facts += Text(f", declared {timing.expect}", f", {timing.expect}로 선언됨").pick(locale)
    return f"{label}  {timing.submission}  {dim(f'({facts})')}"


def _test_rows(timing: Timing, locale: Locale, verbose: bool) -> list[str]:
    """The slowest tests; for a problem's own solutions, which are many, only the very slowest."""
    limit, memory = timing.limits.time, timing.limits.memory
    ranked = sorted(
        timing.timed, key=lambda it: (it is not timing.slowest, len(it.runs) == 1, -it.median)
    )
    shown = timing.timed if verbose else ranked[: 1 if timing.expect else MOST_REPEATED]
    scale = max(limit, *(test.worst for test in shown))
    titles = [dim(column.pick(locale)) for column in _TEST_COLUMNS]
    figures = table(
        [
            titles[:-1],
            *([_short(it.name), str(len(it.runs)), *wording.figures(it)] for it in shown),
        ],
        right=range(1, 5),
    )
    label, used = _MEMORY.pick(locale), f"{format_size(timing.memory)} / {format_size(memory)}"
    left = max(width(figures[0]), width(f"{label}  {used}"))
    figures.append(label + pad(used, left - width(label), right=True))
    shares = [wording.share(test.worst, limit) for test in shown]
    shares = [titles[-1], *shares, wording.share(timing.memory, memory)]
    length = min(_LONGEST_BAR, max(_ROOM - left - max(map(width, shares)), 1))
    bars = [bar(test.best, test.worst, limit, scale, length) for test in shown]
    bars = ["", *bars, bar(timing.memory, timing.memory, memory, memory, length)]
    return table(list(zip(figures, bars, shares, strict=True)), right=[2])


def _short(name: str) -> str:
    """Tests in one folder differ at the end of their names."""
    return clip(unicodedata.normalize("NFC", name)[::-1], _LONGEST_NAME)[::-1]


def _search_lines(search: Search, locale: Locale) -> list[str]:
    body = [wording.search_finding(search).pick(locale)]
    if found := search.found:
        body += labelled(
            [
                (Text("made from", "만든 방법").pick(locale), [found.origin]),
                (INPUT.pick(locale), excerpt_lines(found.excerpt, locale)),
            ]
        )
        body.append(dim(wording.keeping(found.saved_as).pick(locale)))
    return [bold(Text("Search", "탐색").pick(locale)), *indented(body)]
