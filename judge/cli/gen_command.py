"""judge gen"""

from pathlib import Path

import click

from judge.cli import options
from judge.cli.console import Console
from judge.cli.saving import check_writable
from judge.cli.searching import new_seed, seed_option
from judge.cli.status import Status
from judge.formats.catalog import find_problem
from judge.grading.workshop import Workshop
from judge.model.problem import Problem
from judge.model.text import Text, printable, printable_bytes
from judge.search.generating import TestFiles, files_for, random_inputs, write_tests

MOST_INPUTS = 100_000

_NO_ANSWERS = Text(
    "the problem has no `reference`, so only inputs were written",
    "문제에 `reference`가 없어 입력만 저장했습니다",
)


def _fixed_values(
    context: click.Context, parameter: click.Parameter, settings: tuple[str, ...]
) -> dict[str, str]:
    fixed: dict[str, str] = {}
    for setting in settings:
        name, _, value = map(str.strip, setting.partition("="))
        if not (name and value):
            raise click.BadParameter(f"write {setting!r} as NAME=VALUE, like N=1000 or N=1..10")
        if fixed.setdefault(name, value) != value:
            raise click.BadParameter(f"{name!r} is set twice")
    return fixed


@click.command()
@options.problem_argument
@seed_option()
@click.option(
    "--count",
    metavar="N",
    type=click.IntRange(1, MOST_INPUTS),
    default=1,
    help="How many tests to write. Needs --out.",
)
@click.option(
    "--set",
    "fixed",
    metavar="NAME=VALUE",
    multiple=True,
    callback=_fixed_values,
    help="Hold a value to a number or a range, such as N=1000 or A=1..9. Repeatable.",
)
@click.option("--out", metavar="DIR", type=options.FOLDER, help="Write NAME.in and NAME.out here.")
@click.option("--force", is_flag=True, help="Overwrite files of the same names.")
@options.running_options
def command(
    invocation: options.Invocation,
    problem_name: str,
    seed: int | None,
    count: int,
    fixed: dict[str, str],
    out: Path | None,
    force: bool,
) -> Status:
    """Print a random input for PROBLEM, or write random tests with the reference's answers."""
    if count > 1 and not out:
        raise click.UsageError("only one input can be printed; with --count, add --out DIR")
    settings, console = invocation.start()
    problem = find_problem(problem_name, settings)
    if out and out.resolve().is_relative_to(problem.folder):
        check_writable(problem, settings)
    if seed is None:
        seed = new_seed()
        console.remark(Text(f"seed {seed}", f"시드 {seed}").pick(console.locale))
    about = {"problem": problem.id, "seed": seed}
    tests = files_for(out, seed, count, force) if out else []
    with options.open_session(settings, console) as session:
        workshop = Workshop(session, problem)
        inputs = random_inputs(workshop, seed, count, fixed)
        if out:
            written = write_tests(workshop, tests, inputs, console.progress)
            _report(console, problem, written, count)
            console.json(about | {"tests": [_files_json(test, problem) for test in written]})
        elif console.as_json:
            console.json(about | {"input": printable_bytes(next(inputs))})
        else:
            console.raw(next(inputs))
    return Status.OK


def _report(console: Console, problem: Problem, written: list[TestFiles], wanted: int) -> None:
    count, folder = len(written), written[0].input.parent
    names = written[0].name + (f" … {written[-1].name}" if written[1:] else "")
    summary = Text(
        f"Wrote {count} test{'s' * (count > 1)} to {folder}: {names}",
        f"{folder}에 테스트 {count}개를 저장했습니다: {names}",
    )
    console.lines([printable(summary.pick(console.locale))])
    if count < wanted:
        shortfall = Text(
            f"only {count} distinct input{'s' * (count > 1)} turned up, of the {wanted} asked for",
            f"요청한 {wanted}개 중 서로 다른 입력을 {count}개만 찾았습니다",
        )
        console.warn(shortfall.pick(console.locale))
    if not problem.reference and not problem.is_dialogue:
        console.warn(_NO_ANSWERS.pick(console.locale))


def _files_json(test: TestFiles, problem: Problem) -> dict[str, str | None]:
    return {
        "name": test.name,
        "input_file": printable(str(test.input)),
        "answer_file": printable(str(test.answer)) if test.answer.exists() else None,
    }
