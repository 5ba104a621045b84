"""Short cuts through an output that is the answer, spaced in another but regular way."""

from judge.checkers.forms import TO_SPACES
from judge.checkers.source import Source

_LONGEST_ENDING = 16


def skip_restyled(output: Source, answer: Source, shared: int) -> tuple[int, int]:
    """Offsets in the output and the answer up to which only line endings differ.

    A program that ends one line with CRLF or a space tends to end all of them so. Rewriting the
    answer in that style takes one pass, where normalising both files takes several.
    """
    padding, newline, _ = output.read(shared, _LONGEST_ENDING).partition(b"\n")
    if not newline or padding.removesuffix(b"\r").strip(b" \t"):
        return shared, shared
    if shared and answer.read(shared - 1, 1) == b"\r":
        return shared, shared
    return _skip_replacing(output, answer, shared, b"\n", padding + newline)


def _skip_replacing(
    output: Source, answer: Source, start: int, old: bytes, new: bytes
) -> tuple[int, int]:
    got = expected = start
    for _, block in answer.blocks(start):
        restyled = block.replace(old, new)
        if b"\r" in block or output.read(got, len(restyled)) != restyled:
            break
        got += len(restyled)
        expected += len(block)
    return got, expected


def skip_respaced(output: Source, answer: Source, shared: int) -> tuple[int, int]:
    """Offsets between tokens, in the output and the answer, up to which the tokens are equal."""
    got = expected = output.text_end(shared)
    ahead, separator = output.read(got, _LONGEST_ENDING), answer.read(expected, 1)
    gap = ahead.removesuffix(ahead.lstrip())
    if len(gap) > 1 and separator.isspace():
        got, expected = _skip_replacing(output, answer, got, separator, gap)
    for _, block in answer.blocks(expected):
        if output.read(got, len(block)).translate(TO_SPACES) != block.translate(TO_SPACES):
            break
        got += len(block)
        expected += len(block)
    return output.token_start(got), answer.token_start(expected)
