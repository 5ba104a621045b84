"""A problem's own programs, set up to run: its reference, generators, validator and checker."""

from collections.abc import Sequence
from concurrent.futures import Future
from functools import cached_property
from typing import TYPE_CHECKING

from judge.cache import Digest
from judge.grading import testdata
from judge.grading.checking import Checker, CheckerSource
from judge.grading.jobs import Execute, Execution, generous_limits, run_limits
from judge.grading.session import Session
from judge.grading.trial import Test, Trial
from judge.grading.validation import Inspection, Validate
from judge.languages.source import Source
from judge.model.errors import InputError, JudgeFault
from judge.model.limits import Limits
from judge.model.problem import Comparison, Problem, Program

if TYPE_CHECKING:
    from judge.grading.described import Described
    from judge.inputs import Description


class Started:
    """One of the problem's programs, at work in the pool."""

    def __init__(self, session: Session, job: Execute, occasion: str) -> None:
        self._cache, self._role, self._occasion = session.cache, job.role, occasion
        self.future: Future[Execution] = session.pool.submit(job)

    def output(self) -> Digest:
        """Waits for it. Raises JudgeFault, blaming the problem, if the program failed."""
        execution = self.future.result()
        if execution.failure:
            raise JudgeFault(execution.complaint(f"{self._role}, {self._occasion},"))
        return testdata.cleaned(self._cache, execution.output)


class Workshop:
    def __init__(self, session: Session, problem: Problem) -> None:
        self.session, self.problem = session, problem
        self.hidden = (str(problem.folder.resolve()),)
        self._sources: dict[Program, Source] = {}

    def source(self, program: Program) -> Source:
        if program not in self._sources:
            self._sources[program] = self.session.sources.program(program, self.problem.folder)
        return self._sources[program]

    @cached_property
    def checker(self) -> Checker:
        checker = self.problem.checker
        if isinstance(checker, Comparison):
            return checker
        return CheckerSource(
            self.source(checker.program),
            f"the problem's checker ({checker.program.name})",
            checker.protocol,
            generous_limits(self.problem.limits),
        )

    @cached_property
    def described(self) -> "Described | None":
        if self.problem.input is None:
            return None
        from judge.grading.described import Described

        return Described(self.session.cache, self.problem.input, self.file)

    @property
    def description(self) -> "Description | None":
        return self.described.description if self.described else None

    @property
    def file(self) -> str:
        """How messages name the problem's file."""
        return str(self.problem.file or self.problem.folder)

    def inspect(self, input: Digest, remember: bool = True) -> Inspection:
        """Hold an input to the description, and then to the validator program."""
        if self.described and (violation := self.described.violation(input)):
            return Inspection(violation)
        job = self.validation(input, remember)
        return Inspection(self.session.pool.submit(job) if job else "")

    def validation(self, input: Digest, remember: bool = True) -> Validate | None:
        if not self.problem.validator:
            return None
        return Validate(self.job(self.problem.validator, "validator", input=input), remember)

    def job(
        self,
        program: Program,
        role: str,
        *,
        input: Digest | None = None,
        arguments: Sequence[str] = (),
        remember: bool = True,
    ) -> Execute:
        return Execute(
            source=self.source(program),
            role=f"the problem's {role} ({program.name})",
            limits=generous_limits(self.problem.limits),
            input=input,
            arguments=tuple(arguments),
            hidden=self.hidden,
            remember=remember,
        )

    def generate(
        self, generator: Program, seed: int, args: Sequence[str], remember: bool = True
    ) -> Started:
        job = self.job(generator, "generator", arguments=(str(seed), *args), remember=remember)
        return Started(self.session, job, f"with seed {seed}")

    def solve(self, input: Digest, name: str, remember: bool = True) -> Started:
        """Have the reference answer an input."""
        if not self.problem.reference:
            raise InputError(f"{self.problem.id} has no `reference` to answer {name}")
        job = self.job(self.problem.reference, "reference", input=input, remember=remember)
        return Started(self.session, job, f"on {name}")

    def trial(
        self, source: Source, test: Test, limits: Limits | None = None, overtime: float = 1.0
    ) -> Trial:
        return Trial(
            source=source,
            test=test,
            checker=self.checker,
            limits=run_limits(limits or self.problem.limits, source),
            hidden=self.hidden,
            overtime=overtime,
        )
