"""The folder of students' pages, which may also hold files that are not ours."""

import hashlib
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from judge.cache import Cache
from judge.classroom.model import Student
from judge.files.writing import write_whole
from judge.model.text import Locale
from judge.reports import pages
from judge.reports.class_pages.redaction import Feedback

_HEAD = 256  # bytes, within which a page's stamp lies


class FeedbackFolder:
    def __init__(self, folder: Path, locale: Locale, cache: Cache | None) -> None:
        self._folder, self._locale, self._cache = folder, locale, cache
        folder.mkdir(parents=True, exist_ok=True)

    def keep_only(self, students: Iterable[Student]) -> None:
        """Remove the pages that were written for anyone else."""
        current = {_stamp(student.slug) for student in students}
        for path in self._folder.glob("*.html"):
            stamp = _stamp(path.stem)
            if stamp not in current and stamp.encode() in _head(path):
                path.unlink()

    def write(self, student: Student, feedback: Feedback) -> None:
        """An unchanged page keeps its date, which tells what needs sending again."""
        path = self._folder / f"{student.slug}.html"
        page = pages.render(
            "class/feedback.html",
            locale=self._locale,
            cache=self._cache,
            page=feedback,
            stamp=_stamp(student.slug),
        ).encode()
        with suppress(FileNotFoundError):
            if path.read_bytes() == page:
                return
        write_whole(path, page)


def _stamp(slug: str) -> str:
    """Ties a page to its file's name, so that a copy under another name is the user's own."""
    name = unicodedata.normalize("NFC", slug).encode(errors="surrogateescape")
    return f"feedback {hashlib.sha256(name).hexdigest()[:16]}"


def _head(path: Path) -> bytes:
    if path.is_file():
        with suppress(OSError), path.open("rb") as file:
            return file.read(_HEAD)
    return b""
