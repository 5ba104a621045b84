"""judge show"""

import click

from judge.cli import options
from judge.formats.catalog import find_problem
from judge.reports.statement import statement_json, statement_lines


@click.command()
@options.problem_argument
@options.common_options
def command(invocation: options.Invocation, problem_name: str) -> None:
    """Show PROBLEM's statement, limits and samples."""
    settings, console = invocation.start()
    problem = find_problem(problem_name, settings)
    console.lines(statement_lines(problem, console.locale, console.columns))
    console.json({"problem": statement_json(problem, console.locale)})
