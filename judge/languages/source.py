"""A program's source, repaired and named by content, so that any worker can build it."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path, PurePosixPath

from msgspec import Struct

from judge.cache import Cache, Digest
from judge.languages import repairs, selection
from judge.languages.table import LanguageTable
from judge.model.errors import InputError
from judge.model.language import Language
from judge.model.limits import MB, format_size
from judge.model.problem import Program
from judge.model.text import Text, printable

LARGEST_SOURCE = 16 * MB  # all of a program's files together


class Source(Struct, frozen=True):
    language: Language
    files: dict[str, Digest]  # by their names in the build
    entry: str  # the file, or for Java the class, to start from; empty if there is none
    original_names: dict[str, str] = {}  # where they differ, for messages
    notes: tuple[Text, ...] = ()
    passive: tuple[str, ...] = ()  # there to be included or imported, but not compiled by name

    @property
    def identity(self) -> tuple[object, ...]:
        """All that decides what it does."""
        return self.language, self.files, self.entry, self.passive


class SourceReader:
    """Raises InputError, naming the cause, for whatever is not a program."""

    def __init__(self, languages: LanguageTable, store: Cache) -> None:
        self._languages, self._store = languages, store

    def submission(
        self, path: Path, language: str | None = None, preferred: Sequence[str] = ()
    ) -> Source:
        """Exactly the file or folder named."""
        if path.is_dir():
            return self._folder(path, language, preferred)
        if not path.exists():
            raise InputError(f"{path}: no such file or folder")
        chosen = self._language_of(path, language, preferred)
        return self._assemble(chosen, path.name, _read_all(path.parent, [path.name], chosen))

    def program(self, program: Program, within: Path) -> Source:
        """One of a problem's own, with the headers and modules beside it that it names."""
        if program.path is None:
            return self.from_text(program.code or "", program.language or "python")
        if not program.path.is_file():
            return self.submission(program.path, program.language)
        folder, entry = program.path.parent, program.path.name
        language = self._language_of(program.path, program.language, ())
        beside = [
            path.name
            for path in sorted(folder.iterdir())
            if _belongs(path.name, language)
            and path.is_file()
            and path.resolve().is_relative_to(within.resolve())
        ]
        read = cache(lambda name: _read_all(folder, [name], language)[name])
        names = selection.reachable(entry, beside, lambda name: read(name)[0], language)
        return self._assemble(language, entry, {name: read(name) for name in names})

    def from_text(self, code: str, language: str) -> Source:
        return self._assemble(self._languages.named(language), "main", {"main": (code, [])})

    def texts_in(self, folder: Path, names: list[str], language: Language) -> dict[str, str]:
        """Of those among the files that a program in the language can be made of."""
        files = _read_all(folder, [name for name in names if _belongs(name, language)], language)
        return {name: text for name, (text, _) in files.items()}

    def from_texts(self, language: Language, entry: str, texts: dict[str, str]) -> Source:
        return self._assemble(language, entry, {name: (text, []) for name, text in texts.items()})

    def _folder(self, folder: Path, named: str | None, preferred: Sequence[str]) -> Source:
        names = selection.files_in(folder)
        found = {it.id: it for name in names if (it := self._languages.of_file(name, preferred))}
        if not named and len(found) > 1:
            mixed = " and ".join(language.name for language in found.values())
            raise InputError(f"{folder} mixes {mixed}; name one file, or choose with --language")
        language = self._languages.named(named) if named else next(iter(found.values()), None)
        if not language or not any(selection.is_source(name, language) for name in names):
            raise InputError(f"{folder} holds no {language.name + ' ' if language else ''}source")

        files = _read_all(folder, [name for name in names if _belongs(name, language)], language)
        texts = {name: text for name, (text, _) in files.items()}
        entry = selection.choose_entry(texts, language)
        unused = selection.unused(entry, texts, language)
        listed = printable(", ".join(unused))
        note = Text(
            f"started from {printable(entry)}; not used: {listed}",
            f"시작 파일: {printable(entry)}, 사용하지 않은 파일: {listed}",
        )
        return self._assemble(language, entry, files, unused, [note] if unused else [])

    def _language_of(self, path: Path, named: str | None, preferred: Sequence[str]) -> Language:
        if named:
            return self._languages.named(named)
        if language := self._languages.of_file(path.name, preferred):
            return language
        known = " ".join(dict.fromkeys(it.extensions[0] for it in self._languages))
        raise InputError(
            f"{path}: its name does not tell its language; rename it ({known}) or use --language"
        )

    def _assemble(
        self,
        language: Language,
        entry: str,
        files: dict[str, tuple[str, list[Text]]],
        unused: Sequence[str] = (),
        notes: Sequence[Text] = (),
    ) -> Source:
        texts = {name: text for name, (text, _) in files.items()}
        passive = {*unused, *selection.included_sources(texts, language)} - {entry}
        layout = repairs.lay_out(texts, entry, language)
        return Source(
            language=language,
            files={new: self._store.hold(texts[old].encode()) for old, new in layout.names.items()},
            entry=layout.entry,
            original_names={
                new: printable(PurePosixPath(old).name)
                for old, new in layout.names.items()
                if old != new and old != "main"
            },
            notes=(*(n for _, each in files.values() for n in each), *layout.notes, *notes),
            passive=tuple(sorted(layout.names[name] for name in passive)),
        )


def _belongs(name: str, language: Language) -> bool:
    return selection.is_source(name, language) or selection.is_header(name, language)


def _read_all(
    folder: Path, names: list[str], language: Language
) -> dict[str, tuple[str, list[Text]]]:
    """Each file's text, and the notes on its repair."""
    files, room = {}, LARGEST_SOURCE
    for name in names:
        try:
            with (folder / name).open("rb") as file:
                data = file.read(room + 1)
        except OSError as error:
            raise InputError(f"{folder / name}: {error.strerror}") from error
        room -= len(data)
        if room < 0:
            raise InputError(
                f"{folder / name}: a source may be {format_size(LARGEST_SOURCE)} at most"
            )
        if len(names) > 1 and printable(name) != name:
            raise InputError(f"{printable(name)}: rename it; a compiler cannot be given that name")
        files[name] = repairs.as_text(name, data, language)
    return files
