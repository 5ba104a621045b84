"""The job at the heart of grading: run one program on one test, and give a verdict."""

from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from judge.cache import Digest
from judge.checkers.excerpts import head
from judge.grading.checking import Checker, check, checker_sources
from judge.grading.diagnosis import diagnose
from judge.grading.worker import Worker
from judge.languages.source import Source
from judge.model.result import TestResult
from judge.model.verdict import Verdict
from judge.sandbox.spec import RunLimits

STDERR_SHOWN = 2000  # characters


class Test(Struct, frozen=True):
    name: str
    input: Digest
    answer: Digest
    sample: bool = False
    group: str = ""


class Trial(Struct, frozen=True, kw_only=True):
    source: Source
    test: Test
    checker: Checker
    limits: RunLimits
    hidden: tuple[str, ...] = ()
    overtime: float = 1.0  # the multiple of the time limit at which the program is stopped

    @property
    def sources(self) -> tuple[Source, ...]:
        return self.source, *checker_sources(self.checker)

    @property
    def data(self) -> tuple[Digest, ...]:
        return self.test.input, self.test.answer

    def perform(self, worker: Worker) -> TestResult:
        output = worker.cache.draft()
        try:
            return self.attempt(worker, output)
        finally:
            output.unlink(missing_ok=True)

    def attempt(self, worker: Worker, output: Path) -> TestResult:
        """Leaves what the program printed in `output`."""
        test, stdin = self.test, worker.cache.path(self.test.input)
        program = worker.built(self.source, "the submission")
        stretched = replace(self.limits, cpu=self.limits.cpu * self.overtime)
        run = program.run(stretched, (*worker.hidden, *self.hidden))
        [outcome] = worker.sandbox.run(replace(run, stdin=str(stdin), stdout=str(output)))
        result = TestResult(
            name=test.name,
            verdict=Verdict.AC,
            sample=test.sample,
            time=outcome.cpu,
            wall=outcome.wall,
            memory=outcome.memory,
            stopped=outcome.stopped,
        )

        stderr = program.readable_errors(outcome.stderr) if outcome.stderr else ""
        if failure := diagnose(outcome, self.limits, self.source.language, stderr):
            result = replace(
                result, verdict=failure.verdict, message=failure.message, hint=failure.hint
            )
        else:
            ruling = check(worker, self.checker, test.input, output, test.answer, self.hidden)
            if ruling.accepted:
                return replace(result, credit=1.0)
            result = replace(
                result,
                verdict=Verdict.WA,
                message=ruling.message,
                difference=ruling.difference,
                hint=ruling.hint,
            )
        return replace(result, input=head(stdin), stderr=_shortened(stderr))


def _shortened(text: str) -> str:
    half = STDERR_SHOWN // 2
    return text if len(text) <= STDERR_SHOWN else f"{text[:half]}\n…\n{text[-half:]}"
