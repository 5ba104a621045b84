"""judge verify"""

import click
from click.core import ParameterSource

from judge.authoring.findings import error
from judge.authoring.mutation import Hunt
from judge.authoring.verify import Verification, verify
from judge.cli import options
from judge.cli.saving import check_writable
from judge.cli.searching import FIXED_SEED, seconds_option, seed_option
from judge.cli.status import Status
from judge.formats.catalog import find_problem, list_problems
from judge.grading.workshop import Workshop
from judge.model.problem import Problem
from judge.reports.verification import verification_json, verification_lines
from judge.settings import Settings


@click.command()
@click.argument("names", metavar="[PROBLEM]...", nargs=-1, shell_complete=options.complete_problem)
@click.option("--mutate", is_flag=True, help="Also try the tests on slips in the Python solutions.")
@click.option("--save", is_flag=True, help="Add the inputs that expose mutants to the tests.")
@seconds_option("How long to search, for each mutant that the tests accept. The default is 3.", "3")
@seed_option("The seed of that search. The default is 1.", FIXED_SEED)
@click.option("--fail-fast", is_flag=True, help="End each solution at its first failure.")
@click.option("-v", "--verbose", is_flag=True, help="Name every test, and list every mutant.")
@options.running_options
def command(
    invocation: options.Invocation,
    names: tuple[str, ...],
    mutate: bool,
    save: bool,
    seconds: float,
    seed: int,
    fail_fast: bool,
    verbose: bool,
) -> Status:
    """Check each PROBLEM's inputs, answers, generators, solutions and checker.

    With none named, check every problem of the workspace, or else the bundled ones.
    """
    for name in () if mutate else ("save", "seconds", "seed"):
        if click.get_current_context().get_parameter_source(name) is not ParameterSource.DEFAULT:
            raise click.UsageError(f"--{name} works only with --mutate")
    settings, console = invocation.start()
    chosen = [find_problem(name, settings) for name in names] or _every_problem(settings)
    problems = [it for it in chosen if isinstance(it, Problem)]
    for problem in problems if save else ():
        check_writable(problem, settings)

    hunt = Hunt(seed, seconds, save) if mutate else None
    folders = [problem.folder for problem in problems]
    done: list[Verification] = []
    with options.open_session(settings, console, folders) as session:
        for it in chosen:
            if isinstance(it, Problem):
                it = verify(Workshop(session, it), hunt, console.progress, fail_fast)
            gap = [""] if done else []
            console.lines(gap + verification_lines(it, console.locale, console.columns, verbose))
            done.append(it)
    console.json({"problems": [verification_json(it, console.locale) for it in done]})
    return max(map(_status, done))


def _every_problem(settings: Settings) -> list[Problem | Verification]:
    """One that cannot be read has failed already, and does not hold up the others."""
    listings = list_problems(settings)
    return [
        it.problem or Verification(it.id, findings=(error("problem", it.error),))
        for it in [it for it in listings if not it.bundled] or listings
    ]


def _status(verification: Verification) -> Status:
    checks = {it.check for it in verification.findings if it.severity == "error"}
    if "judge" in checks:
        return Status.JUDGE_ERROR
    if "problem" in checks:
        return Status.BAD_INPUT
    return Status.FAILED if checks else Status.OK
