"""Making what students really hand in acceptable to a compiler. Every repair leaves a note."""

import re
from collections.abc import Callable
from pathlib import PurePosixPath
from typing import NamedTuple

from judge.files.encoding import decode
from judge.languages import java
from judge.model.errors import InputError
from judge.model.language import Language
from judge.model.text import Text, printable

_CODING_LINE = re.compile(r"\A((?:.*\n)??[ \t\f]*#.*?coding[:=][ \t]*)([-\w.]+)")
_MODULE_SYNTAX = re.compile(r"""(?m)^\s*import\s+(?:["']|[\w*{][^;()]{0,500}?\bfrom\s*["'])""")


class Layout(NamedTuple):
    """How the files are presented to the compiler."""

    names: dict[str, str]  # the name handed in -> the name in the build
    entry: str
    notes: list[Text]


def as_text(name: str, data: bytes, language: Language) -> tuple[str, list[Text]]:
    shown = printable(name)
    try:
        text, encoding = decode(data)
    except ValueError as error:
        if b"\0" in data:
            raise InputError(f"{shown} is not source code: {error}") from error
        text, encoding = data.decode("latin-1"), "Latin-1"  # at least the comments do no harm
    notes = []
    if encoding != "UTF-8":
        notes.append(
            Text(
                f"{shown} is saved as {encoding}; a copy in plain UTF-8 was graded",
                f"{shown} 파일의 인코딩이 {encoding}이어서 UTF-8로 바꾼 사본을 채점했습니다",
            )
        )
    if language.family == "python" and not text.isascii():
        declared = _CODING_LINE.match(text)
        if declared and declared[2].lower().replace("-", "") != "utf8":
            text = _CODING_LINE.sub(r"\1utf-8", text)
            notes.append(
                Text(
                    f"the coding line of {shown} was changed to utf-8 in the graded copy",
                    f"채점한 사본에서는 {shown} 파일의 coding 선언을 utf-8로 바꿨습니다",
                )
            )
    return text, notes


def lay_out(texts: dict[str, str], entry: str, language: Language) -> Layout:
    return _LAYOUTS.get(language.family, _plain_layout)(texts, entry, language)


def _plain_layout(texts: dict[str, str], entry: str, language: Language) -> Layout:
    if len(texts) > 1:
        return Layout({name: name for name in texts}, entry, [])
    # Its own name could shadow a module (heapq.py) or mean something to the compiler (a_test.go).
    suffix = PurePosixPath(entry).suffix
    name = "main" + (suffix if suffix in language.extensions else language.extensions[0])
    return Layout({entry: name}, name, [])


def _javascript_layout(texts: dict[str, str], entry: str, language: Language) -> Layout:
    layout = _plain_layout(texts, entry, language)
    if not layout.entry.endswith(".js") or not _MODULE_SYNTAX.search(texts[entry]):
        return layout
    note = Text(
        "it uses import, so it was run as an ES module", "import를 사용해서 ES 모듈로 실행했습니다"
    )
    texts["package.json"] = '{"type": "module"}\n'
    return Layout(layout.names | {"package.json": "package.json"}, layout.entry, [note])


def _java_layout(texts: dict[str, str], entry: str, language: Language) -> Layout:
    outlines = {name: java.outline(text) for name, text in texts.items()}
    # A folder each, since two files may hold public classes of one name in different packages.
    names = {
        name: f"{number}/{outline.public_class or 'Main'}.java"
        for number, (name, outline) in enumerate(outlines.items())
    }
    if len({PurePosixPath(name).name for name in names.values()}) == len(names):
        names = {name: PurePosixPath(built).name for name, built in names.items()}
    start = outlines[entry]
    if not start.main_classes:
        return Layout(names, "", [])
    main_class = ".".join(filter(None, (start.package, start.main_classes[0])))
    if main_class == PurePosixPath(entry).stem:
        return Layout(names, main_class, [])
    note = Text(
        f"built and run under its own class name, {main_class}",
        f"소스에 적힌 클래스 이름({main_class})으로 컴파일하고 실행했습니다",
    )
    return Layout(names, main_class, [note])


_LAYOUTS: dict[str, Callable[[dict[str, str], str, Language], Layout]] = {
    "java": _java_layout,
    "javascript": _javascript_layout,
}
