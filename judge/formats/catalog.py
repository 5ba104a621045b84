"""Finding a problem by its path, id or alias."""

import os
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from judge.cache.upkeep import LAYOUT
from judge.files.yaml_document import read_small_text, read_yaml
from judge.files.yaml_fields import Field, closest
from judge.formats.native.folder import natural_order
from judge.formats.native.reader import FILE_NAME, problem_id, read_aliases, read_native
from judge.model.errors import FileMistakes, InputError
from judge.model.nodes import Mapping
from judge.model.problem import Problem
from judge.model.text import Text, printable
from judge.settings import Settings

_YAML_SUFFIXES = (".yaml", ".yml")
_ZIP_SUFFIXES = (".zip", ".kpp")
_PACKAGE_PARTS = ("data/sample", "problem_statement", "input_validators", "submissions/accepted")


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
    from_zip = problem.folder.is_relative_to(settings.cache_dir.resolve() / LAYOUT)
    return from_zip or _is_bundled(problem.folder, settings)


def read_problem(path: Path, settings: Settings) -> Problem:
    """Read a folder, a ZIP of one, or a YAML file. Only here are the formats told apart."""
    id, place = _id_of(path), path
    if _is_file(path, _ZIP_SUFFIXES):
        from judge.formats.zipped import unpacked

        place = unpacked(path, settings.cache_dir)
    if not _is_problem(place):
        raise InputError(
            printable(
                f"{path} is not a problem; name a folder with a {FILE_NAME} or with tests, "
                "a ZIP of one, or a YAML file"
            )
        )
    if os.path.basename(place) == FILE_NAME and _is_package(place.parent):
        place = path = place.parent
    if _is_package(place):
        from judge.formats.kattis.reader import read_package

        return read_package(place, id, str(path), settings)
    if os.path.isfile(_yaml_file(place)):
        problem = read_native(_yaml_file(place), settings.limits)
        title = Text(id) if problem.title == Text(problem.id) else problem.title
        return replace(problem, id=id, title=title)
    from judge.formats.bare import read_test_folder

    return read_test_folder(place, id, str(path), settings.limits)


def _is_problem(path: Path) -> bool:
    if not os.path.isdir(path):
        return _is_file(path, _YAML_SUFFIXES + _ZIP_SUFFIXES)
    if os.path.isfile(path / FILE_NAME) or _is_package(path):
        return True
    from judge.formats.bare import holds_tests

    return holds_tests(path)


def _is_file(path: Path, suffixes: tuple[str, ...]) -> bool:
    return path.suffix.lower() in suffixes and os.path.isfile(path)


def _is_package(folder: Path) -> bool:
    """Kattis has a problem.yaml too, but one that lists no tests."""
    has_data = os.path.isdir(folder / "data" / "secret")
    if not os.path.isfile(folder / FILE_NAME):
        from_domjudge = os.path.isfile(folder / "domjudge-problem.ini")
        parts = ("secret", "sample") if from_domjudge else ("secret",)
        return any(any((folder / "data" / part).rglob("*.ans")) for part in parts)
    try:
        likely = has_data or any(os.path.isdir(folder / name) for name in _PACKAGE_PARTS)
        if not likely and "problem_format_version" not in read_small_text(folder / FILE_NAME):
            return False
        top = read_yaml(folder / FILE_NAME)
    except (FileMistakes, ValueError):
        return False  # any reader would report the same
    return not (isinstance(top, Mapping) and any(map(top.get, ("tests", "samples", "groups"))))


def _id_of(path: Path) -> str:
    return problem_id(_yaml_file(path))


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
        return f"the folder {name} has no {FILE_NAME} and no tests; `judge list` shows the problems"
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
                shelf.setdefault(_id_of(path), path)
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
