"""Deciding whether an output is right, by a built-in comparison or the problem's own program."""

import re
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from judge.cache import Digest
from judge.checkers import compare, tidy
from judge.grading.diagnosis import diagnose
from judge.grading.worker import Worker
from judge.languages.source import Source
from judge.model.errors import JudgeFault
from judge.model.problem import Comparison, Protocol
from judge.model.result import Difference
from judge.model.text import Text, printable_bytes
from judge.sandbox.spec import Ending, RunLimits

_LONGEST_REASON = 1000
_REJECTED = Text("the checker rejected the output", "채점 프로그램이 오답으로 판정했습니다")
_NOT_UTF8 = Text("the output is not UTF-8 text", "출력이 UTF-8 텍스트가 아닙니다")


class CheckerSource(Struct, frozen=True):
    source: Source
    role: str
    protocol: Protocol
    limits: RunLimits


Checker = Comparison | CheckerSource


class Ruling(Struct, frozen=True):
    accepted: bool
    message: Text = Text()
    difference: Difference | None = None

    @property
    def hint(self) -> Text:
        return self.difference.hint if self.difference else Text()


def checker_sources(checker: Checker) -> tuple[Source, ...]:
    return () if isinstance(checker, Comparison) else (checker.source,)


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
    tidied, said = worker.cache.draft(), worker.cache.draft()
    try:
        tidy(output, tidied)
        files = (worker.cache.path(input), tidied, worker.cache.path(answer))
        return _ask_program(worker, checker, files, said, hidden)
    finally:
        tidied.unlink(missing_ok=True)
        said.unlink(missing_ok=True)


def _ask_program(
    worker: Worker,
    checker: CheckerSource,
    files: tuple[Path, Path, Path],
    said: Path,
    hidden: tuple[str, ...],
) -> Ruling:
    program, paths = worker.built(checker.source, checker.role), tuple(map(str, files))
    run = program.run(checker.limits, (*worker.hidden, *hidden), paths)
    [outcome] = worker.sandbox.run(replace(run, stdout=str(said), readable=run.readable + paths))
    if outcome.succeeded:
        return Ruling(True)

    stderr, language = program.readable_errors(outcome.stderr), checker.source.language
    # An uncaught exception also exits 1, and shows only in what it prints.
    crashed = language.crash and re.search(language.crash, stderr)
    if (outcome.ending, outcome.status) == (Ending.EXITED, 1) and not crashed:
        with said.open("rb") as file:
            reason = printable_bytes(file.read(_LONGEST_REASON)).strip()
        return Ruling(False, Text(reason or stderr.strip()[:_LONGEST_REASON]) or _REJECTED)
    if "UnicodeDecodeError" in stderr and not is_utf8(files[1]):
        return Ruling(False, _NOT_UTF8)
    failure = diagnose(outcome, checker.limits, language, stderr)
    raise JudgeFault(f"{checker.role} failed: {failure.message.en if failure else ''}")


def is_utf8(path: Path) -> bool:
    try:
        with path.open(encoding="utf-8") as file:
            while file.read(1 << 20):
                pass
    except UnicodeDecodeError:
        return False
    return True
