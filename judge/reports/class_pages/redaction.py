"""What a student may see. A feedback page is built from these types and from nothing else.

Each field is copied by name, so whatever is added to a result later stays hidden until it is
added here too. A program controls its output, its exit status, its time and its memory, and
could spell out a hidden input in any of them. So of a hidden test a student learns the verdict,
and whether more than half of each limit was used.
"""

import re
from collections import defaultdict
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from judge.classroom.model import Finding, Gradebook, Mark, Standing, Student, Task, Work
from judge.model.limits import Limits
from judge.model.result import Difference, Excerpt, Remark, Result, TestResult
from judge.model.text import Text
from judge.model.verdict import Verdict
from judge.reports.class_pages.classmates import Classmates

_FAILED_RUNS = (Verdict.WA, Verdict.TLE, Verdict.MLE, Verdict.OLE, Verdict.RE)
_RUN_AGAIN = Text(
    "tests that went over time were run again alone, with the best time counted",
    "시간을 넘긴 테스트는 단독으로 다시 실행하고 가장 빠른 시간을 반영했습니다",
)


class Sample(Struct, frozen=True, kw_only=True):
    name: str
    verdict: Verdict
    time: float
    memory: int
    message: Text
    hint: Text
    input: Excerpt | None
    difference: Difference | None
    stderr: str
    transcript: tuple[Remark, ...]


class HiddenTest(Struct, frozen=True):
    number: int
    verdict: Verdict
    slow: bool  # it used more than half of the time limit
    large: bool  # and of the memory limit


class Counterexample(Struct, frozen=True):
    input: str
    expected: str
    output: str
    verdict: Verdict


class Change(Struct, frozen=True):
    reason: Text
    change: float | None


class ProblemFeedback(Struct, frozen=True, kw_only=True):
    title: Text
    weight: float
    verdict: Verdict
    raw: float | None
    score: float | None
    max_score: float
    late: bool
    adjustments: tuple[Change, ...]
    language: str | None
    # After a JE, none of the rest is filled in: the fault's text can quote the problem's data.
    limits: tuple[float, int] | None = None  # of time and memory
    message: Text = Text()
    compiler_output: str = ""
    notes: tuple[Text, ...] = ()
    subtasks: tuple[tuple[float, float], ...] = ()  # each one's score, and what it is out of
    samples: tuple[Sample, ...] = ()
    hidden: tuple[HiddenTest, ...] = ()
    counterexample: Counterexample | None = None


class Feedback(Struct, frozen=True, kw_only=True):
    name: str
    id: str
    total: float | None
    points: float
    problems: tuple[ProblemFeedback, ...]
    leftovers: tuple[tuple[Text, Text], ...]  # each one's name, and why it was not graded


class Redactor:
    def __init__(self, book: Gradebook) -> None:
        self._book = book
        self._classmates = Classmates(standing.student for standing in book.standings)
        self._leftovers: dict[str, list[tuple[Text, Text]]] = defaultdict(list)
        for leftover in book.leftovers:
            if owner := leftover.student:
                name = self._classmates.masked(Text(leftover.name, leftover.name), owner)
                reason = self._classmates.masked(leftover.reason, owner)
                self._leftovers[owner.id].append((name, reason))

    def feedback(self, standing: Standing, works: Sequence[Work]) -> Feedback:
        student = standing.student
        problems = zip(self._book.tasks, standing.marks, works, strict=True)
        return Feedback(
            name=student.name,
            id=student.id,
            total=standing.total,
            points=self._book.points,
            problems=tuple(self._problem(student, *each) for each in problems),
            leftovers=tuple(self._leftovers.get(student.id, ())),
        )

    def _problem(self, student: Student, task: Task, mark: Mark, work: Work) -> ProblemFeedback:
        def masked(text: Text) -> Text:
            return self._classmates.masked(text, student)

        bare = ProblemFeedback(
            title=task.title or Text(task.problem),
            weight=task.weight,
            verdict=mark.verdict,
            raw=mark.raw,
            score=mark.score,
            max_score=mark.max_score,
            late=mark.late,
            adjustments=tuple(Change(masked(it.reason), it.change) for it in mark.adjustments),
            language=mark.language,
        )
        result = work.result
        if Verdict.JE in (mark.verdict, result.verdict, *(test.verdict for test in result.tests)):
            return bare
        tests = result.tests if result.verdict is not Verdict.CE else ()
        hidden = enumerate((test for test in tests if not test.sample), 1)
        explained = result.verdict in (Verdict.CE, Verdict.INVALID, Verdict.MISSING)
        return replace(
            bare,
            limits=(result.limits.time, result.limits.memory) if result.limits else None,
            message=masked(result.message) if explained else Text(),
            compiler_output=result.compiler_output,
            notes=tuple(map(masked, _public_notes(result))),
            subtasks=tuple((it.score, it.max_score) for it in result.groups if tests),
            samples=tuple(_sample(test) for test in tests if test.sample),
            hidden=tuple(_hidden(number, test, result.limits) for number, test in hidden),
            counterexample=_counterexample(work.finding, result.verdict),
        )


def _sample(test: TestResult) -> Sample:
    return Sample(
        name=test.name,
        verdict=test.verdict,
        time=test.time,
        memory=test.memory,
        message=test.message,
        hint=test.hint,
        input=test.input,
        difference=test.difference,
        stderr=test.stderr,
        transcript=test.transcript,
    )


def _hidden(number: int, test: TestResult, limits: Limits | None) -> HiddenTest:
    if not limits or test.verdict is not Verdict.AC:
        return HiddenTest(number, test.verdict, False, False)
    return HiddenTest(
        number, test.verdict, test.time > limits.time / 2, test.memory > limits.memory / 2
    )


def _counterexample(finding: Finding | None, verdict: Verdict) -> Counterexample | None:
    if not finding or finding.secret or verdict not in _FAILED_RUNS:
        return None
    return Counterexample(finding.input, finding.expected, finding.output, finding.verdict)


def _public_notes(result: Result) -> list[Text]:
    """Those that name no worker and no hidden test, as the note on second runs does."""
    hosts = {test.site.host for test in result.tests if test.site}
    local = [note for note in result.notes if not any(host in note.en for host in hosts)]
    names = [test.name for test in result.tests if not test.sample]
    notes = [note for note in local if not _mentions(f"{note.en}\n{note.ko}", names)]
    if len(notes) < len(local) and any(test.runs > 1 for test in result.tests):
        notes.append(_RUN_AGAIN)
    return notes


def _mentions(text: str, names: Sequence[str]) -> bool:
    """As a whole word: "UTF-8" does not mention a test called 8, nor "main.py" one called main."""
    return any(
        re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-]|\.\w)", text, re.ASCII)
        for name in names
        if name in text
    )
