"""judge time"""

from collections.abc import Iterator
from pathlib import Path

import click
from msgspec.structs import replace

from judge.cli import options
from judge.cli.console import Console
from judge.cli.saving import check_saveable
from judge.cli.searching import FIXED_SEED, seconds_option, seed_option
from judge.cli.status import Status
from judge.formats.catalog import find_problem
from judge.grading.attempt import read_submission
from judge.model.errors import InputError
from judge.model.problem import Problem
from judge.model.text import Text
from judge.model.verdict import Verdict
from judge.reports.timing.json_report import advice_json, machine_json, timing_json
from judge.reports.timing.terminal import advice_lines, timing_lines
from judge.timing.examiner import Examiner, Request
from judge.timing.limit_check import advise, runnable_solutions, time_solutions
from judge.timing.machine import describe_machine
from judge.timing.model import Advice, Timing

_SEARCH_SECONDS = 10.0
_LEFT_OUT = Text(
    " is not timed: its language is not set up", ": 언어가 설정되어 있지 않아 측정하지 않습니다"
)


@click.command()
@options.problem_argument
@click.argument("files", metavar="[FILE...]", nargs=-1, type=options.EXISTING_PATH)
@click.option(
    "--runs",
    metavar="N",
    type=click.IntRange(1, 1000),
    default=5,
    help="How often to run each of the slowest tests. The default is 5.",
)
@click.option("--strict", is_flag=True, help="Exit 1 on borderline too.")
@click.option("--grow", metavar="VARIABLE", help="Scale this variable, and fit the growth.")
@click.option("--search", is_flag=True, help="Look for an input that is slower than any test.")
@seconds_option("How long to search, for each file. The default is 10.")
@click.option("--save", is_flag=True, help="Add what --search finds to the problem's tests.")
@seed_option("For the inputs of --grow and --search. The default is 1.", FIXED_SEED)
@click.option("--html", type=options.NEW_FILE, help="Also write a page with plots to this file.")
@click.option("-v", "--verbose", is_flag=True, help="List every test.")
@options.language_option
@options.limit_options
@options.running_options
def command(
    invocation: options.Invocation,
    problem_name: str,
    files: tuple[Path, ...],
    runs: int,
    strict: bool,
    grow: str | None,
    search: bool,
    seconds: float | None,
    save: bool,
    seed: int,
    html: Path | None,
    verbose: bool,
    language: str | None,
    time_limit: float | None,
    memory_limit: int | None,
) -> Status:
    """Say whether each FILE keeps to PROBLEM's time limit, and by how much.

    With no FILE, time the problem's own solutions, and recommend a limit.
    """
    if (save or seconds) and not search:
        raise click.UsageError(f"{'--save' if save else '--seconds'} needs --search")
    settings, console = invocation.start(files)
    problem = find_problem(problem_name, settings)
    if save:
        check_saveable(problem, settings)
    timings: list[Timing] = []
    status = Status.OK
    with options.open_session(settings, console, files) as session:
        workshop = options.open_workshop(session, problem, console, time_limit)
        limits = workshop.problem.limits.overridden(time_limit, memory_limit)
        request = Request(limits, runs, grow, (seconds or _SEARCH_SECONDS) * search, seed)
        examiner = Examiner(workshop, request, console.progress)
        for timing in _timings(examiner, files, language) if files else _own(examiner, console):
            try:
                timing = _saved(problem, timing) if save else timing
            except InputError as error:  # the finding is still worth showing
                console.error(str(error))
                status = Status.BAD_INPUT
            console.lines([""] * bool(timings) + timing_lines(timing, console.locale, verbose))
            timings.append(timing)
            status = max(status, _status(timing, strict))
        allowances = {it.id: it.allowance for it in session.languages}
    _conclude(console, timings, None if files else advise(timings, limits, allowances), html)
    return status


def _timings(examiner: Examiner, files: tuple[Path, ...], language: str | None) -> Iterator[Timing]:
    named = [(read_submission(examiner.workshop, file, language), str(file)) for file in files]
    return (examiner.examine(source, name) for source, name in named)


def _own(examiner: Examiner, console: Console) -> Iterator[Timing]:
    solutions, left_out = runnable_solutions(examiner.workshop)
    for solution in left_out:
        console.warn((Text(solution.program.name) + _LEFT_OUT).pick(console.locale))
    return time_solutions(examiner, solutions)


def _saved(problem: Problem, timing: Timing) -> Timing:
    from judge.formats.native.editing import add_test

    if not timing.search or not (found := timing.search.found):
        return timing
    found = replace(found, saved_as=add_test(problem, "slow", found.data))
    return replace(timing, search=replace(timing.search, found=found))


def _status(timing: Timing, strict: bool) -> Status:
    if timing.verdict is Verdict.JE:
        return Status.JUDGE_ERROR
    return Status.OK if timing.passes(strict) else Status.FAILED


def _conclude(
    console: Console, timings: list[Timing], advice: Advice | None, html: Path | None
) -> None:
    machine = describe_machine()
    if advice:
        console.lines(["", *advice_lines(advice, console.locale)])
    console.json(
        {
            "results": [timing_json(timing, console.locale) for timing in timings],
            "limit": advice_json(advice) if advice else None,
            "machine": machine_json(machine),
        }
    )
    if html:
        from judge.reports.timing.page import write_page

        write_page(html, timings, advice, machine, console.locale)
