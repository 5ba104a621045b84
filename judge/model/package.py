"""What a Kattis package can say and problem.yaml cannot: score trees, and limits by measurement."""

import math
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from judge.model.verdict import Verdict


class ScoreGroup(Struct, frozen=True, kw_only=True):
    """A node of a score tree. Its members are further groups, and the names of tests."""

    name: str
    members: "tuple[ScoreGroup | str, ...]"
    max_score: float = math.inf
    combine: Literal["sum", "avg", "min", "max", "all"] = "sum"  # "all" is max_score or nothing
    accept: Literal["all", "any", "always"] = "all"  # how many members must be accepted
    test_score: float = 1  # of an accepted test...
    checker_scores: bool = False  # ...unless the checker gives one
    reject_score: float = 0
    stop_at_failure: bool = False  # members after the first rejected one do not count
    last_only: bool = False  # the last member that counts stands for them all
    requires: tuple[str, ...] = ()  # groups that must be accepted for this one to score

    def combined(self, scores: list[float]) -> float:
        """Its score, from those of the members that count. "all" takes them to be accepted."""
        if self.combine == "all":
            return self.max_score
        scores = scores[-1:] if self.last_only else scores
        if self.combine in ("sum", "avg"):
            return sum(scores) / (len(scores) if self.combine == "avg" else 1)
        return min(scores) if self.combine == "min" else max(scores)

    def groups(self) -> "Iterator[ScoreGroup]":
        """Itself, and every group within it."""
        yield self
        for member in self.members:
            yield from member.groups() if isinstance(member, ScoreGroup) else ()


class Expectation(Struct, frozen=True, kw_only=True):
    """One condition on a solution's result. An empty part asks nothing."""

    scope: str = ""  # the pattern of tests that it was written for; empty for all
    tests: frozenset[str] | None = None  # those that the pattern matches
    permitted: frozenset[Verdict] = frozenset()  # every test gets one of these
    required: frozenset[Verdict] = frozenset()  # some test gets one of these
    score: tuple[float, float] | None = None
    partial: bool = False  # it is accepted by the score tree, but short of the best score
    message: str = ""  # some test's judge message holds this
    sets_time_limit: bool = False


class TimeRule(Struct, frozen=True):
    """The time limit is the slowest solution's time, multiplied, then rounded up."""

    multiplier: float
    resolution: float = 1.0
