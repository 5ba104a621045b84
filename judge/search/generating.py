"""Random test data on request: distinct valid inputs, and the reference's answers to them."""

import itertools
import os
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Future
from pathlib import Path
from typing import NamedTuple

from judge.cache import Digest
from judge.files.writing import write_whole
from judge.grading.progress import Progress, ignore_progress
from judge.grading.workshop import Workshop
from judge.inputs import Description
from judge.model.errors import InputError, JudgeFault
from judge.model.text import Text
from judge.search import drawing
from judge.search.duel import Capture

_WRITING = Text("Writing tests", "테스트 생성 중")


class TestFiles(NamedTuple):
    name: str
    input: Path
    answer: Path


def random_inputs(
    workshop: Workshop, seed: int, count: int, fixed: Mapping[str, str]
) -> Iterator[bytes]:
    """At least one, and fewer than `count` only if no more turn up.

    A greater count gives the same inputs first.
    """
    if workshop.description:
        return itertools.islice(_described(workshop, workshop.description, seed, fixed), count)
    if fixed:
        name = workshop.problem.id
        raise InputError(f"{name} has no `input` description to set values in")
    ahead = min(count, workshop.session.pool.size)
    return itertools.islice(drawing.generated_inputs(workshop, seed, drawing.Seen(), ahead), count)


def files_for(folder: Path, seed: int, count: int, overwrite: bool) -> list[TestFiles]:
    """Raises InputError if any is in the way."""
    names = (f"random-{seed}-{number}" for number in range(1, count + 1))
    tests = [TestFiles(name, folder / f"{name}.in", folder / f"{name}.out") for name in names]
    taken = [path for test in tests for path in (test.input, test.answer) if os.path.lexists(path)]
    if taken and not overwrite:
        subject = f"and {len(taken) - 1} more exist" if taken[1:] else "exists"
        raise InputError(
            f"{taken[0]} {subject} already; add --force, or use another --seed or --out"
        )
    for path in filter(os.path.isdir, taken):
        raise InputError(f"{path} is a folder; move it, or use another --seed or --out")
    return tests


def write_tests(
    workshop: Workshop,
    tests: list[TestFiles],
    inputs: Iterable[bytes],
    progress: Progress = ignore_progress,
) -> list[TestFiles]:
    """Returns those for which there was an input. Without a reference there are no answers."""
    written: list[TestFiles] = []
    for test, (input, answer) in zip(tests, _answered(workshop, inputs), strict=False):
        test.answer.unlink(missing_ok=True)  # never an old answer beside a new input
        write_whole(test.input, input)
        if answer is not None:
            write_whole(test.answer, answer)
        written.append(test)
        progress(_WRITING, len(written), len(tests))
    return written


def _described(
    workshop: Workshop, description: Description, seed: int, fixed: Mapping[str, str]
) -> Iterator[bytes]:
    """A validator program narrows the description: what it refuses is passed over."""
    seen, refused, complaint = drawing.Seen(), 0, ""
    for number in itertools.count():
        own_seed = f"{seed}/{number}" if number else seed
        data = drawing.fresh_input(description, seen, own_seed, fixed=fixed)
        if data is None or refused == drawing.MOST_REFUSED:
            break
        if complaint := drawing.complaint_about(workshop, data):
            refused += 1
        else:
            refused = 0
            yield data
    if refused == number:
        raise JudgeFault(f"{drawing.ALL_REFUSED}; {complaint}")


def _answered(workshop: Workshop, inputs: Iterable[bytes]) -> Iterator[tuple[bytes, bytes | None]]:
    reference, cache, pool = (
        workshop.problem.reference,
        workshop.session.cache,
        workshop.session.pool,
    )
    if not reference or workshop.blank_answer():
        yield from ((input, None) for input in inputs)
        return
    running: deque[tuple[bytes, Digest, Future[bytes]]] = deque()

    def oldest() -> tuple[bytes, bytes]:
        input, digest, future = running.popleft()
        answer = future.result()
        cache.release(digest)
        return input, answer

    for input in inputs:
        digest = cache.hold(input)
        job = workshop.job(reference, "reference", input=digest)
        running.append((input, digest, pool.submit(Capture(job, job.role))))
        if len(running) > pool.size:
            yield oldest()
    while running:
        yield oldest()
