"""The checkers that compare whitespace-separated tokens: `tokens` and `float`."""

from collections.abc import Callable

from judge.checkers import forms
from judge.checkers.explain import explain
from judge.checkers.restyled import skip_respaced
from judge.checkers.source import Offsets, Source
from judge.model.problem import Comparison
from judge.model.result import Difference

Match = Callable[[bytes, bytes], bool]


def check_tokens(output: Source, answer: Source, shared: int, _: Comparison) -> Difference | None:
    got, expected = skip_respaced(output, answer, shared)
    fork = forms.fork(forms.spaced(output, got), forms.spaced(answer, expected), b" ")
    if fork is None:
        return None
    if {fork.got, fork.expected} == {b"", b" "}:
        index, column = fork.separators + 1, 0
    else:
        index, column = fork.separators, fork.column
    offsets = output.after_tokens(got, index, column), answer.after_tokens(expected, index, column)
    return explain(output, answer, *offsets, unit="token")


def check_float(
    output: Source, answer: Source, shared: int, comparison: Comparison
) -> Difference | None:
    from judge.checkers.numbers import Tolerance  # decimal is slow to import

    tolerance = Tolerance(absolute=comparison.tolerance, relative=comparison.tolerance)
    offsets = first_unmatched_token(output, answer, shared, tolerance.allows)
    return offsets and explain(
        output, answer, *offsets, unit="token", tolerance=comparison.tolerance
    )


def first_unmatched_token(
    output: Source,
    answer: Source,
    shared: int,
    match: Match,
    fold: Callable[[bytes], bytes] = bytes,
) -> Offsets | None:
    """The offsets of the first tokens that neither are equal nor ``match(got, expected)``.

    ``fold`` is applied to the text first: ``bytes.lower`` ignores case. A side that ran out gives
    None. A token too long to hold reaches ``match`` as `numbers.condense` leaves it.
    """
    from judge.checkers.numbers import condense

    got, expected = skip_respaced(output, answer, shared)
    lefts = forms.records(map(fold, forms.spaced(output, got)), b" ", condense)
    rights = forms.records(map(fold, forms.spaced(answer, expected)), b" ", condense)
    left: list[bytes] = []
    right: list[bytes] = []
    index = 0
    while True:
        left, right = left or next(lefts, []), right or next(rights, [])
        if not left and not right:
            return None
        matched = _leading_matches(left, right, match)
        if not matched:
            return output.after_tokens(got, index), answer.after_tokens(expected, index)
        index += matched
        left, right = left[matched:], right[matched:]


def _leading_matches(left: list[bytes], right: list[bytes], match: Match) -> int:
    length = min(len(left), len(right))
    if left[:length] != right[:length]:
        for index, (got, expected) in enumerate(zip(left, right, strict=False)):
            if got != expected and not match(got, expected):
                return index
    return length
