"""Stress-testing a class, to find what the problem's tests miss. It changes no mark."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from judge.cache.hashing import digest_of
from judge.classroom.cases import Case, grade_of
from judge.classroom.model import Finding, Student
from judge.classroom.record import Audit, Record
from judge.files.writing import write_whole
from judge.grading.progress import Progress
from judge.grading.suite import Suite
from judge.languages.source import Source
from judge.model.errors import JudgeError
from judge.model.text import Text, printable, printable_bytes
from judge.model.verdict import Verdict

if TYPE_CHECKING:
    from judge.search.stress import StressResult

SEED = 1
_SHRINK_FACTOR = 3  # shrinking may take this many times as long as the search
_MOST_SHOWN = 4000  # bytes of a finding's input, answer or output

_AUDITING = Text("Auditing", "반례 찾는 중")
_HOW_TO_ADD = """\
Each .in file here is a valid input on which an accepted submission fails, and the .out file
beside it is the reference's answer. To make them tests:

1. Copy the pairs that you want into a folder called audit, beside the problem's problem.yaml.
   A bundled problem needs a copy of your own first: judge new NAME --from PROBLEM
2. Add this line under `tests:` in problem.yaml (or under a group's `tests:`):

     - files: audit/*.in

3. Run `judge class` again. It regrades that problem, and lists whose marks moved.

Students may already have seen these inputs, as the counterexamples in their feedback.
"""


class Suspect(NamedTuple):
    """An accepted submission that is in fact wrong."""

    student: Student
    problem: str
    finding: Finding
    file: Path  # the input, offered as a new test


def audit_cases(
    record: Record,
    cases: Sequence[Case],
    suites: Mapping[str, Suite],
    seconds: float,
    progress: Progress,
) -> dict[str, str]:
    """Record a search of each program that runs. Returns why, by problem, some were left out."""
    from judge.search.stress import Stress

    waiting = {
        case.basis: case.source
        for case in cases
        if case.source
        and grade_of(case, record).verdict not in (Verdict.CE, Verdict.JE)
        and _is_unsearched(record.audit(case.basis), seconds)
    }
    total, done, obstacles = len(waiting), 0, {}

    def report(*_: object) -> None:
        progress(_AUDITING, done, total)

    def search(stress: Stress, source: Source) -> "StressResult":
        return stress.search(
            source, seconds=seconds, shrink_seconds=seconds * _SHRINK_FACTOR, progress=report
        )

    for problem in dict.fromkeys(basis.problem for basis in waiting):
        try:
            stress = Stress(suites[problem].workshop, SEED)
            for basis in (basis for basis in waiting if basis.problem == problem):
                found = search(stress, waiting[basis])
                record.keep_audit(basis, _audit_of(found, seconds, suites[problem]))
                done += 1
        except JudgeError as error:
            obstacles[problem] = printable(str(error))
    return obstacles


def _is_unsearched(audit: Audit | None, seconds: float) -> bool:
    return not audit or (not audit.finding and (audit.seconds < seconds or not audit.tried))


def _audit_of(result: "StressResult", seconds: float, suite: Suite) -> Audit:
    found = result.counterexample
    if not found:
        return Audit(seconds, result.tried)
    finding = Finding(
        input=_shown(found.input),
        expected=_shown(found.expected),
        output=_shown(found.output),
        verdict=found.verdict,
        secret=_is_hidden_test(found.input, suite),
    )
    return Audit(seconds, result.tried, finding, found.input, found.expected)


def _shown(data: bytes) -> str:
    return printable_bytes(data[:_MOST_SHOWN]) + "…" * (len(data) > _MOST_SHOWN)


def _is_hidden_test(data: bytes, suite: Suite) -> bool:
    """However the two are spaced. What a sample shows is no secret."""
    cache, words = suite.workshop.session.cache, data.split()
    twins = [
        test
        for test in suite.tests
        if cache.path(test.input).stat().st_size <= 8 * len(data) + 4096
        and cache.path(test.input).read_bytes().split() == words
    ]
    return bool(twins) and not any(test.sample for test in twins)


def offer_tests(record: Record, cases: Sequence[Case], folder: Path) -> Iterator[Suspect]:
    """Write out the inputs that accepted submissions fail on."""
    for case in cases:
        audit = record.audit(case.basis)
        if not audit or not audit.finding or grade_of(case, record).verdict is not Verdict.AC:
            continue
        file = folder / case.basis.problem / f"audit-{digest_of(audit.input)[:8]}.in"
        for path, content in (
            (file, audit.input),
            (file.with_suffix(".out"), audit.answer),
            (folder / "README.txt", _HOW_TO_ADD.encode()),
        ):
            if not path.is_file() or path.read_bytes() != content:
                write_whole(path, content)
        yield Suspect(case.handin.student, case.basis.problem, audit.finding, file)
