"""A package's folder while it is read: its files, and all that is found wrong or left out."""

import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from judge.files.yaml_document import parse_yaml, read_small_text
from judge.files.yaml_fields import Field, closest
from judge.formats.links import is_ignored, link_trouble
from judge.model.errors import FileMistakes, Mistake
from judge.model.nodes import Scalar
from judge.model.text import Text, fill_constants, printable

_NOTHING = ("null", "Null", "NULL", "~")


class Package:
    def __init__(self, folder: Path, shown: str) -> None:
        """``shown`` is how messages name the folder, which may have come out of a ZIP."""
        self.root, self._shown = Path(os.path.realpath(folder)), shown
        self.legacy = True
        self.constants: tuple[tuple[str, str], ...] = ()
        self.mistakes: list[Mistake] = []
        self.notes: list[Text] = []
        self.unchecked: list[Text] = []

    def name_of(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix()

    def refuse(self, path: Path, message: str) -> None:
        self.mistakes.append(Mistake(self._place(path), 0, printable(message)))

    def note(self, en: str, ko: str) -> None:
        self.notes.append(Text(printable(en), printable(ko)))

    def leave_out(self, en: str, ko: str) -> None:
        """Name a part on which no grade depends."""
        self.unchecked.append(Text(printable(en), printable(ko)))

    @contextmanager
    def dispensable(self) -> Iterator[list[Mistake]]:
        """For reading a part on which no grade depends. What is wrong in it is only named."""
        start = len(self.mistakes)
        found: list[Mistake] = []
        yield found
        found += self.mistakes[start:]
        del self.mistakes[start:]
        for mistake in found:
            file = mistake.file.removeprefix(self._shown + os.sep)
            self.leave_out(f"left out: {file} {mistake.message}", f"{file}: 읽지 못해 뺐습니다")

    def raise_mistakes(self) -> None:
        if self.mistakes:
            raise FileMistakes(self.mistakes)

    def has(self, path: Path) -> bool:
        """Whether it is there and may be read. A link that leads astray is a mistake."""
        if trouble := link_trouble(path, self.root):
            self.refuse(path, trouble)
        return not trouble and os.path.exists(path)

    def first(self, *names: str) -> Path | None:
        return next((self.root / name for name in names if self.has(self.root / name)), None)

    def children(self, folder: Path | None) -> list[Path]:
        """In the format's order, and without the names that it says to ignore."""
        if not folder or not self.has(folder) or not folder.is_dir():
            return []
        try:
            names = sorted(os.listdir(folder))
        except OSError as error:
            self.refuse(folder, f"cannot be read: {error.strerror}")
            return []
        paths = (folder / name for name in names if not is_ignored(name))
        return [path for path in paths if not path.is_symlink() or self.has(path)]

    def files_under(self, folder: Path) -> list[Path]:
        found = []
        for path in self.children(folder):
            found += self.files_under(path) if path.is_dir() else [path]
        return found

    def text(self, path: Path) -> str:
        try:
            return read_small_text(path) if self.has(path) else ""
        except ValueError as error:
            self.refuse(path, str(error))
            return ""

    def yaml(self, path: Path) -> Field:
        """An absent file is an empty one. Its mistakes join the package's."""
        place, node = self._place(path), None
        try:
            node = parse_yaml(fill_constants(self.text(path), self.constants), place)
        except FileMistakes as error:
            self.mistakes += error.mistakes
        return Field(node, "", node.line if node else 0, place, self.mistakes)

    def check_keys(self, field: Field, used: Collection[str], harmless: Collection[str]) -> None:
        """Tools add keys of their own, so only what looks like a slip in one of ours is refused."""
        for entry in field.entries():
            if entry.name in used or entry.name in harmless:
                continue
            near = closest(entry.name, [*used, *harmless])
            if near and near[0] in used:
                entry.complain(f"unknown key '{entry.name}'; did you mean '{near[0]}'?")
            else:
                file = entry.file.removeprefix(self._shown + os.sep)
                self.note(
                    f"the unknown key '{entry.name}' in {file} is ignored",
                    f"{file}의 알 수 없는 키 '{entry.name}'는 무시합니다",
                )

    def _place(self, path: Path) -> str:
        return printable(os.path.join(self._shown, path.relative_to(self.root)))


def given(*fields: Field) -> Field:
    """The first that has a value. Tools write `null` for none."""
    for field in fields:
        node = field.node
        if field and not (isinstance(node, Scalar) and not node.quoted and node.text in _NOTHING):
            return field
    last = fields[-1]
    return Field(None, last.name, last.line, last.file, last.mistakes)


def words(field: Field) -> tuple[str, ...]:
    """A list, or one string that is split at its blanks."""
    field = given(field)
    return tuple([item.text() for item in field.items()] if field.is_list else field.text().split())
