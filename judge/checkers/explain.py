"""Putting a difference into words."""

from typing import Literal

from judge.checkers import excerpts, forms
from judge.checkers.restyled import skip_respaced
from judge.checkers.source import CONTINUATIONS, WHITESPACE, Source, common_prefix, marking
from judge.model.result import Difference
from judge.model.text import Text

Unit = Literal["line", "token", "space"]

_QUOTE_WIDTH = 30  # so that a message with two quotations fits a line or two
_TOKEN_BYTES = marking(bytes(set(range(256)) - set(WHITESPACE)))
_NO_OUTPUT = Text("the program printed nothing", "프로그램이 아무것도 출력하지 않았습니다")


class _Spot:
    """A place in one of the two files."""

    def __init__(self, source: Source, offset: int | None, known: tuple[int, int] = (0, 1)) -> None:
        """No offset means past the end. ``known`` is an earlier offset and its line number."""
        ran_out = offset is None
        offset = source.size if offset is None else offset
        self.source, self.offset = source, offset
        self.line = known[1] + source.count_lines(known[0], offset)
        self.start, self.end = excerpts.line_span(source, offset)
        self.excerpt = excerpts.around(source, offset, self.line)
        if ran_out and self.start < source.size:  # the last line has no line end
            self.line += 1

    @property
    def is_long(self) -> bool:
        return self.end - self.start > _QUOTE_WIDTH

    def column(self) -> int:
        blocks = self.source.blocks(self.start, self.offset)
        within = self.offset > self.start and self.source.continues_character(self.offset)
        return (not within) + sum(
            len(block if block.isascii() else block.translate(None, CONTINUATIONS))
            for _, block in blocks
        )

    def quote(self, unit: Unit) -> Text:
        start, end = self.start, self.end
        if unit == "token":
            start = self.source.token_start(self.offset)
            end = self.source.skip(self.offset, _TOKEN_BYTES)
        elif self.offset < (text_end := self.source.text_end(end)):
            end = text_end  # blanks after the difference are beside the point
        text = excerpts.cut(self.source, start, end, self.offset, _QUOTE_WIDTH)
        if not text:
            return Text("an empty line", "빈 줄")
        return Text(text if text == text.strip() else f'"{text}"')


def explain(
    output: Source,
    answer: Source,
    got_offset: int | None,
    expected_offset: int | None,
    *,
    unit: Unit,
    tolerance: float | None = None,
) -> Difference:
    """Describe a difference at these offsets. A side that ran out gives None."""
    shared = common_prefix(output, answer)
    both = min(offset for offset in (shared, got_offset, expected_offset) if offset is not None)
    known = both, 1 + output.count_lines(0, both)
    got, expected = _Spot(output, got_offset, known), _Spot(answer, expected_offset, known)
    place = _place(got, expected, unit)
    if _is_blank(output) and not _is_blank(answer):
        message = _NO_OUTPUT + Text("; expected ", ". 정답: ") + expected.quote(unit)
    elif unit == "space" or (unit == "line" and _same_tokens(output, answer, shared)):
        message = place + Text("only whitespace differs", "공백이나 줄 바꿈만 다릅니다")
    elif got_offset is None:
        message = Text(
            f"the output ended early: line {expected.line} of the answer has ",
            f"출력이 도중에 끝났습니다. 정답의 {expected.line}번째 줄: ",
        ) + expected.quote(unit)
    elif expected_offset is None:
        message = Text(
            f"line {got.line}: extra output after the answer: ",
            f"{got.line}번째 줄: 정답 뒤에 불필요한 출력이 있습니다: ",
        ) + got.quote(unit)
    else:
        message = place + Text("expected ", "정답은 ") + expected.quote(unit)
        message += Text(", got ", ", 출력은 ") + got.quote(unit)
        if tolerance is not None:
            message += Text(f" (tolerance {tolerance:g})", f" (허용 오차 {tolerance:g})")
    hint = _hint(output, answer, got.start, expected.start)
    return Difference(message, expected.excerpt, got.excerpt, expected.line, got.line, hint)


def explain_unordered(
    output: Source, answer: Source, extra: int | None, missing: int | None
) -> Difference:
    """Describe a surplus line of the output, a line of the answer that it lacks, or both."""
    got, expected = _Spot(output, extra), _Spot(answer, missing)
    surplus = Text(
        f"line {got.line} is extra: ", f"{got.line}번째 줄은 불필요한 출력입니다: "
    ) + got.quote("line")
    lack = Text(
        f"line {expected.line} of the answer is missing: ",
        f"정답의 {expected.line}번째 줄이 빠졌습니다: ",
    ) + expected.quote("line")
    if missing is None:
        message = surplus
    elif extra is None:
        message = _NO_OUTPUT if _is_blank(output) else lack
    else:
        message = surplus + Text("; ", " / ") + lack
    hint = _hint(output, answer, 0, 0)
    return Difference(message, expected.excerpt, got.excerpt, expected.line, got.line, hint)


def _place(got: _Spot, expected: _Spot, unit: Unit) -> Text:
    shares_line = (
        unit == "token" and got.source.text_end(got.source.token_start(got.offset)) > got.start
    )
    if got.is_long or expected.is_long or shares_line:
        column = got.column()
        return Text(f"line {got.line}, column {column}: ", f"{got.line}번째 줄 {column}번째 글자: ")
    return Text(f"line {got.line}: ", f"{got.line}번째 줄: ")


def _is_blank(source: Source) -> bool:
    return source.skip(0) == source.size


def _same_tokens(output: Source, answer: Source, shared: int) -> bool:
    got, expected = skip_respaced(output, answer, shared)
    return forms.fork(forms.spaced(output, got), forms.spaced(answer, expected), b" ") is None


def _hint(output: Source, answer: Source, got: int, expected: int) -> Text:
    from judge.checkers.hints import hint_for  # an accepted output never pays for its patterns

    return hint_for(output, answer, got, expected)
