"""A problem.yaml whose tests are all written out, so that only a checker need come with it."""

from collections.abc import Sequence
from typing import Any

from judge.authoring.export.bundle import Bundle, number
from judge.formats.native.keys import FORMAT
from judge.formats.native.naming import LONGEST_NAME, Namer
from judge.grading.jobs.trial import Test
from judge.grading.workshop import Workshop
from judge.model.limits import KB, MB
from judge.model.problem import CheckerProgram, Comparison
from judge.model.text import Text

Fields = dict[str, Any]


class NativeCopy:
    """Adds the files under `root`, and gives the keys of problem.yaml that name them."""

    def __init__(self, workshop: Workshop, bundle: Bundle, root: str = "") -> None:
        self._workshop, self._bundle, self._root = workshop, bundle, root
        self._problem = workshop.problem
        self._namers: dict[str, Namer] = {}

    def basics(self) -> Fields:
        problem, limits = self._problem, self._problem.limits
        files = {"input": problem.io.input, "output": problem.io.output}
        return {
            "format": FORMAT,
            "title": by_locale(problem.title),
            "aliases": problem.aliases,
            "limits": {
                "time": f"{number(limits.time)}s",
                "memory": _exact_size(limits.memory),
                "output": _exact_size(limits.output),
                "allowances": "standard" if limits.allowances else "none",
            },
            "languages": problem.languages,
            "io": {key: name for key, name in files.items() if name},
        }

    def judging(self) -> Fields:
        checker, interactor = self._problem.checker, self._problem.interactor
        fields: Fields = {}
        if interactor:
            fields["interactor"] = self._program(interactor, "interactor")
        if isinstance(checker, CheckerProgram):
            fields["checker"] = self._program(checker, "checker")
        elif checker.kind == "float":
            fields["checker"] = {"float": checker.tolerance}
        elif checker != Comparison() and checker.kind != "kattis":
            fields["checker"] = checker.kind
        return fields

    def tests(self, tests: Sequence[Test], folder: str) -> list[Fields]:
        entries, cache = [], self._workshop.session.cache
        for test in tests:
            self._bundle.tests += 1
            stem = f"{folder}/{self._bundle.tests}"
            self._bundle.add(f"{self._root}{stem}.in", cache.path(test.input))
            self._bundle.add(f"{self._root}{stem}.out", cache.path(test.answer))
            entries.append(
                {
                    "name": self._name(test),
                    "input": {"file": f"{stem}.in"},
                    "output": {"file": f"{stem}.out"},
                }
            )
        return entries

    def _name(self, test: Test) -> str:
        """Another format's names may be paths, and of any length."""
        own = test.name.removeprefix(f"{test.group}/").replace("/", "-")
        namer = self._namers.setdefault(test.group, Namer())
        return namer.like(own[: LONGEST_NAME - len("-10000")])

    def _program(self, checker: CheckerProgram, folder: str) -> Fields:
        source = self._workshop.source(checker.program)
        for name, digest in source.files.items():
            content = self._workshop.session.cache.path(digest)
            self._bundle.add(f"{self._root}{folder}/{name}", content)
        was_file = checker.program.path and checker.program.path.is_file()
        path = f"{folder}/{source.entry}" if was_file and source.entry in source.files else folder
        fields = {
            "program": {"path": path, "language": source.language.id},
            "protocol": checker.protocol,
            "args": checker.args,
            "max_score": None if self._problem.is_package else checker.max_score,
        }
        return {key: value for key, value in fields.items() if value}


def by_locale(text: Text) -> str | dict[str, str]:
    if not text.ko:
        return text.en
    return {"en": text.en, "ko": text.ko} if text.en else {"ko": text.ko}


def _exact_size(size: int) -> str:
    units = (("MB", MB), ("KB", KB), ("B", 1))
    return next(f"{size // unit}{name}" for name, unit in units if size % unit == 0)
