"""Turning what a problem declares into tests, each with an input and an answer."""

import itertools
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from judge.cache import Digest
from judge.grading import testdata
from judge.grading.jobs.trial import Test
from judge.grading.progress import Progress, ignore_progress
from judge.grading.workshop import Started, Workshop
from judge.model.errors import FileMistakes, InputError, JudgeFault, Mistake
from judge.model.problem import (
    BoundaryTests,
    GeneratedTests,
    Problem,
    RandomTests,
    TestSource,
    WrittenTest,
)
from judge.model.text import Text, printable

_PREPARING = Text("Preparing tests", "테스트 준비 중")


class Selection(Struct, frozen=True):
    """Which tests to run. With nothing chosen, all of them."""

    samples: bool = False
    names: tuple[str, ...] = ()  # names, groups' names, or globs

    def __bool__(self) -> bool:
        return self.samples or bool(self.names)

    def includes(self, name: str, sample: bool) -> bool:
        chosen = any(_matches(name, pattern) for pattern in self.names)
        return not self or chosen or (sample and self.samples)


EVERY_TEST = Selection()


class InvalidTest(NamedTuple):
    """A test whose input the description or the validator refuses."""

    name: str
    written: bool  # by the setter, and not by a generator or from the description
    mistake: Mistake  # at its line of the problem's file


class Suite(NamedTuple):
    workshop: Workshop
    tests: tuple[Test, ...]
    partial: bool = False  # some of the problem's tests were left out
    invalid: tuple[InvalidTest, ...] = ()  # those set aside, where the caller asked for that
    faults: tuple[tuple[str, JudgeFault], ...] = ()  # likewise, tests on which a program failed

    @property
    def problem(self) -> Problem:
        return self.workshop.problem


class _Draft(NamedTuple):
    name: str
    sample: bool
    group: str
    source: TestSource
    input: Callable[[], Digest]  # waits for it, or makes it


def prepare_suite(
    workshop: Workshop,
    selection: Selection = EVERY_TEST,
    progress: Progress = ignore_progress,
    *,
    set_aside_invalid: bool = False,
) -> Suite:
    """Raises JudgeFault if one of the problem's own programs fails or prints an invalid input,
    and FileMistakes for invalid written tests. `set_aside_invalid` puts both kinds of invalid
    test in `Suite.invalid` instead, and the failures in `Suite.faults`.
    """
    progress(_PREPARING, 0, 0)
    drafts = [
        draft
        for source, sample, group in declared(workshop.problem)
        for draft in _drafts(workshop, source, sample, group, selection)
    ]
    _check_selection(selection, drafts, workshop.problem)
    steps = itertools.count()
    faults: list[tuple[str, JudgeFault]] = []

    @contextmanager
    def step(draft: _Draft) -> Iterator[None]:
        progress(_PREPARING, next(steps), 3 * len(drafts))
        try:
            yield
        except JudgeFault as fault:
            if not set_aside_invalid:
                raise
            faults.append((draft.name, fault))

    inspected = []
    for draft in drafts:
        with step(draft):
            input = draft.input()
            inspected.append((draft, input, workshop.inspect(input)))

    invalid: list[InvalidTest] = []
    answered = []
    for draft, input, inspection in inspected:
        with step(draft):
            if complaint := inspection.complaint():
                invalid.append(_invalid(workshop, draft, complaint))
            else:
                answered.append((draft, input, _answer(workshop, draft, input)))
    if not set_aside_invalid:
        _refuse(invalid)

    tests: list[Test] = []
    for draft, input, answer in answered:
        with step(draft):
            digest = answer.output() if isinstance(answer, Started) else answer
            tests.append(_test(workshop, draft, input, digest))
    return Suite(workshop, tuple(tests), bool(selection), tuple(invalid), tuple(faults))


def declared(problem: Problem) -> Iterator[tuple[TestSource, bool, str]]:
    """Each source of tests, whether it is a sample, and its group."""
    yield from ((sample, True, "") for sample in problem.samples)
    yield from ((source, False, "") for source in problem.tests)
    for group in problem.groups:
        yield from ((source, False, group.name) for source in group.tests)


def _drafts(
    workshop: Workshop, source: TestSource, sample: bool, group: str, selection: Selection
) -> Iterator[_Draft]:
    def draft(name: str, input: Callable[[], Digest]) -> _Draft:
        return _Draft(name, sample, group, source, input)

    if isinstance(source, WrittenTest):
        if selection.includes(source.name, sample):
            cache = workshop.session.cache
            yield draft(source.name, partial(testdata.hold_input, cache, source.input))
    elif isinstance(source, GeneratedTests):
        for name, seed in zip(source.names, source.seeds, strict=True):
            if selection.includes(name, sample):
                yield draft(name, workshop.generate(source.generator, seed, source.args).output)
    else:
        for name, input in _derived(workshop, source, selection):
            if selection.includes(name, sample):
                yield draft(name, input)


def _derived(
    workshop: Workshop, source: RandomTests | BoundaryTests, selection: Selection
) -> Iterator[tuple[str, Callable[[], Digest]]]:
    described = workshop.described
    assert described, "the reader asks for a description with these tests"
    if isinstance(source, RandomTests):
        for name, seed in zip(source.names, source.seeds, strict=True):
            yield name, partial(described.random, seed)
    elif selection.names or not selection.samples:
        for number, digest in enumerate(described.boundaries(), 1):
            yield f"{source.prefix}-{number}", partial(Digest, digest)


def _answer(workshop: Workshop, draft: _Draft, input: Digest) -> Digest | Started:
    if isinstance(draft.source, WrittenTest) and draft.source.answer is not None:
        return testdata.hold_answer(workshop.session.cache, draft.source.answer)
    if workshop.problem.interactor:
        return workshop.session.cache.hold(b"")
    return workshop.solve(input, f"test {draft.name}")


def _test(workshop: Workshop, draft: _Draft, input: Digest, answer: Digest) -> Test:
    test = Test(draft.name, input, answer, draft.sample, draft.group)
    if not isinstance(draft.source, WrittenTest):
        return test
    files = testdata.hold_folder(workshop.session.cache, draft.source.files)
    return replace(test, setup=draft.source.setup, files=files)


def _invalid(workshop: Workshop, draft: _Draft, complaint: str) -> InvalidTest:
    source, origin = draft.source, ""
    if isinstance(source, GeneratedTests):
        seed = source.seeds[source.names.index(draft.name)]
        origin = f" (from {source.generator.name}, with seed {seed})"
    elif not isinstance(source, WrittenTest):
        origin = " (from the input description)"
    elif isinstance(source.input, Path):
        origin = f" ({os.path.relpath(source.input, workshop.problem.folder)})"
    message = printable(f"test {draft.name}{origin} has an invalid input: {complaint}")
    mistake = Mistake(workshop.file, source.line, message)
    return InvalidTest(draft.name, isinstance(source, WrittenTest), mistake)


def _refuse(invalid: Sequence[InvalidTest]) -> None:
    if written := [test.mistake for test in invalid if test.written]:
        raise FileMistakes(written)
    if invalid:
        more = f"\ninvalid generated tests in all: {len(invalid)}" if invalid[1:] else ""
        raise JudgeFault(f"{invalid[0].mistake}{more}")


def _matches(name: str, pattern: str) -> bool:
    return name == pattern or name.startswith(pattern + "/") or fnmatchcase(name, pattern)


def _check_selection(selection: Selection, drafts: Sequence[_Draft], problem: Problem) -> None:
    if selection.samples and not problem.samples:
        raise InputError(f"{problem.id} has no samples")
    for pattern in selection.names:
        if not any(_matches(draft.name, pattern) for draft in drafts):
            raise InputError(
                f"{problem.id} has no test called '{printable(pattern)}'; "
                "`judge grade --verbose` lists them all"
            )
