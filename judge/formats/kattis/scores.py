"""The score tree of a scoring problem, in either of the format's two styles."""

import math
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from judge.files.yaml_fields import Field, suggest
from judge.formats.kattis.data import LEGACY_SCORING, Folder
from judge.formats.kattis.package import given, words
from judge.model.package import ScoreGroup

_COMBINATIONS = ("sum", "avg", "min", "max")
_VERDICT_MODES = ("worst_error", "no_errors", "first_error", "always_accept")
_GRADER_FLAGS = (*_COMBINATIONS, *_VERDICT_MODES, "ignore_sample", "accept_if_any_accepted")


def refuse_custom_graders(data: Folder) -> None:
    for folder in data.folders():
        grading = given(folder.settings.own["grading"])
        if grading.choice(("default", "custom"), "default") == "custom":
            grading.complain("custom graders are not supported; use the default with grader_flags")


def has_legacy_scoring(data: Folder) -> bool:
    """The drafts went on using it for a while."""
    return any(folder.settings.own[key] for folder in data.folders() for key in LEGACY_SCORING)


def legacy_tree(folder: Folder, checker_scores: bool) -> ScoreGroup:
    settings, flags = folder.settings, _grader_flags(folder.settings.get("grader_flags"))
    combine: Any = next((flag for flag in reversed(flags) if flag in _COMBINATIONS), "sum")
    mode = next((flag for flag in reversed(flags) if flag in _VERDICT_MODES), "")
    lenient = "accept_if_any_accepted" in flags
    group = ScoreGroup(
        name=folder.name,
        members=tuple(
            legacy_tree(member, checker_scores) if isinstance(member, Folder) else member.name
            for member in folder.members
        ),
        combine=combine,
        accept="always" if mode == "always_accept" else "any" if lenient else "all",
        test_score=settings.get("accept_score").number(1),
        checker_scores=checker_scores,
        reject_score=settings.get("reject_score").number(0),
        stop_at_failure=settings.get("on_reject").choice(("break", "continue"), "break") == "break",
        last_only="ignore_sample" in flags and not folder.name,
    )
    # A range is inherited too, and so may be far wider than the group can fill.
    top, reachable = settings.get("range").parsed(_range_top, math.inf), _best_score(group)
    return replace(group, max_score=min(top, reachable))


def _best_score(group: ScoreGroup) -> float:
    test = math.inf if group.checker_scores else max(group.test_score, group.reject_score)
    return group.combined([test if isinstance(it, str) else it.max_score for it in group.members])


def _grader_flags(field: Field) -> tuple[str, ...]:
    flags = words(field)
    for flag in set(flags) - set(_GRADER_FLAGS):
        field.complain(f"the default grader has no flag '{flag}'; {suggest(flag, _GRADER_FLAGS)}")
    return flags


def _range_top(text: str) -> float:
    try:
        low, high = map(float, text.split())
    except ValueError:
        low = high = math.nan
    if not low <= high:
        raise ValueError("write the lowest and the highest score, like 0 100")
    return high


def modern_tree(data: Folder) -> ScoreGroup:
    """Samples score nothing, but a group may require them."""
    passed = ScoreGroup(
        name="sample",
        members=tuple(test.name for test in data.part("sample").tests()),
        max_score=0,
        combine="all",
    )
    secret = _modern_group(data.part("secret"), ["sample"])
    return ScoreGroup(name="", members=(passed, secret), max_score=secret.max_score, last_only=True)


def _modern_group(folder: Folder, earlier: list[str]) -> ScoreGroup:
    own, is_top = folder.settings.own, folder.name == "secret"
    drafted = own["scoring"]  # where the drafts kept these keys
    limit = given(own["max_score"], drafted["score"])
    aggregation = given(own["score_aggregation"], drafted["aggregation"]).choice(
        ("pass-fail", "sum", "min"), "sum" if is_top else "pass-fail"
    )
    required = given(own["require_pass"], drafted["require_pass"], drafted["require-pass"])
    for name in set(words(required)) - set(earlier):
        required.complain(f"'{name}' is not an earlier group; {suggest(name, earlier)}")
    most = math.inf if limit.text() == "unbounded" else limit.number(100, low=0)
    if not limit and not is_top:
        most = math.inf
    if most == math.inf and aggregation == "pass-fail":
        limit.complain("a pass-fail group needs its score; add it, like max_score: 30")

    members = tuple(_modern_members(folder, earlier))
    if len({type(member) for member in members}) > 1:
        own.complain(f"data/{folder.name} holds both groups and tests; put every test in a group")
    earlier.append(folder.name)
    combine: Any = "all" if aggregation == "pass-fail" else aggregation
    group = ScoreGroup(
        name=folder.name,
        members=members,
        max_score=most,
        combine=combine,
        test_score=most / (len(members) or 1) if combine == "sum" else most,
        checker_scores=combine != "all",
        requires=words(required),
    )
    inner = [member.max_score for member in members if isinstance(member, ScoreGroup)]
    if inner and group.combined(inner) > most + 1e-9:
        limit.complain(f"its groups can score more than {most:g}; give each a fitting max_score")
    return group


def _modern_members(folder: Folder, earlier: list[str]) -> Iterator[ScoreGroup | str]:
    for member in folder.members:
        if not isinstance(member, Folder):
            yield member.name
        elif member.is_group:
            yield _modern_group(member, earlier)
        else:
            yield from _modern_members(member, earlier)


def bounds_of_tests(tree: ScoreGroup) -> dict[str, float]:
    """In the modern style, the most that the checker may give each test that it scores."""
    return {
        member: group.test_score
        for group in tree.groups()
        for member in group.members
        if isinstance(member, str) and group.checker_scores
    }
