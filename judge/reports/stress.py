"""What `judge stress` shows: a failing input, with the right output and the program's."""

from msgspec import Struct

from judge.grading.jobs import hints
from judge.languages.source import Source
from judge.model.text import Locale, Text, printable_bytes
from judge.model.verdict import Verdict
from judge.reports import json_report, terminal
from judge.reports.layout import bold, clip, coloured, dim, indented, labelled
from judge.search.stress import Counterexample, StressResult

SHOWN_LINES = 20
SHOWN_COLUMNS = 200

_NONE_FOUND = Text("No failure found", "반례를 찾지 못했습니다")
_EMPTY = Text("(empty)", "(없음)")
_RAN_OUT = Text(", and no new one turned up", ", 새로운 입력은 더 나오지 않았습니다")
_NOT_MINIMAL = Text("a smaller input may fail too", "더 작은 입력에서도 실패할 수 있습니다")
_CUT = Text(
    "only the start is shown; --json has the rest",
    "앞부분만 표시했습니다. 전체는 --json으로 보세요",
)


class Finding(Struct, frozen=True):
    """One submission's stress test."""

    problem: str
    submission: str
    source: Source
    seed: int
    result: StressResult
    fault: str = ""  # of the problem's own programs
    saved: str | None = None  # the test that now holds the input

    @property
    def verdict(self) -> Verdict | None:
        if self.fault:
            return Verdict.JE
        if self.result.compile_error is not None:
            return Verdict.CE
        return self.result.counterexample.verdict if self.result.counterexample else None

    @property
    def message(self) -> Text:
        if self.result.compile_error:
            return hints.for_compile_error(self.result.compile_error)
        found = self.result.counterexample
        return found.message if found else Text(self.fault)


def stress_lines(finding: Finding, locale: Locale) -> list[str]:
    verdict, result, notes = finding.verdict, finding.result, list(finding.source.notes)
    if found := result.counterexample:
        body = [_effort(finding).pick(locale), "", *counterexample_lines(found, locale)]
        notes += [] if found.minimal else [_NOT_MINIMAL]
        notes += [_CUT] if any(map(_is_cut, (found.input, found.expected, found.output))) else []
    elif result.compile_error is not None:
        body = terminal.compile_error_lines(result.compile_error, finding.message, locale)
    else:
        body = finding.fault.splitlines() or [_effort(finding).pick(locale)]
    body += [dim(f"{terminal.NOTE.pick(locale)}: {note.pick(locale)}") for note in notes]
    if name := finding.saved:
        saved = Text(
            f"It is in the tests as {bold(name)}.", f"{bold(name)} 테스트에 들어 있습니다."
        )
        body += ["", saved.pick(locale)]
    headline = (
        terminal.verdict_label(verdict, locale)
        if verdict
        else coloured(Verdict.AC, _NONE_FOUND.pick(locale)),
        finding.submission,
        dim(f"({finding.problem}, {finding.source.language.id})"),
    )
    return ["  ".join(headline), *indented(body)]


def counterexample_lines(found: Counterexample, locale: Locale) -> list[str]:
    blocks = [
        (terminal.INPUT, _shown(found.input, locale)),
        (terminal.EXPECTED, _shown(found.expected, locale)),
        (terminal.GOT, _shown(found.output, locale)),
        (terminal.STDERR, terminal.stderr_lines(found.result.stderr)),
        (terminal.HINT, found.result.hint.pick(locale).splitlines()),
    ]
    details = labelled([(label.pick(locale), lines) for label, lines in blocks])
    return [*found.message.pick(locale).splitlines(), *indented(details)]


def stress_json(finding: Finding, locale: Locale) -> json_report.Json:
    result, found = finding.result, finding.result.counterexample
    return {
        "problem": finding.problem,
        "submission": finding.submission,
        "language": finding.source.language.id,
        "verdict": finding.verdict,
        "message": finding.message.pick(locale),
        "compiler_output": result.compile_error or "",
        "notes": [note.pick(locale) for note in finding.source.notes],
        "seed": finding.seed,
        "tried": result.tried,
        "exhausted": result.exhausted,
        "counterexample": counterexample_json(found, locale) if found else None,
        "saved_as": finding.saved,
    }


def counterexample_json(found: Counterexample, locale: Locale) -> json_report.Json:
    return {
        "input": printable_bytes(found.input),
        "expected": printable_bytes(found.expected),
        "output": printable_bytes(found.output.replace(b"\r\n", b"\n")),
        "verdict": found.verdict,
        "hint": found.result.hint.pick(locale),
        "stderr": found.result.stderr,
        "minimal": found.minimal,
    }


def _effort(finding: Finding) -> Text:
    tried, seed = finding.result.tried, finding.seed
    effort = Text(
        f"tried {tried} input{'s' * (tried != 1)} with seed {seed}",
        f"시드 {seed}, 입력 {tried}개 시험",
    )
    return effort + _RAN_OUT if finding.result.exhausted else effort


def _first_lines(data: bytes) -> list[bytes]:
    """One more than is shown, where there are more."""
    return data.removesuffix(b"\n").split(b"\n", SHOWN_LINES) if data else []


def _is_cut(data: bytes) -> bool:
    lines = _first_lines(data)
    return len(lines) > SHOWN_LINES or any(_line(line).endswith("…") for line in lines)


def _line(line: bytes) -> str:
    return clip(printable_bytes(line[: 8 * SHOWN_COLUMNS].removesuffix(b"\r")), SHOWN_COLUMNS)


def _shown(data: bytes, locale: Locale) -> list[str]:
    lines = _first_lines(data)
    more = [dim("…")] if len(lines) > SHOWN_LINES else []
    return [*map(_line, lines[:SHOWN_LINES]), *more] or [dim(_EMPTY.pick(locale))]
