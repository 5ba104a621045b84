"""judge grade"""

from pathlib import Path

import click

from judge.cli import options
from judge.cli.status import Status
from judge.files.writing import write_whole
from judge.formats.catalog import find_problem
from judge.grading.batch import grade_files
from judge.grading.suite import Selection
from judge.model.result import Result
from judge.reports.json_report import result_json
from judge.reports.terminal import result_lines


@click.command()
@options.problem_argument
@options.files_argument
@options.language_option
@options.limit_options
@click.option("--samples", is_flag=True, help="Run only the samples.")
@click.option(
    "--test", "tests", metavar="NAME", multiple=True, help="Run only this test, group or glob."
)
@click.option("--fail-fast", is_flag=True, help="End each submission at its first failure.")
@click.option("-v", "--verbose", is_flag=True, help="List every test.")
@click.option("--junit", type=options.NEW_FILE, help="Also write JUnit XML to this file.")
@options.running_options
def command(
    invocation: options.Invocation,
    problem_name: str,
    files: tuple[Path, ...],
    language: str | None,
    time_limit: float | None,
    memory_limit: int | None,
    samples: bool,
    tests: tuple[str, ...],
    fail_fast: bool,
    verbose: bool,
    junit: Path | None,
) -> Status:
    """Build each FILE, run it on PROBLEM's tests, and say what happened.

    PROBLEM is a path, an id or an alias. A folder is one program in several files.
    """
    settings, console = invocation.start(files)
    problem = find_problem(problem_name, settings)
    results: list[Result] = []
    with options.open_session(settings, console, files) as session:
        for result in grade_files(
            options.open_workshop(session, problem, console, time_limit),
            files,
            language=language,
            time_limit=time_limit,
            memory_limit=memory_limit,
            selection=Selection(samples, tests),
            fail_fast=fail_fast,
            progress=console.progress,
        ):
            gap = [""] if results else []
            console.lines(gap + result_lines(result, console.locale, verbose))
            results.append(result)
    console.json({"results": [result_json(result, console.locale) for result in results]})
    if junit:
        from judge.reports.junit import junit_xml

        write_whole(junit, junit_xml(results, console.locale))
    return options.status_of(result.verdict for result in results)
