"""Running a package's input validators on its tests, and on the inputs that it calls invalid."""

from collections.abc import Iterator
from concurrent.futures import Future
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from judge.authoring.findings import Finding, error, some_of, warning
from judge.cache import Digest
from judge.grading import testdata
from judge.grading.jobs.programs import Execution
from judge.grading.jobs.running import Files
from judge.grading.suite import Suite
from judge.grading.workshop import Workshop
from judge.languages.toolchain import NotInstalled
from judge.model.errors import InputError
from judge.model.problem import Program, TestSetup
from judge.sandbox.spec import Ending

_VALID = 42
_LONGEST_REASON = 400


def check_package_inputs(suite: Suite) -> Iterator[Finding]:
    workshop, cache = suite.workshop, suite.workshop.session.cache
    yield from (Finding("warning", "problem", part) for part in suite.problem.unchecked)
    unrefused = {test.name: test for test in suite.problem.invalid_inputs}
    for program in suite.problem.input_validators:
        try:
            workshop.session.builder.toolchain(workshop.source(program).language)
        except (InputError, NotInstalled) as obstacle:
            yield warning("tests", f"{program.name} was not run: {obstacle}")
            unrefused.clear()  # this may be the one that refuses them
            continue
        asked = {t.name: _ask(workshop, program, t.input, t.setup, t.files) for t in suite.tests}
        if refused := [name for name, future in asked.items() if not _accepts(future.result())]:
            names, reason = some_of(refused), _reason(workshop, asked[refused[0]].result())
            yield error(
                "tests",
                f"{program.name} refuses the input of {names}\n{reason}",
                f"{program.name}: 입력이 올바르지 않은 테스트 {names}\n{reason}",
            )
        for test in list(unrefused.values()):
            # As it is, since its line ends may be what is wrong with it.
            input = cache.hold(
                test.input.read_bytes() if isinstance(test.input, Path) else test.input
            )
            files = testdata.hold_folder(cache, test.files)
            if not _accepts(_ask(workshop, program, input, test.setup, files).result()):
                del unrefused[test.name]
    if names := some_of(list(unrefused)):
        yield error(
            "tests",
            f"no input validator refuses {names}",
            f"어느 입력 검사 프로그램도 거부하지 않습니다: {names}",
        )


def _ask(
    workshop: Workshop, program: Program, input: Digest, setup: TestSetup, files: Files
) -> Future[Execution]:
    """A validator starts among its own files, and those of the test."""
    by_name, path = dict(setup.validator_args), PurePosixPath(program.name)
    args = next((by_name[name] for name in (path.name, path.stem, "") if name in by_name), ())
    job = workshop.job(program, "input validator", input=input, arguments=args + setup.args)
    own = tuple(job.source.files.items())
    return workshop.session.pool.submit(replace(job, remember=False, files=own + files))


def _accepts(execution: Execution) -> bool:
    return (execution.outcome.ending, execution.outcome.status) == (Ending.EXITED, _VALID)


def _reason(workshop: Workshop, execution: Execution) -> str:
    with workshop.session.cache.path(execution.output).open("rb") as file:
        said = file.read(_LONGEST_REASON).decode(errors="replace")
    ending = execution.failure.message.en if execution.failure else "exited with 0, not 42"
    return (said + execution.stderr[-_LONGEST_REASON:]).strip() or ending
