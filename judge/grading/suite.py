"""Turning what a problem declares into tests, each with an input and an answer."""

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from judge.cache import Digest
from judge.grading import testdata
from judge.grading.progress import Progress, ignore_progress
from judge.grading.trial import Test
from judge.grading.workshop import Started, Workshop
from judge.model.errors import InputError
from judge.model.problem import GeneratedTests, Problem, TestSource, WrittenTest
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


class Suite(NamedTuple):
    workshop: Workshop
    tests: tuple[Test, ...]
    partial: bool = False  # some of the problem's tests were left out

    @property
    def problem(self) -> Problem:
        return self.workshop.problem


class _Draft(NamedTuple):
    name: str
    sample: bool
    group: str
    input: Digest | Started
    answer: bytes | Path | None = None


def prepare_suite(
    workshop: Workshop, selection: Selection = EVERY_TEST, progress: Progress = ignore_progress
) -> Suite:
    """Raises JudgeFault if one of the problem's own programs fails."""
    drafts = [
        draft
        for source, sample, group in _declared(workshop.problem)
        for draft in _drafts(workshop, source, sample, group, selection)
    ]
    _check_selection(selection, drafts, workshop.problem)

    inputs: list[Digest] = []
    answers: list[Digest | Started] = []
    for draft in drafts:
        progress(_PREPARING, len(inputs), 2 * len(drafts))
        inputs.append(_awaited(draft.input))
        if draft.answer is None:
            answers.append(workshop.solve(inputs[-1], f"test {draft.name}"))
        else:
            answers.append(testdata.hold_answer(workshop.session.cache, draft.answer))

    tests: list[Test] = []
    for draft, input, answer in zip(drafts, inputs, answers, strict=True):
        progress(_PREPARING, len(drafts) + len(tests), 2 * len(drafts))
        tests.append(Test(draft.name, input, _awaited(answer), draft.sample, draft.group))
    return Suite(workshop, tuple(tests), partial=bool(selection))


def _declared(problem: Problem) -> Iterator[tuple[TestSource, bool, str]]:
    yield from ((sample, True, "") for sample in problem.samples)
    yield from ((source, False, "") for source in problem.tests)
    for group in problem.groups:
        yield from ((source, False, group.name) for source in group.tests)


def _drafts(
    workshop: Workshop, source: TestSource, sample: bool, group: str, selection: Selection
) -> Iterator[_Draft]:
    if isinstance(source, WrittenTest):
        if selection.includes(source.name, sample):
            input = testdata.hold_input(workshop.session.cache, source.input)
            yield _Draft(source.name, sample, group, input, source.answer)
    elif isinstance(source, GeneratedTests):
        for name, seed in zip(source.names, source.seeds, strict=True):
            if selection.includes(name, sample):
                started = workshop.generate(source.generator, seed, source.args)
                yield _Draft(name, sample, group, started)
    else:
        raise InputError("tests cannot be derived from `input` yet; write a generator")


def _awaited(content: Digest | Started) -> Digest:
    return content.output() if isinstance(content, Started) else content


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
