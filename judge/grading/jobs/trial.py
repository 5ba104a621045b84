"""The job at the heart of grading: run one program on one test, and give a verdict."""

from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from judge.cache import Digest
from judge.checkers.excerpts import head
from judge.grading.jobs.checking import Checker, CheckerSource, Ruling, checker_sources, for_test
from judge.grading.jobs.diagnosis import named_crash
from judge.grading.jobs.interaction import Interaction, transcript_of
from judge.grading.jobs.passes import Batch, play_out
from judge.grading.jobs.running import Files, Launch, Ran
from judge.grading.jobs.worker import Worker
from judge.languages.source import Source
from judge.model.problem import FileIO, TestSetup
from judge.model.result import TestResult
from judge.model.text import Text
from judge.model.verdict import Verdict
from judge.sandbox.spec import RunLimits

STDERR_SHOWN = 2000  # characters
_THREAD_CRASHED = Text("An error was printed on the way: ", "실행 중에 오류가 출력되었습니다: ")


class Test(Struct, frozen=True):
    name: str
    input: Digest
    answer: Digest
    sample: bool = False
    group: str = ""
    setup: TestSetup = TestSetup()
    files: Files = ()


class Trial(Struct, frozen=True, kw_only=True):
    source: Source
    test: Test
    checker: Checker
    limits: RunLimits
    hidden: tuple[str, ...] = ()
    overtime: float = 1.0  # the multiple of the time limit at which the program is stopped
    interactor: CheckerSource | None = None
    io: FileIO = FileIO()
    files: Files = ()  # for every test, under the test's own

    @property
    def sources(self) -> tuple[Source, ...]:
        interactor = (self.interactor.source,) if self.interactor else ()
        return self.source, *checker_sources(self.checker), *interactor

    @property
    def data(self) -> tuple[Digest, ...]:
        files = (digest for _, digest in self.files + self.test.files)
        return self.test.input, self.test.answer, *files

    def perform(self, worker: Worker) -> TestResult:
        output = worker.cache.draft()
        try:
            return self.attempt(worker, output)
        finally:
            output.unlink(missing_ok=True)

    def attempt(self, worker: Worker, output: Path) -> TestResult:
        """Leaves what the program printed, or its talk with the interactor, in `output`."""
        return self.result(worker, *self.play(worker, output))

    def play(self, worker: Worker, output: Path) -> tuple[Ran, Ruling | None]:
        test, program = self.test, worker.built(self.source, "the submission")
        files = self.files + test.files
        launch = Launch(program, self.limits, self.hidden, test.setup.args, files, self.overtime)
        if not self.interactor:
            batch = Batch(for_test(self.checker, test.setup), self.io, output)
            return play_out(worker, batch, launch, test.input, test.answer)
        interaction = Interaction(for_test(self.interactor, test.setup), self.checker)
        ran, ruling = play_out(worker, interaction, launch, test.input, test.answer)
        output.write_bytes("".join(f"{it}\n" for it in transcript_of(ran.outcome)).encode())
        return ran, ruling

    def result(self, worker: Worker, ran: Ran, ruling: Ruling | None) -> TestResult:
        test, outcome = self.test, ran.outcome
        result = TestResult(
            name=test.name,
            verdict=Verdict.AC,
            sample=test.sample,
            time=outcome.cpu,
            wall=outcome.wall,
            memory=outcome.memory,
            stopped=outcome.stopped,
        )
        if ruling:
            result = _ruled(result, ruling)
        elif failure := ran.failure:
            result = replace(
                result, verdict=failure.verdict, message=failure.message, hint=failure.hint
            )
        if not result.failed:
            return result
        # The process outlives a crash in one of its threads, and so exits 0.
        if ruling and (crash := named_crash(self.source.language, ran.stderr)):
            result = replace(result, hint=_THREAD_CRASHED + crash)
        hint = Text(test.setup.hint)
        return replace(
            result,
            hint=hint + Text("\n") + result.hint if hint and result.hint else hint or result.hint,
            input=head(worker.cache.path(test.input)),
            stderr=_shortened(ran.stderr),
            transcript=transcript_of(outcome),
        )


def _ruled(result: TestResult, ruling: Ruling) -> TestResult:
    # Students are shown the messages of samples.
    for_team = result.sample and ruling.team_message
    message = Text(ruling.team_message) if for_team else ruling.message
    if ruling.share is not None and ruling.share < 1:
        percent = f"{round(ruling.share * 100, 2):g}%"
        partial = Text(f"partial score, {percent}", f"부분 점수 {percent}")
        message = partial + Text(": ") + message if message else partial
    return replace(
        result,
        verdict=Verdict.AC if ruling.accepted else Verdict.WA,
        credit=ruling.credit,
        score=ruling.score,
        message=message,
        judge_message=ruling.judge_message,
        difference=ruling.difference,
        hint=ruling.hint,
    )


def _shortened(text: str) -> str:
    half = STDERR_SHOWN // 2
    return text if len(text) <= STDERR_SHOWN else f"{text[:half]}\n…\n{text[-half:]}"
