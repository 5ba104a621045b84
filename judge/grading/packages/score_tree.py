"""Scoring a Kattis package's groups, from the leaves up."""

from collections.abc import Iterable
from typing import NamedTuple

from judge.model.package import ScoreGroup
from judge.model.result import TestResult
from judge.model.verdict import Verdict


class Standing(NamedTuple):
    accepted: bool
    score: float


_NOT_RUN = Standing(False, 0.0)


def standings(tree: ScoreGroup, results: Iterable[TestResult]) -> dict[str, Standing]:
    """By the names of the groups. One that judging would not have reached has no standing."""
    found: dict[str, Standing] = {}
    by_name = {result.name: result for result in results}

    def of_group(group: ScoreGroup) -> Standing:
        if not all(found.get(name, _NOT_RUN).accepted for name in group.requires):
            return _NOT_RUN
        members = []
        for it in group.members:
            members.append(
                _of_test(group, by_name.get(it)) if isinstance(it, str) else of_group(it)
            )
            if group.stop_at_failure and not members[-1].accepted:
                break
        found[group.name] = _combined(group, members)
        return found[group.name]

    of_group(tree)
    return found


def _of_test(group: ScoreGroup, result: TestResult | None) -> Standing:
    if not result or result.verdict is Verdict.SKIPPED:
        return _NOT_RUN
    if result.failed:
        return Standing(False, group.reject_score)
    if group.checker_scores and result.score is not None:
        return Standing(True, result.score)
    return Standing(True, group.test_score * result.credit)


def _combined(group: ScoreGroup, members: list[Standing]) -> Standing:
    passes = [member.accepted for member in (members[-1:] if group.last_only else members)]
    accepted = {"all": all(passes), "any": any(passes), "always": True}[group.accept]
    if group.combine == "all" and not accepted:
        return _NOT_RUN
    return Standing(accepted, group.combined([member.score for member in members]))
