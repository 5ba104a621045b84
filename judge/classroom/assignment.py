"""Which problems an assignment is made of, and what each one weighs."""

import math
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from judge.classroom.model import Task
from judge.classroom.out_folder import lies_within
from judge.formats.catalog import bundled_folder, find_problem, list_problems
from judge.grading.scoring import max_score
from judge.model.errors import InputError
from judge.model.problem import Problem
from judge.settings import Settings

HEAVIEST = 1e6


class Assignment(NamedTuple):
    problems: tuple[Problem, ...]
    weights: tuple[float, ...]  # they add up to 1

    @property
    def tasks(self) -> tuple[Task, ...]:
        weighted = zip(self.problems, self.weights, strict=True)
        return tuple(Task(it.id, it.title, weight, max_score(it)) for it, weight in weighted)


def read_assignment(
    choices: Sequence[str],
    guess: Callable[[list[Problem]], list[Problem]],
    settings: Settings,
    students_work: Sequence[Path],
) -> Assignment:
    """From ``PROBLEM[=WEIGHT]`` words, or with none, from the problems that ``guess`` picks.

    A problem names programs to run and answers to trust, so none comes from ``students_work``.
    """
    if lies_within(settings.problems, students_work):
        settings = replace(settings, problems=bundled_folder())
    if choices:
        named = map(_split, choices)
        weighted = [(_find(name, settings, students_work), weight) for name, weight in named]
    else:
        guessed = guess(_trusted_problems(settings, students_work))
        weighted = [(problem, 1.0) for problem in guessed]
    if not weighted:
        raise InputError("no submission is named after a problem; say which with -p PROBLEM")

    ids = [problem.id for problem, _ in weighted]
    if repeated := next((id for id in ids if ids.count(id) > 1), None):
        raise InputError(f"-p names the problem {repeated} twice")
    total = sum(weight for _, weight in weighted)
    if not total:
        raise InputError("every problem weighs 0; give at least one a weight above that")
    return Assignment(
        tuple(problem for problem, _ in weighted),
        tuple(weight / total for _, weight in weighted),
    )


def _split(choice: str) -> tuple[str, float]:
    name, equals, text = choice.rpartition("=")
    if not equals or os.path.exists(choice):
        return choice, 1.0
    try:
        weight = float(text.strip().removesuffix("%"))
    except ValueError:
        weight = math.nan
    if not 0 <= weight <= HEAVIEST:
        raise InputError(
            f"-p {choice}: a weight is a number from 0 to {HEAVIEST:,.0f}, as in -p {name}=30"
        )
    return name.strip(), weight


def _find(name: str, settings: Settings, students_work: Sequence[Path]) -> Problem:
    path = Path(os.path.expanduser(name))
    if os.path.exists(path) and lies_within(path, students_work):
        # A student's folder may merely share its name with a problem.
        trusted = _trusted_problems(settings, students_work)
        problem = next((it for it in trusted if name in (it.id, *it.aliases)), None)
    else:
        problem = find_problem(name, settings)
    if not problem or not _is_trusted(problem, students_work):
        raise InputError(
            f"{name} lies inside the work that is being graded, so it cannot be used as a "
            "problem; move it out of that folder"
        )
    return problem


def _trusted_problems(settings: Settings, students_work: Sequence[Path]) -> list[Problem]:
    listed = (listing.problem for listing in list_problems(settings))
    return [problem for problem in listed if problem and _is_trusted(problem, students_work)]


def _is_trusted(problem: Problem, students_work: Sequence[Path]) -> bool:
    return not lies_within(problem.file or problem.folder, students_work)
