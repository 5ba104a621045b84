"""Asking a problem's validator program about an input."""

from concurrent.futures import Future
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from judge.cache import Digest
from judge.grading.jobs.programs import Execute
from judge.grading.jobs.worker import Worker
from judge.languages.source import Source
from judge.model.errors import JudgeFault
from judge.model.text import printable, printable_bytes
from judge.model.verdict import Verdict

_LONGEST_REASON = 400


class Validate(Struct, frozen=True):
    """Gives the validator's complaint, which is empty for a valid input.

    A crash is a complaint too, since many validators are lists of assertions.
    """

    validator: Execute
    remember: bool

    @property
    def sources(self) -> tuple[Source, ...]:
        return self.validator.sources

    @property
    def data(self) -> tuple[Digest, ...]:
        return self.validator.data

    def perform(self, worker: Worker) -> str:
        execution = replace(self.validator, remember=self.remember).perform(worker)
        with worker.cache.path(execution.output).open("rb") as file:
            said = printable_bytes(file.read(_LONGEST_REASON)).strip()
        if not self.remember:
            worker.cache.release(execution.output)
        if not execution.failure:
            return ""
        if execution.failure.verdict is not Verdict.RE:
            raise JudgeFault(execution.complaint(self.validator.role))
        reason = said or printable(execution.stderr.strip()[-_LONGEST_REASON:])
        return f"{self.validator.role} refuses it: {reason or execution.failure.message.en}"


class Inspection(NamedTuple):
    """An input's validation, which may still be under way."""

    finding: str | Future[str]

    def complaint(self) -> str:
        """Waits for it. Empty if the input is valid."""
        return self.finding if isinstance(self.finding, str) else self.finding.result()
