"""The default output validator of Kattis packages."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from judge.checkers import forms
from judge.checkers.explain import explain
from judge.checkers.source import WHITESPACE, Offsets, Source
from judge.checkers.tokens import Match, first_unmatched_token
from judge.model.problem import Comparison
from judge.model.result import Difference

_SWITCHES = ("case_sensitive", "space_change_sensitive")
_TOLERANCES = {
    "float_absolute_tolerance": ("absolute",),
    "float_relative_tolerance": ("relative",),
    "float_tolerance": ("absolute", "relative"),
}
_AMOUNT = r"\+?(\d+\.?\d*|\.\d+)([eE][+-]?0*\d{1,2})?"
_TOKENS_TO_X = bytes(byte if byte in WHITESPACE else ord("x") for byte in range(256))


class Flags(NamedTuple):
    case_sensitive: bool
    space_change_sensitive: bool
    absolute: float | None
    relative: float | None


def parse_flags(args: Sequence[str]) -> Flags:
    """Of two tolerances of one kind, the later holds. Raises ValueError with advice."""
    amounts: dict[str, float] = {}
    words = iter(args)
    for word in words:
        if word in _TOLERANCES:
            if not re.fullmatch(_AMOUNT, amount := next(words, "")):
                raise ValueError(f"{word} needs a number after it, like {word} 1e-6")
            amounts |= dict.fromkeys(_TOLERANCES[word], float(amount))
        elif word not in _SWITCHES:
            known = ", ".join((*_SWITCHES, *_TOLERANCES))
            raise ValueError(f"the default validator has no flag '{word}'; it has {known}")
    case, space = (switch in args for switch in _SWITCHES)
    return Flags(case, space, amounts.get("absolute"), amounts.get("relative"))


def check_kattis(
    output: Source, answer: Source, shared: int, comparison: Comparison
) -> Difference | None:
    flags = parse_flags(comparison.args)
    fold = bytes if flags.case_sensitive else bytes.lower
    if offsets := first_unmatched_token(output, answer, shared, _match(flags), fold):
        amounts = [amount for amount in (flags.absolute, flags.relative) if amount is not None]
        return explain(output, answer, *offsets, unit="token", tolerance=max(amounts, default=None))
    if flags.space_change_sensitive and (offsets := _first_unequal_space(output, answer)):
        return explain(output, answer, *offsets, unit="space")
    return None


def _match(flags: Flags) -> Match:
    if flags.absolute is None and flags.relative is None:
        return bytes.__eq__
    from judge.checkers.numbers import Tolerance  # decimal is slow to import

    return Tolerance(absolute=flags.absolute or 0, relative=flags.relative or 0).allows


def _first_unequal_space(output: Source, answer: Source) -> Offsets | None:
    """For files whose tokens match, though perhaps not in length."""
    fork = forms.fork(_outline(output), _outline(answer), b"x")
    if fork is None:
        return None
    return _offset(output, fork), _offset(answer, fork)


def _outline(source: Source) -> forms.Stream:
    """The whitespace as it is, and each token as one x."""
    in_token = False
    for _, block in source.blocks():
        block = block.translate(_TOKENS_TO_X)
        while len(shorter := block.replace(b"xx", b"x")) < len(block):
            block = shorter
        if block := block.removeprefix(b"x") if in_token else block:
            in_token = block.endswith(b"x")
            yield block


def _offset(source: Source, fork: forms.Fork) -> int:
    following = source.after_tokens(0, fork.separators)
    return source.text_end(source.size if following is None else following) + fork.column
