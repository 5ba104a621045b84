"""The JSON Schema of problem.yaml, with which editors complete and check keys.

It describes what an editor's YAML parser sees, so text such as `4` may arrive as a number.
"""

from collections.abc import Iterable
from typing import Any, get_args

from judge.formats.native import keys
from judge.inputs.parsing import GRAPH_KEYS, REPEAT_KEYS, TREE_KEYS, VALUE_KEYS
from judge.inputs.rules import ORDERS
from judge.model.problem import Protocol, Scoring
from judge.settings import ALLOWANCES

Schema = dict[str, Any]

_TEXT: Schema = {"type": ["string", "number", "boolean"]}
# A YAML 1.1 parser reads 1e-6 as a string.
_NUMBER: Schema = {"type": ["number", "string"], "minimum": 0, "pattern": "^[0-9.+][0-9._eE+-]*$"}


def problem_schema() -> Schema:
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "classjudge problem.yaml",
        **_record(_problem_keys()),
        "anyOf": [{"required": [key]} for key in ("tests", "samples", "groups")],
        "definitions": _parts() | _test_kinds(),
    }


def _problem_keys() -> dict[str, Schema]:
    return {
        "format": _about("The version of this format.", {"const": keys.FORMAT}),
        "title": _about("The heading. Defaults to the id.", _either(_TEXT, _ref("titles"))),
        "aliases": _about("Other names that find this problem.", _either(_TEXT, _list(_TEXT))),
        "source": _about("Credit for where the problem comes from.", _TEXT),
        "statement": _about("Markdown.", _either(_TEXT, _ref("file"), _ref("statements"))),
        "limits": _about("Limits for each test.", _ref("limits")),
        "languages": _about("Allow only these languages.", _either(_TEXT, _list(_TEXT))),
        "checker": _about(
            "How output is compared. Defaults to lines.",
            _either(_words(keys.COMPARISONS), _ref("checker")),
        ),
        "interactor": _about("A program that talks to the submission.", _ref("interactor")),
        "io": _about("Files that take the place of stdin and stdout.", _ref("io")),
        "input": _about("The input description: one list item for each line of input.", _input()),
        "validator": _about("Reads an input on stdin, and exits 0 if it is valid.", _program()),
        "reference": _about("The solution that supplies missing answers.", _program()),
        "solutions": _about(
            "Programs that `judge verify` holds to a verdict.",
            _list(_either(_TEXT, _ref("solution"))),
        ),
        "samples": _about("Tests shown with the statement.", _tests(keys.SAMPLE_KINDS)),
        "tests": _about("The tests, in order.", _tests(keys.TEST_KINDS)),
        "scoring": _scoring(),
        "groups": _about("Subtasks, in place of tests.", _list(_ref("group"))),
    }


def _parts() -> dict[str, Schema]:
    program = {
        "path": _about("A file or folder within the problem's folder.", _TEXT),
        "language": _about("A language's id. Needed with code.", _TEXT),
        "code": _about("The source itself.", _TEXT),
    }
    path_or_code = {"oneOf": [{"required": ["path"]}, {"required": ["language", "code"]}]}
    expect = _about("The verdict it must get. Defaults to AC.", _words(keys.EXPECTED))
    statement = _either(_TEXT, _ref("file"))
    judging = {
        "program": _about("A program that gives the verdict.", _program()),
        "protocol": _about("The program's conventions.", _words(get_args(Protocol))),
        "args": _about("Arguments after the usual ones.", _either(_TEXT, _list(_TEXT))),
        "max_score": _about("What its partial scores are out of.", _NUMBER),
    }
    return {
        "file": _record({"file": _about("A path within the problem's folder.", _TEXT)}, "file"),
        "titles": _record({"en": _TEXT, "ko": _TEXT}),
        "statements": _record({"en": statement, "ko": statement}),
        "program": _record(program) | path_or_code,
        "solution": _record(program | {"expect": expect}) | path_or_code,
        "limits": _record(
            {
                "time": _about("CPU time, like 2s or 500ms.", _TEXT),
                "memory": _about("Resident memory, like 256MB.", _TEXT),
                "output": _about("Output size, like 64MB.", _TEXT),
                "allowances": _about("Extras for slower languages.", _words(ALLOWANCES)),
            }
        ),
        "interactor": _record(judging, "program"),
        "io": _record(
            {
                "input": _about("The file that holds the input.", _TEXT),
                "output": _about("The file that the program must write.", _TEXT),
            }
        ),
        "checker": _record(
            {"float": _about("The absolute or relative error allowed.", _NUMBER), **judging}
        )
        | {"oneOf": [{"required": ["float"]}, {"required": ["program"]}]},
        "group": _record(
            {
                "name": _about("The prefix of its tests' names.", _TEXT),
                "points": _about("What the group is worth.", _NUMBER),
                "scoring": _scoring(),
                "tests": _about("The group's tests, in order.", _tests(keys.TEST_KINDS)),
            },
            *("name", "points", "tests"),
        ),
    }


def _test_kinds() -> dict[str, Schema]:
    data = _either(_TEXT, _ref("file"))
    name = _about("Names the test, or starts the names of a series.", _TEXT)
    seed = _about("Picks another series of seeds.", {"type": ["integer", "string"]})
    kinds = {
        "input": {
            "name": name,
            "input": _about("The input, as typed.", data),
            "output": _about("The answer. Without it, the reference supplies one.", data),
        },
        "files": {"files": _about("Inputs, like data/*.in, with .out or .ans beside.", _TEXT)},
        "generator": {
            "name": name,
            "generator": _about("Gets a seed, then args, and prints one input.", _program()),
            "args": _about("Arguments after the seed.", _either(_TEXT, _list(_TEXT))),
            "count": _about("How many tests. Defaults to 1.", _NUMBER),
            "seed": seed,
        },
        "random": {
            "name": name,
            "random": _about("How many tests to draw from the input description.", _NUMBER),
            "seed": seed,
        },
        "boundaries": {
            "boundaries": _about("Test the corners of the input description.", {"type": "boolean"})
        },
    }
    return {f"{kind}-test": _record(fields, kind) for kind, fields in kinds.items()}


def _input() -> Schema:
    flag: Schema = {"type": "boolean"}
    hints = dict.fromkeys(("distinct", "one_per_line"), flag)
    hints |= {"choice": _list(_TEXT), "order": _words(ORDERS)}
    value = _either(_TEXT, _record({key: hints.get(key, _TEXT) for key in VALUE_KEYS}))
    line = {
        "type": "object",
        "additionalProperties": value,
        "not": {"anyOf": [{"required": [key]} for key in ("repeat", "tree", "graph")]},
    }
    parts: dict[str, Schema] = {
        "of": {"$ref": "#/properties/input"},
        "distinct": _either(_TEXT, _list(_TEXT)),
        "total": {"type": "object", "additionalProperties": _TEXT},
        "with": {"type": "object", "additionalProperties": value},
    } | dict.fromkeys(("connected", "simple", "directed", "acyclic"), flag)
    blocks = (
        _record({key: parts.get(key, _TEXT) for key in known}, known[0])
        for known in (REPEAT_KEYS, TREE_KEYS, GRAPH_KEYS)
    )
    return _list(_either(line, *blocks))


def _record(fields: dict[str, Schema], *required: str) -> Schema:
    """A mapping with only these keys. An optional key may be left empty."""
    properties = {
        key: schema if key in required else _or_empty(schema) for key, schema in fields.items()
    }
    record = {"type": "object", "properties": properties, "additionalProperties": False}
    return record | {"required": list(required)} if required else record


def _or_empty(schema: Schema) -> Schema:
    about = {key: value for key, value in schema.items() if key == "description"}
    rest = {key: value for key, value in schema.items() if key != "description"}
    return about | _either(*rest.get("anyOf", [rest]), {"type": "null"})


def _about(description: str, schema: Schema) -> Schema:
    return {"description": description, **schema}


def _either(*schemas: Schema) -> Schema:
    return {"anyOf": list(schemas)}


def _list(item: Schema) -> Schema:
    return {"type": "array", "items": item}


def _words(words: Iterable[str]) -> Schema:
    return {"enum": [str(word) for word in words]}


def _ref(name: str) -> Schema:
    return {"$ref": f"#/definitions/{name}"}


def _program() -> Schema:
    return _either(_TEXT, _ref("program"))


def _tests(kinds: Iterable[str]) -> Schema:
    return _list(_either(*(_ref(f"{kind}-test") for kind in kinds)))


def _scoring() -> Schema:
    return _about("Points for each test, or all or nothing.", _words(get_args(Scoring)))
