"""A package's statement, as Markdown, and the samples that go with it."""

import re
from pathlib import Path

from judge.formats.kattis.latex import markdown_of, problem_name
from judge.formats.kattis.package import Package
from judge.model.problem import WrittenTest
from judge.model.text import Text, fill_constants

_FILE = r"problem(?:\.([A-Za-z]{2,3})(?:-\w+)?)?\.(md|tex|pdf)"
_DIALOGUE = Text(
    "Sample interaction (< from the judge, > from your program)",
    "예제 상호작용 (< 채점기의 출력, > 프로그램의 출력)",
)


def read_statement(package: Package) -> tuple[Text, str]:
    """The statement, and the name that its LaTeX gives the problem."""
    found: dict[str, Path] = {}
    paths = package.children(package.first("statement", "problem_statement"))
    for path in sorted(paths, key=lambda it: (it.suffix == ".pdf", it.suffix == ".tex")):
        if match := re.fullmatch(_FILE, path.name):
            found.setdefault(match[1] or "en", path)
    if not found and (loose := package.first("problem.pdf", "problem.txt")):  # as DOMjudge has it
        found["en"] = loose
    english = found.get("en") or next((it for code, it in found.items() if code != "ko"), None)
    en, ko = (_markdown(package, path) if path else "" for path in (english, found.get("ko")))
    statement = Text(en, ko)
    for path in package.children(package.root / "data" / "sample"):
        if path.suffix == ".interaction":
            lines = "".join(f"    {line}\n" for line in package.text(path).splitlines())
            statement += Text("\n\n## ") + _DIALOGUE + Text(f"\n\n{lines}")
    named = english or found.get("ko")
    return statement, problem_name(package.text(named)) if named and named.suffix == ".tex" else ""


def _markdown(package: Package, path: Path) -> str:
    if path.suffix == ".pdf":
        return f"The statement is a PDF: `{path}`"
    text = package.text(path)
    if path.suffix == ".tex":
        text = re.sub(r"\\constant\{([\w.]+)\}", r"{{\1}}", text)
        return markdown_of(fill_constants(text, package.constants))
    text = re.sub(r"\{\{(?:nextsample|remainingsamples)\}\}", "", text)
    return fill_constants(text, package.constants)


def shown_samples(
    package: Package, samples: tuple[WrittenTest, ...], interactive: bool
) -> tuple[WrittenTest, ...]:
    """An interactor's files are secret, and other samples may have stand-ins for display."""

    def first(input: Path, *suffixes: str) -> Path | None:
        return next(filter(package.has, (input.with_suffix(it) for it in suffixes)), None)

    shown = []
    for sample in samples:
        assert isinstance(sample.input, Path)
        input = first(sample.input, ".in.statement", *([] if interactive else [".in"]))
        answer = first(sample.input, ".ans.statement", ".out", *([] if interactive else [".ans"]))
        if input and not first(sample.input, ".interaction"):
            shown.append(WrittenTest(sample.name, input, answer))
    return tuple(shown)
