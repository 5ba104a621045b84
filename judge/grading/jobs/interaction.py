"""Running a submission against an interactor, and settling which of them is to blame."""

import shutil
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from judge.cache import Digest
from judge.grading.jobs import hints, protocols
from judge.grading.jobs.checking import NOT_UTF8, Checker, check
from judge.grading.jobs.protocols import CheckerSource, Ruling
from judge.grading.jobs.running import Launch, Ran
from judge.grading.jobs.worker import Worker
from judge.model.result import Remark
from judge.model.text import Text, printable_bytes
from judge.sandbox.spec import Ending, Outcome

_TESTLIB_OUTPUT = "output.txt"
_MOST_REMARKS = 40
_PATIENCE = 10  # seconds for which the interactor outwaits an idle submission
_BROKE_OFF = Text(
    "the program ended while the interactor was still waiting for its output",
    "인터랙터가 출력을 기다리는 중에 프로그램이 끝났습니다",
)


class Interaction(NamedTuple):
    """A task in which the submission talks to the interactor, and never sees the input."""

    interactor: CheckerSource
    checker: Checker  # if it is a program, it rules on what a testlib interactor writes

    def play(
        self, worker: Worker, launch: Launch, input: Digest, answer: Digest
    ) -> tuple[Ran, Ruling | None]:
        """There is no ruling if the submission's own failure decides."""
        feedback = worker.cache.draft()
        try:
            ran, ruling = self._talk(worker, launch, input, answer, feedback)
            if ruling and ruling.accepted and isinstance(self.checker, CheckerSource):
                (written := feedback / _TESTLIB_OUTPUT).touch()
                ruling = check(worker, self.checker, input, written, answer, launch.hidden)
            return ran, ruling
        finally:
            shutil.rmtree(feedback, ignore_errors=True)

    def _talk(
        self, worker: Worker, launch: Launch, input: Digest, answer: Digest, feedback: Path
    ) -> tuple[Ran, Ruling | None]:
        patient = replace(self.interactor.limits, idle=launch.limits.idle + _PATIENCE)
        judge = replace(self.interactor, limits=patient)
        given, expected = worker.cache.path(input), worker.cache.path(answer)
        output = _TESTLIB_OUTPUT if judge.protocol == "testlib" else ""
        partner = protocols.launch_of(worker, judge, (given, output, expected), launch.hidden)
        run = protocols.with_access(partner.run(worker), (given, expected), feedback)
        refereeing = replace(run, accepting=protocols.ACCEPTING[judge.protocol])
        ours, theirs = worker.sandbox.run(launch.run(worker), refereeing)
        return _settle(judge, launch.assess(ours), partner.assess(theirs), feedback)


def _settle(
    judge: CheckerSource, submission: Ran, interactor: Ran, feedback: Path
) -> tuple[Ran, Ruling | None]:
    cut_off = interactor.outcome.starved and submission.outcome.ended_first
    # An interactor that is still idle after its input has ended was not waiting for that.
    if cut_off and interactor.outcome.ending is not Ending.IDLE:
        if submission.failure:
            return _with_hint(submission), None
        if protocols.crashed(judge, interactor):
            detail = (
                f"{judge.role} then failed: {protocols.failure_of(judge, interactor, feedback)}"
            )
            ruling = Ruling(False, _BROKE_OFF, judge_message=detail)
            return submission, ruling
    if protocols.choked_on_text(judge, interactor) and not _spoke_utf8(submission.outcome):
        ruling = Ruling(False, NOT_UTF8)
    else:
        ruling = protocols.ruling_of(judge, interactor, "", feedback)
    dismissed = submission.outcome.ending is Ending.DISMISSED
    if submission.failure and not dismissed and (ruling.accepted or ruling.credit):
        return submission, None
    # What a program does once it has been rejected is beside the point.
    return Ran(replace(submission.outcome, stopped=False), submission.stderr, None), ruling


def _with_hint(submission: Ran) -> Ran:
    if not submission.failure or submission.outcome.ending is not Ending.IDLE:
        return submission
    return submission._replace(failure=replace(submission.failure, hint=hints.FLUSH))


def _spoke_utf8(outcome: Outcome) -> bool:
    try:
        b"".join(chunk for side, chunk in outcome.transcript if side == 0).decode()
    except UnicodeDecodeError:
        return False
    return True


def transcript_of(outcome: Outcome) -> tuple[Remark, ...]:
    remarks = [
        Remark(side == 0, printable_bytes(line))
        for side, chunks in groupby(outcome.transcript, key=lambda exchange: exchange[0])
        for line in b"".join(chunk for _, chunk in chunks).splitlines()
    ]
    return tuple(remarks[-_MOST_REMARKS:])
