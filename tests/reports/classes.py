"""Small graded classes to make pages from."""

from judge.classroom.model import Gradebook, Mark, Standing, Student, Task, Work
from judge.model.limits import Limits
from judge.model.result import Result, TestResult
from judge.model.text import Text
from judge.model.verdict import Verdict
from judge.reports.class_pages import write_class_pages

ANN = Student("0071", "Ann Example", "ann")


def ran(name, verdict="AC", **fields):
    return TestResult(name=name, verdict=Verdict(verdict), **fields)


def work(verdict="AC", *tests, score=None, path=None, finding=None, **fields):
    usual = {"problem": "p", "submission": "a.py", "language": "python", "limits": Limits()}
    if score is None:
        score = {"AC": 100.0, "JE": None}.get(verdict, 0.0)
    result = Result(
        verdict=Verdict(verdict), score=score, max_score=100, tests=tests, **usual | fields
    )
    return Work(result, path, finding)


def gradebook(works, leftovers=(), adjustments=None):
    """``works`` has a list for each student. Adjustments apply to a student's first problem."""
    count = max(map(len, works.values()), default=1)
    tasks = tuple(Task(f"p{n}", Text(f"Task {n}"), 1 / count, 100) for n in range(count))
    standings = []
    for student, own in works.items():
        changes = [(adjustments or {}).get(student, ()), *[()] * (count - 1)]
        marks = tuple(map(_mark, tasks, own, changes))
        scores = [mark.score for mark in marks]
        standings.append(Standing(student, marks, None if None in scores else sum(scores) / count))
    return Gradebook(tasks, 100, tuple(standings), tuple(leftovers))


def _mark(task, work, adjustments):
    raw = work.result.score
    return Mark(
        problem=task.problem,
        verdict=work.result.verdict,
        raw=raw,
        score=None if raw is None else raw + sum(it.change for it in adjustments),
        max_score=100,
        adjustments=adjustments,
    )


def publish(out, works, locale="en", **more):
    book = gradebook(works, **more)
    write_class_pages(book, lambda student, problem: works[student][int(problem[1:])], out, locale)
    return out / "report.html"


def feedback(out, works, locale="en", **more):
    """The first student's page."""
    publish(out, works, locale, **more)
    return (out / "feedback" / f"{next(iter(works)).slug}.html").read_text(encoding="utf-8")
