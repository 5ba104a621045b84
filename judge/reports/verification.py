"""What `judge verify` found, for the terminal and as JSON."""

from collections.abc import Sequence
from itertools import takewhile

from click import style

from judge.authoring.findings import Finding, Severity
from judge.authoring.solutions import Graded, meets_expectation
from judge.authoring.verify import Verification
from judge.model.limits import format_duration
from judge.model.text import Locale, Text, printable
from judge.model.verdict import Verdict
from judge.reports.json_report import Json, result_json
from judge.reports.layout import bold, clip, coloured, dim, indented, table, width
from judge.reports.mutants import mutant_lines, mutation_json
from judge.reports.terminal import failure_lines

_RUN = 10  # tests between gaps in the matrix
_LONGEST_NAME = 36
_MARKS = {Verdict.AC: ".", Verdict.SKIPPED: "-"}
_SEVERITIES: dict[Severity, tuple[Text, str]] = {
    "error": (Text("error", "오류"), "red"),
    "warning": (Text("warning", "경고"), "yellow"),
}
_PASSED, _FAILED = Text("Verified", "검증 통과"), Text("Failed", "검증 실패")


def verification_lines(
    verification: Verification, locale: Locale, columns: int, verbose: bool = False
) -> list[str]:
    graded, tests = verification.graded, verification.tests
    body = _matrix(graded, locale, columns - 2) if graded else []
    if verbose:
        body += table([[dim(str(n)), printable(it)] for n, it in enumerate(tests, 1)], right=[0])
    if verification.mutants:
        body += ["", *mutant_lines(verification.mutants, locale, verbose)]
    for finding in verification.findings:
        body += ["", *finding_lines(finding, locale)]
    return [_headline(verification, locale), *indented(body)]


def finding_lines(finding: Finding, locale: Locale) -> list[str]:
    label, colour = _SEVERITIES[finding.severity]
    summary, *rest = finding.message.pick(locale).splitlines()
    rest += failure_lines(finding.failure, locale) if finding.failure else []
    return [f"{style(label.pick(locale) + ':', fg=colour, bold=True)} {summary}", *indented(rest)]


def _headline(verification: Verification, locale: Locale) -> str:
    severities = [finding.severity for finding in verification.findings]
    counts = [
        (len(verification.tests), Text("test", "테스트")),
        (len(verification.graded), Text("solution", "풀이")),
        *((severities.count(name), label) for name, (label, _) in _SEVERITIES.items()),
    ]
    figures = ", ".join(
        Text(f"{n} {noun.en}{'' if n == 1 else 's'}", f"{noun.ko} {n}개").pick(locale)
        for n, noun in counts
        if n
    )
    colour, word = (Verdict.AC, _PASSED) if verification.passed else (Verdict.WA, _FAILED)
    name = bold(printable(verification.problem))
    return f"{coloured(colour, word.pick(locale))}  {name}  {dim(figures)}"


def _matrix(graded: Sequence[Graded], locale: Locale, columns: int) -> list[str]:
    """A row for each solution and a character for each test, in as many bands as it takes."""
    labels = table([["", "", ""], *_labels(graded, min(_LONGEST_NAME, columns // 2))], right=[2])
    margin = max(map(width, labels))
    band = max((columns - margin - 1) // (_RUN + 1), 1) * _RUN
    total = len(graded[0].result.tests)
    lines = []
    for first in range(0, total, band):
        starts = range(first, min(first + band, total), _RUN)
        rows = [dim(" ".join(f"{start + 1:<{_RUN}}" for start in starts).rstrip())]
        for it in graded:
            marks = [_mark(test.verdict) for test in it.result.tests]
            rows.append(" ".join("".join(marks[start : start + _RUN]) for start in starts))
        lines += table(list(zip(labels, rows, strict=True)))
    seen = {test.verdict for it in graded for test in it.result.tests}
    key = (f"{_mark(it)} {dim(it.label.pick(locale))}" for it in Verdict if it in seen)
    return lines + _wrapped(list(key), columns)


def _labels(graded: Sequence[Graded], longest: int) -> list[list[str]]:
    names = [it.result.submission for it in graded]
    folders = zip(*(name.rstrip("/").split("/")[:-1] for name in names), strict=False)
    shared = sum(len(same[0]) + 1 for same in takewhile(lambda it: len(set(it)) == 1, folders))
    rows = []
    for name, (solution, result, _) in zip(names, graded, strict=True):
        slowest = max(result.tests, key=lambda test: test.time)
        time = (">" if slowest.stopped else "") + format_duration(slowest.time)
        verdict = coloured(result.verdict) + ("" if meets_expectation(solution, result) else "!")
        rows.append([clip(name[shared:], longest), verdict, dim(time) if slowest.time else ""])
    return rows


def _mark(verdict: Verdict) -> str:
    return coloured(verdict, _MARKS.get(verdict, verdict.value[0]), bold=verdict not in _MARKS)


def _wrapped(parts: list[str], columns: int) -> list[str]:
    lines = parts[:1]
    for part in parts[1:]:
        if width(joined := f"{lines[-1]}   {part}") <= columns:
            lines[-1] = joined
        else:
            lines.append(part)
    return lines


def verification_json(verification: Verification, locale: Locale) -> Json:
    return {
        "problem": printable(verification.problem),
        "passed": verification.passed,
        "tests": [printable(name) for name in verification.tests],
        "findings": [_finding_json(finding, locale) for finding in verification.findings],
        "solutions": [
            {
                "reference": is_reference,
                "expect": solution.expect,
                "as_expected": meets_expectation(solution, result),
                **result_json(result, locale),
            }
            for solution, result, is_reference in verification.graded
        ],
        "mutation": None if verification.mutants is None else mutation_json(verification.mutants),
    }


def _finding_json(finding: Finding, locale: Locale) -> Json:
    return {
        "severity": finding.severity,
        "check": finding.check,
        "message": finding.message.pick(locale),
        "test": finding.failure.name if finding.failure else None,
    }
