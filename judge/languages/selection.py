"""Which files make up a program, and which of them it starts from."""

import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from judge.model.errors import InputError
from judge.model.language import Language
from judge.model.text import printable

MOST_FILES = 5000  # of any kind, in one submission's folder
_TOOL_FOLDERS = re.compile(
    r"\..*|__MACOSX|__pycache__|node_modules|venv|target|cmake-build-.*|CMakeFiles|site-packages"
)
_COMMENT = re.compile(r'("(?:\\.|[^"\\\n])*")|//.*|/\*(?s:.*?)(?:\*/|\Z)')
_INCLUDED = re.compile(r'(?m)^[ \t]*#[ \t]*include\s*"(?:[^"\n]*/)?([^"/\n]+)"')
_USUAL_ENTRIES = ("__main__", "main", "solution", "index")


def files_in(folder: Path) -> list[str]:
    """Regular files, without links and without what editors and build tools leave behind."""
    names: list[str] = []
    for parent, folders, files in os.walk(folder):
        folders[:] = [
            name
            for name in folders
            if not is_tool_folder(name) and not Path(parent, name, "pyvenv.cfg").exists()
        ]
        paths = (Path(parent, name) for name in files if not name.startswith("."))
        names += (
            path.relative_to(folder).as_posix()
            for path in paths
            if path.is_file() and not path.is_symlink() and path.name != "module-info.java"
        )
        if len(names) > MOST_FILES:
            raise InputError(
                f"{folder} holds more than {MOST_FILES} files; name the program itself"
            )
    return sorted(names)


def is_tool_folder(name: str) -> bool:
    return bool(_TOOL_FOLDERS.fullmatch(name))


def is_source(name: str, language: Language) -> bool:
    suffix = PurePosixPath(name).suffix
    return suffix in language.extensions or suffix.lower() in language.extensions


def is_header(name: str, language: Language) -> bool:
    return PurePosixPath(name).suffix.lower() in language.headers


def has_main(text: str, language: Language) -> bool:
    return bool(language.main and re.search(language.main, _COMMENT.sub(r"\1 ", text)))


def choose_entry(texts: dict[str, str], language: Language) -> str:
    sources = [name for name in texts if is_source(name, language)]
    if language.main:
        sources = [name for name in sources if has_main(texts[name], language)] or sources[:1]
    imported = {
        word
        for name, text in texts.items()
        # A test may import the file called main, which is the one to start from all the same.
        for word in _imported_words(text, language) - _words_for(name) - {"main", "Main"}
    }
    candidates = [name for name in sources if not _words_for(name) & imported] or sources
    if len(candidates) == 1:
        return candidates[0]
    for stem in _USUAL_ENTRIES:
        named = [name for name in candidates if PurePosixPath(name).stem.lower() == stem]
        if len(named) == 1:
            return named[0]
    listed = printable(", ".join(candidates[:6]))
    raise InputError(
        f"several files could be the program ({listed}); "
        f"name one of them, or call the one to start from main{language.extensions[0]}"
    )


def unused(entry: str, texts: dict[str, str], language: Language) -> list[str]:
    """Rival programs, and scripts that nothing imports, which need not even compile."""
    if not language.main:
        used = set(reachable(entry, texts, texts.__getitem__, language))
    else:
        used = {entry, *(name for name in texts if not has_main(texts[name], language))}
    if language.family == "java":  # a helper class may have a main of its own
        used |= set(reachable(entry, texts, texts.__getitem__, replace(language, main="")))
    return [name for name in texts if name not in used]


def included_sources(texts: dict[str, str], language: Language) -> list[str]:
    """Those that `#include` treats as headers, and that must not be compiled a second time."""
    if language.family != "c":
        return []
    included = {name for text in texts.values() for name in _INCLUDED.findall(text)}
    return [n for n in texts if PurePosixPath(n).name in included and is_source(n, language)]


def reachable(
    entry: str, others: Iterable[str], read: Callable[[str], str], language: Language
) -> list[str]:
    """The entry, and those of the other files that it names, directly or not."""
    found, waiting = [entry], [name for name in others if name != entry]
    for name in found:
        words = _imported_words(read(name), language)
        for other in [other for other in waiting if _words_for(other) & words]:
            waiting.remove(other)
            if is_header(other, language) or not has_main(read(other), language):
                found.append(other)
    return found


def named_by(text: str, names: Iterable[str], language: Language) -> list[str]:
    """Those of the files that this text's own imports name."""
    words = _imported_words(text, language)
    return [name for name in names if _words_for(name) & words]


def _imported_words(text: str, language: Language) -> set[str]:
    mentions = re.finditer(language.imports, text) if language.imports else ()
    return {word for mention in mentions for word in re.findall(r"[\w-]+", mention[0])}


def _words_for(name: str) -> set[str]:
    """How an import can name the file: by its stem, or by its folder if it stands for that."""
    path = PurePosixPath(name)
    stem = path.name.partition(".")[0]
    return {stem, path.parent.name} if stem in ("__init__", "index", "mod") else {stem}
