"""Figures about the whole class, gathered while its students pass by one at a time."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import fmean, median

from msgspec import Struct

from judge.classroom.model import Gradebook, Mark, Standing, Student, Task, Work
from judge.model.result import Excerpt, Result
from judge.model.text import Text
from judge.model.verdict import Verdict

HARDEST_SHOWN = 6
_TIME_EDGES = (2, 5, 10, 25, 50, 75, 100)  # percent of the limit; most programs are far below it
_TIME_LABELS = (*(Text(f"≤{edge}") for edge in _TIME_EDGES), Text("over", "초과"))
_SCORE_LABELS = (*(Text(f"{tens}+") for tens in range(0, 100, 10)), Text("100"))


class Scores(Struct, frozen=True):
    """A spread of scores, without those that were left blank."""

    mean: float | None
    median: float | None
    bars: list[tuple[Text, int]]


class HardTest(Struct):
    name: str
    input: Excerpt | None
    rows: list[int] = []  # of the students who fail it


class Case(Struct, frozen=True):
    """A cell of the matrix that needs the instructor's attention."""

    row: int
    column: int
    student: Student
    task: Task
    message: Text = Text()


class ProblemOverview:
    def __init__(self, task: Task, marks: Sequence[Mark]) -> None:
        self.task = task
        self.scores = _scores((mark.score for mark in marks), task.max_score)
        self.verdicts = Counter(mark.verdict for mark in marks).most_common()
        self.programs_run = 0
        self.setups: Counter[tuple[str, str, float, int]] = Counter()
        self._times = [0] * len(_TIME_LABELS)
        self._failures: dict[str, HardTest] = {}

    def add(self, row: int, result: Result) -> None:
        if not (limits := result.limits):
            return
        self.setups[result.language or "", result.site.toolchain, limits.time, limits.memory] += 1
        if not result.tests or result.verdict in (Verdict.CE, Verdict.JE):
            return
        self.programs_run += 1
        failed = [test for test in result.tests if test.failed]
        for test in failed:
            self._failures.setdefault(test.name, HardTest(test.name, test.input)).rows.append(row)
        percent = 100 * max(test.time for test in result.tests) / limits.time
        # A program that sleeps is stopped by the clock, with little CPU time to show for it.
        timed_out = any(test.verdict is Verdict.TLE for test in failed)
        self._times[-1 if timed_out else bisect_left(_TIME_EDGES, percent)] += 1

    @property
    def time_bars(self) -> list[tuple[Text, int]]:
        return list(zip(_TIME_LABELS, self._times, strict=True))

    @property
    def hardest(self) -> list[HardTest]:
        return sorted(self._failures.values(), key=lambda test: -len(test.rows))[:HARDEST_SHOWN]


class Overview:
    def __init__(self, book: Gradebook) -> None:
        standings = book.standings
        self.problems = [
            ProblemOverview(task, [standing.marks[column] for standing in standings])
            for column, task in enumerate(book.tasks)
        ]
        self.totals = _scores((standing.total for standing in standings), book.points)
        seen = {verdict for problem in self.problems for verdict, _ in problem.verdicts}
        self.verdicts = [verdict for verdict in Verdict if verdict in seen]
        self.handed_in = sum(
            any(mark.verdict is not Verdict.MISSING for mark in standing.marks)
            for standing in standings
        )
        self.rows = {standing.student.id: row for row, standing in enumerate(standings)}
        self.strangers = [it.student for it in standings if not it.student.on_roster]
        self.judge_errors: list[Case] = []
        self.in_doubt: list[Case] = []
        self.refused: list[Case] = []
        self.wrongly_accepted: dict[tuple[int, int], Case] = {}  # by row and column
        self.warnings: dict[str, None] = {}  # about confinement, each once and in order

    def add(self, row: int, standing: Standing, works: Sequence[Work]) -> None:
        for column, (problem, work) in enumerate(zip(self.problems, works, strict=True)):
            result = work.result
            problem.add(row, result)
            case = Case(row, column, standing.student, problem.task, result.message)
            if result.verdict is Verdict.JE:
                self.judge_errors.append(case)
            elif standing.marks[column].in_doubt:
                self.in_doubt.append(case)
            elif result.verdict is Verdict.INVALID:
                self.refused.append(case)
            elif result.verdict is Verdict.AC and work.finding:
                self.wrongly_accepted[row, column] = case
            if result.site.confinement.gaps:
                self.warnings[result.site.confinement.warning] = None


def _scores(scores: Iterable[float | None], out_of: float) -> Scores:
    known = [score for score in scores if score is not None]
    # Rounding keeps a full mark that was summed from thirds out of the bar below.
    tenths = Counter(min(max(int(round(10 * it / (out_of or 1), 6)), 0), 10) for it in known)
    bars = [(label, tenths[tenth]) for tenth, label in enumerate(_SCORE_LABELS)]
    return Scores(fmean(known), median(known), bars) if known else Scores(None, None, bars)
