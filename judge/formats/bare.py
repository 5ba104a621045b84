"""A test folder: inputs and answers in the usual namings, and nothing that describes them."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from judge.formats.kattis.domjudge import read_extras
from judge.formats.kattis.package import Package
from judge.formats.links import link_trouble
from judge.formats.native.folder import natural_order
from judge.formats.native.keys import MOST_TESTS
from judge.model.limits import Limits, format_duration, format_size
from judge.model.problem import Problem, WrittenTest
from judge.model.text import Text, printable

_INPUT = "inputs?|inp?"
_ANSWER = "expected[-_]?outputs?|outputs?|out|answers?|ans|expected"
_TEST_FOLDER = (
    rf"(?i)tests?|(?:test[-_]?)?(?:cases|data)|samples?|examples?|secret|{_INPUT}|{_ANSWER}"
    r"|(?:subtask|group|batch|test|case)[-_ ]?\d+"
)
# The part of a file's name that tells an input from an answer. The first that fits holds.
_MARKS = (
    rf"(?i)\.(?:(?P<input>{_INPUT})|{_ANSWER}|a|sol|ok)(?:\.txt)?$",
    rf"(?i)\.(?:(?P<input>{_INPUT})|{_ANSWER})(?=\.\d\w*$)",
    r"^(?:(?P<input>I)|O)\.(?=\d+$)",
    rf"(?i)^(?:(?P<input>{_INPUT})|{_ANSWER})(?![a-z])(?=[^.]*(?:\.txt|\.dat|\.\d+)?$)",
    rf"(?i)(?<![a-z])(?:(?P<input>{_INPUT})|{_ANSWER})(?=[-_\d]*(?:\.txt|\.dat)?$)",
)
_SAMPLE = r"(?i)(?<![a-z])(?:samples?|examples?|dummy)(?![a-z])|예제"
_JUDGING_PROGRAM = r"(?i)(?:check|checker|chk|interactor|spj)\.(?:cpp|cc|c|py|java)"


def holds_tests(folder: Path) -> bool:
    return any(inputs and answers for inputs, answers in _candidates(folder).values())


def read_test_folder(folder: Path, id: str, shown: str, limits: Limits) -> Problem:
    """Raises FileMistakes where a test would otherwise be lost or guessed at."""
    package = Package(folder, shown)
    root, extras = package.root, read_extras(package, has_validator=False)
    limits = replace(limits, time=extras.time_limit or limits.time)
    notes = [_default_memory(limits) if extras.time_limit else _defaults(limits)]

    def refuse(file: str, message: str) -> None:
        package.refuse(root / file, message)

    pairs = {}
    for name, (inputs, answers) in _candidates(root).items():
        for file in inputs + answers:
            if trouble := link_trouble(root / file, root):
                refuse(file, trouble)
        if inputs and answers:
            pairs[name] = root / inputs[0], root / answers[0]
            for first, *others in (inputs, answers):
                if others:
                    refuse(others[0], f"is for the same test as {first}; keep one")
        elif inputs and re.search(r"\d|\.in$", inputs[0]):
            refuse(inputs[0], "has no answer; add one, named like the others, or remove this")
        elif answers != ["a.out"]:
            file = printable((inputs + answers)[0])
            notes.append(Text(f"{file} has no pair, and is not used", f"짝이 없어 뺀 파일: {file}"))
    if len(pairs) > MOST_TESTS:
        refuse("", f"holds more than {MOST_TESTS:,} tests; use fewer")
    package.raise_mistakes()

    shared = os.path.commonpath([os.path.dirname(name) for name in pairs]).replace(os.sep, "/")
    tests = {
        name: WrittenTest(printable(name.removeprefix(f"{shared}/")), *pairs[name])
        for name in sorted(pairs, key=natural_order)
    }
    return Problem(
        id=id,
        folder=root,
        format="folder",
        title=Text(extras.name or id),
        limits=limits,
        samples=tuple(test for name, test in tests.items() if re.search(_SAMPLE, name)),
        tests=tuple(test for name, test in tests.items() if not re.search(_SAMPLE, name)),
        notes=(*notes, *_unused_programs(root)),
    )


def _candidates(folder: Path) -> dict[str, tuple[list[str], list[str]]]:
    """The inputs and the answers that claim each test's name."""
    found: dict[str, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    files = set(islice(_files(folder), 4 * MOST_TESTS))
    for file in sorted(files):
        if role := _role(file, f"{file}.a" in files):
            found[role[0]][0 if role[1] else 1].append(file)
    return found


def _role(file: str, has_dot_a: bool) -> tuple[str, bool] | None:
    """The test's name, and whether this is its input."""
    *folders, name = file.split("/")
    sides = [it for it in folders if re.fullmatch(f"(?i){_INPUT}|{_ANSWER}", it)]
    mark = next(filter(None, (re.search(pattern, name) for pattern in _MARKS)), None)
    if mark and not has_dot_a:
        name, is_input = name[: mark.start()] + name[mark.end() :], bool(mark["input"])
    elif has_dot_a:
        is_input = True
    elif sides and PurePosixPath(name).suffix in ("", ".txt", ".dat"):
        is_input = bool(re.fullmatch(f"(?i){_INPUT}", sides[-1]))
    else:
        return None
    stem = re.sub(r"\.(?:txt|dat)$", "", name).strip("-_. ") or "test"
    return "/".join([*(it for it in folders if it not in sides), stem]), is_input


def _files(folder: Path, prefix: str = "") -> Iterator[str]:
    try:
        entries = list(os.scandir(folder))
    except OSError:
        return
    for entry in entries:
        if entry.name.startswith((".", "#")) or entry.name.endswith("~"):
            continue
        if not os.path.isdir(entry):
            yield from [prefix + entry.name] if entry.is_symlink() or entry.is_file() else []
        elif prefix.count("/") < 4 and (prefix or re.fullmatch(_TEST_FOLDER, entry.name)):
            yield from _files(Path(entry), f"{prefix}{entry.name}/")


def _defaults(limits: Limits) -> Text:
    time, memory = format_duration(limits.time), format_size(limits.memory)
    return Text(
        f"a test folder states no limits; the defaults are {time} and {memory}",
        f"테스트 폴더에는 제한이 적혀 있지 않습니다. 기본값은 {time}, {memory}입니다",
    )


def _default_memory(limits: Limits) -> Text:
    memory = format_size(limits.memory)
    return Text(
        f"a test folder states no memory limit; the default is {memory}",
        f"테스트 폴더에는 메모리 제한이 적혀 있지 않습니다. 기본값은 {memory}입니다",
    )


def _unused_programs(root: Path) -> Iterator[Text]:
    for name in sorted(os.listdir(root)):
        if re.fullmatch(_JUDGING_PROGRAM, name):
            yield Text(
                f"{name} is not used, and outputs are compared line by line; "
                "to use it, name it and its protocol in a problem.yaml",
                f"{name} 파일은 쓰지 않고 출력을 줄 단위로 비교합니다. "
                "쓰려면 problem.yaml에 파일과 protocol을 적으세요",
            )
