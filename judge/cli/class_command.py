"""judge class"""

import math
from datetime import datetime
from functools import partial
from pathlib import Path

import click

from judge.cache import Cache
from judge.classroom.assignment import read_assignment
from judge.classroom.intake import guess_problems
from judge.classroom.out_folder import CHANGES, FEEDBACK, REPORT, SOURCES, UPLOADS
from judge.classroom.roster import read_roster
from judge.classroom.run import ClassRun, Request, run_class
from judge.cli import options
from judge.cli.cluster import grading_pool
from judge.cli.console import Console
from judge.cli.searching import seconds_option
from judge.cli.status import Status
from judge.languages.table import LanguageTable
from judge.model.errors import InputError
from judge.model.result import Confinement
from judge.model.text import Text
from judge.reports.class_json import class_document
from judge.reports.class_pages import write_class_pages
from judge.reports.class_summary import (
    doubt_warning,
    move_rows,
    no_column_warning,
    stale_warning,
    summary_lines,
    unfilled_warning,
)
from judge.reports.gradebooks import check_sheet, fill_sheet, write_gradebooks
from judge.reports.layout import indented, table

AUDIT_SECONDS = 2.0
MOST_POINTS = 1e6

_WRITING = Text("Writing the reports", "보고서 작성 중")


def _a_number(context: click.Context, option: click.Parameter, value: float | None) -> float | None:
    if value is not None and math.isnan(value):  # which no range excludes
        raise click.BadParameter("nan is not a number")
    return value


@click.command()
@click.argument("source", required=False, type=options.EXISTING_PATH)
@click.option(
    "-p",
    "--problem",
    "problems",
    metavar="PROBLEM[=WEIGHT]",
    multiple=True,
    shell_complete=options.complete_problem,
    help="A problem of the assignment. Repeatable.",
)
@click.option("--roster", type=options.EXISTING_FILE, help="The class list: CSV, TSV or xlsx.")
@click.option("--out", type=options.FOLDER, default="results", help="Where the results go.")
@click.option("--column", metavar="NAME", help="Fill in this column of the roster's LMS sheet.")
@click.option("--pattern", metavar="PATTERN", help="How to read files' names in another layout.")
@click.option("--encoding", metavar="NAME", help="The encoding of the names in a ZIP.")
@click.option(
    "--points",
    metavar="N",
    type=click.FloatRange(0, MOST_POINTS, min_open=True),
    callback=_a_number,
    default=100.0,
    help="What the total is out of; 100 by default.",
)
@click.option(
    "--adjustments",
    type=options.EXISTING_FILE,
    help="Penalties, extensions and overrides, in place of adjustments.yaml in --out.",
)
@click.option("--audit", is_flag=True, help="Also search for inputs that submissions fail on.")
@seconds_option(
    f"Audit, and search this long for each program; {AUDIT_SECONDS:g} by default.",
    name="--audit-seconds",
)
@click.option("--regrade", is_flag=True, help="Grade everything again, changed or not.")
@click.option("--cluster", metavar="ADDRESS", help="Grade on the workers of this Dask scheduler.")
@options.running_options
def command(
    invocation: options.Invocation,
    source: Path | None,
    problems: tuple[str, ...],
    roster: Path | None,
    out: Path,
    column: str | None,
    pattern: str | None,
    encoding: str | None,
    points: float,
    adjustments: Path | None,
    audit: bool,
    audit_seconds: float | None,
    regrade: bool,
    cluster: str | None,
) -> Status:
    """Grade everyone in SOURCE, and write the gradebook, a report and feedback.

    SOURCE is a folder or a ZIP, such as an LMS download; by default, submissions/. Without -p,
    the problems are those that the files are named after. Running it again grades only what
    changed.
    """
    students_work = [out / SOURCES, *([source] if source else [])]
    settings, console = invocation.start(students_work)
    source = source or settings.submissions
    if not source.exists():
        raise InputError(
            f"there is no {source}; name the folder or ZIP that holds the class's work"
        )
    guess = partial(
        guess_problems,
        source,
        languages=LanguageTable(settings.languages),
        pattern=pattern,
        encoding=encoding,
        ignore=[out, *filter(None, [roster])],
    )
    request = Request(
        source=source,
        assignment=read_assignment(problems, guess, settings, [source, *students_work]),
        out=out,
        roster=read_roster(roster) if roster else None,
        roster_file=roster,
        pattern=pattern,
        encoding=encoding,
        points=points,
        adjustments=adjustments,
        regrade=regrade,
        audit_seconds=audit_seconds or (AUDIT_SECONDS if audit else None),
    )
    check_sheet(request.roster, column)

    private = [source, out, *filter(None, (roster, adjustments))]
    private += [problem.folder for problem in request.assignment.problems]
    with options.open_session(settings, console, private) as session:
        runs_students_here = cluster is None or request.audit_seconds
        if runs_students_here and not invocation.no_sandbox:
            _require_isolation(session.confinement)
        with (
            grading_pool(session, cluster) as pool,
            run_class(session, pool, request, console.progress) as run,
        ):
            console.progress(_WRITING, 0, 0)
            files = _write_files(run, request, column, session.cache, console)
            return _announce(run, out, files, console)


def _require_isolation(confinement: Confinement) -> None:
    if not confinement.isolated:
        raise InputError(
            "students' programs could read the answers and change your files here, so nothing "
            "was graded; `judge doctor` says why. If you trust them, pass --no-sandbox"
        )


def _write_files(
    run: ClassRun, request: Request, column: str | None, cache: Cache, console: Console
) -> list[Path]:
    graded, out = run.graded, request.out
    files = write_gradebooks(graded.book, out, console.locale)
    if sheet := fill_sheet(graded.book, request.roster, column, out):
        files.append(sheet.path)
        if sheet.unfilled:
            console.warn(unfilled_warning(sheet).pick(console.locale))
    elif request.roster and request.roster.sheet and request.roster.sheet.source:
        console.warn(no_column_warning().pick(console.locale))
    for upload in (out / name for name in UPLOADS):
        if upload not in files and upload.exists():
            console.warn(stale_warning(upload).pick(console.locale))
    write_class_pages(graded.book, graded.work_of, out, console.locale, cache)
    if graded.moves:
        rows = indented(table(move_rows(graded.moves, console.locale)))
        with (out / CHANGES).open("a", encoding="utf-8") as log:
            log.write("\n".join([f"{datetime.now():%Y-%m-%d %H:%M:%S}", *rows, "", ""]))
    return [*files, out / REPORT, out / FEEDBACK, out / SOURCES]


def _announce(run: ClassRun, out: Path, files: list[Path], console: Console) -> Status:
    for warning in run.warnings:
        console.warn(warning.pick(console.locale))
    for problem, reason in run.unaudited.items():
        console.warn(f"{problem} could not be audited: {reason}")
    blank = sum(it.awaits_judge for each in run.graded.book.standings for it in each.marks)
    if console.as_json:
        for piece in class_document(run, console.locale):
            console.raw(piece)
        if doubt := doubt_warning(run.graded.book):
            console.warn(doubt.pick(console.locale))
        if blank:
            console.error(f"marks left blank by a judge error (JE): {blank}")
    else:
        console.lines(summary_lines(run, out, files, console.locale))
    return Status.JUDGE_ERROR if blank else Status.OK
