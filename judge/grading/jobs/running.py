"""Running a program by itself, on stdin and stdout or on files in its working folder."""

import shutil
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from judge.cache import Digest
from judge.grading.jobs import hints
from judge.grading.jobs.diagnosis import Failure, diagnose
from judge.grading.jobs.worker import Worker
from judge.languages.program import Built
from judge.model.problem import FileIO
from judge.model.text import Text
from judge.model.verdict import Verdict
from judge.sandbox.scratch import ENTRY_COST
from judge.sandbox.spec import Ending, Outcome, Run, RunLimits

Files = tuple[tuple[str, Digest], ...]  # by their names in a working folder


class Ran(NamedTuple):
    outcome: Outcome
    stderr: str
    failure: Failure | None


class Launch(NamedTuple):
    """A built program, and the terms on which it runs."""

    program: Built
    limits: RunLimits
    hidden: tuple[str, ...]
    arguments: tuple[str, ...] = ()
    files: Files = ()
    overtime: float = 1.0

    def run(self, worker: Worker) -> Run:
        """The files that it is given do not count against it."""
        paths = {name: worker.cache.path(digest) for name, digest in self.files}
        given = sum(path.stat().st_size + ENTRY_COST for path in paths.values())
        limits = replace(
            self.limits, cpu=self.limits.cpu * self.overtime, scratch=self.limits.scratch + given
        )
        run = self.program.run(limits, (*worker.hidden, *self.hidden), self.arguments)
        return replace(run, files={name: str(path) for name, path in paths.items()})

    def assess(self, outcome: Outcome) -> Ran:
        stderr = self.program.readable_errors(outcome.stderr) if outcome.stderr else ""
        language = self.program.source.language
        return Ran(outcome, stderr, diagnose(outcome, self.limits, language, stderr))


def run_alone(
    worker: Worker, launch: Launch, io: FileIO, input: Digest | None, output: Path
) -> Ran:
    """Leaves a file at `output`, whatever the program did."""
    if input and io.input:
        launch, input = launch._replace(files=(*launch.files, (io.input, input))), None
    stdin = str(worker.cache.path(input)) if input else None
    run = replace(launch.run(worker), stdin=stdin, stdout=str(output))
    if io.output:
        ran = _run_for_file(worker, launch, run, io, output)
    else:
        ran = launch.assess(*worker.sandbox.run(run))
    if ran.failure and (io.input or io.output) and ran.failure.hint in hints.ABOUT_INPUT:
        return ran._replace(failure=replace(ran.failure, hint=hints.for_file_io(io)))
    return ran


def _run_for_file(worker: Worker, launch: Launch, run: Run, io: FileIO, output: Path) -> Ran:
    name, kept, limit = io.output, worker.cache.draft(), launch.limits.output
    roomy = replace(run.limits, scratch=run.limits.scratch + limit)
    try:
        [outcome] = worker.sandbox.run(replace(run, limits=roomy, keep=str(kept)))
        if written := (kept / name).is_file():
            (kept / name).replace(output)
    finally:
        shutil.rmtree(kept, ignore_errors=True)
    if output.stat().st_size > limit:
        outcome = replace(outcome, ending=Ending.OUTPUT)
    ran = launch.assess(outcome)
    if written or ran.failure:
        return ran
    output.write_bytes(b"")
    missing = Text(
        f"the program did not create {name}", f"프로그램이 {name} 파일을 만들지 않았습니다"
    )
    return ran._replace(failure=Failure(Verdict.WA, missing, hints.for_file_io(io)))
