"""The checker that takes the lines in any order.

Equal multisets of lines have equal sums of hashes. The hashes are keyed afresh for each
comparison, so no output can be made to collide with the answer.
"""

import os
from collections import Counter
from collections.abc import Iterator
from itertools import chain

from judge.checkers import forms
from judge.checkers.explain import explain_unordered
from judge.checkers.lines import first_unequal_line
from judge.checkers.source import Source
from judge.model.problem import Comparison
from judge.model.result import Difference

BUCKET_BYTES = 1 << 16  # about how much of the files is counted line by line at once


class _Lines:
    """The hashes of a file's lines from some line on. Each iteration reads the file again."""

    def __init__(self, source: Source, start: int, key: bytes) -> None:
        self._source, self._start, self._key = source, start, key

    def __iter__(self) -> Iterator[int]:
        batches = forms.records(forms.trimmed(self._source, self._start), b"\n", _digest)
        return map(hash, map(self._key.__add__, chain.from_iterable(batches)))

    def first_beyond(self, allowed: Counter[int], bucket: int, buckets: int) -> int | None:
        """The offset of the first line in a bucket that comes more often than is allowed."""
        seen: Counter[int] = Counter()
        for index, code in enumerate(self):
            if code % buckets == bucket:
                seen[code] += 1
                if seen[code] > allowed[code]:
                    return self._source.after_lines(self._start, index)
        return None

    def count(self, bucket: int, buckets: int) -> Counter[int]:
        return Counter(code for code in self if code % buckets == bucket)


def check_unordered(
    output: Source, answer: Source, shared: int, _: Comparison
) -> Difference | None:
    if first_unequal_line(output, answer, shared) is None:
        return None
    start, key = output.line_start(output.text_end(shared)), os.urandom(16)
    got, expected = _Lines(output, start, key), _Lines(answer, start, key)
    if sum(got) == sum(expected):
        return None
    buckets = 1 + (output.size + answer.size - 2 * start) // BUCKET_BYTES
    bucket = _unequal_bucket(got, expected, buckets)
    extra = got.first_beyond(expected.count(bucket, buckets), bucket, buckets)
    missing = expected.first_beyond(got.count(bucket, buckets), bucket, buckets)
    return explain_unordered(output, answer, extra, missing)


def _unequal_bucket(got: _Lines, expected: _Lines, buckets: int) -> int:
    sums = [0] * buckets
    for code in got:
        sums[code % buckets] += code
    for code in expected:
        sums[code % buckets] -= code
    return next(bucket for bucket, total in enumerate(sums) if total)


def _digest(pieces: forms.Stream) -> bytes:
    from hashlib import blake2b

    digest = blake2b()
    for piece in pieces:
        digest.update(piece)
    return b"\n" + digest.digest()  # no real line holds an LF
