"""Input and output validators that run without classjudge.

One of several files gets `build` and `run` scripts, or DOMjudge would start from any of them.
"""

import json
import re
import shlex
from importlib.resources import files
from typing import Any

from judge.authoring.export.bundle import Bundle, refusal
from judge.authoring.export.kattis.names import is_allowed
from judge.grading.workshop import Workshop
from judge.inputs import standalone_validator
from judge.languages.selection import is_source
from judge.languages.source import Source
from judge.model.problem import CheckerProgram, Comparison, Problem

_PORTABLE = "judge.authoring.export.kattis.portable"
_START = '#!/bin/sh\nhere=$(dirname "$0")\nexport PYTHONUTF8=1\nexec {} "$@"\n'
# How each language is built, and then started.
_COMMANDS = {
    "python": ("", 'python3 "$here"/{entry}'),
    "pypy": ("", 'pypy3 "$here"/{entry}'),
    "javascript": ("", 'node "$here"/{entry}'),
    "c": ("gcc -std=gnu17 -O2 -o kattis_program {sources} -lm", '"$here"/kattis_program'),
    "cpp": ("g++ -std=gnu++20 -O2 -o kattis_program {sources}", '"$here"/kattis_program'),
    "java": ("javac -encoding UTF-8 -d . {sources}", 'java -Xss64m -cp "$here" {entry}'),
    "rust": ("rustc --edition 2021 -O -o kattis_program {entry}", '"$here"/kattis_program'),
    "go": ("go build -o kattis_program {sources}", '"$here"/kattis_program'),
}
_SCORING = {"kattis": rb"score(_multiplier)?\.txt", "testlib": rb"\b(quitp|_pc)\s*\("}


def portable_source(name: str) -> str:
    source = files(_PORTABLE).joinpath(f"{name}.py").read_text(encoding="utf-8")
    return source.replace(f"from {_PORTABLE}.", "from kattis_")


def add_input_validators(workshop: Workshop, bundle: Bundle) -> None:
    problem, description = workshop.problem, workshop.description
    if description:
        for name, text in standalone_validator(description).items():
            bundle.add(f"input_validators/description/{name}", text)
        _add_scripts(bundle, "input_validators/description", "", 'python3 "$here"/main.py')
    if problem.validator:
        validator = CheckerProgram(problem.validator)
        _add_program(workshop, validator, "validator", "input_validators/validator", bundle)
    if not description and not problem.validator:
        bundle.note(
            "Kattis demands an input validator, and the package has none; add `input`",
            "Kattis에는 입력 검증기가 필요한데 패키지에 없습니다. `input`을 추가하세요",
        )


def add_output_validator(workshop: Workshop, bundle: Bundle) -> dict[str, str]:
    """Gives the keys of problem.yaml that choose it."""
    problem = workshop.problem
    judge, role = problem.interactor or problem.checker, "checker"
    if isinstance(judge, Comparison):
        return _add_comparison(judge, bundle)
    if problem.interactor:
        role = "interactor"
        if isinstance(problem.checker, CheckerProgram):
            raise refusal(problem, "a package cannot have both an interactor and a checker")
    if _gives_scores(workshop, judge) and (problem.groups or judge.protocol == "kattis"):
        raise refusal(problem, f"its {role} gives partial scores, which are not carried over")
    _add_program(workshop, judge, role, f"output_validators/{role}", bundle)
    return {"validation": "custom interactive" if problem.interactor else "custom"}


def _add_comparison(comparison: Comparison, bundle: Bundle) -> dict[str, str]:
    """The default validator is no match for `float`, as it rounds at the tolerance's edge."""
    if comparison.kind == "tokens":
        return {"validator_flags": "case_sensitive"}
    bundle.add("output_validators/compare/compare.py", portable_source("compare"))
    tolerant = f"case_sensitive float_tolerance {comparison.tolerance!r}"
    flags = tolerant if comparison.kind == "float" else comparison.kind
    return {"validation": "custom", "validator_flags": flags}


def _gives_scores(workshop: Workshop, judge: CheckerProgram) -> bool:
    pattern, cache = _SCORING.get(judge.protocol), workshop.session.cache
    own = (it for name, it in workshop.source(judge.program).files.items() if name != "testlib.h")
    mentions = (re.search(pattern, cache.path(it).read_bytes()) for it in own if pattern)
    return bool(judge.max_score) or any(mentions)


def _add_program(
    workshop: Workshop, judge: CheckerProgram, role: str, folder: str, bundle: Bundle
) -> None:
    source = workshop.source(judge.program)
    build, start = _commands(workshop.problem, source, role)
    for name, digest in source.files.items():
        bundle.add(f"{folder}/{name}", workshop.session.cache.path(digest))
    if judge.protocol == "kattis":
        _add_scripts(bundle, folder, build, start, judge.args)
        return
    settings: dict[str, Any] = {"role": role, "protocol": judge.protocol, "args": judge.args}
    settings |= {"max_score": judge.max_score, "crash": source.language.crash}
    bundle.add(f"{folder}/kattis_adapter.json", json.dumps(settings, indent=2) + "\n")
    bundle.add(f"{folder}/kattis_program.sh", _START.format(start))
    for name in ("adapter", "compare"):
        bundle.add(f"{folder}/kattis_{name}.py", portable_source(name))
    adapter = 'python3 "$here"/kattis_adapter.py "$here"/kattis_adapter.json'
    _add_scripts(bundle, folder, build, adapter)


def _commands(problem: Problem, source: Source, role: str) -> list[str]:
    if source.language.id not in _COMMANDS:
        raise refusal(problem, f"its {role} is in {source.language.name}, which packages lack")
    for name in source.files:
        if not is_allowed(name):
            raise refusal(
                problem,
                f"its {role} has the file {name}; keep its files in one folder, "
                "and name them in ASCII letters and digits",
            )
    compiled = [
        n for n in source.files if is_source(n, source.language) and n not in source.passive
    ]
    values = {"entry": shlex.quote(source.entry), "sources": shlex.join(compiled)}
    return [command.format(**values) for command in _COMMANDS[source.language.id]]


def _add_scripts(
    bundle: Bundle, folder: str, build: str, start: str, args: tuple[str, ...] = ()
) -> None:
    run = _START.format(start).rstrip() + "".join(f" {shlex.quote(it)}" for it in args) + "\n"
    bundle.add(f"{folder}/build", f"#!/bin/sh\n{build or 'true'}\n", executable=True)
    bundle.add(f"{folder}/run", run, executable=True)
