"""A grade, as the terminal shows it: a few lines, and one failure in full."""

from collections.abc import Sequence

from judge.model.limits import Limits, format_duration, format_size
from judge.model.result import Excerpt, Remark, Result, TestResult
from judge.model.text import Locale, Text
from judge.model.verdict import Verdict
from judge.reports.layout import (
    bold,
    clip,
    coloured,
    dim,
    indented,
    labelled,
    points,
    table,
    visible_whitespace,
)

MOST_OTHER_FAILURES = 4
COMPILER_LINES = 20
STDERR_LINES = 8
TRANSCRIPT_LINES = 12

INPUT = Text("input", "입력")
EXPECTED = Text("expected", "정답")
GOT = Text("got", "출력")
TALK = Text("talk", "대화")
STDERR = Text("stderr", "오류 출력")
HINT = Text("hint", "도움말")
NOTE = Text("note", "참고")
_END = Text("(end of output)", "(출력 끝)")
_EMPTY = Text("(empty)", "(없음)")


def result_lines(result: Result, locale: Locale, verbose: bool = False) -> list[str]:
    body = _figures(result, locale)
    if result.groups and result.verdict is not Verdict.CE:
        rows = [[group.name, points(group.score, group.max_score)] for group in result.groups]
        body += table(rows, right=[1])
    body += [dim(f"{NOTE.pick(locale)}: {note.pick(locale)}") for note in result.notes]
    if verbose and result.verdict is not Verdict.CE and result.tests:
        body += ["", *_test_rows(result.tests, locale)]
    if result.verdict is Verdict.CE:
        body += compile_error_lines(result.compiler_output, result.message, locale)
    elif failure := result.first_failure:
        body += ["", *failure_lines(failure, locale)]
        body += [] if verbose else _other_failures(result, failure, locale)
    else:
        body += result.message.pick(locale).splitlines()
    headline = (
        verdict_label(result.verdict, locale),
        bold(points(result.score, result.max_score)),
        result.submission,
        dim(f"({result.problem}, {result.language})"),
    )
    return ["  ".join(headline), *indented(body)]


def verdict_label(verdict: Verdict, locale: Locale) -> str:
    return coloured(verdict, f"{verdict.value} {verdict.label.pick(locale)}")


def usage_line(time: str, memory: int, limits: Limits, locale: Locale) -> str:
    time_limit, memory_limit = format_duration(limits.time), format_size(limits.memory)
    return Text(
        f"time {time} of {time_limit}, memory {format_size(memory)} of {memory_limit}",
        f"시간 {time} / {time_limit}, 메모리 {format_size(memory)} / {memory_limit}",
    ).pick(locale)


def compile_error_lines(output: str, hint: Text, locale: Locale) -> list[str]:
    lines = [clip(line, 200) for line in output.splitlines()]
    shown = lines[:COMPILER_LINES] + ([dim("…")] if len(lines) > COMPILER_LINES else [])
    return shown + ([f"{dim(HINT.pick(locale))}  {hint.pick(locale)}"] if hint else [])


def failure_lines(test: TestResult, locale: Locale) -> list[str]:
    blocks = [(INPUT, excerpt_lines(test.input, locale) if test.input else [])]
    if difference := test.difference:
        blocks += [
            (EXPECTED, _context(difference.expected, difference.expected_line, Verdict.AC, locale)),
            (GOT, _context(difference.actual, difference.actual_line, Verdict.WA, locale)),
        ]
    blocks += [(TALK, _transcript_lines(test.transcript))]
    blocks += [(STDERR, stderr_lines(test.stderr)), (HINT, test.hint.pick(locale).splitlines())]
    summary, *rest = test.message.pick(locale).splitlines() or [""]
    details = labelled([(label.pick(locale), lines) for label, lines in blocks])
    return [f"{bold(test.name)}: {summary}", *indented(rest + details)]


def excerpt_lines(excerpt: Excerpt, locale: Locale) -> list[str]:
    return [*excerpt.lines, *([dim("…")] if excerpt.more else [])] or [dim(_EMPTY.pick(locale))]


def stderr_lines(stderr: str) -> list[str]:
    lines = [clip(line, 120) for line in stderr.strip("\n").splitlines()]
    half = STDERR_LINES // 2
    return lines if len(lines) <= STDERR_LINES + 1 else [*lines[:half], dim("…"), *lines[-half:]]


def _transcript_lines(transcript: Sequence[Remark]) -> list[str]:
    lines = [clip(str(remark), 100) for remark in transcript[-TRANSCRIPT_LINES:]]
    return [dim("…"), *lines] if len(transcript) > TRANSCRIPT_LINES else lines


def _context(excerpt: Excerpt, pointed: int, colour: Verdict, locale: Locale) -> list[str]:
    lines = dict(enumerate(map(visible_whitespace, excerpt.lines), excerpt.first_line))
    lines.setdefault(pointed, dim(_END.pick(locale)))
    digits = len(str(max(lines)))
    return [
        f"{coloured(colour, '>') if n == pointed else ' '} {dim(f'{n:>{digits}} |')} {line}"
        for n, line in lines.items()
    ]


def _figures(result: Result, locale: Locale) -> list[str]:
    run = [test for test in result.tests if test.verdict is not Verdict.SKIPPED]
    if not run or not result.limits:
        return []
    passed, total = sum(test.verdict is Verdict.AC for test in run), len(result.tests)
    count = Text(f"{passed} of {total} tests passed", f"테스트 {total}개 중 {passed}개 통과")
    if skipped := total - len(run):
        count += Text(f", {skipped} skipped", f", {skipped}개 건너뜀")
    slowest, memory = max(run, key=lambda test: test.time), max(test.memory for test in run)
    return [f"{count.pick(locale)}; {usage_line(_time(slowest), memory, result.limits, locale)}"]


def _time(test: TestResult) -> str:
    return (">" if test.stopped else "") + format_duration(test.time)


def _other_failures(result: Result, shown: TestResult, locale: Locale) -> list[str]:
    others = [test for test in result.tests if test.failed and test is not shown]
    rows = [
        [coloured(test.verdict), test.name, dim(_brief(test, locale))]
        for test in others[:MOST_OTHER_FAILURES]
    ]
    lines = ["", *table(rows)] if rows else []
    if more := len(others) - len(rows):
        words = Text(f"and {more} more; --verbose lists all", f"외 {more}개 (전체 목록: --verbose)")
        lines.append(dim(words.pick(locale)))
    return lines


def _test_rows(tests: Sequence[TestResult], locale: Locale) -> list[str]:
    rows = [
        [coloured(test.verdict), test.name]
        + (
            ["", "", ""]
            if test.verdict is Verdict.SKIPPED
            else [_time(test), format_size(test.memory), dim(_brief(test, locale))]
        )
        for test in tests
    ]
    return table(rows, right=[2, 3])


def _brief(test: TestResult, locale: Locale) -> str:
    return clip(test.message.pick(locale).partition("\n")[0], 50)
