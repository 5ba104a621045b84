"""The submissions/ folder: each program, and what its folder and submissions.yaml expect of it."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from judge.files.yaml_fields import Field
from judge.formats.kattis.package import Package, given
from judge.formats.kattis.programs import program_at
from judge.model.package import Expectation
from judge.model.problem import Solution
from judge.model.verdict import Verdict

# The format has no verdicts of its own for memory and output.
AC, WA, TLE = frozenset({Verdict.AC}), frozenset({Verdict.WA}), frozenset({Verdict.TLE})
RTE = frozenset({Verdict.RE, Verdict.MLE, Verdict.OLE})
_VERDICTS = {"AC": AC, "WA": WA, "TLE": TLE, "RTE": RTE}

_LEGACY = {
    "accepted": Expectation(permitted=AC, sets_time_limit=True),
    "partially_accepted": Expectation(partial=True),
    "wrong_answer": Expectation(permitted=AC | WA, required=WA),
    "time_limit_exceeded": Expectation(permitted=AC | WA | TLE, required=TLE),
    "run_time_error": Expectation(required=RTE),
}
_MODERN = _LEGACY | {
    "wrong_answer": Expectation(permitted=AC | WA, required=WA, sets_time_limit=True),
    "time_limit_exceeded": Expectation(permitted=AC | TLE, required=TLE),
    "run_time_error": Expectation(permitted=AC | RTE, required=RTE, sets_time_limit=True),
    "rejected": Expectation(required=WA | TLE | RTE),
    "brute_force": Expectation(permitted=AC | TLE | RTE, required=TLE | RTE),
}
_CONDITIONS = ("permitted", "required", "score", "message", "use_for_time_limit")
_ABOUT = ("language", "entrypoint", "authors", "model_solution")


def read_solutions(package: Package, tests: Sequence[str]) -> tuple[Solution, ...]:
    """The accepted ones come first."""
    top = package.root / "submissions"
    entries = package.yaml(top / "submissions.yaml").entries()
    solutions = []
    for folder in sorted(package.children(top), key=lambda it: it.name != "accepted"):
        paths = [it for it in package.children(folder) if it.suffix not in (".md", ".txt")]
        for path in paths:
            name = f"{folder.name}/{path.name}"
            matching = [entry for entry in entries if _matches(entry.name, name)]
            if solution := _solution(package, path, matching, tests):
                solutions.append(solution)
            else:
                package.leave_out(
                    f"submissions/{name} was not run: nothing says what to expect of it",
                    f"submissions/{name}: 기대하는 결과가 정해져 있지 않아 실행하지 않았습니다",
                )
    return tuple(solutions)


def _solution(
    package: Package, path: Path, entries: list[Field], tests: Sequence[str]
) -> Solution | None:
    kind, program = path.parent.name, program_at(package, path, alone=True)
    default = (_LEGACY if package.legacy else _MODERN).get(kind)
    conditions = []
    for entry in entries:
        program = replace(
            program,
            language=given(entry["language"]).text() or program.language,
            entry=given(entry["entrypoint"]).text(program.entry),
        )
        if default and entry.name == kind:  # naming the folder itself changes its defaults
            default = _amended(default, entry)
        elif any(entry[key] for key in _CONDITIONS):
            conditions.append(_amended(Expectation(), entry))
        conditions += _scoped(package, entry, tests)
    if not default and not conditions:
        return None
    every = (default, *conditions) if default else tuple(conditions)
    return Solution(program, _headline(every), every)


def _headline(conditions: Sequence[Expectation]) -> Verdict:
    """The one verdict that best sums them up."""
    whole = [it for it in conditions if it.tests is None]
    if any(it.permitted == AC for it in whole):
        return Verdict.AC
    required = [it.required for it in conditions]
    return Verdict.TLE if TLE in required else Verdict.RE if RTE in required else Verdict.WA


def _scoped(package: Package, entry: Field, tests: Sequence[str]) -> Iterator[Expectation]:
    for part in entry.entries():
        if part.name in (*_CONDITIONS, *_ABOUT):
            continue
        chosen = frozenset(test for test in tests if _matches(part.name, test))
        if chosen:
            yield _amended(Expectation(scope=part.name, tests=chosen), part.mapping(_CONDITIONS))
        elif part.name != "sample":
            package.leave_out(
                f"submissions.yaml:{part.line}: '{part.name}' is no key, and matches no test",
                f"submissions.yaml:{part.line}: '{part.name}'에 해당하는 키나 테스트가 없습니다",
            )


def _amended(base: Expectation, field: Field) -> Expectation:
    permitted = _verdicts(field["permitted"]) or base.permitted
    use = given(field["use_for_time_limit"]).choice(("true", "false", "lower", "upper"), "true")
    if use == "lower":
        permitted = (permitted or AC | WA | RTE) - TLE
    bounds = [item.number() for item in given(field["score"]).one_or_more()]
    return replace(
        base,
        permitted=permitted,
        required=TLE if use == "upper" else _verdicts(field["required"]) or base.required,
        score=(bounds[0], bounds[-1]) if bounds else None,
        message=given(field["message"]).text(),
        sets_time_limit=use != "false" and bool(permitted) and not permitted & TLE,
    )


def _verdicts(field: Field) -> frozenset[Verdict]:
    names = (item.choice(_VERDICTS, "AC") for item in given(field).one_or_more())
    return frozenset(verdict for name in names for verdict in _VERDICTS[name])


def _matches(glob: str, path: str) -> bool:
    """The format's globs have * and {a,b}, and match whatever lies in a folder that they match."""
    pattern, depth = "", 0
    for piece in re.findall(r"\*+|\S", glob.rstrip("/")):
        if piece == "{" or (depth and piece in ",}"):
            depth += {"{": 1, ",": 0, "}": -1}[piece]
            pattern += {"{": "(?:", ",": "|", "}": ")"}[piece]
        else:
            pattern += "[^/]*" if "*" in piece else re.escape(piece)
    return not depth and bool(re.match(rf"{pattern}(?:/|\Z)", path))
