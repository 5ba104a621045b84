"""Reading each hand-in as a program, and grading those that the record has no result for."""

import os
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from judge.cache import key_of
from judge.classroom.basis import Basis, basis_of, tests_digest
from judge.classroom.model import Handin
from judge.classroom.record import Grade, Record
from judge.grading.attempt import Entry, judge_error, read_submission
from judge.grading.grader import grade_as_ready
from judge.grading.pool import Pool
from judge.grading.progress import Progress
from judge.grading.scoring import max_score
from judge.grading.session import Session
from judge.grading.suite import Suite, prepare_suite
from judge.grading.workshop import Workshop
from judge.languages.source import Source
from judge.model.errors import InputError, JudgeFault
from judge.model.language import Language
from judge.model.problem import Problem
from judge.model.result import Result
from judge.model.text import Text, printable
from judge.model.verdict import Verdict

# Submissions that overran their time wait in memory, unrecorded, for the end of their batch.
_BATCH_FOR_EACH_WORKER = 24

_READING = Text("Reading submissions", "제출물 읽는 중")
# This reaches the student's feedback, so it names nobody.
_IN_DOUBT = Text(
    "some work that could not be matched to one student may be this student's",
    "제출자를 확정하지 못한 제출물이 이 학생의 것일 수 있습니다",
)
_ADVICE_FOR_ONE_FILE = re.compile(
    r",? or (use|choose with) --language|name one (file|of them), or "
)


class Case(NamedTuple):
    """A hand-in, as grading sees it."""

    handin: Handin
    basis: Basis
    source: Source | None = None
    settled: Result | None = None  # where nothing can be run; otherwise the record has the result


def prepare_cases(
    session: Session, problems: Sequence[Problem], handins: Sequence[Handin], progress: Progress
) -> tuple[list[Case], dict[str, Suite]]:
    """A case for each hand-in, and the tests of each problem whose own programs work."""
    workshops, suites, digests, faults = {}, {}, {}, {}
    for problem in problems:
        id = problem.id
        try:
            suite = prepare_suite(Workshop(session, problem, progress), progress=progress)
            workshops[id], suites[id], digests[id] = suite.workshop, suite, tests_digest(suite)
        except JudgeFault as fault:
            workshops[id], faults[id] = Workshop(session, problem, calibrate=False), fault
    cases: list[Case] = []
    for handin in handins:
        progress(_READING, len(cases), len(handins))
        id = handin.problem
        cases.append(_case(handin, workshops[id], digests.get(id, ""), faults.get(id)))
    return cases, suites


def _case(handin: Handin, workshop: Workshop, tests: str, fault: JudgeFault | None) -> Case:
    problem = workshop.problem
    if handin.refusal or not handin.path:
        return _without_program(handin, problem, handin.refusal)
    try:
        source = read_submission(workshop, handin.path)
    except InputError as error:
        reason = str(error).replace(f"{handin.path.parent}{os.sep}", "")
        reason = _ADVICE_FOR_ONE_FILE.sub("", reason)
        return _without_program(handin, problem, Text(printable(reason)))
    basis = basis_of(workshop, source, tests)
    settled = judge_error(problem, "", replace(source, notes=()), fault) if fault else None
    return Case(handin, basis, source, settled)


def _without_program(handin: Handin, problem: Problem, refusal: Text) -> Case:
    message = refusal
    if handin.in_doubt:
        message = _IN_DOUBT + Text("; ") + refusal if refusal else _IN_DOUBT
    result = Result(
        problem=problem.id,
        submission="",
        language=None,
        verdict=Verdict.INVALID if refusal else Verdict.MISSING,
        score=None if handin.in_doubt else 0.0,
        max_score=max_score(problem),
        message=message,
    )
    return Case(handin, Basis(problem.id, key_of(message.en) if message else ""), None, result)


def grade_cases(
    session: Session,
    pool: Pool,
    record: Record,
    cases: Sequence[Case],
    suites: Mapping[str, Suite],
    progress: Progress,
) -> set[Basis]:
    """Record a result for each case that lacks one that still holds, and say which those were.

    ``pool`` runs the submissions. It need not be the session's, nor on this machine.
    """
    sources = {case.basis: case.source for case in cases if case.source and not case.settled}
    languages = {source.language.id: source.language for source in sources.values()}
    versions = {id: _local_version(session, language) for id, language in languages.items()}
    waiting = [
        basis
        for basis, source in sources.items()
        if not _holds(record.grade(basis), versions[source.language.id], session)
    ]
    done = 0

    def report(activity: Text, *_: int) -> None:
        progress(activity, done, len(waiting))

    size = _BATCH_FOR_EACH_WORKER * pool.size
    for batch in (waiting[start : start + size] for start in range(0, len(waiting), size)):
        # The result may serve several students, so it carries the name and notes of none.
        entries = (Entry(suites[it.problem], replace(sources[it], notes=()), "") for it in batch)
        for number, result in grade_as_ready(pool, entries, progress=report):
            basis = batch[number]
            record.keep_result(basis, result, versions[sources[basis].language.id])
            done += 1
    return set(waiting)


def _local_version(session: Session, language: Language) -> str:
    try:
        return session.builder.toolchain(language).version
    except JudgeFault:
        return ""


def _holds(grade: Grade | None, local_version: str, session: Session) -> bool:
    if not grade or grade.verdict is Verdict.JE:
        return False
    if local_version and grade.local_toolchain not in ("", local_version):
        return False
    # A program that ran unconfined could have read the answers.
    return grade.isolated or not session.confinement.isolated


def result_of(case: Case, record: Record) -> Result:
    """With the student's own file name and notes."""
    result = case.settled or record.result(case.basis)
    notes = (*case.handin.notes, *(case.source.notes if case.source else ()), *result.notes)
    return replace(result, submission=printable(case.handin.name), notes=notes)


def grade_of(case: Case, record: Record) -> Grade:
    if case.settled:
        return Grade(case.settled.verdict, case.settled.score)
    grade = record.grade(case.basis)
    assert grade, "grade_cases comes first"
    return grade
