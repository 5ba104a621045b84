"""Checks on a problem's inputs: that they never change, and that they reach every bound."""

from collections.abc import Iterator

from judge.authoring.findings import Finding, error, some_of, warning
from judge.grading.suite import Suite, declared
from judge.model.errors import JudgeFault
from judge.model.problem import GeneratedTests


def check_generators(suite: Suite) -> Iterator[Finding]:
    """Each generator runs again, past the cache, and must print what it printed before."""
    inputs = {test.name: test.input for test in suite.tests}
    for entry, *_ in declared(suite.problem):
        if not isinstance(entry, GeneratedTests):
            continue
        again = {
            name: suite.workshop.generate(entry.generator, seed, entry.args, remember=False)
            for name, seed in zip(entry.names, entry.seeds, strict=True)
            if name in inputs
        }
        try:
            changed = [name for name, started in again.items() if started.output() != inputs[name]]
        except JudgeFault as fault:
            yield error("generators", str(fault))
            continue
        if changed:
            generator, names = entry.generator.name, some_of(changed)
            yield error(
                "generators",
                f"{generator} is not deterministic: the same seed gave another input for {names}. "
                "Seed it from its first argument alone",
                f"{generator}: 같은 시드로 다른 입력을 만듭니다 ({names}). "
                "첫 번째 인자만 시드로 쓰세요",
            )


def check_bounds(suite: Suite) -> Iterator[Finding]:
    if not suite.problem.input:
        if not (suite.problem.validator or suite.problem.input_validators):
            yield _unchecked_inputs(suite.problem.format)
        return
    cache, description = suite.workshop.session.cache, suite.workshop.description
    assert description
    inputs = (cache.path(test.input).read_bytes() for test in suite.tests)
    if missed := ", ".join(description.unreached_bounds(inputs)):
        yield warning(
            "bounds", f"no test reaches {missed}", f"어느 테스트도 닿지 않는 경계: {missed}"
        )


def _unchecked_inputs(format: str) -> Finding:
    if format.startswith("kattis"):
        en, ko = "a program to input_validators/", "input_validators/에 프로그램을"
    elif format == "folder":
        en, ko = "a problem.yaml with `input`", "`input`이 있는 problem.yaml을"
    else:
        en, ko = "`input` or a `validator`", "`input`이나 `validator`를"
    return warning(
        "tests",
        f"nothing checks the inputs; add {en}",
        f"입력을 검사할 방법이 없습니다. {ko} 추가하세요",
    )
