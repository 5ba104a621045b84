"""Deciding whether an output is right, by a built-in comparison or the problem's own program."""

import math
import shutil
from pathlib import Path
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from judge.cache import Digest
from judge.checkers import compare, tidy
from judge.grading.jobs import protocols
from judge.grading.jobs.protocols import CheckerSource, Ruling
from judge.grading.jobs.worker import Worker
from judge.languages.source import Source
from judge.model.problem import Comparison, TestSetup
from judge.model.text import Text

__all__ = ["Check", "Checker", "CheckerSource", "Ruling", "check", "checker_sources", "for_test"]

NOT_UTF8 = Text("the output is not UTF-8 text", "출력이 UTF-8 텍스트가 아닙니다")

Checker = Comparison | CheckerSource
Judge = TypeVar("Judge", bound=Checker)


class Check(Struct, frozen=True):
    """The job of ruling on an output that already exists."""

    checker: Checker
    input: Digest
    output: Digest
    answer: Digest
    hidden: tuple[str, ...]

    @property
    def sources(self) -> tuple[Source, ...]:
        return checker_sources(self.checker)

    @property
    def data(self) -> tuple[Digest, ...]:
        return self.input, self.output, self.answer

    def perform(self, worker: Worker) -> Ruling:
        output = worker.cache.path(self.output)
        return check(worker, self.checker, self.input, output, self.answer, self.hidden)


def checker_sources(checker: Checker) -> tuple[Source, ...]:
    return () if isinstance(checker, Comparison) else (checker.source,)


def for_test(checker: Judge, setup: TestSetup) -> Judge:
    if setup.checker_args is not None:
        checker = replace(checker, args=setup.checker_args)
    if setup.max_score and isinstance(checker, CheckerSource):
        return replace(checker, max_score=setup.max_score, must_score=setup.max_score == math.inf)
    return checker


def check(
    worker: Worker,
    checker: Checker,
    input: Digest,
    output: Path,
    answer: Digest,
    hidden: tuple[str, ...],
) -> Ruling:
    if isinstance(checker, Comparison):
        difference = compare(checker, output, worker.cache.path(answer))
        return Ruling(False, difference.message, difference) if difference else Ruling(True)
    folder = worker.cache.draft()
    folder.mkdir()
    try:
        if checker.protocol == "plain":  # the others have their own rules on whitespace
            tidy(output, output := folder / "output")
        files = (worker.cache.path(input), output, worker.cache.path(answer))
        return _ask_program(worker, checker, files, folder, hidden)
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _ask_program(
    worker: Worker,
    checker: CheckerSource,
    files: tuple[Path, Path, Path],
    folder: Path,
    hidden: tuple[str, ...],
) -> Ruling:
    input, output, answer = files
    said, feedback = folder / "said", folder / "feedback"
    launch = protocols.launch_of(worker, checker, (input, str(output), answer), hidden)
    run = protocols.with_access(launch.run(worker), files, feedback)
    stdin = str(output) if checker.protocol == "kattis" else None
    ran = launch.assess(*worker.sandbox.run(replace(run, stdin=stdin, stdout=str(said))))
    if protocols.choked_on_text(checker, ran) and not is_utf8(output):
        return Ruling(False, NOT_UTF8)
    return protocols.ruling_of(checker, ran, protocols.start_of(said), feedback)


def is_utf8(path: Path) -> bool:
    try:
        with path.open(encoding="utf-8") as file:
            while file.read(1 << 20):
                pass
    except UnicodeDecodeError:
        return False
    return True
