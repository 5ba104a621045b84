"""The programs among one student's files: where each starts, and which files it needs."""

import hashlib
import posixpath
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import Struct

from judge.classroom.intake.words import COPY_SUFFIX, ProblemNames, split_extension
from judge.files.encoding import decode
from judge.languages import selection
from judge.languages.table import LanguageTable
from judge.model.language import Language
from judge.model.limits import MB

MOST_SOURCES = 300
_READ_AT_MOST = MB  # of each file, to see what it imports and whether it starts a program
_TEST_FILE = re.compile(r"(.*/)?(test_[^/]*|[^/]*[_.]test\.\w+)")
_JAVA_TEST = re.compile(r"^[ \t]*import\s+(static\s+)?org\.(junit|testng)\b", re.MULTILINE)
_SCRAP = "tempCodeRunnerFile."  # where VS Code's Code Runner leaves the lines last selected


class Candidate(Struct, frozen=True):
    entry: str
    language: Language
    files: dict[str, str]  # the name that the program knows a file by -> the name that it has
    problems: frozenset[str]  # those that it names
    starts: bool  # False if it has no main function, or if another file imports it
    digest: bytes  # equal for copies


def is_blank(path: Path) -> bool:
    return not _text(path).strip()


def find_programs(
    folder: Path, names: Sequence[str], languages: LanguageTable, problems: ProblemNames
) -> list[Candidate]:
    sources: dict[str, list[str]] = {}
    for name in names:
        if language := languages.of_file(name):
            sources.setdefault(language.id, []).append(name)
    found: list[Candidate] = []
    for id, own in sources.items():
        language = languages.named(id)
        headers = [name for name in names if selection.is_header(name, language)]
        found += _Project(folder, own, headers, language, problems).candidates()
    return found


def _text(path: Path) -> str:
    with path.open("rb") as file:
        data = file.read(_READ_AT_MOST)
    try:
        return decode(data)[0]
    except ValueError:
        return data.decode("latin-1")


def is_under(name: str, folder: str) -> bool:
    return not folder or name.startswith(folder + "/")


class _Project:
    """One student's files in one language."""

    def __init__(
        self,
        folder: Path,
        sources: list[str],
        headers: list[str],
        language: Language,
        problems: ProblemNames,
    ) -> None:
        self._folder, self._language, self._problems = folder, language, problems
        self._sources, self._headers = sources, headers
        self._texts = {name: _text(folder / name) for name in sources + headers}
        # An LMS renames a second upload of util.py to util-1.py, which no import finds.
        self._actual = {name: name for name in self._texts}
        for name in self._texts:
            stem, extension = split_extension(name)
            self._actual.setdefault(COPY_SUFFIX.sub("", stem) + extension, name)
        self._entries = self._find_entries()
        self._homes = {entry: self._home(entry) for entry in self._entries}

    def candidates(self) -> Iterator[Candidate]:
        for source in self._sources:
            if self._is_auxiliary(source):
                continue
            files = self._files_of(source)
            named = self._problems.in_path(source)
            if not named:  # main.py may do nothing but call hide_and_seek.py
                named = {it for name in files for it in self._problems.in_path(name)}
            digests = sorted(self._digest(name) for name in files.values())
            digest = hashlib.sha256(b"".join(digests)).digest()
            starts = source in self._entries
            yield Candidate(source, self._language, files, frozenset(named), starts, digest)

    def _digest(self, name: str) -> bytes:
        with (self._folder / name).open("rb") as file:
            return hashlib.file_digest(file, "sha256").digest()

    def _is_auxiliary(self, name: str) -> bool:
        file, text = posixpath.basename(name), self._texts[name]
        if file in ("__init__.py", "module-info.java") or file.startswith(_SCRAP):
            return len(self._sources) > 1
        if self._language.main and _JAVA_TEST.search(text):
            return len(self._sources) > 1 and not selection.has_main(text, self._language)
        return bool(_TEST_FILE.fullmatch(name)) and bool(self._imports(name))

    def _imports(self, name: str) -> set[str]:
        others = [it for it, actual in self._actual.items() if actual != name]
        named = selection.named_by(self._texts[name], others, self._language) if others else []
        return {self._actual[it] for it in named}

    def _find_entries(self) -> list[str]:
        sources = [name for name in self._sources if not self._is_auxiliary(name)]
        if self._language.main:
            return [
                name for name in sources if selection.has_main(self._texts[name], self._language)
            ]
        importers = [name for name in self._sources if not _TEST_FILE.fullmatch(name)]
        imported = {other for name in importers for other in self._imports(name)}
        return [name for name in sources if name not in imported]

    def _home(self, entry: str) -> str:
        """The widest folder around it that takes in no further program."""
        home = posixpath.dirname(entry)
        while home:
            wider = posixpath.dirname(home)
            if any(is_under(it, wider) and not is_under(it, home) for it in self._entries):
                break
            home = wider
        return home

    def _files_of(self, entry: str) -> dict[str, str]:
        if len(self._texts) == 1:
            return {entry: entry}
        home = self._homes[entry] if entry in self._homes else self._home(entry)
        elsewhere = {it for it in self._homes.values() if it and not is_under(home + "/", it)}
        usable = [
            name
            for name, actual in self._actual.items()
            if actual != entry and not any(is_under(name, it) for it in elsewhere)
        ]
        near = [name for name in usable if is_under(name, home)]
        shadowed = {posixpath.basename(name) for name in near}
        others = near + [name for name in usable if posixpath.basename(name) not in shadowed]
        if any(is_under(entry, it) for it in elsewhere):
            others = near
        names = selection.reachable(
            entry, others, lambda name: self._texts[self._actual[name]], self._language
        )
        files = {name: self._actual[name] for name in names}
        if self._language.main and entry in self._entries:
            files |= {
                name: name for name in self._linked(entry, near) if name not in files.values()
            }
        return files

    def _linked(self, entry: str, near: list[str]) -> list[str]:
        """A compiler links sources that nothing names, but not another problem's unfinished one."""
        own = self._problems.in_path(entry)
        sources = [
            name
            for name in near
            if name in self._sources
            and name not in self._entries
            and not self._is_auxiliary(name)
            and self._problems.in_path(name) <= own
        ]
        return sources + [name for name in near if sources and name in self._headers]
