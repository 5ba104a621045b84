"""From the verdicts of tests to a submission's verdict and score."""

from collections.abc import Sequence
from typing import NamedTuple

from judge.grading.suite import Suite
from judge.model.problem import Problem, Scoring
from judge.model.result import GroupResult, TestResult
from judge.model.verdict import Verdict

FULL_MARKS = 100.0
_DIGITS = 4


class Score(NamedTuple):
    points: float
    out_of: float
    groups: tuple[GroupResult, ...] = ()


def max_score(problem: Problem) -> float:
    return float(sum(group.points for group in problem.groups)) if problem.groups else FULL_MARKS


def overall_verdict(results: Sequence[TestResult]) -> Verdict:
    failures = [result.verdict for result in results if result.failed]
    return Verdict.JE if Verdict.JE in failures else next(iter(failures), Verdict.AC)


def score(suite: Suite, results: Sequence[TestResult]) -> Score:
    """Some of a problem's tests are scored as if they were all, and without subtasks."""
    problem = suite.problem
    if not problem.groups or suite.partial:
        return Score(_points(max_score(problem), problem.scoring, results), max_score(problem))
    groups = []
    for group in problem.groups:
        own = [r for test, r in zip(suite.tests, results, strict=True) if test.group == group.name]
        earned = _points(group.points, group.scoring, own)
        groups.append(GroupResult(group.name, earned, float(group.points)))
    total = round(sum(group.score for group in groups), _DIGITS)
    return Score(total, max_score(problem), tuple(groups))


def _points(worth: float, scoring: Scoring, results: Sequence[TestResult]) -> float:
    credits = [result.credit for result in results]
    share = min(credits) if scoring == "all" else sum(credits) / len(credits)
    return round(worth * share, _DIGITS)
