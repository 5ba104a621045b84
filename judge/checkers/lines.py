"""The checkers that compare line by line: `lines` and `exact`."""

from judge.checkers import forms
from judge.checkers.explain import explain
from judge.checkers.restyled import skip_restyled
from judge.checkers.source import Offsets, Source
from judge.model.problem import Comparison
from judge.model.result import Difference


def check_lines(output: Source, answer: Source, shared: int, _: Comparison) -> Difference | None:
    offsets = first_unequal_line(output, answer, shared)
    return offsets and explain(output, answer, *offsets, unit="line")


def first_unequal_line(output: Source, answer: Source, shared: int) -> Offsets | None:
    """The offsets at which the files differ under `lines`."""
    got, expected = skip_restyled(output, answer, shared)
    got, expected = output.text_end(got), answer.text_end(expected)
    fork = forms.fork(forms.trimmed(output, got), forms.trimmed(answer, expected), b"\n")
    if fork is None:
        return None
    got, expected = _offset(output, got, fork), _offset(answer, expected, fork)
    if not fork.got and (fork.expected == b"\n" or got == 0):
        return None, _next_text(answer, expected)
    if not fork.expected and (fork.got == b"\n" or expected == 0):
        return _next_text(output, got), None
    return got, expected


def check_exact(output: Source, answer: Source, shared: int, _: Comparison) -> Difference | None:
    start = max(0, shared - 1)  # the last shared byte may be half of a CRLF
    fork = forms.fork(forms.unix(output, start), forms.unix(answer, start), b"\n")
    if fork is None:
        return None
    got, expected = _offset(output, start, fork), _offset(answer, start, fork)
    return explain(
        output,
        answer,
        None if output.line_start(got) == output.size else got,
        None if answer.line_start(expected) == answer.size else expected,
        unit="line",
    )


def _next_text(source: Source, start: int) -> int:
    offset = source.skip(start)
    return offset if offset < source.size else start


def _offset(source: Source, start: int, fork: forms.Fork) -> int:
    return source.after_lines(start, fork.separators) + fork.column
