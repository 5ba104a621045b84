"""Adding a test to a problem.yaml that a person wrote."""

import itertools
import json
import os
from contextlib import suppress
from pathlib import Path

from judge.files.encoding import decode
from judge.files.writing import write_whole
from judge.formats.native.reader import read_native
from judge.formats.native.splicing import with_item
from judge.model.errors import FileMistakes, InputError
from judge.model.limits import Limits
from judge.model.problem import BoundaryTests, Problem, TestSource, WrittenTest

LONGEST_INLINE = 200  # bytes; a longer input gets a file
# The first that no `files` pattern would take for another test.
_PLACES = ("data/{}.in", "data/{}.txt", "data/added/{}.txt", "{}.input")


def add_test(problem: Problem, stem: str, input: bytes) -> str:
    """Add a test for the reference to answer, and return its name, such as `stem-1`.

    With groups, it joins the last. If a written test has this input already, nothing changes
    and that test's name is returned. Raises InputError, and then nothing has changed either.
    """
    if not problem.file:
        raise InputError(f"{problem.id} has no problem.yaml of ours to add a test to")
    file = problem.file
    current = read_native(file, Limits())  # it may have gained tests since it was loaded
    for source in _sources(current):
        if isinstance(source, WrittenTest) and _same_input(source.input, input):
            return source.name

    name, stored = _free_name(current, stem), None
    try:
        if len(input) <= LONGEST_INLINE and input.isascii():
            value = json.dumps(input.decode())
        else:
            stored = _store(current, file, name, input)
            value = f"{{file: {stored.relative_to(current.folder).as_posix()}}}"
        route = ("groups", len(current.groups) - 1) if current.groups else ()
        edited = with_item(file.read_bytes(), route, "tests", f"{{name: {name}, input: {value}}}")
        name = f"{current.groups[-1].name}/{name}" if current.groups else name
        _check(current, edited, name)
        write_whole(file, edited)
    except BaseException as error:
        if stored:
            _discard(stored, current.folder)
        if isinstance(error, ValueError | OSError | FileMistakes):
            reason = error.strerror if isinstance(error, OSError) else error
            raise InputError(f"cannot add a test to {file}: {reason}") from error
        raise
    return name


def _sources(problem: Problem) -> list[TestSource]:
    grouped = (source for group in problem.groups for source in group.tests)
    return [*problem.samples, *problem.tests, *grouped]


def _identities(problem: Problem) -> dict[str, object]:
    """Each test's name, with the text, file or seed that its input comes from."""
    found: dict[str, object] = {}
    for source in _sources(problem):
        if isinstance(source, WrittenTest):
            found[source.name] = source.input
        elif isinstance(source, BoundaryTests):
            found[f"{source.prefix}-1"] = None
        else:
            found |= zip(source.names, source.seeds, strict=True)
    return found


def _same_input(written: bytes | Path, input: bytes) -> bool:
    if isinstance(written, Path):
        if written.stat().st_size > 8 * len(input) + 1024:  # beyond any encoding and line ends
            return False
        written = written.read_bytes()
    return _lines(written) == _lines(input)


def _lines(data: bytes) -> list[bytes]:
    with suppress(ValueError):
        data = decode(data)[0].encode()
    return [line.rstrip() for line in data.rstrip().splitlines()]


def _free_name(problem: Problem, stem: str) -> str:
    taken = {name.rpartition("/")[2].casefold() for name in _identities(problem)}
    return next(
        name
        for name in (f"{stem}-{number}" for number in itertools.count(1))
        if name.casefold() not in taken
        and not any(os.path.lexists(problem.folder / place.format(name)) for place in _PLACES)
    )


def _store(problem: Problem, file: Path, name: str, input: bytes) -> Path:
    for place in _PLACES:
        path = problem.folder / place.format(name)
        if not path.resolve().is_relative_to(problem.folder):
            continue
        write_whole(path, input)
        with suppress(FileMistakes):
            if _identities(read_native(file, Limits())) == _identities(problem):
                return path
        _discard(path, problem.folder)
    raise ValueError("its 'files' patterns match every place where the input could go")


def _discard(path: Path, folder: Path) -> None:
    path.unlink()
    with suppress(OSError):  # a folder that holds other things stays
        while (path := path.parent) != folder:
            path.rmdir()


def _check(before: Problem, edited: bytes, name: str) -> None:
    draft = before.folder / f".{os.urandom(6).hex()}.part"
    try:
        draft.write_bytes(edited)
        after = _identities(read_native(draft, Limits()))
    except FileMistakes as error:
        raise ValueError(error.mistakes[0].message) from error
    finally:
        draft.unlink(missing_ok=True)
    if after.pop(name, None) is None or after != _identities(before):
        raise ValueError("another test would change; end the file with a newline, and try again")
