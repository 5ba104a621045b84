"""The files and programs that a problem names. Problems get downloaded, so none may lie outside."""

import os
import re
from itertools import islice
from pathlib import Path, PureWindowsPath

from judge.files.yaml_fields import Field, closest, quote
from judge.formats.native import keys
from judge.model.problem import Program

ANSWER_SUFFIXES = (".out", ".ans")


def natural_order(text: str) -> tuple[list[str | int], str]:
    """A sort key that puts 2 before 10."""
    parts = re.split(r"([0-9]+)", text.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], text


class ProblemFolder:
    """Each method records a mistake on the field, and returns nothing, if it is wrong."""

    def __init__(self, path: Path) -> None:
        self.path = Path(os.path.realpath(path))
        self._inner_folders: set[str] = set()  # resolving is slow, and tests share folders

    def file(self, field: Field) -> Path | None:
        path = self._existing(field)
        if path and not path.is_file():
            field.complain(f"{quote(field.text())} is not a file; name one file")
            return None
        return path

    def program(self, field: Field, known: tuple[str, ...] = keys.PROGRAM) -> Program | None:
        """A path, ``{path, language}`` or ``{language, code}``."""
        if not field.is_mapping:
            return self._program_at(field, None)
        field.mapping(known)
        if field.mentions("path") == field.mentions("code"):
            field.complain(f"{field.label} needs either 'path', or 'language' and 'code'")
            return None
        if field["path"]:
            return self._program_at(field["path"], field["language"].text() or None)
        code = field["code"].verbatim()
        if code is None:
            return None
        language = field.require("language", "python").text()
        return Program(f"{field.name} (line {field.line})", code=code, language=language)

    def inputs(self, field: Field) -> list[Path]:
        """The files that match a pattern, in natural order, without answers or hidden files."""
        pattern = self._relative(field)
        if pattern is None:
            return []
        try:
            matches = (path for path in self.path.glob(pattern) if self._is_input(path))
            found = list(islice(matches, keys.MOST_TESTS + 1))
        except (ValueError, IndexError, AttributeError, OSError):  # by Python version, for "."
            field.complain(f"{quote(pattern)} is not a pattern; write it like data/*.in")
            return []
        if not found:
            field.complain(
                f"no input file matches {quote(pattern)}; "
                "write a pattern from the problem's folder, like data/*.in"
            )
        found.sort(key=lambda path: natural_order(self.shown(path)))
        return found if all(self._holds(path, field) for path in found) else []

    def answer_beside(self, test: Path, field: Field) -> Path | None:
        candidates = (test.with_suffix(suffix) for suffix in ANSWER_SUFFIXES)
        answers = [path for path in candidates if os.path.lexists(path)]
        if len(answers) > 1:
            field.complain(f"{self.shown(test)} has both a .out and a .ans beside it; keep one")
        if answers and self._holds(answers[0], field) and not os.path.isfile(answers[0]):
            field.complain(f"{self.shown(answers[0])} is not a file; replace or remove it")
        return answers[0] if answers else None

    def shown(self, path: Path) -> str:
        return path.as_posix().removeprefix(self.path.as_posix()).lstrip("/") or "."

    def _is_input(self, path: Path) -> bool:
        hidden = any(part.startswith(".") for part in self.shown(path).split("/"))
        return not hidden and path.suffix not in ANSWER_SUFFIXES and not os.path.isdir(path)

    def _program_at(self, field: Field, language: str | None) -> Program | None:
        path = self._existing(field)
        if path is None:
            return None
        if path.is_dir() and not all(self._holds(inner, field) for inner in path.rglob("*")):
            return None
        return Program(field.text(), path, language=language)

    def _existing(self, field: Field) -> Path | None:
        text = self._relative(field)
        if text is None or not self._holds(path := self.path / text, field):
            return None
        if os.path.exists(path):
            return path
        near = closest(path.name, os.listdir(path.parent)) if os.path.isdir(path.parent) else []
        advice = "paths start from the problem's folder"
        if near:
            advice = f"did you mean '{self.shown(path.with_name(near[0]))}'?"
        field.complain(f"{quote(text)} does not exist; {advice}")
        return None

    def _relative(self, field: Field) -> str | None:
        text = field.parsed(_path_text, None)
        if text and (PureWindowsPath(text).anchor or ".." in text.split("/")):
            field.complain(
                f"{quote(text)} must be a path within the problem's folder, with no '..'; "
                "copy the file there"
            )
            return None
        return text

    def _holds(self, path: Path, field: Field) -> bool:
        folder, is_link = os.path.dirname(path), os.path.islink(path)
        if folder in self._inner_folders and not is_link:
            return True
        if not Path(os.path.realpath(path)).is_relative_to(self.path):
            field.complain(
                f"{self.shown(path)} is a link that leads out of the problem's folder; "
                "copy the file there"
            )
            return False
        if is_link and not os.path.exists(path):
            field.complain(f"{self.shown(path)} is a link to nothing; replace it with the file")
            return False
        if Path(os.path.realpath(folder)).is_relative_to(self.path):
            self._inner_folders.add(folder)
        return True


def _path_text(text: str) -> str:
    if not text or "\0" in text or "\n" in text:
        raise ValueError(f"{quote(text)} is not a path; write it like solutions/main.py")
    return text.replace("\\", "/")
