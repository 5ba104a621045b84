"""Reading a package into a `Problem`."""

import math
from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import replace

from judge.checkers.kattis import parse_flags
from judge.files.yaml_fields import Field, suggest
from judge.formats.kattis import domjudge, limits, programs, scores
from judge.formats.kattis.data import DataReader, Folder
from judge.formats.kattis.package import Package, given, words
from judge.formats.kattis.statement import read_statement, shown_samples
from judge.formats.kattis.submissions import read_solutions
from judge.languages.table import LanguageTable
from judge.model.package import ScoreGroup
from judge.model.problem import CheckerProgram, Comparison, Problem, Program, Solution, WrittenTest
from judge.model.text import Text
from judge.model.verdict import Verdict
from judge.settings import Settings

_LEGACY_VERSIONS = ("legacy", "legacy-icpc")
_VERSIONS = (*_LEGACY_VERSIONS, "2023-07-draft", "2023-07", "2025-09-draft", "2025-09", "draft")
_USED = (
    *("problem_format_version", "type", "limits", "validation", "validator_flags", "grading"),
    *("scoring", "languages", "constants"),
)
_HARMLESS = (
    *("name", "uuid", "version", "author", "credits", "source", "source_url", "license"),
    *("rights_owner", "embargo_until", "keywords", "allow_file_writing"),
)
_TYPES = ("pass-fail", "scoring", "interactive", "multi-pass", "submit-answer")
_VALIDATIONS = ("default", "custom", "score", "scoring", "interactive", "multi-pass")
_NOT_RUN = (
    *("data/invalid_output", "data/valid_output", "answer_validators", "static_validator"),
    *("input_visualizer", "output_visualizer"),
)


def read_package(folder: Path, id: str, shown: str, settings: Settings) -> Problem:
    """Raises FileMistakes with everything that is wrong, or would be graded wrongly."""
    package, table = Package(folder, shown), LanguageTable(settings.languages)
    top = _metadata(package)
    traits = _traits(top)
    reader = DataReader(package, words(top["validator_flags"]), "interactive" not in traits)
    data = reader.graded()
    if not data.part("secret").members:
        _without_secret_tests(package, gradable=bool(data.members) and "scoring" not in traits)
    usual_args = reader.checker_args(data.part("secret").settings)
    validator = _validator(package, top, traits, usual_args)
    if not validator:
        _check_flags(package, data.tests())
    tree, bounds = _scoring(package, top, traits, data, bool(validator))
    samples, secret = (
        tuple(_bounded(test, bounds) for test in data.part(name).tests())
        for name in ("sample", "secret")
    )
    solutions = read_solutions(package, [test.name for test in data.tests()])
    extras = domjudge.read_extras(package, bool(validator))
    stated, time_rule = limits.read_limits(
        package, given(top["limits"]), extras.time_limit, settings.limits.time
    )
    with package.dispensable():
        statement, name = read_statement(package)
    interactor = validator if "interactive" in traits else None
    for part in filter(package.first, _NOT_RUN):
        package.leave_out(f"{part} is not used", f"{part}: 사용하지 않습니다")
    problem = Problem(
        id=id,
        folder=package.root,
        format="kattis-legacy" if package.legacy else "kattis",
        title=_title(given(top["name"])) or Text(extras.name or name or id),
        statement=statement,
        source=_source(given(top["source"])),
        limits=stated,
        time_rule=time_rule,
        largest_source=limits.largest_source(top["limits"]),
        languages=programs.allowed_languages(top["languages"], table),
        checker=validator if validator and not interactor else Comparison("kattis", 0, usual_args),
        interactor=interactor,
        reference=_reference(solutions, table),
        solutions=solutions,
        samples=samples,
        shown_samples=shown_samples(package, samples, bool(interactor)),
        tests=secret,
        scoring="each" if tree else "all",
        score_tree=tree,
        input_validators=programs.input_validators(package),
        invalid_inputs=reader.invalid_inputs(data),
        included=programs.included(package, table),
        constants=package.constants,
    )
    package.raise_mistakes()
    return replace(
        problem, notes=tuple(package.notes), unchecked=tuple(dict.fromkeys(package.unchecked))
    )


def _metadata(package: Package) -> Field:
    top = package.yaml(package.root / "problem.yaml")
    version = given(top["problem_format_version"])
    if version.text("legacy") not in _VERSIONS:
        version.complain(f"version {version.text()} is not supported; legacy to 2025-09 are")
    package.raise_mistakes()
    package.legacy = version.text("legacy") in _LEGACY_VERSIONS
    package.check_keys(top, _USED, _HARMLESS)
    constants = {}
    for constant in given(top["constants"]).entries():
        value = constant["value"] if constant.is_mapping else constant
        constants[constant.name] = constants[f"{constant.name}.value"] = value.text()
        for variant in constant.entries() if constant.is_mapping else ():
            constants[f"{constant.name}.{variant.name}"] = variant.text()
    package.constants = tuple(constants.items())
    return top


def _without_secret_tests(package: Package, gradable: bool) -> None:
    if gradable:
        package.note(
            "the package has no secret tests, so only its samples are run",
            "패키지에 비공개 테스트가 없어 예제만 실행합니다",
        )
        return
    generated = package.first("generators/generators.yaml")
    advice = "run its generators first" if generated else "add .in and .ans files"
    package.refuse(package.root / "data" / "secret", f"holds no tests; {advice}")
    package.raise_mistakes()


def _traits(top: Field) -> set[str]:
    """The words of `type` and of `validation`, between which the versions have moved them."""
    traits = set()
    for field, known in ((top["type"], _TYPES), (top["validation"], _VALIDATIONS)):
        chosen = [it.name for it in field.entries() if it.boolean()] if field.is_mapping else None
        for word in words(field) if chosen is None else ["custom", *chosen]:
            traits.add(word := word.replace("multipass", "multi-pass"))
            if word not in known:
                field.complain(f"'{word}' is not a choice; {suggest(word, known)}")
    if "submit-answer" in traits:
        top["type"].complain("submit-answer problems are not supported")
    return traits


def _validator(
    package: Package, top: Field, traits: set[str], args: tuple[str, ...]
) -> CheckerProgram | None:
    program = programs.output_validator(package)
    wanted = traits & {"custom", "interactive", "multi-pass"}
    if not program:
        if wanted:
            field = given(top["validation"], top["type"])
            field.complain(f"'{min(wanted)}' needs an output validator, and the package has none")
        return None
    if package.legacy and not wanted:
        package.note(
            f"{program.name} is not used, since problem.yaml does not say validation: custom",
            f"problem.yaml에 validation: custom이 없어서 {program.name}를 사용하지 않습니다",
        )
        return None
    passes = given(top["limits"]["validation_passes"]).integer(2, low=1, high=1000)
    return CheckerProgram(
        program,
        "kattis",
        args,
        max_score=math.inf,
        passes=passes if "multi-pass" in traits else 1,
        needs=limits.validator_needs(top["limits"]),
    )


def _check_flags(package: Package, tests: Iterable[WrittenTest]) -> None:
    for args, name in {test.setup.checker_args or (): test.name for test in tests}.items():
        try:
            parse_flags(args)
        except ValueError as error:
            package.refuse(package.root / "data" / f"{name}.in", str(error))


def _scoring(
    package: Package, top: Field, traits: set[str], data: Folder, has_validator: bool
) -> tuple[ScoreGroup | None, dict[str, float]]:
    scores.refuse_custom_graders(data)
    if "scoring" not in traits:
        return None, {}
    objective = given(top["grading"]["objective"], top["scoring"]["objective"])
    if objective.choice(("min", "max"), "max") == "min":
        objective.complain(
            "'objective: min' is not supported, since a higher score is a better mark"
        )
    if package.legacy or scores.has_legacy_scoring(data):
        checker_scores = has_validator and ("score" in traits or not package.legacy)
        return scores.legacy_tree(data, checker_scores), {}
    tree = scores.modern_tree(data)
    bounds = scores.bounds_of_tests(tree)
    if math.inf in bounds.values() and not has_validator:
        top["type"].complain("an unbounded score needs an output validator to give it")
    return tree, bounds


def _bounded(test: WrittenTest, bounds: dict[str, float]) -> WrittenTest:
    return replace(test, setup=replace(test.setup, max_score=bounds.get(test.name)))


def _reference(solutions: tuple[Solution, ...], table: LanguageTable) -> Program | None:
    """The first accepted solution in a language that is installed."""
    accepted = (it.program for it in solutions if it.expect is Verdict.AC)
    return next((program for program in accepted if programs.is_installed(program, table)), None)


def _title(field: Field) -> Text:
    if not field.is_mapping:
        return Text(field.text())
    names = {entry.name.partition("-")[0]: entry.text() for entry in field.entries()}
    return Text(names.get("en") or next(iter(names.values()), ""), names.get("ko", ""))


def _source(field: Field) -> str:
    return ", ".join((it["name"] if it.is_mapping else it).text() for it in field.one_or_more())
