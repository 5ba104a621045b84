"""Running a program on one input of the user's own, beside the reference."""

from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from judge.cache import Digest
from judge.grading import testdata
from judge.grading.jobs.checking import Check
from judge.grading.jobs.diagnosis import Failure
from judge.grading.jobs.programs import Build, BuildReport, Execute, Execution, run_limits
from judge.grading.jobs.trial import Test, Trial
from judge.grading.jobs.worker import Worker
from judge.grading.workshop import Workshop
from judge.languages.source import Source
from judge.model.errors import InputError
from judge.model.limits import Limits
from judge.model.result import TestResult
from judge.model.text import Text
from judge.model.verdict import Verdict


class Converse(Struct, frozen=True):
    """The job of a trial that also hands back the run, with its transcript as the output."""

    trial: Trial

    @property
    def sources(self) -> tuple[Source, ...]:
        return self.trial.sources

    @property
    def data(self) -> tuple[Digest, ...]:
        return self.trial.data

    def perform(self, worker: Worker) -> tuple[Execution, TestResult]:
        ran, ruling = self.trial.play(worker, output := worker.cache.draft())
        result = self.trial.result(worker, ran, ruling)
        return Execution(worker.cache.hold_file(output), *ran), result


class Tryout(NamedTuple):
    build: BuildReport
    limits: Limits  # those in force
    verdict: Verdict | None  # None if it ended well and there is nothing to compare with
    message: Text = Text()
    hint: Text = Text()
    execution: Execution | None = None
    output: Path | None = None
    expected: Path | None = None
    reference_trouble: str = ""
    invalid_input: str = ""  # the rule that it breaks; the reference is then not asked


def try_out(workshop: Workshop, source: Source, input_file: Path, limits: Limits) -> Tryout:
    cache, pool = workshop.session.cache, workshop.session.pool
    build, in_force = (
        pool.submit(Build(source)).result(),
        limits.granting(source.language.allowance),
    )
    if build.error is not None:
        return Tryout(build, in_force, Verdict.CE)

    input = testdata.hold_input(cache, input_file)
    if blank := workshop.blank_answer():
        trial = workshop.trial(source, Test("input", input, blank), limits)
        return _converse(workshop, trial, Tryout(build, in_force, None))
    job = Execute(
        source=source,
        role="the program",
        limits=run_limits(limits, source),
        input=input,
        hidden=workshop.hidden,
        io=workshop.problem.io,
        files=workshop.included(source.language),
    )
    execution = pool.submit(job).result()
    invalid = workshop.inspect(input, remember=False).complaint()
    answer, trouble = (None, "") if invalid else _answer(workshop, input)
    failure = execution.failure
    if answer and not failure:
        job_of_checking = Check(workshop.checker, input, execution.output, answer, workshop.hidden)
        ruling = pool.submit(job_of_checking).result()
        failure = None if ruling.accepted else Failure(Verdict.WA, ruling.message, ruling.hint)
    tryout = Tryout(
        build,
        in_force,
        Verdict.AC if answer else None,
        execution=execution,
        output=cache.path(execution.output),
        expected=cache.path(answer) if answer else None,
        reference_trouble=trouble,
        invalid_input=invalid,
    )
    if failure:
        return tryout._replace(verdict=failure.verdict, message=failure.message, hint=failure.hint)
    return tryout


def _converse(workshop: Workshop, trial: Trial, tryout: Tryout) -> Tryout:
    if complaint := workshop.inspect(trial.test.input, remember=False).complaint():
        raise InputError(f"the interactor cannot be given an invalid input: {complaint}")
    execution, result = workshop.session.pool.submit(Converse(trial)).result()
    return tryout._replace(
        verdict=result.verdict,
        message=result.message,
        hint=result.hint,
        execution=execution,
        output=workshop.session.cache.path(execution.output),
    )


def _answer(workshop: Workshop, input: Digest) -> tuple[Digest | None, str]:
    """The reference's answer, or why it gave none. The input may well be an invalid one."""
    if not workshop.problem.reference:
        return None, ""
    started = workshop.solve(input, "this input", remember=False)
    failure = started.future.result().failure
    return (None, failure.message.en) if failure else (started.output(), "")
