"""One run over a class, from the download to the marks."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from judge.classroom import out_folder
from judge.classroom.adjustments_file import read_policy, write_template
from judge.classroom.assignment import Assignment
from judge.classroom.audit import Suspect, audit_cases, offer_tests
from judge.classroom.cases import grade_cases, prepare_cases
from judge.classroom.intake import take_in
from judge.classroom.marking import GradedClass
from judge.classroom.record import open_record
from judge.classroom.roster import Roster
from judge.grading.pool import Pool
from judge.grading.progress import Progress
from judge.grading.session import Session
from judge.model.errors import InputError
from judge.model.text import Text


class Request(NamedTuple):
    source: Path
    assignment: Assignment
    out: Path
    roster: Roster | None = None
    roster_file: Path | None = None
    pattern: str | None = None
    encoding: str | None = None
    points: float = 100.0
    adjustments: Path | None = None  # in place of the one in ``out``
    regrade: bool = False
    audit_seconds: float | None = None  # for each program; None audits nothing


class ClassRun(NamedTuple):
    graded: GradedClass
    suspects: list[Suspect]
    audited: bool  # in this run; suspects are also remembered from earlier ones
    unaudited: dict[str, str]  # why, by problem
    warnings: list[Text]
    notes: list[Text]  # about the problems, such as how a time limit was set


@contextmanager
def run_class(
    session: Session, pool: Pool, request: Request, progress: Progress
) -> Iterator[ClassRun]:
    """The block reports on the run, which counts as completed only if the block ends well.

    ``pool`` runs the submissions. The session's own pool prepares the tests and audits.
    """
    source, (problems, weights), out = request.source, request.assignment, request.out
    adjustments = _adjustments_file(request)
    own_files = [path for path in (request.roster_file, adjustments) if path]
    with (
        out_folder.claim(out, source, (*own_files, *(problem.folder for problem in problems))),
        open_record(out / out_folder.RECORD) as record,
    ):
        if not request.adjustments:
            write_template(adjustments)
        intake = take_in(
            source,
            problems,
            session.languages,
            out / out_folder.SOURCES,
            roster=request.roster,
            pattern=request.pattern,
            encoding=request.encoding,
            ignore=(out, *own_files),
            progress=progress,
        )
        cases, suites = prepare_cases(session, problems, intake.handins, progress)
        # Some packages' top scores are known only once their solutions have run.
        problems = tuple(suites[it.id].problem if it.id in suites else it for it in problems)
        tasks = Assignment(problems, weights).tasks
        policy = read_policy(adjustments, intake, problems)
        if request.regrade:
            record.start_regrading(suites)
        fresh = grade_cases(session, pool, record, cases, suites, progress)
        unaudited = {}
        if request.audit_seconds:
            unaudited = audit_cases(record, cases, suites, request.audit_seconds, progress)
        graded = GradedClass(
            record, intake, cases, fresh, tasks=tasks, points=request.points, policy=policy
        )
        suspects = list(offer_tests(record, cases, out / out_folder.AUDIT))
        audited = bool(request.audit_seconds)
        warnings = policy.warnings(intake.handins)
        notes = [Text(f"{it.id}: ") + note for it in problems for note in it.notes]
        yield ClassRun(graded, suspects, audited, unaudited, warnings, notes)
        graded.complete()


def _adjustments_file(request: Request) -> Path:
    path = request.adjustments
    if not path:
        return request.out / out_folder.ADJUSTMENTS
    among_results = out_folder.lies_within(request.out, [request.source]) and (
        out_folder.lies_within(path, [request.out])
    )
    if out_folder.lies_within(path, [request.source]) and not among_results:
        raise InputError(
            f"{path} lies inside the work that is being graded, so it cannot adjust marks; "
            "move it out of that folder"
        )
    return path
