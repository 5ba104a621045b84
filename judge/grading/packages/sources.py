"""Sources as a Kattis package wants them: with its constants, included files and scripts."""

import shutil
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from judge.formats.kattis.programs import language_by_rule, languages_of
from judge.grading.jobs.protocols import FEEDBACK_FOLDER
from judge.grading.session import Session
from judge.grading.testdata import files_under, hold_folder
from judge.languages import selection
from judge.languages.source import Source
from judge.model.errors import InputError
from judge.model.language import Language
from judge.model.limits import format_size
from judge.model.problem import Problem, Program
from judge.model.text import fill_constants

_DRIVERS = ("__main__.py", "main.py", "main.js")
_SHIMS = ".shims"
# Confined programs may not change a file's mode, but a new file takes that of its original.
_CHMOD = b"""#!/bin/sh
for file; do
    [ -f "$file" ] || continue
    cp "$0" "$file.mode" && cat "$file" > "$file.mode" && mv -f "$file.mode" "$file" || exit
done
"""
_BUILD = f"""
if [ -f build ]; then PATH="$PWD/{_SHIMS}:$PATH" ./build || exit; fi
if [ -L run ]; then cp -L run run.copy && mv -f run.copy run; fi
[ -f run ] || {{ echo "the build script left no file called run"; exit 1; }}
"""
# The feedback folder is made absolute, since a script may change folders.
_RUN = f"""
for word; do
    shift
    [ "$word" = {FEEDBACK_FOLDER} ] && word="$PWD/"
    set -- "$@" "$word"
done
exec "$0" "$@"
"""
# Scripts may count on python3, so it stands as their toolchain.
_SCRIPTS = Language(
    id="script",
    name="build script",
    extensions=(".script",),
    tool=("{python}",),
    compile=("sh", "-c", _BUILD),
    run=("/bin/sh", "-c", _RUN, "{build}/run"),
    environment={"PYTHONDONTWRITEBYTECODE": "1", "PYTHONUTF8": "1"},
    crash=r"(?ms)^Traceback \(most recent call last\):.*^(\w[^\n]*)",
)


def included_folder(problem: Problem, language: Language) -> Path | None:
    folders = dict(problem.included)
    return folders.get(language.id) or folders.get("default")


def submission(session: Session, problem: Problem, path: Path, language: str | None) -> Source:
    """One of the package's own is read as the package describes it."""
    own = (it.program for it in problem.solutions)
    if program := next((it for it in own if it.path and it.path.resolve() == path.resolve()), None):
        return own_source(session, problem, replace(program, language=language or program.language))
    language = language or language_by_rule(path, problem.format == "kattis-legacy")
    if language == "python2" and all(it.id != language for it in session.languages):
        raise InputError(f"{path} is Python 2; to run it, add the language python2 in judge.yaml")
    source = session.sources.submission(path, language, problem.languages)
    size = sum(session.cache.path(digest).stat().st_size for digest in source.files.values())
    if problem.largest_source and size > problem.largest_source:
        most = format_size(problem.largest_source)
        raise InputError(f"{path}: {problem.id} takes a source of {most} at most")
    return with_included(session, problem, source)


def own_source(session: Session, problem: Problem, program: Program) -> Source:
    """One of the package's validators or submissions."""
    assert program.path
    if not program.scripted and not languages_of(program, session.languages):
        kind = program.language or program.path.suffix or "unknown"
        raise InputError(
            f"the language of {program.path.name} ({kind}) is not set up in judge.yaml"
        )
    if program.scripted:
        source = _scripted(session, program.path)
    elif program.path.is_dir():
        source = _folder(session, program, program.path)
    elif program.alone:
        source = session.sources.submission(program.path, program.language, problem.languages)
    else:
        source = session.sources.program(program, problem.folder)
    source = _with_constants(session, problem, source)
    return with_included(session, problem, source) if program.alone else source


def _scripted(session: Session, folder: Path) -> Source:
    files, store = dict(hold_folder(session.cache, folder)), session.cache
    for name, digest in files.items():
        data = store.path(digest).read_bytes()
        if data.startswith(b"#!") or (name in ("build", "run") and b"\0" not in data):
            files[name] = store.hold(data.replace(b"\r\n", b"\n"))
    return Source(_SCRIPTS, files | {f"{_SHIMS}/chmod": store.hold(_CHMOD)}, "run")


def _folder(session: Session, program: Program, folder: Path) -> Source:
    """Read from a copy, since a submission's links are never followed and a package's are."""
    files, copy = files_under(folder), session.cache.draft()
    try:
        for name, path in files.items():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy / name)
        entry = next((name for name in files if program.entry in (name, Path(name).stem)), None)
        if entry:
            started = Program(program.name, copy / entry, language=program.language)
            return session.sources.program(started, copy)
        source = session.sources.submission(copy, program.language)
    except InputError as error:
        raise InputError(str(error).replace(str(copy), program.name)) from error
    finally:
        shutil.rmtree(copy, ignore_errors=True)
    if source.language.family != "python":
        return source
    data = {name: it for name, it in hold_folder(session.cache, folder) if not name.endswith(".py")}
    return replace(source, files=data | source.files, notes=())


def _with_constants(session: Session, problem: Problem, source: Source) -> Source:
    if not problem.constants:
        return source
    files = {}
    for name, digest in source.files.items():
        text = session.cache.path(digest).read_bytes().decode(errors="surrogateescape")
        filled = fill_constants(text, problem.constants).encode(errors="surrogateescape")
        files[name] = session.cache.hold(filled)
    return replace(source, files=files)


def with_included(session: Session, problem: Problem, source: Source) -> Source:
    """The package's files overwrite the submission's, and its driver is where the run starts."""
    language, folder = source.language, included_folder(problem, source.language)
    added = session.sources.texts_in(folder, [*files_under(folder)], language) if folder else {}
    if not added:
        return source
    added = {name: fill_constants(text, problem.constants) for name, text in added.items()}
    read = cache(lambda digest: session.cache.path(digest).read_text("utf-8"))
    own = {source.original_names.get(name, name): read(it) for name, it in source.files.items()}
    drivers = [n for n in added if n in _DRIVERS or selection.has_main(added[n], language)]
    if drivers:
        entry = drivers[0]
    elif source.entry in source.files:
        entry = source.original_names.get(source.entry, source.entry)
    else:
        entry = selection.choose_entry(own, language)
    return replace(session.sources.from_texts(language, entry, own | added), notes=source.notes)
