"""The jobs that only build or run a program. trial.py has the one that gives a verdict."""

from msgspec import Struct

from judge.cache import Digest, key_of
from judge.grading.jobs.diagnosis import Failure
from judge.grading.jobs.running import Files, Launch, run_alone
from judge.grading.jobs.worker import Worker
from judge.languages.builder import CompileError
from judge.languages.source import Source
from judge.model.language import Language
from judge.model.limits import GB, Limits
from judge.model.problem import FileIO
from judge.model.result import Site
from judge.model.text import Text
from judge.sandbox.spec import Outcome, RunLimits

IDLE_MARGIN = 0.5


def run_limits(limits: Limits, source: Source) -> RunLimits:
    """The limits in force for a submission. Allowances are for slow languages, not for sleep."""
    granted = limits.granting(source.language.allowance)
    return RunLimits(
        cpu=granted.time,
        idle=limits.time + IDLE_MARGIN,
        memory=granted.memory,
        output=granted.output,
    )


def generous_limits(limits: Limits) -> RunLimits:
    """For a problem's own programs: enough that noise never stops one, yet never for ever."""
    seconds = max(30.0, 10 * limits.time)
    return RunLimits(
        cpu=seconds,
        idle=10,
        memory=max(2 * GB, 2 * limits.memory),
        output=max(GB // 4, limits.output),
    )


class Probe(Struct, frozen=True):
    """Asks a worker what confinement it has, and which toolchain for a language."""

    language: Language | None = None
    sources: tuple[Source, ...] = ()
    data: tuple[Digest, ...] = ()

    def perform(self, worker: Worker) -> Site:
        return worker.site(self.language)


class BuildReport(Struct, frozen=True):
    site: Site
    error: str | None = None  # the compiler's words, if it refused the source


class Build(Struct, frozen=True):
    source: Source
    data: tuple[Digest, ...] = ()

    @property
    def sources(self) -> tuple[Source, ...]:
        return (self.source,)

    def perform(self, worker: Worker) -> BuildReport:
        built = worker.builder.build(self.source, worker.sandbox)
        error = built.output if isinstance(built, CompileError) else None
        return BuildReport(worker.site(self.source.language), error)


class Execution(Struct, frozen=True):
    output: Digest  # held in the worker's cache
    outcome: Outcome
    stderr: str
    failure: Failure | None

    def complaint(self, role: str) -> str:
        """For one of the problem's own programs that failed."""
        message = self.failure.message if self.failure else Text()
        return f"{role} failed: {message.en}\n{self.stderr[-2000:]}".rstrip()


class Execute(Struct, frozen=True, kw_only=True):
    """Run a program for its output."""

    source: Source
    role: str  # how messages name it, such as "the reference (solutions/bfs.py)"
    limits: RunLimits
    input: Digest | None = None
    arguments: tuple[str, ...] = ()
    hidden: tuple[str, ...] = ()
    io: FileIO = FileIO()
    files: Files = ()
    remember: bool = False  # keep a successful run in the cache, and reuse it

    @property
    def sources(self) -> tuple[Source, ...]:
        return (self.source,)

    @property
    def data(self) -> tuple[Digest, ...]:
        return (*([self.input] if self.input else []), *(digest for _, digest in self.files))

    def perform(self, worker: Worker) -> Execution:
        if not self.remember:
            return self._execute(worker)
        toolchain = worker.builder.toolchain(self.source.language)
        terms = self.limits, self.input, self.arguments, self.io, self.files
        key = key_of("run", self.source.identity, toolchain, terms)
        known = worker.cache.recall(key, Execution)
        if known and worker.cache.has(known.output):
            return known
        execution = self._execute(worker)
        if not execution.failure:
            worker.cache.keep(execution.output)
            worker.cache.remember(key, execution)
        return execution

    def _execute(self, worker: Worker) -> Execution:
        program, output = worker.built(self.source, self.role), worker.cache.draft()
        launch = Launch(program, self.limits, self.hidden, self.arguments, self.files)
        ran = run_alone(worker, launch, self.io, self.input, output)
        return Execution(worker.cache.hold_file(output), *ran)
