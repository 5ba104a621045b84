"""What an exported Gradescope autograder runs: python -m judge.cli.autograder /autograder"""

import sys
import tempfile
import traceback
from pathlib import Path

from msgspec import json
from msgspec.structs import replace

from judge.classroom.intake.choice import Choice, Chooser
from judge.classroom.intake.download import open_download
from judge.classroom.intake.layouts.model import Parcel
from judge.classroom.intake.unpacking import unpack_work
from judge.files.writing import write_whole
from judge.formats.catalog import read_problem
from judge.grading.attempt import Entry, read_submission
from judge.grading.grader import grade_in_order
from judge.grading.session import Session
from judge.grading.suite import prepare_suite
from judge.grading.workshop import Workshop
from judge.model.errors import InputError
from judge.model.text import Locale, Text, printable
from judge.model.verdict import Verdict
from judge.reports import gradescope
from judge.reports.json_report import Json
from judge.settings import FILE_NAME, Settings, load_settings


def main(root: Path) -> None:
    locale: Locale = "en"
    try:
        settings = load_settings(root / "source" / FILE_NAME, [root / "submission"])
        locale = settings.locale
        with tempfile.TemporaryDirectory() as scratch:
            settings = replace(settings, cache_dir=Path(scratch, "cache"))
            results = _grade(root, settings, Path(scratch, "work"))
    except Exception:
        results = gradescope.not_graded(traceback.format_exc(), locale)
    write_whole(root / "results" / "results.json", json.format(json.encode(results)) + b"\n")
    print(results["output"])


def _grade(root: Path, settings: Settings, work: Path) -> Json:
    [folder] = settings.problems.iterdir()
    problem = read_problem(folder, settings)
    with Session(settings, [root / "submission", root / "results", work]) as session:
        if session.confinement.gaps:
            print(f"warning: {session.confinement.warning}", flush=True)
        workshop = Workshop(session, problem)
        choice = _choose(workshop, root / "submission", work)
        if choice.path is None:
            verdict = Verdict.INVALID if choice.refusal else Verdict.MISSING
            return gradescope.refused(verdict, choice.refusal, settings.locale)
        try:
            source = read_submission(workshop, work / choice.path)
        except InputError as error:
            reason = str(error).replace(f"{work}/", "").replace(str(work), choice.name)
            return gradescope.refused(Verdict.INVALID, Text(printable(reason)), settings.locale)
        entry = Entry(prepare_suite(workshop), source, choice.name)
        [result] = grade_in_order(session.pool, [entry])
        notes = (*choice.notes, *source.notes)
        return gradescope.graded(result, notes, session.confinement, settings.locale)


def _choose(workshop: Workshop, submission: Path, work: Path) -> Choice:
    """As `judge class` picks a program from one student's files."""
    work.mkdir()
    if not any(submission.iterdir()):
        return Choice()
    with open_download(submission, None, []) as items:
        files = unpack_work([Parcel(item, name=item.name) for item in items], work, None)
    return Chooser([workshop.problem], workshop.session.languages).choose(work, files).choices[0]


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
