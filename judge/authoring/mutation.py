"""Testing the tests: making slips in correct solutions, and seeing which ones get through."""

import os
from collections.abc import Iterator
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from judge.authoring.findings import Finding, error, warning
from judge.authoring.gauntlet import Gauntlet
from judge.authoring.slips import slips
from judge.authoring.solutions import Graded
from judge.formats.native.editing import add_test
from judge.grading.progress import Progress
from judge.grading.suite import Suite
from judge.languages.source import Source
from judge.model.errors import InputError, JudgeFault
from judge.model.problem import Program
from judge.model.result import TestResult
from judge.model.text import Text, printable
from judge.model.verdict import Verdict
from judge.search.stress import Counterexample, Stress

Fate = Literal["killed", "exposed", "no_difference", "not_searched"]

_KILLING = Text("Running mutants on the tests", "변이 프로그램을 테스트하는 중")
_SEARCHING = Text("Searching for inputs that expose mutants", "변이 프로그램의 반례를 찾는 중")
_SHRINK_SECONDS = 10


class Hunt(NamedTuple):
    """How to search for the mutants that the tests accept."""

    seed: int
    seconds: float  # for each
    save: bool


class Mutant(Struct, frozen=True):
    file: str
    line: int
    before: str
    after: str
    source: Source
    killer: TestResult | None = None
    tried: int = 0  # inputs, in the search
    counterexample: Counterexample | None = None
    saved_as: str | None = None

    @property
    def fate(self) -> Fate:
        if self.killer:
            return "killed"
        if self.counterexample:
            return "exposed"
        return "no_difference" if self.tried else "not_searched"


def mutate(
    suite: Suite, graded: list[Graded], hunt: Hunt, progress: Progress
) -> tuple[tuple[Mutant, ...], list[Finding]]:
    mutants: list[Mutant] = []
    findings: list[Finding] = []
    for it in graded:
        if it.result.verdict is it.solution.expect is Verdict.AC:
            try:
                mutants += _tested(suite, it, progress)
            except (SyntaxError, RecursionError) as reason:
                name = it.solution.program.name
                en, ko = f"{name} was not mutated: {reason}", f"{name}: 변이 실패 ({reason})"
                findings.append(warning("mutants", en, ko))
    mutants, obstacles = _searched(suite, mutants, hunt, progress)
    return tuple(mutants), [*findings, *obstacles, *_check_fates(mutants, hunt)]


def _mutants_of(suite: Suite, program: Program) -> Iterator[Mutant]:
    original, cache = suite.workshop.source(program), suite.workshop.session.cache
    for name, digest in original.files.items() if original.language.family == "python" else ():
        file = printable(_file_name(program, original.original_names.get(name, name)))
        for line, before, after, code in slips(cache.path(digest).read_bytes()):
            source = replace(original, files=original.files | {name: cache.hold(code)})
            yield Mutant(file, line, printable(before), printable(after), source)


def _file_name(program: Program, name: str) -> str:
    if not program.path:
        return program.name
    folder = program.name if program.path.is_dir() else os.path.dirname(program.name)
    return f"{folder.rstrip('/')}/{name}" if folder else name


def _tested(suite: Suite, original: Graded, progress: Progress) -> list[Mutant]:
    mutants = list(_mutants_of(suite, original.solution.program))
    outcomes = Gauntlet(suite, original.result).run([mutant.source for mutant in mutants])
    for done, (number, failure) in enumerate(outcomes, 1):
        progress(_KILLING, done, len(mutants))
        mutants[number] = replace(mutants[number], killer=failure)
    return mutants


def _searched(
    suite: Suite, mutants: list[Mutant], hunt: Hunt, progress: Progress
) -> tuple[list[Mutant], list[Finding]]:
    survivors = [number for number, mutant in enumerate(mutants) if not mutant.killer]
    if not survivors:
        return mutants, []
    try:
        stress = Stress(suite.workshop, hunt.seed)
    except InputError as lack:
        en, ko = f"no search was made: {lack}", f"반례를 찾아보지 못했습니다: {lack}"
        return mutants, [warning("mutants", en, ko)]

    mutants = list(mutants)
    try:
        for done, number in enumerate(survivors):
            progress(_SEARCHING, done, len(survivors))
            mutant = mutants[number]
            end = stress.search(mutant.source, seconds=hunt.seconds, shrink_seconds=_SHRINK_SECONDS)
            mutants[number] = replace(mutant, tried=end.tried, counterexample=end.counterexample)
            if hunt.save and end.counterexample:
                name = add_test(suite.problem, "mutant", end.counterexample.input)
                mutants[number] = replace(mutants[number], saved_as=name)
    except (InputError, JudgeFault) as trouble:
        en, ko = f"the search stopped: {trouble}", f"반례 찾기를 멈췄습니다: {trouble}"
        return mutants, [error("mutants", en, ko)]
    return mutants, []


def _check_fates(mutants: list[Mutant], hunt: Hunt) -> Iterator[Finding]:
    if not mutants:
        yield warning(
            "mutants",
            "nothing was mutated; that takes an accepted Python solution with room for a slip",
            "변이 프로그램을 만들지 못했습니다. 정답 판정을 받는 Python 풀이가 필요합니다",
        )
    if faults := [it.killer for it in mutants if it.killer and it.killer.verdict is Verdict.JE]:
        yield error("checker", "a mutant gets JE", "변이 프로그램이 JE를 받습니다", faults[0])
    if holes := sum(it.fate == "exposed" and not it.saved_as for it in mutants):
        en = f"the tests accept {holes} wrong mutant{'s' if holes > 1 else ''}"
        ko = f"틀린 변이 프로그램 {holes}개가 테스트를 모두 통과합니다"
        if not hunt.save:
            en += "; --save adds the inputs above to the tests"
            ko += ". --save를 붙이면 위의 입력을 테스트에 추가합니다"
        yield error("mutants", en, ko)
