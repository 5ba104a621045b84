"""The jobs of a search. They hand back bytes, and leave no file in the cache."""

from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from judge.cache import Digest
from judge.checkers.excerpts import head
from judge.grading import testdata
from judge.grading.jobs.programs import Execute
from judge.grading.jobs.trial import Trial
from judge.grading.jobs.validation import Validate
from judge.grading.jobs.worker import Worker
from judge.languages.source import Source
from judge.model.errors import JudgeFault
from judge.model.limits import MB
from judge.model.result import TestResult

LONGEST_OUTPUT = 4 * MB  # of a failing program, as much as is kept


class Capture(Struct, frozen=True):
    """Gives what one of the problem's programs prints. Raises JudgeFault if it fails."""

    program: Execute
    occasion: str  # how a message names this run

    @property
    def sources(self) -> tuple[Source, ...]:
        return self.program.sources

    @property
    def data(self) -> tuple[Digest, ...]:
        return self.program.data

    def perform(self, worker: Worker) -> bytes:
        cache = worker.cache
        execution = replace(self.program, remember=False).perform(worker)
        held = {execution.output}
        try:
            if execution.failure:
                raise JudgeFault(execution.complaint(self.occasion) + self._input_shown(worker))
            held.add(cleaned := testdata.cleaned(cache, execution.output))
            return cache.path(cleaned).read_bytes()
        finally:
            for digest in held:
                cache.release(digest)

    def _input_shown(self, worker: Worker) -> str:
        if not self.program.input:
            return ""
        start = head(worker.cache.path(self.program.input))
        return "\n".join(("\nThe input was:", *start.lines, *"…" * start.more))


class Bout(Struct, frozen=True):
    """How a program did on one input."""

    answer: bytes
    result: TestResult
    output: bytes  # kept only if it failed


class Duel(Struct, frozen=True):
    """A trial on a new input. Gives None if the validator refuses the input."""

    trial: Trial
    validation: Validate | None = None
    reference: Capture | None = None  # supplies the answer that the trial's test lacks

    @property
    def sources(self) -> tuple[Source, ...]:
        jobs = (self.trial, self.validation, self.reference)
        return tuple(source for job in jobs if job for source in job.sources)

    @property
    def data(self) -> tuple[Digest, ...]:
        return self.reference.data if self.reference else self.trial.data

    def perform(self, worker: Worker) -> Bout | None:
        if self.validation and self.validation.perform(worker):
            return None
        cache, test = worker.cache, self.trial.test
        if self.reference:
            answer = self.reference.perform(worker)
        else:
            answer = cache.path(test.answer).read_bytes()
        test, output = replace(test, answer=cache.hold(answer)), cache.draft()
        try:
            result = replace(self.trial, test=test).attempt(worker, output)
            return Bout(answer, result, _start_of(output) if result.failed else b"")
        finally:
            output.unlink(missing_ok=True)
            cache.release(test.answer)


def _start_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(LONGEST_OUTPUT)
