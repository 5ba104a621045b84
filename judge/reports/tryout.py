"""What `judge run` shows: a program's output beside the reference's."""

from itertools import zip_longest
from pathlib import Path

from judge.grading.tryout import Tryout
from judge.model.limits import KB, MB, format_duration
from judge.model.text import Locale, Text, printable_bytes
from judge.model.verdict import Verdict
from judge.reports import json_report, terminal
from judge.reports.layout import clip, coloured, dim, labelled, table

SHOWN_BYTES = MB
SHOWN_LINES = 200

_HEADINGS = Text("output", "출력"), Text("reference", "정답")
_FINISHED = Text("Finished", "실행 완료")
_INVALID = Text(
    "this input is invalid, so it has no right answer: ", "올바르지 않은 입력이라 정답이 없습니다: "
)
_NO_ANSWER = Text(
    "the reference could not answer this input, which may be invalid: ",
    "정답 프로그램이 실패했습니다. 입력이 올바르지 않을 수 있습니다: ",
)


def tryout_lines(tryout: Tryout, locale: Locale, columns: int) -> list[str]:
    verdict, execution = tryout.verdict, tryout.execution
    label = terminal.verdict_label(verdict, locale) if verdict else _FINISHED.pick(locale)
    if not execution:
        return [label, *terminal.compile_error_lines(tryout.build.error or "", tryout.hint, locale)]

    outcome = execution.outcome
    usage = terminal.usage_line(format_duration(outcome.cpu), outcome.memory, tryout.limits, locale)
    trouble = _NO_ANSWER + Text(tryout.reference_trouble) if tryout.reference_trouble else Text()
    if tryout.invalid_input:
        trouble = _INVALID + Text(tryout.invalid_input)
    details = [
        (terminal.STDERR, terminal.stderr_lines(execution.stderr)),
        (terminal.HINT, tryout.hint.pick(locale).splitlines()),
        (terminal.NOTE, trouble.pick(locale).splitlines()),
    ]
    return [
        *_outputs(tryout, locale, columns),
        "",
        f"{label}  {usage}",
        *tryout.message.pick(locale).splitlines(),
        *labelled([(name.pick(locale), lines) for name, lines in details]),
    ]


def tryout_json(tryout: Tryout, locale: Locale) -> json_report.Json:
    execution = tryout.execution
    return {
        "verdict": tryout.verdict,
        "message": tryout.message.pick(locale),
        "hint": tryout.hint.pick(locale),
        "compiler_output": tryout.build.error or "",
        "output": _start_of(tryout.output) if tryout.output else None,
        "expected": _start_of(tryout.expected) if tryout.expected else None,
        "invalid_input": tryout.invalid_input or None,
        "stderr": execution.stderr if execution else "",
        "time_ms": json_report.milliseconds(execution.outcome.cpu) if execution else None,
        "memory_kb": execution.outcome.memory // KB if execution else None,
        "limits": json_report.limits_json(tryout.limits),
        "confinement": json_report.confinement_json(tryout.build.site.confinement),
    }


def _outputs(tryout: Tryout, locale: Locale, columns: int) -> list[str]:
    got = _lines(tryout.output)
    if not tryout.expected:
        return got
    room = max(columns // 2 - 3, 20)
    rows = [[dim(_HEADINGS[0].pick(locale)), " ", dim(_HEADINGS[1].pick(locale))]]
    for ours, theirs in zip_longest(got, _lines(tryout.expected), fillvalue=""):
        differs = tryout.verdict is not Verdict.AC and ours.rstrip() != theirs.rstrip()
        mark = coloured(Verdict.WA, "≠") if differs else dim("|")
        rows.append([clip(ours, room), mark, clip(theirs, room)])
    return table(rows)


def _lines(path: Path | None) -> list[str]:
    lines = _start_of(path).expandtabs(4).splitlines() if path else []
    return lines if len(lines) <= SHOWN_LINES else [*lines[:SHOWN_LINES], "…"]


def _start_of(path: Path) -> str:
    with path.open("rb") as file:
        text = printable_bytes(file.read(SHOWN_BYTES).replace(b"\r\n", b"\n"))
        return text + "…" if file.read(1) else text
