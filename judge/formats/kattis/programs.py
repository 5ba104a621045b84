"""A package's validators and included files, and its names for languages."""

import re
import shutil
from pathlib import Path

from judge.files.yaml_fields import Field
from judge.formats.kattis.package import Package, words
from judge.languages.table import LanguageTable
from judge.model.errors import InputError
from judge.model.language import Language
from judge.model.problem import Program

_OWN_FORMATS = {".ctd": "Checktestdata", ".viva": "VIVA"}
_SCRIPTS = ("build", "run")
_NOT_PROGRAMS = r"(?i).*\.(h|hh|hpp|hxx|md|txt|yaml)|readme|license|makefile"
_BY_SUFFIX = {".py3": "python", ".py2": "python2"}


def program_at(package: Package, path: Path, alone: bool = False) -> Program:
    name = package.name_of(path)
    if not path.is_dir():
        return Program(name, path, language=language_by_rule(path, package.legacy), alone=alone)
    files = package.files_under(path)
    if not alone and any(path / script in files for script in _SCRIPTS):
        return Program(name, path, scripted=True)
    languages = (language_by_rule(file, package.legacy) for file in files)
    return Program(name, path, language=next(filter(None, languages), None), alone=alone)


def language_by_rule(file: Path, legacy: bool) -> str | None:
    """The language, where the format tells it otherwise than the language table would."""
    if legacy and file.suffix == ".py" and file.is_file():
        with file.open("rb") as stream:
            if re.match(rb"#!.*python2", stream.readline(200)):
                return "python2"
    return _BY_SUFFIX.get(file.suffix)


def languages_of(program: Program, table: LanguageTable) -> list[Language]:
    """Those in the table that it may be written in."""
    assert program.path
    if program.language:
        return [table.named(name) for name in _ours(program.language, table)[:1]]
    files = program.path.rglob("*") if program.path.is_dir() else [program.path]
    return [language for file in files if (language := table.of_file(file.name))]


def is_installed(program: Program, table: LanguageTable) -> bool:
    tools = (tool for language in languages_of(program, table) for tool in language.tool)
    return any(tool == "{python}" or shutil.which(tool) for tool in tools)


def output_validator(package: Package) -> Program | None:
    folder = package.first("output_validator", "output_validators")
    if not folder or not (entries := _programs_in(package, folder)):
        return None
    if len(entries) == 1 and entries[0].name not in _SCRIPTS:
        return program_at(package, entries[0])
    if folder.name == "output_validators" and any(entry.is_dir() for entry in entries):
        package.refuse(folder, "several output validators are not supported; join them into one")
    return program_at(package, folder)


def input_validators(package: Package) -> tuple[Program, ...]:
    found = []
    for name in ("input_validators", "input_format_validators"):
        # Contests link one header into every problem, and no grade depends on these programs.
        with package.dispensable() as unreadable:
            package.files_under(package.root / name)
        if unreadable:
            package.leave_out(f"{name} was not run", f"{name}: 실행하지 않았습니다")
            continue
        for path in _programs_in(package, package.root / name):
            if kind := _OWN_FORMATS.get(path.suffix):
                package.leave_out(
                    f"{package.name_of(path)} was not run: {kind} is not supported",
                    f"{package.name_of(path)}: {kind} 형식은 지원하지 않아 실행하지 않았습니다",
                )
            else:
                found.append(program_at(package, path))
    return tuple(found)


def _programs_in(package: Package, folder: Path) -> list[Path]:
    return [path for path in package.children(folder) if not re.fullmatch(_NOT_PROGRAMS, path.name)]


def included(package: Package, table: LanguageTable) -> tuple[tuple[str, Path], ...]:
    folders = [it for it in package.children(package.root / "include") if package.files_under(it)]
    return tuple(
        (name, folder)
        for folder in folders
        for name in (["default"] if folder.name == "default" else _ours(folder.name, table))
    )


def allowed_languages(field: Field, table: LanguageTable) -> tuple[str, ...]:
    codes = words(field)
    if not codes or "all" in codes:
        return ()
    allowed = tuple(dict.fromkeys(name for code in codes for name in _ours(code, table)))
    if not allowed:
        field.complain(
            f"none of its languages ({', '.join(codes)}) is set up; add one in judge.yaml"
        )
    return allowed


def _ours(code: str, table: LanguageTable) -> list[str]:
    try:
        language = table.named(code).id
    except InputError:
        return []
    return [language, "pypy"] if language == "python" else [language]
