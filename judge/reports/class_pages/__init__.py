"""A graded class as pages: report.html for the instructor, and feedback/ for the students."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile

from markupsafe import Markup

from judge.cache import Cache
from judge.classroom.model import Gradebook, Student, Work
from judge.model.text import Locale
from judge.reports import pages
from judge.reports.class_pages.feedback_folder import FeedbackFolder
from judge.reports.class_pages.listings import SourceLister
from judge.reports.class_pages.overview import Overview
from judge.reports.class_pages.redaction import Redactor

_CHUNK = 1 << 16  # characters


def write_class_pages(
    book: Gradebook,
    work_of: Callable[[Student, str], Work],
    out: Path,
    locale: Locale,
    cache: Cache | None = None,
) -> None:
    """``work_of`` is asked once for each student and problem id, a student at a time."""
    feedback = FeedbackFolder(out / "feedback", locale, cache)
    feedback.keep_only(standing.student for standing in book.standings)
    redactor, overview, lister = Redactor(book), Overview(book), SourceLister()

    # The overview opens the report but is known last, so the details wait on disk.
    with TemporaryFile("w+", encoding="utf-8", newline="\n", dir=out) as details:
        for row, standing in enumerate(book.standings):
            works = [work_of(standing.student, task.problem) for task in book.tasks]
            feedback.write(standing.student, redactor.feedback(standing, works))
            overview.add(row, standing, works)
            details.write(
                pages.render(
                    "class/student.html",
                    locale=locale,
                    cache=cache,
                    book=book,
                    row=row,
                    standing=standing,
                    works=works,
                    listings_of=lister.listings,
                )
            )
        details.seek(0)
        pages.stream(
            out / "report.html",
            "class/report.html",
            locale=locale,
            cache=cache,
            book=book,
            overview=overview,
            details=map(Markup, iter(partial(details.read, _CHUNK), "")),
        )
