"""Streams of distinct inputs, from a problem's description or its generator programs.

The same seed gives the same stream in every release.
"""

import itertools
from collections import deque
from collections.abc import Iterator, Mapping
from concurrent.futures import Future

from judge.cache.hashing import digest_of
from judge.grading.suite import declared
from judge.grading.workshop import Workshop
from judge.inputs import Description
from judge.model.errors import FileMistakes, InputError, JudgeFault
from judge.model.problem import GeneratedTests, Problem, Program
from judge.search.duel import Capture

MOST_REFUSED = 100  # described inputs in a row that a validator program may refuse
ALL_REFUSED = "the problem's validator refuses every input that is drawn from its `input`"

_REPEATS_FROM_A_PROGRAM = 30  # in a row, before its inputs are taken to have run out
_ATTEMPTS_TO_FULL_SIZE = 32
_FEWEST_ATTEMPTS = 8
_DEAD_ENDS_AT_FIRST = 4
_COST_OF_A_DEAD_END = 50  # in repeats of a short input


class Seen:
    """The inputs met so far, at 32 bytes each."""

    def __init__(self) -> None:
        self._names: set[bytes] = set()

    def __len__(self) -> int:
        return len(self._names)

    def __contains__(self, data: bytes) -> bool:
        return bytes.fromhex(digest_of(data)) in self._names

    def add(self, data: bytes) -> None:
        self._names.add(bytes.fromhex(digest_of(data)))

    def is_new(self, data: bytes) -> bool:
        """True only the first time."""
        before = len(self._names)
        self.add(data)
        return len(self._names) > before


def fresh_input(
    description: Description,
    seen: Seen,
    seed: int | str,
    size: float | None = None,
    fixed: Mapping[str, str] | None = None,
) -> bytes | None:
    """An unseen input, larger than `size` if need be. None if no more turn up.

    Raises FileMistakes if the description yields no input at all.
    """
    # Enough even draws to find the last of n inputs, in all but one case in many thousands.
    patience = 500.0 + 20 * len(seen)
    attempt = dead_ends = 0
    while patience > 0 or attempt < _FEWEST_ATTEMPTS:
        grown, shape = size, None
        if size is not None and attempt < _ATTEMPTS_TO_FULL_SIZE and not dead_ends:
            grown = min(1.0, size + (attempt / _ATTEMPTS_TO_FULL_SIZE) ** 2)
        elif attempt:
            grown, shape = (1.0, "random") if attempt % 2 else (None, None)
        own_seed = f"{seed}+{attempt}" if attempt else seed
        attempt += 1
        try:
            data = description.generate(own_seed, fixed, grown, shape)
        except FileMistakes:
            dead_ends += 1
            if not seen and dead_ends == _DEAD_ENDS_AT_FIRST:
                raise
            patience -= _COST_OF_A_DEAD_END
            continue
        if seen.is_new(data):
            return data
        patience -= 1 + len(data) / 1000
    return None


def generators(problem: Problem) -> list[tuple[Program, tuple[str, ...]]]:
    """Each program that the tests use, with each of its lists of arguments.

    Raises InputError if there is none.
    """
    sources = (source for source, _, _ in declared(problem))
    found = [(it.generator, it.args) for it in sources if isinstance(it, GeneratedTests)]
    if not found:
        raise InputError(
            f"{problem.id} has nothing to make inputs from; "
            "describe its `input`, or add a `generator` to its tests"
        )
    return list(dict.fromkeys(found))


def generated_inputs(workshop: Workshop, seed: int, seen: Seen, ahead: int) -> Iterator[bytes]:
    """From each generator in turn, with `ahead` running at once. The first gets `seed` itself.

    Raises JudgeFault if one fails, or prints an invalid input.
    """
    programs = generators(workshop.problem)
    running: deque[tuple[str, Future[bytes]]] = deque()
    repeats = 0
    for number in itertools.count():
        program, args = programs[(seed + number) % len(programs)]
        own_seed = int(digest_of(f"{seed}/{number}".encode())[:8], 16) >> 1 if number else seed
        job = workshop.job(program, "generator", arguments=(str(own_seed), *args))
        origin = f"{job.role}, with seed {own_seed},"
        running.append((origin, workshop.session.pool.submit(Capture(job, origin))))
        if len(running) < ahead:
            continue
        origin, future = running.popleft()
        if seen.is_new(data := future.result()):
            if complaint := complaint_about(workshop, data):
                raise JudgeFault(f"{origin} printed an invalid input: {complaint}")
            repeats = 0
            yield data
        elif (repeats := repeats + 1) >= _REPEATS_FROM_A_PROGRAM + len(programs) + 3 * len(seen):
            return


def complaint_about(workshop: Workshop, data: bytes) -> str:
    """The validator program's. Empty if it has none, or if there is no such program."""
    cache = workshop.session.cache
    input = cache.hold(data)
    try:
        job = workshop.validation(input, remember=False)
        return workshop.session.pool.submit(job).result() if job else ""
    finally:
        cache.release(input)
