"""Adding a problem to a workspace. It appears whole or not at all, and replaces nothing."""

import os
import re
import shutil
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import yaml

from judge.authoring import starter
from judge.files.writing import write_whole
from judge.files.yaml_document import read_small_text
from judge.formats.catalog import list_problems, read_problem
from judge.formats.native.reader import FILE_NAME
from judge.model.errors import FileMistakes, InputError
from judge.model.problem import Problem
from judge.model.text import printable
from judge.settings import Settings

LONGEST_ID = 60

_ID = re.compile(rf"(?!(con|prn|aux|nul|com\d|lpt\d)$)\w[\w-]{{0,{LONGEST_ID - 1}}}", re.IGNORECASE)
_LITTER = ("__pycache__", ".git", ".DS_Store")


def start_problem(id: str, settings: Settings) -> Path:
    folder = _vacant_folder(id, settings)
    with _drafting(folder) as draft:
        for name, text in starter.FILES.items():
            write_whole(draft / name, text.encode())
    return folder


def copy_problem(original: Problem, id: str, settings: Settings) -> Path:
    """The aliases go along only where the copy stands in for the original, under its id."""
    folder = _vacant_folder(id, settings)
    keeps_aliases = folder.name == original.id and not _owners(settings).keys() & original.aliases
    is_lone_file = original.file and original.file.name != FILE_NAME
    files = [] if is_lone_file else list(_files_in(original.folder))
    with _drafting(folder) as draft:
        for path in files:
            target = draft / path.relative_to(original.folder)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, target, follow_symlinks=False)
        if original.file:
            text = read_small_text(original.file)
            (draft / FILE_NAME).unlink(missing_ok=True)  # it may be a link
            (draft / FILE_NAME).write_bytes((text if keeps_aliases else _unaliased(text)).encode())
        try:
            read_problem(draft, settings)
        except FileMistakes as mistakes:
            raise InputError(
                f"{original.id} would not work as a copy ({mistakes.mistakes[0].message}); "
                f"give it a folder of its own, with a {FILE_NAME} and all that it names"
            ) from None
    return folder


def _vacant_folder(id: str, settings: Settings) -> Path:
    id = unicodedata.normalize("NFC", id)
    if not _ID.fullmatch(id):
        raise InputError(
            f"'{printable(id)}' cannot be a problem's id; use up to {LONGEST_ID} letters, digits, "
            "'-' and '_', like two-sum"
        )
    # Names must differ by more than case, as some file systems ignore it.
    rivals = {id.casefold() + suffix for suffix in ("", ".yaml", ".yml")}
    for path in settings.problems.glob("*"):
        if unicodedata.normalize("NFC", path.name).casefold() in rivals:
            raise InputError(f"{path} already exists; choose another id")
    if owner := _owners(settings).get(id):
        raise InputError(f"'{id}' is an alias of {owner}; choose another id")
    return settings.problems / id


def _owners(settings: Settings) -> dict[str, str]:
    """The workspace's problem for each alias."""
    problems = [it.problem for it in list_problems(settings) if it.problem and not it.bundled]
    return {alias: problem.id for problem in problems for alias in problem.aliases}


@contextmanager
def _drafting(folder: Path) -> Iterator[Path]:
    draft = folder.with_name(f".{os.urandom(6).hex()}.part")
    folder.parent.mkdir(parents=True, exist_ok=True)
    draft.mkdir()
    try:
        yield draft
        draft.rename(folder)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _files_in(folder: Path) -> Iterator[Path]:
    for path in folder.iterdir():
        if path.name in _LITTER:
            continue
        if path.is_symlink() or path.is_file():
            yield path
        elif path.is_dir():
            yield from _files_in(path)


def _unaliased(text: str) -> str:
    """Everything else stays as typed, comments included."""
    top = yaml.compose(text, yaml.SafeLoader)
    for key, value in top.value if top else ():
        if key.value == "aliases":
            is_block_list = isinstance(value, yaml.SequenceNode) and not value.flow_style
            end = (value.value[-1] if is_block_list else value).end_mark.index
            head, tail = text[: key.start_mark.index], text[end:]
            if rest_of_line := re.match(r"[ \t]*(#.*)?(\r?\n|\Z)", tail):
                return head.rstrip(" ") + tail[rest_of_line.end() :]
            return f"{head}aliases: []{tail}"
    return text
