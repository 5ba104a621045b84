"""What a job is performed with: a sandbox of its own, and its machine's cache and builder."""

import platform
from typing import Protocol, TypeVar

from judge.cache import Digest
from judge.languages.builder import Builder, CompileError
from judge.languages.program import Built
from judge.languages.source import Source
from judge.model.errors import JudgeFault
from judge.model.language import Language
from judge.model.result import Site
from judge.sandbox.client import LauncherDied, Sandbox
from judge.sandbox.spec import Guards
from judge.sandbox.startup import HeadStart

R_co = TypeVar("R_co", covariant=True)
R = TypeVar("R")

ATTEMPTS = 3


class Job(Protocol[R_co]):
    """Plain data that names its files by content, so that any machine can perform it."""

    @property
    def sources(self) -> tuple[Source, ...]: ...

    @property
    def data(self) -> tuple[Digest, ...]:
        """The files that it reads, beside its sources."""

    def perform(self, worker: "Worker") -> R_co: ...


class Worker:
    def __init__(self, builder: Builder, guards: Guards, head_start: HeadStart | None) -> None:
        self.builder, self.cache, self.hidden = builder, builder.cache, builder.hidden
        self._guards = guards
        self._abandoned = False
        self.sandbox = Sandbox(guards, head_start)

    def perform(self, job: Job[R]) -> R:
        """Raises JudgeFault for any failure that is not the program's own."""
        for attempt in range(1, ATTEMPTS + 1):
            try:
                return job.perform(self)
            except LauncherDied:
                if self._abandoned:
                    raise
                self.sandbox.close()
                self.sandbox = Sandbox(self._guards)
                if self._abandoned or attempt == ATTEMPTS:
                    raise
            except OSError as error:
                raise JudgeFault(f"the judge could not use a file: {error}") from error
        raise AssertionError("the last attempt returns or raises")

    def built(self, source: Source, role: str) -> Built:
        """A program that is expected to compile."""
        built = self.builder.build(source, self.sandbox)
        if isinstance(built, CompileError):
            raise JudgeFault(f"{role} does not compile:\n{built.output}")
        return built

    def site(self, language: Language | None) -> Site:
        version = self.builder.toolchain(language).version if language else ""
        return Site(platform.node(), version, self.sandbox.confinement)

    def abandon(self) -> None:
        """From any thread: stop the run in hand."""
        self._abandoned = True
        self.sandbox.abandon()
