"""As much of a student's source as the report has room for."""

from functools import cached_property
from pathlib import Path

from msgspec import Struct

from judge.files.encoding import decode
from judge.languages.selection import files_in
from judge.languages.source import LARGEST_SOURCE
from judge.languages.table import LanguageTable
from judge.model.errors import InputError
from judge.model.text import Text

# For all of one submission's files together.
MOST_FILES = 12
MOST_CHARACTERS = 32_000
MOST_LINES = 1000

_STRAY_NULS = 2  # so few are a slip that the reader should see, not the mark of a binary file

_CUT = Text("The rest is in sources/.", "나머지는 sources/ 폴더에 있습니다.")
_NOT_TEXT = Text("This is not text.", "텍스트 파일이 아닙니다.")
_UNREADABLE = Text("This could not be read.", "읽을 수 없습니다.")


class Listing(Struct, frozen=True):
    name: str
    text: str = ""
    remark: Text = Text()

    @property
    def line_numbers(self) -> str:
        return "\n".join(map(str, range(1, self.text.count("\n") + 2)))


class SourceLister:
    def listings(self, path: Path | None) -> list[Listing]:
        if path is None:
            return []
        if not path.is_dir():
            return [_listing(path, path.name, MOST_CHARACTERS, MOST_LINES)]
        try:
            names = files_in(path)
        except InputError:
            return [Listing(path.name, remark=_CUT)]
        # Programs come first, so that data files and reports do not crowd them out.
        names.sort(key=lambda name: self._languages.of_file(name, ()) is None)
        listings: list[Listing] = []
        characters, lines = MOST_CHARACTERS, MOST_LINES
        for name in names:
            if len(listings) == MOST_FILES or characters <= 0 or lines <= 0:
                return [*listings, Listing("…", remark=_CUT)]
            listings.append(listing := _listing(path / name, name, characters, lines))
            characters -= len(listing.text)
            lines -= listing.text.count("\n") + 1
        return listings

    @cached_property
    def _languages(self) -> LanguageTable:
        return LanguageTable({})


def _listing(path: Path, name: str, characters: int, lines: int) -> Listing:
    try:
        with path.open("rb") as file:
            # The encoding is guessed from the whole file, as it was for grading.
            data = file.read(min(path.stat().st_size, LARGEST_SOURCE))
    except OSError:
        return Listing(name, remark=_UNREADABLE)
    try:
        text, _ = decode(data)
    except ValueError:
        if data.count(0) > _STRAY_NULS:
            return Listing(name, remark=_NOT_TEXT)
        text = data.decode("utf-8", "surrogateescape")
    text = text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n")
    shown = "\n".join(text[:characters].split("\n")[:lines])
    return Listing(name, shown, _CUT if len(shown) < len(text) else Text())
