"""Filing each solution in the folder whose rules it meets."""

import re
import sys
from pathlib import PurePosixPath

from judge.authoring.export.bundle import Bundle, refusal
from judge.authoring.export.kattis.names import is_allowed, plain_name
from judge.authoring.solutions import Graded, solutions_of
from judge.grading.workshop import Workshop
from judge.languages import java
from judge.languages.source import Source
from judge.model.problem import Problem, Solution
from judge.model.result import Result
from judge.model.text import Text
from judge.model.verdict import Verdict

_FOLDERS = {
    Verdict.AC: "accepted",
    Verdict.WA: "wrong_answer",
    Verdict.TLE: "time_limit_exceeded",
    Verdict.RE: "run_time_error",
    Verdict.MLE: "run_time_error",
}
_CRASHES = (Verdict.RE, Verdict.MLE, Verdict.OLE)
_FORBIDDEN = {Verdict.WA: (*_CRASHES, Verdict.TLE), Verdict.TLE: _CRASHES}
_JAVA_PACKAGE = re.compile(r"(?m)^[ \t]*package\s+[\w$.\s]+;")
_NO_ENTRY = Text(
    "a package would not build or start it in the same way; make it one file with one main",
    "패키지에서는 같은 방식으로 빌드하거나 실행할 수 없습니다. main이 하나인 파일 하나로 합치세요",
)


def add_submissions(workshop: Workshop, graded: list[Graded], bundle: Bundle) -> None:
    problem, taken = workshop.problem, set[str]()
    results = {it.solution.program: it.result for it in graded}
    for solution in solutions_of(problem):
        name, result = solution.program.name, results.get(solution.program)
        folder = _folder(problem, solution, result)
        files = _files(workshop, workshop.source(solution.program))
        if isinstance(folder, Text) or not files:
            reason = folder if isinstance(folder, Text) else _NO_ENTRY
            bundle.note(f"{name} is left out: {reason.en}", f"{name} 제외: {reason.ko}")
            continue
        if not result:
            bundle.note(
                f"{name} was filed without a run, since its language is not installed",
                f"{name}: 언어가 설치되어 있지 않아 실행해 보지 않고 넣었습니다",
            )
        for path, text in _placed(files, _free_stem(solution, taken)).items():
            bundle.add(f"submissions/{folder}/{path}", text)
    if not any(name.startswith("submissions/accepted/") for name in bundle.files):
        bundle.note(
            "Kattis demands an accepted solution, and the package has none; add a `reference`",
            "Kattis에는 정답 풀이가 필요한데 패키지에 하나도 없습니다. `reference`를 추가하세요",
        )


def _folder(problem: Problem, solution: Solution, result: Result | None) -> str | Text:
    """Its folder, or why it has none."""
    expected = solution.expect
    if result and result.verdict is not expected:
        got = result.verdict
        if Verdict.AC is expected or got is Verdict.JE:
            raise refusal(
                problem,
                f"{solution.program.name} should get {expected}, but gets {got} under the limits "
                "that a package would have; see `judge verify`",
            )
        return Text(
            f"under the package's limits it gets {got}, not {expected}",
            f"패키지의 제한에서는 {expected} 대신 {got} 판정을 받습니다",
        )
    if expected not in _FOLDERS:
        return Text(f"no folder is for {expected}", f"{expected}에 해당하는 폴더가 없습니다")
    if not result or expected is Verdict.AC:
        return _FOLDERS[expected]
    if problem.groups and result.score == result.max_score:
        return Text("it earns every point", "만점을 받습니다")
    if _passes_a_subtask(problem, result):
        return "partially_accepted"
    for test in result.tests:
        if test.verdict in _FORBIDDEN.get(expected, ()):
            return Text(
                f"it also gets {test.verdict} on {test.name}, which {_FOLDERS[expected]} forbids",
                f"{test.name}에서 {test.verdict} 판정도 받아 {_FOLDERS[expected]}에 맞지 않습니다",
            )
    return _FOLDERS[expected]


def _passes_a_subtask(problem: Problem, result: Result) -> bool:
    return any(
        (any if group.scoring == "each" else all)(
            test.verdict is Verdict.AC
            for test in result.tests
            if test.name.startswith(f"{group.name}/")
        )
        for group in problem.groups
    )


def _files(workshop: Workshop, source: Source) -> dict[str, str]:
    """The format starts from the only file, or else from the one called main. Empty if it can't."""
    cache = workshop.session.cache
    files = {
        name: cache.path(digest).read_bytes().decode() for name, digest in source.files.items()
    }
    if len(files) > 1 and not all(map(is_allowed, files)):
        return {}
    if source.language.family == "java":
        return _java_files(files, source.entry)
    if source.language.main:
        return {} if source.passive else files
    main = "main" + PurePosixPath(source.entry).suffix
    if source.entry != main and main in files:
        return {}
    return {main if name == source.entry else name: text for name, text in files.items()}


def _java_files(files: dict[str, str], entry: str) -> dict[str, str]:
    """The class that is run is the one that the file is named after."""
    if len(files) > 1:
        return files if entry == "Main" and "Main.java" in files else {}
    [text] = files.values()
    main = entry.rpartition(".")[2]
    if plain_name(main) != main or java.outline(text).public_class not in (None, main):
        return {}
    return {f"{main}.java": _JAVA_PACKAGE.sub("", text, count=1) if "." in entry else text}


def _free_stem(solution: Solution, taken: set[str]) -> str:
    path = solution.program.path
    wanted = plain_name(path.stem if path else "") or "solution"
    stem, copy = wanted, 1
    while stem.lower() in taken or stem in sys.stdlib_module_names:  # heapq.py hides heapq
        copy += 1
        stem = f"{wanted}_{copy}"
    taken.add(stem.lower())
    return stem


def _placed(files: dict[str, str], stem: str) -> dict[str, str]:
    """A lone file takes the solution's name, unless Java needs it to keep its own."""
    first = PurePosixPath(next(iter(files)))
    if len(files) == 1 and (first.suffix != ".java" or first.stem == stem):
        return {stem + first.suffix: files[str(first)]}
    return {f"{stem}/{name}": text for name, text in files.items()}
