"""Finding a problem by its path, id or alias."""

import os
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from judge.files.yaml_document import read_yaml
from judge.files.yaml_fields import Field, closest
from judge.formats.native.folder import natural_order
from judge.formats.native.reader import FILE_NAME, problem_id, read_aliases, read_native
from judge.model.errors import FileMistakes, InputError
from judge.model.problem import Problem
from judge.model.text import printable
from judge.settings import Settings

_YAML_SUFFIXES = (".yaml", ".yml")


class Listing(Struct, frozen=True):
    id: str
    folder: Path
    bundled: bool
    problem: Problem | None
    error: str = ""  # why there is no problem


def bundled_folder() -> Path:
    package = Path(__file__).resolve().parent.parent
    installed = package / "bundled"
    return installed if installed.is_dir() else package.parent / "problems"


def is_read_only(problem: Problem, settings: Settings) -> bool:
    return _is_bundled(problem.folder, settings)


def read_problem(path: Path, settings: Settings) -> Problem:
    """Read a folder or a YAML file. This is the one place that tells formats apart."""
    if not _is_problem(path):
        raise InputError(
            printable(f"{path} is not a problem; name a folder with a {FILE_NAME}, or a YAML file")
        )
    return read_native(_yaml_file(path), settings.limits)


def _is_problem(path: Path) -> bool:
    if os.path.isdir(path):
        return os.path.isfile(path / FILE_NAME)
    return path.suffix.lower() in _YAML_SUFFIXES and os.path.isfile(path)


def find_problem(name: str, settings: Settings) -> Problem:
    """A path, else an id or alias in the workspace, else one among the bundled problems."""
    path = Path(os.path.expanduser(name))
    if name and _is_problem(path):
        return read_problem(path, settings)
    wanted = unicodedata.normalize("NFC", name).rstrip("/")
    known: list[str] = []
    for shelf in _shelves(settings):
        if wanted in shelf:
            return read_problem(shelf[wanted], settings)
        aliases = {id: _aliases(place) for id, place in shelf.items()}
        owners = [id for id in shelf if wanted in aliases[id]]
        if len(owners) > 1:
            raise InputError(
                printable(f"'{name}' is an alias of {' and '.join(owners)}; use the id of one")
            )
        if owners:
            return read_problem(shelf[owners[0]], settings)
        known += [*shelf, *(alias for names in aliases.values() for alias in names)]
    raise InputError(printable(_not_found(name, path, known)))


def _not_found(name: str, path: Path, known: list[str]) -> str:
    if name and os.path.isdir(path):
        return f"the folder {name} has no {FILE_NAME}; `judge list` shows the problems"
    if os.path.exists(path) and name:
        return f"{name} is not a problem; name the problem first, then the submission"
    if near := closest(name, known, 3):
        return f"no problem is called '{name}'; did you mean {' or '.join(near)}?"
    return f"no problem is called '{name}'; `judge list` shows the problems"


def list_problems(settings: Settings) -> list[Listing]:
    """The workspace's problems, then the bundled ones whose ids they leave free."""
    listings: dict[str, Listing] = {}
    for shelf in _shelves(settings):
        for id, path in shelf.items():
            if id not in listings:
                listings[id] = _listing(id, path, settings)
    return list(listings.values())


def _listing(id: str, path: Path, settings: Settings) -> Listing:
    folder = path if path.is_dir() else path.parent
    bundled = _is_bundled(folder, settings)
    try:
        return Listing(id, folder, bundled, read_problem(path, settings))
    except InputError as error:
        return Listing(id, folder, bundled, None, str(error))


def _shelves(settings: Settings) -> Iterator[dict[str, Path]]:
    """Where each id's problem is: first in the workspace, then among the bundled ones."""
    for folder in (settings.problems, bundled_folder()):
        try:
            names = os.listdir(folder)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError as error:
            raise InputError(f"cannot read the folder {folder}: {error.strerror}") from None
        shelf: dict[str, Path] = {}
        for name in sorted(names, key=natural_order):
            if not name.startswith(".") and _is_problem(path := folder / name):
                shelf.setdefault(problem_id(_yaml_file(path)), path)
        yield shelf


def _yaml_file(path: Path) -> Path:
    return path / FILE_NAME if os.path.isdir(path) else path


def _aliases(path: Path) -> tuple[str, ...]:
    """Only the aliases are read, so a problem with other mistakes is found and reports them."""
    try:
        return read_aliases(Field.root(read_yaml(_yaml_file(path)), str(path)))
    except FileMistakes:
        return ()


def _is_bundled(folder: Path, settings: Settings) -> bool:
    bundled = bundled_folder().resolve()
    return folder.resolve().is_relative_to(bundled) and settings.problems.resolve() != bundled
