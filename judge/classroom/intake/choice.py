"""Which of one student's programs answers which problem, and why the rest is left over."""

import posixpath
import shutil
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from msgspec import Struct

from judge.classroom.intake.programs import (
    MOST_SOURCES,
    Candidate,
    find_programs,
    is_blank,
    is_under,
)
from judge.classroom.intake.unpacking import File
from judge.classroom.intake.words import ProblemNames
from judge.files.archive_names import portable
from judge.files.archives import about
from judge.languages import selection
from judge.languages.table import LanguageTable
from judge.model.problem import Problem
from judge.model.text import Text, printable

_GATHERED = ".programs"  # copies of programs whose files lie among other programs' files
_MOST_LISTED = 20  # leftovers of one student
_OTHER_ARCHIVES = (".rar", ".7z", ".egg", ".alz", ".tar", ".gz", ".tgz", ".xz", ".bz2")

_EMPTY = Text("it is empty", "빈 파일입니다")
_NOT_SOURCE = Text(
    "it is not source code in a known language", "지원하는 언어의 소스 코드가 아닙니다"
)
_NOT_ZIP = Text("only ZIP archives are unpacked", "ZIP 형식만 압축을 풉니다")
_NO_PROBLEM = Text(
    "its name does not say which problem it is for", "어느 문제의 답인지 이름으로 알 수 없습니다"
)
_MANY_PROBLEMS = Text("its name fits several problems", "이름이 여러 문제에 해당합니다")
_RIVAL = Text("another file could equally be the program", "채점할 파일의 후보가 여럿입니다")
_UNUSED = Text(
    "it is not part of a program that was graded", "채점한 프로그램에 쓰이지 않는 파일입니다"
)
_TOO_MANY = Text(
    f"there are more than {MOST_SOURCES} source files", f"소스 파일이 {MOST_SOURCES}개를 넘습니다"
)


class Choice(Struct, frozen=True, omit_defaults=True):
    """What to grade for one problem; see `Handin`."""

    path: str | None = None  # within the student's folder
    name: str = ""
    refusal: Text = Text()
    late: bool = False
    submitted: datetime | None = None
    notes: tuple[Text, ...] = ()


class Outcome(Struct, frozen=True):
    choices: tuple[Choice, ...] = ()  # in the order of the problems
    leftovers: tuple[tuple[str, Text], ...] = ()


class _Spare(Struct, frozen=True):
    file: File
    reason: Text
    problems: set[str]
    may_be_program: bool


class Chooser:
    def __init__(self, problems: Sequence[Problem], languages: LanguageTable) -> None:
        self._problems, self._languages = problems, languages
        self.names = ProblemNames(problems)

    def choose(self, folder: Path, files: Sequence[File]) -> Outcome:
        written = {file.name: file for file in files if not file.refusal}
        reasons = {name: why for name in written if (why := self._unusable(folder, name))}
        code = [name for name in written if name not in reasons]
        sources = {name for name in written if self._is_code(name)}
        if len(code) > MOST_SOURCES:
            return Outcome(tuple(Choice(refusal=_TOO_MANY) for _ in self._problems))
        programs = find_programs(folder, code, self._languages, self.names)

        choices: dict[str, Choice] = {}
        used: set[str] = set()
        for problem in self._problems:
            rivals = self._rivals(problem, programs)
            if len(rivals) == 1:
                path = _path_of(folder, problem, rivals[0], sources)
                choices[problem.id] = _chosen(path, problem, rivals[0], programs, written)
                used.update(rivals[0].files.values())
            elif rivals:
                choices[problem.id] = _contested([written[it.entry] for it in rivals])
                reasons |= {name: _RIVAL for it in rivals for name in it.files.values()}

        spares = [
            self._spare(file, file.refusal or reasons.get(file.name, Text()))
            for file in files
            if file.name not in used and not file.name.endswith("__init__.py")
        ]
        in_order = (
            choices.get(problem.id) or self._without_program(problem, spares, bool(choices))
            for problem in self._problems
        )
        return Outcome(tuple(in_order), _listed(spares))

    def _is_header(self, name: str) -> bool:
        return any(selection.is_header(name, language) for language in self._languages)

    def _is_code(self, name: str) -> bool:
        return bool(self._languages.of_file(name)) or self._is_header(name)

    def _unusable(self, folder: Path, name: str) -> Text:
        if not self._is_code(name):
            if not (folder / name).stat().st_size:
                return _EMPTY
            return _NOT_ZIP if name.lower().endswith(_OTHER_ARCHIVES) else _NOT_SOURCE
        may_be_empty = name.endswith("/__init__.py") or self._is_header(name)
        return _EMPTY if not may_be_empty and is_blank(folder / name) else Text()

    def _rivals(self, problem: Problem, programs: list[Candidate]) -> list[Candidate]:
        """The best candidates, of which copies count once."""
        named = [it for it in programs if it.problems == {problem.id}]
        if len(self._problems) == 1:
            starting = [it for it in programs if it.starts]
            parts = {name for it in starting for name in it.files.values()}
            named = [it for it in named if it.starts or it.entry not in parts] or programs
        named = [it for it in named if it.starts] or named
        allowed = [self._languages.named(name) for name in problem.languages]
        named = [
            it for it in named if any(selection.is_source(it.entry, each) for each in allowed)
        ] or named
        return list({it.digest: it for it in reversed(named)}.values())[::-1]

    def _spare(self, file: File, reason: Text) -> _Spare:
        named = self.names.in_path(file.shown)
        may_be_program = reason not in (_NOT_SOURCE, _RIVAL, _EMPTY) and not file.refusal
        may_be_program |= bool(file.refusal) and (
            file.shown.lower().endswith(".zip") or bool(self._languages.of_file(file.shown))
        )
        if not reason:
            is_clear = len(named) == 1 or len(self._problems) == 1
            reason = _UNUSED if is_clear else _MANY_PROBLEMS if named else _NO_PROBLEM
        return _Spare(file, reason, named, may_be_program)

    def _without_program(self, problem: Problem, spares: list[_Spare], has_others: bool) -> Choice:
        """Missing, unless something was handed in that may have been meant for it."""
        current = [it for it in spares if not it.file.parcel.superseded]
        meant = [it for it in current if problem.id in it.problems]
        nameless = [it for it in current if not it.problems]
        meant += [it for it in nameless if it.may_be_program or not has_others]
        if not meant:
            return Choice()
        meant.sort(key=lambda it: not it.may_be_program)
        refusal = about(meant[0].file.shown, meant[0].reason)
        for spare in meant[1:3]:
            refusal += Text("; ") + about(spare.file.shown, spare.reason)
        return _dated([it.file for it in meant], None, meant[0].file.shown, refusal)


def _chosen(
    path: str,
    problem: Problem,
    program: Candidate,
    programs: list[Candidate],
    written: dict[str, File],
) -> Choice:
    notes = []
    shown = printable(written[program.entry].shown)
    passed_over = [
        printable(written[it.entry].shown)
        for it in programs
        if it.starts and it.digest != program.digest and it.problems <= {problem.id}
    ]
    if passed_over:
        others = ", ".join(passed_over[:6])
        notes.append(
            Text(f"graded {shown}, not {others}", f"{others} 대신 {shown} 파일을 채점했습니다")
        )
    for known_as, name in program.files.items():
        if known_as != name:
            notes.append(
                Text(
                    f"{name} was used as {known_as}", f"{name} 파일을 {known_as} 이름으로 썼습니다"
                )
            )
    files = [written[name] for name in program.files.values()]
    return _dated(files, path, shown, Text(), notes)


def _path_of(folder: Path, problem: Problem, program: Candidate, sources: set[str]) -> str:
    """A file, or a folder that holds this program and no other source."""
    if len(program.files) == 1:
        return program.entry
    root = posixpath.commonpath([posixpath.dirname(name) for name in program.files])
    if {name for name in sources if is_under(name, root)} == set(program.files):
        return root
    gathered = f"{_GATHERED}/{portable(problem.id)}"
    for known_as, name in program.files.items():
        copy = folder / gathered / posixpath.relpath(known_as, root or ".")
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(folder / name, copy)
    return gathered


def _contested(entries: list[File]) -> Choice:
    names = [printable(file.name if _is_twin(file, entries) else file.shown) for file in entries]
    listed = ", ".join(names[:6]) + ", …" * (len(names) > 6)
    refusal = Text(
        f"several files could be the program: {listed}",
        f"채점할 파일의 후보가 여럿입니다: {listed}",
    )
    return _dated(entries, None, listed, refusal)


def _is_twin(file: File, files: list[File]) -> bool:
    return sum(other.shown == file.shown for other in files) > 1


def _dated(
    files: list[File], path: str | None, name: str, refusal: Text, notes: Sequence[Text] = ()
) -> Choice:
    late = any(file.parcel.late for file in files)
    times = [file.parcel.submitted for file in files if file.parcel.submitted]
    return Choice(path, printable(name), refusal, late, max(times, default=None), tuple(notes))


def _listed(spares: list[_Spare]) -> tuple[tuple[str, Text], ...]:
    spares = sorted(spares, key=lambda it: not it.may_be_program)
    listed = [(printable(it.file.shown), it.reason) for it in spares[:_MOST_LISTED]]
    if more := len(spares) - len(listed):
        listed.append(
            (
                "…",
                Text(
                    f"{more} more files were not graded",
                    f"채점하지 않은 파일이 {more}개 더 있습니다",
                ),
            )
        )
    return tuple(listed)
