"""From the verdicts of tests to a submission's verdict and score."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from judge.grading.packages.score_tree import standings
from judge.grading.suite import Suite
from judge.model.package import ScoreGroup
from judge.model.problem import Problem, Scoring
from judge.model.result import GroupResult, TestResult
from judge.model.verdict import Verdict

FULL_MARKS = 100.0
_DIGITS = 4


class Score(NamedTuple):
    points: float
    out_of: float
    groups: tuple[GroupResult, ...] = ()
    excused: bool = False  # a package gives full marks and accepts it, whatever tests failed


def max_score(problem: Problem) -> float:
    if problem.score_tree:
        return round(float(problem.score_tree.max_score), _DIGITS)
    return float(sum(group.points for group in problem.groups)) if problem.groups else FULL_MARKS


def overall_verdict(results: Sequence[TestResult], excused: bool = False) -> Verdict:
    failures = [result.verdict for result in results if result.failed]
    if Verdict.JE in failures:
        return Verdict.JE
    return failures[0] if failures and not excused else Verdict.AC


def score(suite: Suite, results: Sequence[TestResult]) -> Score:
    """Some of a problem's tests are scored as if they were all, and without subtasks."""
    problem = suite.problem
    if problem.score_tree and not suite.partial:
        return _score_by_tree(problem.score_tree, results)
    if not problem.groups or suite.partial:
        return Score(_points(max_score(problem), problem.scoring, results), max_score(problem))
    groups = []
    for group in problem.groups:
        own = [r for test, r in zip(suite.tests, results, strict=True) if test.group == group.name]
        earned = _points(group.points, group.scoring, own)
        groups.append(GroupResult(group.name, earned, float(group.points)))
    total = round(sum(group.score for group in groups), _DIGITS)
    return Score(total, max_score(problem), tuple(groups))


def _score_by_tree(tree: ScoreGroup, results: Sequence[TestResult]) -> Score:
    found = standings(tree, results)
    earned = {name: round(float(standing.score), _DIGITS) for name, standing in found.items()}
    groups = tuple(
        GroupResult(group.name, earned.get(group.name, 0.0), round(float(group.max_score), _DIGITS))
        for group in tree.groups()
        if group.name.count("/") == 1 and 0 < group.max_score < math.inf
    )
    points, out_of = earned[tree.name], round(float(tree.max_score), _DIGITS)
    return Score(points, out_of, groups, found[tree.name].accepted and points >= out_of)


def _points(worth: float, scoring: Scoring, results: Sequence[TestResult]) -> float:
    credits = [result.credit for result in results]
    share = min(credits) if scoring == "all" else sum(credits) / len(credits)
    return round(worth * share, _DIGITS)
