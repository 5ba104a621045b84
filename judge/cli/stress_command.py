"""judge stress"""

from pathlib import Path

import click
from msgspec.structs import replace

from judge.cli import options
from judge.cli.saving import check_saveable
from judge.cli.searching import new_seed, seconds_option, seed_option
from judge.cli.status import Status
from judge.formats.catalog import find_problem
from judge.grading.attempt import read_submission
from judge.model.errors import InputError, JudgeFault
from judge.model.text import printable
from judge.reports.stress import Finding, stress_json, stress_lines
from judge.search.stress import Stress, StressResult


@click.command()
@options.problem_argument
@options.files_argument
@seed_option()
@seconds_option("How long to search, for each file. The default is 10.", "10")
@click.option("--save", is_flag=True, help="Add each input that is found to the problem's tests.")
@options.language_option
@options.limit_options
@options.running_options
def command(
    invocation: options.Invocation,
    problem_name: str,
    files: tuple[Path, ...],
    seed: int | None,
    seconds: float,
    save: bool,
    language: str | None,
    time_limit: float | None,
    memory_limit: int | None,
) -> Status:
    """Find a small input on which each FILE fails, by comparing it with PROBLEM's reference."""
    settings, console = invocation.start(files)
    problem = find_problem(problem_name, settings)
    if save:
        check_saveable(problem, settings)
    seed = new_seed() if seed is None else seed
    findings: list[Finding] = []
    unsaved = False
    with options.open_session(settings, console, files) as session:
        workshop = options.open_workshop(session, problem, console, time_limit)
        limits = workshop.problem.limits.overridden(time_limit, memory_limit)
        stress = Stress(workshop, seed, written=True)
        for file, source in [(file, read_submission(workshop, file, language)) for file in files]:
            finding = Finding(problem.id, printable(str(file)), source, seed, StressResult(0, None))
            try:
                result = stress.search(
                    source, seconds=seconds, limits=limits, progress=console.progress
                )
                finding = replace(finding, result=result)
            except JudgeFault as fault:
                finding = replace(finding, fault=printable(str(fault)))
            if save and (found := finding.result.counterexample):
                from judge.formats.native.editing import add_test

                try:
                    finding = replace(finding, saved=add_test(problem, "stress", found.input))
                except InputError as error:  # the finding is still worth showing
                    console.error(str(error))
                    unsaved = True
            console.lines([""] * bool(findings) + stress_lines(finding, console.locale))
            findings.append(finding)
    console.json({"results": [stress_json(finding, console.locale) for finding in findings]})
    status = options.status_of(finding.verdict for finding in findings if finding.verdict)
    return max(status, Status.BAD_INPUT) if unsaved else status
