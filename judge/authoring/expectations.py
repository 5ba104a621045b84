"""Holding a package's solutions to what its submissions/ folder expects of them."""

from collections.abc import Iterator
from typing import NamedTuple

from judge.model.package import Expectation
from judge.model.problem import Solution
from judge.model.result import Result, TestResult
from judge.model.text import Text
from judge.model.verdict import Verdict

_SLACK = 1e-4  # scores are rounded


class Breach(NamedTuple):
    message: Text
    test: TestResult | None = None


def first_breach(solution: Solution, result: Result) -> Breach | None:
    if result.verdict in (Verdict.CE, Verdict.JE):
        return Breach(
            Text(f"gets {result.verdict}", f"{result.verdict} 판정"), result.first_failure
        )
    conditions = solution.conditions or ()
    return next((breach for it in conditions for breach in _breaches(it, result)), None)


def is_settled_by_timeout(solution: Solution) -> bool:
    """Whether the tests after a TLE may be skipped, which spares waiting out each of them."""
    return all(
        (Verdict.TLE in it.required or (it.permitted and Verdict.TLE not in it.permitted))
        and not (it.tests or it.score or it.message)
        for it in solution.conditions or ()
    )


def _breaches(condition: Expectation, result: Result) -> Iterator[Breach]:
    run = (test for test in result.tests if test.verdict is not Verdict.SKIPPED)
    tests = [test for test in run if condition.tests is None or test.name in condition.tests]
    where = Text(f" in {condition.scope}", f" ({condition.scope})") if condition.scope else Text()
    permitted, required = _names(condition.permitted), _names(condition.required)
    for test in tests:
        if permitted and test.verdict not in condition.permitted:
            message = Text(
                f"gets {test.verdict} on {test.name}, but may get only {permitted}",
                f"{test.name}에서 {test.verdict} 판정, 허용된 판정은 {permitted}",
            )
            yield Breach(message + where, test if test.failed else None)
    if required and not any(test.verdict in condition.required for test in tests):
        message = Text(f"should get {required} on some test", f"{required} 판정이 한 번도 없습니다")
        yield Breach(message + where)
    if not any(condition.message in test.judge_message for test in tests) and condition.message:
        message = Text(
            f"should get the judge message '{condition.message}'",
            f"채점 메시지에 '{condition.message}' 문구가 없습니다",
        )
        yield Breach(message + where)
    yield from (Breach(message + where) for message in _wrong_scores(condition, result))


def _wrong_scores(condition: Expectation, result: Result) -> Iterator[Text]:
    total = result.score or 0
    if condition.partial and not 0 < total < result.max_score:
        got = f"{total:g}/{result.max_score:g}"
        yield Text(f"should get a partial score, but gets {got}", f"부분 점수 예상, {got}")
    if not condition.score:
        return
    low, high = condition.score
    scores = [total]
    if condition.tests and condition.scope.rstrip("/") != "secret":
        folders = {"/".join(name.split("/")[:2]) for name in condition.tests}
        scores = [group.score for group in result.groups if group.name in folders]
    wanted = f"{low:g}" if low == high else f"{low:g}..{high:g}"
    for score in scores:
        if not low - _SLACK <= score <= high + _SLACK:
            yield Text(
                f"should score {wanted}, but scores {score:g}", f"{wanted}점 예상, {score:g}점"
            )


def _names(verdicts: frozenset[Verdict]) -> str:
    return "/".join(verdict for verdict in Verdict if verdict in verdicts)
