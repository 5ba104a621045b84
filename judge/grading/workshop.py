"""A problem's own programs, set up to run: its reference, generators, validator and checker."""

from collections.abc import Sequence
from concurrent.futures import Future
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec.structs import replace

from judge.cache import Digest
from judge.grading import testdata
from judge.grading.jobs.checking import Checker, CheckerSource
from judge.grading.jobs.programs import Execute, Execution, generous_limits, run_limits
from judge.grading.jobs.running import Files
from judge.grading.jobs.trial import Test, Trial
from judge.grading.jobs.validation import Inspection, Validate
from judge.grading.progress import Progress, ignore_progress
from judge.grading.session import Session
from judge.languages.source import Source
from judge.languages.toolchain import NotInstalled
from judge.model.errors import InputError, JudgeFault
from judge.model.language import Language
from judge.model.limits import Limits
from judge.model.problem import CheckerProgram, Comparison, FileIO, Problem, Program, WrittenTest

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
    def __init__(
        self,
        session: Session,
        problem: Problem,
        progress: Progress = ignore_progress,
        calibrate: bool = True,
    ) -> None:
        self.session, self.declared, self._progress = session, problem, progress
        self._to_measure = calibrate and bool(problem.time_rule or problem.is_unbounded)
        self.hidden = (str(problem.folder.resolve()),)
        self._sources: dict[Program, Source] = {}
        self._included: dict[str, Files] = {}

    @cached_property
    def problem(self) -> Problem:
        """With the limit and the top score that a package leaves to be measured."""
        if not self._to_measure:
            return self.declared
        from judge.grading.packages.calibration import calibrated

        return calibrated(self.session, self.declared, self._progress)

    def source(self, program: Program) -> Source:
        if program not in self._sources:
            self._sources[program] = self._read(program)
        return self._sources[program]

    def can_run(self, program: Program) -> bool:
        """Whether its language is known and installed."""
        try:
            self.session.builder.toolchain(self.source(program).language)
        except (InputError, NotInstalled):
            return False
        return True

    def _read(self, program: Program) -> Source:
        if not self.declared.is_package:
            return self.session.sources.program(program, self.declared.folder)
        from judge.grading.packages.sources import own_source

        return own_source(self.session, self.declared, program)

    def included(self, language: Language) -> Files:
        """What a package puts in the working folder of every submission in a language."""
        if self.declared.included and language.id not in self._included:
            from judge.grading.packages.sources import included_folder

            folder = included_folder(self.declared, language)
            self._included[language.id] = testdata.hold_folder(self.session.cache, folder)
        return self._included.get(language.id, ())

    @cached_property
    def checker(self) -> Checker:
        checker = self.problem.checker
        return checker if isinstance(checker, Comparison) else self._judge(checker, "checker")

    @cached_property
    def interactor(self) -> CheckerSource | None:
        interactor = self.problem.interactor
        return self._judge(interactor, "interactor") if interactor else None

    def _judge(self, judge: CheckerProgram, role: str) -> CheckerSource:
        limits, needs = generous_limits(self.problem.limits), judge.needs or Limits()
        return CheckerSource(
            self.source(judge.program),
            f"the problem's {role} ({judge.program.name})",
            judge.protocol,
            replace(
                limits,
                cpu=max(limits.cpu, needs.time),
                memory=max(limits.memory, needs.memory),
                output=max(limits.output, needs.output),
            ),
            judge.args,
            judge.max_score,
            passes_left=judge.passes - 1 if judge.passes > 1 else None,
        )

    def blank_answer(self) -> Digest | None:
        """The answer to a new input where a dialogue decides, and so no program can supply one."""
        problem = self.problem
        if not problem.is_dialogue:
            return None
        grouped = (test for group in problem.groups for test in group.tests)
        for test in (*problem.samples, *problem.tests, *grouped):
            if isinstance(test, WrittenTest) and testdata.has_text(test.answer):
                raise InputError(
                    f"{problem.id} cannot be tried on a new input: its tests come with answers "
                    "that no program can supply. Use `judge grade --test NAME`"
                )
        return self.session.cache.hold(b"")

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
        source, solves = self.source(program), role == "reference"
        return Execute(
            source=source,
            role=f"the problem's {role} ({program.name})",
            limits=generous_limits(self.problem.limits),
            input=input,
            arguments=tuple(arguments),
            hidden=self.hidden,
            remember=remember,
            io=self.problem.io if solves else FileIO(),
            files=self.included(source.language) if solves else (),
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
            interactor=self.interactor,
            io=self.problem.io,
            files=self.included(source.language),
        )
