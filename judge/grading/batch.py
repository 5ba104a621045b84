"""Grading the files that a user named on one problem."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from judge.grading.attempt import Entry, judge_error, read_submission
from judge.grading.grader import grade_in_order
from judge.grading.progress import Progress, ignore_progress
from judge.grading.suite import EVERY_TEST, Selection, prepare_suite
from judge.grading.workshop import Workshop
from judge.model.errors import JudgeFault
from judge.model.result import Result


def grade_files(
    workshop: Workshop,
    files: Sequence[Path],
    *,
    language: str | None = None,
    time_limit: float | None = None,
    memory_limit: int | None = None,
    selection: Selection = EVERY_TEST,
    fail_fast: bool = False,
    progress: Progress = ignore_progress,
) -> Iterator[Result]:
    """If the problem's own programs fail, every file gets a JE."""
    named = [(read_submission(workshop, file, language), str(file)) for file in files]
    try:
        suite = prepare_suite(workshop, selection, progress)
    except JudgeFault as fault:
        return iter([judge_error(workshop.declared, name, it, fault) for it, name in named])
    limits = suite.problem.limits.overridden(time_limit, memory_limit)
    entries = [Entry(suite, source, name, limits) for source, name in named]
    return grade_in_order(workshop.session.pool, entries, fail_fast, progress)
