"""The inputs that a stress test tries, in an order that depends on the seed alone."""

import itertools
from collections.abc import Iterator
from contextlib import suppress

from judge.grading import testdata
from judge.grading.described import Described
from judge.grading.suite import declared
from judge.grading.workshop import Workshop
from judge.model.errors import FileMistakes, JudgeFault
from judge.model.limits import KB, MB
from judge.model.problem import WrittenTest
from judge.search.drawing import Seen, complaint_about, fresh_input, generated_inputs

_LAP = 120  # random inputs in one climb from the smallest size to the full one
_AT_FULL_SIZE = 10  # of those
_BEFORE_BOUNDARIES = 12
_BEFORE_WRITTEN = 24
_SMALL = KB
_KEPT_BYTES = 64 * MB
_OVERHEAD = 100  # bytes that Python needs to keep one more input


class Cases:
    """Can be gone through many times. The first inputs are kept, and the rest made again."""

    def __init__(self, workshop: Workshop, seed: int, written: bool) -> None:
        self._workshop, self._seed, self._with_written = workshop, seed, written
        self._kept: list[bytes] = []
        self._room = _KEPT_BYTES
        self._unkept: Iterator[bytes] | None = None  # carries on where the kept ones end

    def __iter__(self) -> Iterator[bytes]:
        yield from self._kept
        rest = self._unkept or itertools.islice(self._draw(), len(self._kept), None)
        self._unkept = rest if self._room > 0 else None
        try:
            for data in rest:
                if self._room > 0:
                    self._kept.append(data)
                    self._room -= len(data) + _OVERHEAD
                else:
                    self._unkept = None
                yield data
        except (JudgeFault, FileMistakes):
            self._unkept = None  # the next pass must meet the same fault, and not an early end
            raise

    def _draw(self) -> Iterator[bytes]:
        workshop, seen = self._workshop, Seen()
        if workshop.described:
            yield from self._from_description(workshop.described, seen)
        else:
            yield from filter(seen.is_new, self._written())
            yield from generated_inputs(workshop, self._seed, seen, workshop.session.pool.size)

    def _from_description(self, described: Described, seen: Seen) -> Iterator[bytes]:
        description, large = described.description, False
        for number in itertools.count():
            if number == _BEFORE_BOUNDARIES:
                # The large ones can take longer to build than the whole search has.
                corners, large = description.small_boundaries(_SMALL)
                yield from filter(seen.is_new, corners)
            elif number == _BEFORE_WRITTEN:
                yield from filter(seen.is_new, self._written())
            elif number == _LAP - _AT_FULL_SIZE and large:
                yield from filter(seen.is_new, self._boundaries(described))
            # Where even the corners are short, the full size costs little and comes often.
            often = not large and number > _BEFORE_WRITTEN and number % 2
            size = None if often else _size(number)
            data = fresh_input(description, seen, f"{self._seed}/{number}", size)
            if data is None:
                break
            yield data
        yield from filter(seen.is_new, (*self._boundaries(described), *self._written()))

    def _boundaries(self, described: Described) -> list[bytes]:
        with suppress(FileMistakes):  # random inputs may be possible where the corners are not
            cache = self._workshop.session.cache
            return [cache.path(digest).read_bytes() for digest in described.boundaries()]
        return []

    def _written(self) -> Iterator[bytes]:
        """The problem's own valid tests, whose setter may know of rare inputs."""
        workshop, problem = self._workshop, self._workshop.problem
        cache, description = workshop.session.cache, workshop.description
        for source, _, _ in declared(problem) if self._with_written else ():
            if isinstance(source, WrittenTest):
                digest = testdata.hold_input(cache, source.input)
                data = cache.path(digest).read_bytes()
                cache.release(digest)
                if not (
                    description.validate(data) if description else complaint_about(workshop, data)
                ):
                    yield data


def _size(number: int) -> float | None:
    """Half of each lap stays under a quarter of the full number of bits."""
    share = number % _LAP / (_LAP - _AT_FULL_SIZE)
    return share * share if share < 1 else None
