"""A problem's statement, limits and samples."""

import io
from pathlib import Path

from judge.files.encoding import decode
from judge.grading.jobs import hints
from judge.model.limits import format_duration, format_size
from judge.model.problem import Problem, WrittenTest
from judge.model.text import Locale, Text, printable, printable_bytes
from judge.reports.json_report import Json, limits_json
from judge.reports.layout import bold, dim, indented

_LONGEST_SAMPLE = 1 << 16
_INTERACTIVE = Text(
    "Interactive: flush the output after every line.", "인터랙티브: 줄마다 출력 버퍼를 비우세요."
)
_ALLOWANCES = Text(" (more for slower languages)", " (언어에 따라 추가 시간과 메모리가 있습니다)")


def statement_lines(problem: Problem, locale: Locale, columns: int) -> list[str]:
    time, memory = format_duration(problem.limits.time), format_size(problem.limits.memory)
    limits = Text(f"time {time}, memory {memory}", f"시간 제한 {time}, 메모리 제한 {memory}")
    if problem.time_rule:
        factor = f"{problem.time_rule.multiplier:g}"
        limits = Text(
            f"time {factor} times that of the slowest solution, memory {memory}",
            f"시간 제한은 가장 느린 풀이의 {factor}배, 메모리 제한 {memory}",
        )
    limits += _ALLOWANCES if problem.limits.allowances else Text()
    lines = [f"{bold(printable(problem.title.pick(locale)))}  {dim(printable(problem.id))}"]
    lines += [limits.pick(locale), *(note.pick(locale) for note in _remarks(problem))]
    lines += ["", *_rendered(problem.statement.pick(locale), columns)]
    for number, sample in enumerate(_shown_samples(problem), 1):
        for heading, content in (
            (Text("Sample input", "예제 입력"), sample.input),
            (Text("Sample output", "예제 출력"), sample.answer),
        ):
            if content is not None:
                lines += ["", bold(f"{heading.pick(locale)} {number}")]
                lines += indented(sample_text(content).splitlines())
    return lines + (["", dim(printable(problem.source))] if problem.source else [])


def _remarks(problem: Problem) -> list[Text]:
    io = [hints.for_file_io(problem.io)] if problem.io.input or problem.io.output else []
    return [*io, *([_INTERACTIVE] if problem.interactor else []), *problem.notes]


def _shown_samples(problem: Problem) -> tuple[WrittenTest, ...]:
    return problem.samples if problem.shown_samples is None else problem.shown_samples


def summary_json(problem: Problem, locale: Locale) -> Json:
    return {
        "id": problem.id,
        "title": problem.title.pick(locale),
        "aliases": problem.aliases,
        "limits": limits_json(problem.limits) | ({"time_ms": None} if problem.time_rule else {}),
    }


def statement_json(problem: Problem, locale: Locale) -> Json:
    samples = [
        {
            "input": sample_text(sample.input),
            "output": None if sample.answer is None else sample_text(sample.answer),
        }
        for sample in _shown_samples(problem)
    ]
    details = {"statement": problem.statement.pick(locale), "source": problem.source}
    return summary_json(problem, locale) | details | {"samples": samples}


def sample_text(content: bytes | Path) -> str:
    if isinstance(content, Path):
        with content.open("rb") as file:
            content = file.read(_LONGEST_SAMPLE)
    try:
        return printable(decode(content)[0].replace("\r\n", "\n"))
    except ValueError:
        return printable_bytes(content)


def _rendered(markdown: str, columns: int) -> list[str]:
    from rich.console import Console
    from rich.markdown import Markdown

    page = io.StringIO()
    console = Console(
        file=page, width=min(columns, 100), force_terminal=True, color_system="standard"
    )
    console.print(Markdown(printable(markdown), hyperlinks=False))
    return [line.rstrip() for line in page.getvalue().splitlines()]
