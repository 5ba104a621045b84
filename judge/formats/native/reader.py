"""Reading a problem.yaml into a `Problem`."""

import os
import unicodedata
from collections.abc import Callable
from pathlib import Path
from typing import get_args

from judge.files.yaml_document import read_small_text, read_yaml
from judge.files.yaml_fields import Field, check_format
from judge.formats.native import keys
from judge.formats.native.folder import ProblemFolder
from judge.formats.native.judging import read_checker, read_interactor, read_io
from judge.formats.native.lists import TestLists
from judge.model.limits import Limits
from judge.model.nodes import Node
from judge.model.problem import Problem, Scoring, Solution
from judge.model.text import Locale, Text
from judge.model.verdict import Verdict
from judge.settings import read_limits

FILE_NAME = "problem.yaml"

_ADVICE = {
    "name": "the id is the folder's name, and the heading is 'title'",
    "id": "the id is the folder's name; other names go in 'aliases'",
    "protocol": "write checker: {program: check.cpp, protocol: testlib}",
    **dict.fromkeys(("time", "time_limit"), "write limits: {time: 2s}"),
    **dict.fromkeys(("memory", "memory_limit"), "write limits: {memory: 256MB}"),
}


def problem_id(file: Path) -> str:
    file = Path(os.path.abspath(file))
    return unicodedata.normalize("NFC", file.parent.name if file.name == FILE_NAME else file.stem)


def read_aliases(top: Field) -> tuple[str, ...]:
    return tuple(unicodedata.normalize("NFC", item.text()) for item in top["aliases"].one_or_more())


def read_native(file: Path, default_limits: Limits) -> Problem:
    """Raises FileMistakes with everything that is wrong."""
    top = Field.root(read_yaml(file), str(file))
    check_format(top["format"], keys.FORMAT)
    top.mapping(keys.PROBLEM, _ADVICE)
    folder = ProblemFolder(file.parent)
    lists = TestLists(top, folder)
    before = len(top.mistakes)
    samples, tests = lists.ungrouped()
    groups = lists.groups()
    misspelt = any(top.mentions(key) and not top[key] for key in ("samples", "tests", "groups"))
    if not (samples or tests or groups or misspelt) and len(top.mistakes) == before:
        top["tests"].complain(
            "the problem has no tests; add some, like tests: [{input: 1 2, output: 3}]"
        )
    if groups:
        _check_groups(top, sum(group.points for group in groups), len(top.mistakes) == before)
    scoring: Scoring = top["scoring"].choice(get_args(Scoring), "each")
    problem = Problem(
        id=problem_id(file),
        folder=folder.path,
        file=folder.path / file.name,
        title=_by_locale(top["title"], lambda field: field.text().strip())
        or Text(problem_id(file)),
        aliases=read_aliases(top),
        statement=_statement(top["statement"], folder),
        source=top["source"].text().strip(),
        limits=read_limits(top["limits"], default_limits),
        languages=tuple(item.text() for item in top["languages"].one_or_more()),
        checker=read_checker(top["checker"], folder),
        interactor=read_interactor(top, folder),
        io=read_io(top["io"]),
        input=_input(top["input"]),
        validator=folder.program(top["validator"]),
        reference=folder.program(top["reference"]),
        solutions=_solutions(top["solutions"], folder),
        samples=samples,
        tests=tests,
        scoring=scoring,
        groups=groups,
    )
    top.raise_mistakes()
    return problem


def _input(field: Field) -> Node | None:
    if not field:
        return None
    from judge.inputs import parse_steps

    parse_steps(field)  # for its mistakes
    return field.node


def _check_groups(top: Field, points: float, well_read: bool) -> None:
    if top["tests"]:
        top["tests"].complain("'groups' takes the place of 'tests'; move these into a group")
    if top["scoring"]:
        top["scoring"].complain("with 'groups', each group has its own 'scoring'; move it there")
    if well_read and not points:
        top["groups"].complain("every group is worth 0; give at least one some 'points'")


def _by_locale(field: Field, read: Callable[[Field], str]) -> Text:
    if not field.is_mapping:
        return Text(read(field))
    field.mapping(get_args(Locale), {"kr": "Korean is 'ko'"})
    return Text(read(field["en"]), read(field["ko"]))


def _statement(field: Field, folder: ProblemFolder) -> Text:
    def read(part: Field) -> str:
        if not part.is_mapping:
            return part.text()
        named = part.mapping(keys.FILE).require("file", "statement.md")
        path = folder.file(named)
        try:
            return read_small_text(path) if path else ""
        except ValueError as error:
            named.complain(f"{named.text()} {error}")
            return ""

    return Text(read(field)) if field["file"] else _by_locale(field, read)


def _solutions(field: Field, folder: ProblemFolder) -> tuple[Solution, ...]:
    solutions = []
    for item in field.items():
        expect = item["expect"].choice(keys.EXPECTED, Verdict.AC)
        if program := folder.program(item, keys.SOLUTION):
            solutions.append(Solution(program, expect))
    return tuple(solutions)
