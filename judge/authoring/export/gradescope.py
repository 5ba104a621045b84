"""An autograder that carries the judge with it. judge/cli/autograder.py is what runs there."""

import importlib.metadata
import math
import os
import re
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path
from typing import Any

from judge.authoring.export.bundle import Bundle, number, refusal
from judge.authoring.export.native import NativeCopy
from judge.grading.progress import Progress
from judge.grading.session import Session
from judge.grading.suite import Suite, prepare_suite
from judge.grading.workshop import Workshop
from judge.languages.table import LanguageTable
from judge.model.errors import InputError
from judge.model.language import Language
from judge.model.problem import CheckerProgram, Problem
from judge.settings import FILE_NAME, FORMAT

_JUDGE = Path(__file__).resolve().parents[2]
_USUAL_TIMEOUT = 10  # minutes
_APT_PACKAGES = {  # by the tool that each brings
    "gcc": "build-essential",
    "g++": "build-essential",
    "javac": "openjdk-17-jdk-headless",
    "pypy3": "pypy3",
    "node": "nodejs",
    "rustc": "rustc",
    "go": "golang-go",
}
_PACKAGE_PARTS = ("problem.yaml", "data", "include", "output_validator", "output_validators")
_LOCAL_PATH = re.compile(r"(?:^|[\s=:,]|^-\w)(?:/(?!dev/)[\w.]|~/|[A-Za-z]:\\)")


def autograder(session: Session, problem: Problem, progress: Progress) -> Bundle:
    if problem.is_unbounded:
        raise refusal(problem, "its score has no upper bound, and a mark needs one")
    workshop, bundle, settings = Workshop(session, problem, progress), Bundle(), session.settings
    overrides = _portable_overrides(workshop, bundle)
    languages = _languages(workshop, LanguageTable(overrides))
    suite = prepare_suite(workshop, progress=progress)
    root = f"problems/{problem.id}/"
    (_add_package if problem.is_package else _add_written_out)(suite, bundle, root)
    fields = {"format": FORMAT, "locale": settings.locale, "languages": overrides}
    bundle.add_yaml(FILE_NAME, fields)
    _add_judge(bundle)
    setup = _script("setup.sh").replace("@TOOLCHAINS@", _toolchains(languages, bundle))
    bundle.add("setup.sh", setup, executable=True)
    bundle.add("run_autograder", _script("run_autograder"), executable=True)
    _note_timeout(suite, languages, bundle)
    return bundle


def _script(name: str) -> str:
    return files("judge.authoring.export").joinpath("scripts", name).read_text(encoding="utf-8")


def _add_written_out(suite: Suite, bundle: Bundle, root: str) -> None:
    problem, copy = suite.problem, NativeCopy(suite.workshop, bundle, root)
    fields = copy.basics() | copy.judging()
    fields["samples"] = copy.tests([test for test in suite.tests if test.sample], "samples")
    hidden = [test for test in suite.tests if not test.sample]
    if not problem.groups:
        fields |= {"scoring": problem.scoring, "tests": copy.tests(hidden, "hidden")}
    fields["groups"] = [
        {
            "name": group.name,
            "points": number(group.points),
            "scoring": group.scoring,
            "tests": copy.tests([test for test in hidden if test.group == group.name], "hidden"),
        }
        for group in problem.groups
    ]
    bundle.add_yaml(f"{root}problem.yaml", fields)


def _add_package(suite: Suite, bundle: Bundle, root: str) -> None:
    """A Kattis package goes as it is, but with a fixed time limit in place of its solutions."""
    folder = suite.problem.folder.resolve()
    for part in _PACKAGE_PARTS:
        for path in _files_at(folder / part, folder):
            name = root + path.relative_to(folder).as_posix()
            bundle.add(name, path, executable=os.access(path, os.X_OK))
    bundle.add(f"{root}.timelimit", f"{number(suite.problem.limits.time)}\n")
    bundle.tests = len(suite.tests)


def _files_at(path: Path, within: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    """Follows the links that stay within the package and make no loop."""
    real = Path(os.path.realpath(path))
    if path.name.startswith(".") or not real.is_relative_to(within) or real in above:
        return
    if path.is_file():
        yield path
    elif path.is_dir():
        for inner in sorted(path.iterdir()):
            yield from _files_at(inner, within, (*above, real))


def _add_judge(bundle: Bundle) -> None:
    for path in _JUDGE.rglob("*"):
        parts = path.relative_to(_JUDGE).parts
        unwanted = parts[0] == "bundled" or "__pycache__" in parts or path.name.startswith(".")
        if path.is_file() and not unwanted:
            bundle.add("/".join(("lib", "judge", *parts)), path)
    installed = importlib.metadata.distribution("classjudge")
    needed = (line for line in installed.requires or () if "extra ==" not in line)
    bundle.add("requirements.txt", "".join(f"{line}\n" for line in needed))
    if licence := installed.read_text("licenses/LICENSE"):
        bundle.add("lib/LICENSE", licence)


def _portable_overrides(workshop: Workshop, bundle: Bundle) -> dict[str, dict[str, Any]]:
    """The settings' changes to languages, less those that name paths of this machine."""
    built_in = {language.id for language in LanguageTable({})}
    overrides = {}
    for id, changes in workshop.session.settings.languages.items():
        local = [key for key, value in changes.items() if _names_a_path(value)]
        if local:
            dropped = ", ".join(f"{id}.{key}" for key in local) if id in built_in else id
            bundle.note(
                f"left out of the language settings, for naming a path on this machine: {dropped}",
                f"이 컴퓨터의 경로가 들어 있어 언어 설정에서 제외했습니다: {dropped}",
            )
        if id in built_in or not local:
            overrides[id] = {key: value for key, value in changes.items() if key not in local}
    return {id: changes for id, changes in overrides.items() if changes}


def _names_a_path(value: object) -> bool:
    if isinstance(value, dict | list | tuple):
        return any(map(_names_a_path, value.values() if isinstance(value, dict) else value))
    return isinstance(value, str) and bool(_LOCAL_PATH.search(value))


def _languages(workshop: Workshop, table: LanguageTable) -> list[Language]:
    """Those that students may use, and those of the checker and the interactor."""
    problem = workshop.problem
    names = [workshop.session.languages.named(name).id for name in problem.languages]
    names = names or [language.id for language in table]
    for judge in (problem.checker, problem.interactor):
        if isinstance(judge, CheckerProgram):
            scripted = judge.program.scripted  # which nearly always call a C++ compiler
            names.append("cpp" if scripted else workshop.source(judge.program).language.id)
    try:
        return [table.named(name) for name in names]
    except InputError:
        raise refusal(
            problem,
            "it needs a language whose settings name a path on this machine; "
            f"in {FILE_NAME}, call its tools by their names alone",
        ) from None


def _toolchains(languages: list[Language], bundle: Bundle) -> str:
    lines = []
    for language in {it.id: it for it in languages if it.tool != ("{python}",)}.values():
        if tool := next((tool for tool in language.tool if tool in _APT_PACKAGES), None):
            lines.append(f"need {tool} {_APT_PACKAGES[tool]}")
        else:
            bundle.note(
                f"setup.sh does not install {language.tool[0]}, which {language.name} needs; "
                "add a line for it",
                f"setup.sh는 {language.name}에 필요한 {language.tool[0]}을(를) 설치하지 않습니다. "
                "직접 추가하세요",
            )
    return "\n".join(lines)


def _note_timeout(suite: Suite, languages: list[Language], bundle: Bundle) -> None:
    longest = max(suite.problem.limits.granting(it.allowance).time for it in languages)
    # Overtime and second runs add up to half as much again.
    minutes = math.ceil(1.5 * longest * len(suite.tests) / 60)
    if minutes >= _USUAL_TIMEOUT:
        bundle.note(
            f"a program that never ends may take {minutes} minutes to grade; "
            "set Gradescope's autograder timeout above that",
            f"끝나지 않는 프로그램은 채점에 {minutes}분까지 걸릴 수 있습니다. "
            "Gradescope의 autograder timeout을 그보다 길게 설정하세요",
        )
