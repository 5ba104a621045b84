"""What writing tests needs of a problem, checked before any time goes into a search."""

from judge.formats.catalog import is_read_only
from judge.model.errors import InputError
from judge.model.problem import Problem
from judge.settings import Settings


def check_writable(problem: Problem, settings: Settings) -> None:
    if is_read_only(problem, settings):
        raise InputError(
            f"{problem.id} is bundled or zipped, and is never written to; "
            f"`judge new --from {problem.id}` makes a copy of your own"
        )


def check_saveable(problem: Problem, settings: Settings) -> None:
    check_writable(problem, settings)
    if not problem.file:
        raise InputError(f"--save adds to a problem.yaml of ours, and {problem.id} has none")
    if not (problem.reference or problem.interactor):
        raise InputError(
            f"--save needs a `reference` to answer the test, and {problem.id} has none"
        )
