"""Reading `checker`, `interactor` and `io`."""

import re
from pathlib import Path
from typing import Any, get_args

from judge.files.yaml_fields import Field, quote
from judge.formats.native import keys
from judge.formats.native.folder import ProblemFolder
from judge.model.problem import CheckerProgram, Comparison, FileIO, Protocol


def read_checker(field: Field, folder: ProblemFolder) -> Comparison | CheckerProgram:
    if not field.is_mapping:
        word = field.text()
        if word.lower().startswith("float"):
            field.complain("'float' needs the error to allow; write checker: {float: 1e-6}")
        elif Path(word).suffix[1:]:
            field.complain(f"to use a program, write checker: {{program: {word}}}")
        else:
            kind: Any = field.choice(keys.COMPARISONS, "lines")
            return Comparison(kind)
        return Comparison()
    field.mapping(keys.CHECKER)
    if field.mentions("float") == field.mentions("program"):
        field.complain("'checker' needs either {float: 1e-6} or {program: check.py}")
    elif field["float"]:
        for key in filter(lambda key: field[key], keys.INTERACTOR):
            field[key].complain(f"'{key}' is for checker programs; remove it")
        return Comparison("float", field["float"].number(low=0))
    return _program(field, folder) or Comparison()


def read_interactor(top: Field, folder: ProblemFolder) -> CheckerProgram | None:
    field = top["interactor"]
    if not field:
        return None
    if not field.is_mapping:
        field.complain(f"write interactor: {{program: {field.text('interact.py')}}}")
        return None
    field.mapping(keys.INTERACTOR).require("program", "interact.py")
    interactor = _program(field, folder)
    if top["io"]:
        top["io"].complain("a program talks to an interactor on stdin and stdout; remove 'io'")
    checked = interactor and interactor.protocol == "testlib" and top["checker"]["program"]
    if top["checker"] and interactor and not checked:
        top["checker"].complain(
            "the interactor gives the verdict; remove 'checker', "
            "unless it is a program that checks what a testlib interactor writes"
        )
    return interactor


def read_io(field: Field) -> FileIO:
    field.mapping(keys.IO)
    io = FileIO(field["input"].parsed(_file_name, ""), field["output"].parsed(_file_name, ""))
    if io.input and io.input.casefold() == io.output.casefold():
        field.complain("'input' and 'output' name the same file; rename one")
    return io


def _program(field: Field, folder: ProblemFolder) -> CheckerProgram | None:
    protocol: Protocol = field["protocol"].choice(get_args(Protocol), "plain")
    args = tuple(field["args"].arguments())
    max_score = field["max_score"].number(0, low=1e-9, high=1e9) or None
    if max_score and protocol == "plain":
        field["max_score"].complain("only the kattis and testlib protocols give scores; choose one")
    if args and protocol == "testlib":
        field["args"].complain("testlib would take 'args' for a report file; remove them")
    program = folder.program(field["program"])
    return CheckerProgram(program, protocol, args, max_score) if program else None


def _file_name(text: str) -> str:
    if not re.fullmatch(r"\w[\w. -]{0,59}", text):
        raise ValueError(f"{quote(text)} is not a plain file name; write it like cows.in")
    return text
