"""What grading found. All text in here is already printable."""

from msgspec import Struct

from judge.model.limits import Limits
from judge.model.text import Text
from judge.model.verdict import Verdict


class Excerpt(Struct, frozen=True):
    """A few consecutive lines of a file, without their line ends. Cut lines carry a '…'."""

    lines: tuple[str, ...] = ()
    first_line: int = 1
    more: bool = False  # the file goes on after these lines


class Difference(Struct, frozen=True):
    """Where an output first departs from the answer, with a little context from each."""

    message: Text
    expected: Excerpt
    actual: Excerpt
    expected_line: int  # the line to point at on each side; past the end if that side ran out
    actual_line: int
    hint: Text = Text()


class Remark(Struct, frozen=True):
    """One line of the talk between a submission and an interactor."""

    by_submission: bool
    text: str

    def __str__(self) -> str:
        return f"{'>' if self.by_submission else '<'} {self.text}"


class TestResult(Struct, frozen=True, kw_only=True, omit_defaults=True):
    name: str
    verdict: Verdict
    sample: bool = False
    credit: float = 0.0  # the share of this test's points that was earned, from 0 to 1
    score: float | None = None  # the checker's own figure, where it gave one
    time: float = 0.0  # seconds of CPU
    wall: float = 0.0
    memory: int = 0  # peak resident bytes
    stopped: bool = False  # ended by the judge, so the figures are lower bounds
    runs: int = 1
    site: "Site | None" = None  # where it ran, if not where the submission was built
    # The rest can quote the input, the answer or the program's own output.
    message: Text = Text()
    hint: Text = Text()
    input: Excerpt | None = None
    difference: Difference | None = None
    stderr: str = ""
    transcript: tuple[Remark, ...] = ()  # how a failed interaction ended
    judge_message: str = ""  # what a Kattis validator wrote for staff alone

    @property
    def failed(self) -> bool:
        return self.verdict not in (Verdict.AC, Verdict.SKIPPED)


class GroupResult(Struct, frozen=True):
    name: str
    score: float
    max_score: float


class Confinement(Struct, frozen=True):
    """The guards that a run was under, and what they leave open."""

    layers: tuple[str, ...] = ()
    gaps: tuple[str, ...] = ()
    isolated: bool = False  # answers cannot be read and nothing outside can be written

    @property
    def level(self) -> str:
        if not self.gaps:
            return "full"
        return "partial" if self.layers else "none"

    @property
    def warning(self) -> str:
        state = "only partly confined" if self.layers else "not confined"
        return f"programs are {state}. Nothing stops them from {'; '.join(self.gaps)}."


class Site(Struct, frozen=True):
    """Where a program was built and run."""

    host: str = ""
    toolchain: str = ""
    confinement: Confinement = Confinement()


class Result(Struct, frozen=True, kw_only=True):
    """One submission's grade on one problem."""

    problem: str
    submission: str
    language: str | None
    verdict: Verdict
    score: float | None  # None after a JE: the judge's failure is never a zero
    max_score: float
    limits: Limits | None = None  # those in force
    message: Text = Text()  # why it is CE, JE or INVALID
    compiler_output: str = ""
    notes: tuple[Text, ...] = ()
    tests: tuple[TestResult, ...] = ()
    groups: tuple[GroupResult, ...] = ()
    site: Site = Site()

    @property
    def first_failure(self) -> TestResult | None:
        """The test that gave the submission its verdict."""
        return next((t for t in self.tests if t.failed and t.verdict is self.verdict), None)
