"""Gradescope's results.json. Students see the summary and the samples, and staff see it all."""

from collections.abc import Iterable, Sequence

from click import unstyle

from judge.model.limits import format_duration
from judge.model.result import Confinement, Result, TestResult
from judge.model.text import Locale, Text, printable
from judge.model.verdict import Verdict
from judge.reports.json_report import Json
from judge.reports.layout import points
from judge.reports.terminal import (
    compile_error_lines,
    failure_lines,
    result_lines,
    usage_line,
    verdict_label,
)

_NOT_GRADED = Text(
    "NOT GRADED: the judge failed, through no fault of your program. "
    "The 0 is not your mark; tell the course staff.",
    "채점되지 않음: 프로그램의 잘못이 아니라 채점기의 오류입니다. "
    "0점은 실제 점수가 아니니 담당자에게 알려 주세요.",
)
_WITHHELD = Text(
    "On this server, messages from the compiler and from your program are shown to staff only.",
    "이 서버에서는 컴파일러와 프로그램이 출력한 내용을 담당자에게만 보여 줍니다.",
)
_FOR_STAFF = Text("Full report", "전체 결과")
_CONFINEMENT = Text("WARNING: confinement is incomplete", "경고: 격리가 완전하지 않습니다")


def graded(result: Result, notes: Sequence[Text], guards: Confinement, locale: Locale) -> Json:
    """``notes`` are those about the source. The result's own may name hidden tests."""
    report = _plain(result_lines(result, locale, verbose=True))
    warnings = [_entry(_CONFINEMENT.pick(locale), False, guards.warning)] if guards.gaps else []
    if result.score is None:
        return not_graded(report, locale, warnings)
    # A program that can read the hidden tests could print them while it runs on a sample.
    may_quote = guards.isolated
    tests = [*warnings, _entry(_FOR_STAFF.pick(locale), result.verdict is Verdict.AC, report)]
    for test in result.tests:
        if test.verdict is not Verdict.SKIPPED:
            quoting = may_quote or not test.sample
            output = _plain(_test_lines(test, result, quoting, locale))
            tests.append(_entry(test.name, not test.failed, output, visible=test.sample))
    lines = _summary(result, locale) + [note.pick(locale) for note in notes]
    is_unbuilt = result.verdict is Verdict.CE
    if is_unbuilt and may_quote:
        lines += ["", *compile_error_lines(result.compiler_output, result.message, locale)]
    elif not may_quote and (is_unbuilt or any(it.sample and it.failed for it in result.tests)):
        lines.append(_WITHHELD.pick(locale))
    return _document(result.verdict, result.score, _plain(lines), tests)


def refused(verdict: Verdict, reason: Text, locale: Locale) -> Json:
    """For a submission that holds no one program to grade."""
    return _document(verdict, 0, _plain([verdict_label(verdict, locale), reason.pick(locale)]), [])


def not_graded(cause: str, locale: Locale, warnings: Sequence[Json] = ()) -> Json:
    """Gradescope demands a score, so the words must say that it is not one."""
    tests = [*warnings, _entry(Verdict.JE.label.pick(locale), False, printable(cause))]
    return _document(Verdict.JE, 0, _NOT_GRADED.pick(locale), tests)


def _summary(result: Result, locale: Locale) -> list[str]:
    score = points(result.score, result.max_score)
    lines = [f"{verdict_label(result.verdict, locale)}  {score}  {result.submission}"]
    if result.verdict is Verdict.CE:
        return lines
    for sample, name in (
        (True, Text("samples", "예제")),
        (False, Text("hidden tests", "비공개 테스트")),
    ):
        if verdicts := [test.verdict for test in result.tests if test.sample == sample]:
            passed, total = verdicts.count(Verdict.AC), len(verdicts)
            count = Text(f": {passed} of {total} passed", f": {total}개 중 {passed}개 통과")
            lines.append((name + count).pick(locale))
    return lines + [f"{it.name}: {points(it.score, it.max_score)}" for it in result.groups]


def _test_lines(test: TestResult, result: Result, quoting: bool, locale: Locale) -> list[str]:
    lines = [verdict_label(test.verdict, locale)]
    if result.limits:
        lines.append(usage_line(format_duration(test.time), test.memory, result.limits, locale))
    if test.failed and quoting:
        lines += failure_lines(test, locale)
    return lines


def _entry(name: str, passed: bool, output: str, visible: bool = False) -> Json:
    return {
        "name": name,
        "name_format": "text",
        "status": "passed" if passed else "failed",
        "output": output,
        "output_format": "text",
        "visibility": "visible" if visible else "hidden",
    }


def _document(verdict: Verdict, score: float, output: str, tests: list[Json]) -> Json:
    return {
        "score": score,
        "output": output,
        "output_format": "text",
        "stdout_visibility": "hidden",
        "extra_data": {"verdict": verdict},
        "tests": tests,
    }


def _plain(lines: Iterable[str]) -> str:
    return unstyle("\n".join(lines)).rstrip()
