"""One test from start to ruling: in one pass, or in as many as a Kattis validator asks for."""

from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from judge.cache import Digest
from judge.grading.jobs.checking import Checker, check
from judge.grading.jobs.interaction import Interaction
from judge.grading.jobs.protocols import NEXT_PASS, CheckerSource, Ruling
from judge.grading.jobs.running import Files, Launch, Ran, run_alone
from judge.grading.jobs.worker import Worker
from judge.model.errors import JudgeFault
from judge.model.problem import FileIO


class Batch(NamedTuple):
    """The usual task: the submission runs to its end, and then its output is checked."""

    checker: Checker
    io: FileIO
    output: Path

    def play(
        self, worker: Worker, launch: Launch, input: Digest, answer: Digest
    ) -> tuple[Ran, Ruling | None]:
        ran = run_alone(worker, launch, self.io, input, self.output)
        if ran.failure:
            return ran, None
        return ran, check(worker, self.checker, input, self.output, answer, launch.hidden)


def play_out(
    worker: Worker, task: Batch | Interaction, launch: Launch, input: Digest, answer: Digest
) -> tuple[Ran, Ruling | None]:
    """The last pass, with the most time and memory that any pass took."""
    ran, ruling = task.play(worker, launch, input, answer)
    with ExitStack() as cleanup:
        while ruling and ruling.feedback:
            files = {name: worker.cache.hold(data) for name, data in ruling.feedback.items()}
            for digest in files.values():
                cleanup.callback(worker.cache.release, digest)
            input, before = files.pop(NEXT_PASS), ran.outcome
            task = _next_pass(task, tuple(files.items()))
            ran, ruling = task.play(worker, launch, input, answer)
            cpu, memory = max(before.cpu, ran.outcome.cpu), max(before.memory, ran.outcome.memory)
            ran = ran._replace(outcome=replace(ran.outcome, cpu=cpu, memory=memory))
    return ran, ruling


def _next_pass(task: Batch | Interaction, feedback: Files) -> Batch | Interaction:
    judge = task.checker if isinstance(task, Batch) else task.interactor
    assert isinstance(judge, CheckerSource) and judge.passes_left is not None
    if not judge.passes_left:
        raise JudgeFault(f"{judge.role} asked for more passes than validation_passes allows")
    judge = replace(judge, feedback=feedback, passes_left=judge.passes_left - 1)
    return (
        task._replace(checker=judge) if isinstance(task, Batch) else task._replace(interactor=judge)
    )
