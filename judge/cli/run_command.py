"""judge run"""

import sys
from pathlib import Path

import click

from judge.cli import options
from judge.cli.status import Status
from judge.formats.catalog import find_problem
from judge.grading.attempt import read_submission
from judge.grading.tryout import try_out
from judge.model.errors import InputError
from judge.model.limits import GB, MB, format_size
from judge.model.text import Text, printable
from judge.reports.tryout import tryout_json, tryout_lines

LARGEST_INPUT = GB // 4

_TYPE_INPUT = Text(
    "Type the input, then Ctrl-D (on Windows, Ctrl-Z and Enter).",
    "입력을 적은 뒤 Ctrl-D를 누르세요 (윈도우에서는 Ctrl-Z, Enter).",
)


@click.command()
@options.problem_argument
@click.argument("file", type=options.EXISTING_PATH)
@click.option("--input", "input_file", type=options.EXISTING_FILE, help="Read this, not stdin.")
@options.language_option
@options.limit_options
@options.running_options
def command(
    invocation: options.Invocation,
    problem_name: str,
    file: Path,
    input_file: Path | None,
    language: str | None,
    time_limit: float | None,
    memory_limit: int | None,
) -> Status:
    """Run FILE on one input under PROBLEM's limits, and show its output beside the reference's."""
    settings, console = invocation.start([file])
    problem = find_problem(problem_name, settings)
    with options.open_session(settings, console, [file]) as session:
        workshop = options.open_workshop(session, problem, console, time_limit)
        source = read_submission(workshop, file, language)
        if not input_file and sys.stdin.isatty():
            console.remark(_TYPE_INPUT.pick(console.locale))
        copy = session.cache.draft()  # the input may be a pipe, which can be read only once
        _copy_input(input_file, copy)
        tryout = try_out(
            workshop, source, copy, workshop.problem.limits.overridden(time_limit, memory_limit)
        )
        notes = [note.pick(console.locale) for note in source.notes]
        console.lines([*tryout_lines(tryout, console.locale, console.columns), *notes])
        names = {"problem": problem.id, "submission": printable(str(file))}
        about = {"language": source.language.id, "notes": notes}
        console.json({"results": [names | about | tryout_json(tryout, console.locale)]})
    return options.status_of([tryout.verdict] if tryout.verdict else [])


def _copy_input(file: Path | None, copy: Path) -> None:
    with click.open_file(file or "-", "rb") as reader, copy.open("wb") as writer:
        while block := reader.read(MB):
            if writer.tell() + len(block) > LARGEST_INPUT:
                raise InputError(f"the input may be {format_size(LARGEST_INPUT)} at most")
            writer.write(block)
