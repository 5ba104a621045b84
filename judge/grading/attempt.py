"""One submission on its way through a suite: what to run next, and what it all comes to."""

from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from judge.grading import scoring
from judge.grading.jobs import hints
from judge.grading.jobs.programs import Build, BuildReport
from judge.grading.jobs.trial import Trial
from judge.grading.suite import Suite
from judge.grading.workshop import Workshop
from judge.languages.source import Source
from judge.model.errors import InputError, JudgeFault
from judge.model.limits import Limits
from judge.model.problem import Problem
from judge.model.result import Result, Site, TestResult
from judge.model.text import Text, printable
from judge.model.verdict import Verdict

# A first run may go this far past the limit, which tells a near miss from an endless loop.
OVERTIME = 1.2


class Entry(NamedTuple):
    """A submission to grade."""

    suite: Suite
    source: Source
    name: str
    limits: Limits | None = None  # in place of the problem's
    stop_at_timeout: bool = False  # skip the tests after a confirmed TLE


def read_submission(workshop: Workshop, path: Path, language: str | None = None) -> Source:
    """Raises InputError if it is no program, or in a language that the problem does not take."""
    session, problem = workshop.session, workshop.declared
    if problem.is_package:
        from judge.grading.packages.sources import submission

        source = submission(session, problem, path, language)
    else:
        source = session.sources.submission(path, language, problem.languages)
    allowed = {session.languages.named(name).id for name in problem.languages}
    if allowed and source.language.id not in allowed:
        raise InputError(
            f"{path} is {source.language.name}, but {problem.id} takes only "
            + ", ".join(problem.languages)
        )
    return source


def judge_error(problem: Problem, name: str, source: Source, fault: JudgeFault) -> Result:
    return Result(
        problem=problem.id,
        submission=printable(name),
        language=source.language.id,
        verdict=Verdict.JE,
        score=None,
        max_score=scoring.max_score(problem),
        message=Text(printable(str(fault))),
        notes=source.notes,
    )


class Attempt:
    def __init__(self, entry: Entry, fail_fast: bool) -> None:
        self.entry, self._fail_fast = entry, fail_fast
        self.build_job = Build(entry.source)
        self.build: BuildReport | JudgeFault | None = None
        self.results: dict[int, TestResult] = {}
        self.settled: set[int] = set()  # overruns that were run again, or will not be
        self._issued = 0
        self._first_failure = len(entry.suite.tests)

    def next_test(self) -> int | None:
        """Hands out each test that should still be run, once."""
        if not self._is_built or self._issued >= self._wanted:
            return None
        self._issued += 1
        return self._issued - 1

    def trial(self, index: int, overtime: float = OVERTIME) -> Trial:
        suite, source, limits = self.entry.suite, self.entry.source, self.entry.limits
        return suite.workshop.trial(source, suite.tests[index], limits, overtime)

    def record(self, index: int, result: TestResult | JudgeFault) -> None:
        if isinstance(result, JudgeFault):
            test, reason = self.entry.suite.tests[index], Text(printable(str(result)))
            result = TestResult(
                name=test.name, verdict=Verdict.JE, sample=test.sample, message=reason
            )
        if result.site and isinstance(self.build, BuildReport) and result.site == self.build.site:
            result = replace(result, site=None)
        if earlier := self.results.get(index):
            slower = result.verdict is Verdict.TLE and earlier.time < result.time
            result = replace(earlier if slower else result, runs=earlier.runs + 1)
        self.results[index] = result
        if self._is_final(result):
            self._first_failure = min(self._first_failure, index)
        elif index == self._first_failure:
            failures = (i for i, each in self.results.items() if self._is_final(each))
            self._first_failure = min(failures, default=len(self.entry.suite.tests))

    def overruns(self) -> list[int]:
        """The timed-out tests that await a second run, nearest misses first."""
        late = (i for i, result in self.results.items() if result.verdict is Verdict.TLE)
        waiting = (i for i in late if i < self._wanted and i not in self.settled)
        return sorted(waiting, key=lambda i: (self.results[i].stopped, i))

    @property
    def has_tests_left(self) -> bool:
        return self._is_built and self._issued < self._wanted

    def result(self) -> Result:
        suite, source, name, limits = self.entry[:4]
        if isinstance(self.build, JudgeFault):
            return judge_error(suite.problem, name, source, self.build)
        tests = tuple(
            self.results[index]
            if self._is_built and index < self._wanted
            else TestResult(name=test.name, verdict=Verdict.SKIPPED, sample=test.sample)
            for index, test in enumerate(suite.tests)
        )
        error = self.build.error if self.build else None
        score = scoring.score(suite, tests)
        verdict = scoring.overall_verdict(tests, score.excused) if error is None else Verdict.CE
        faults = (test.message for test in tests if test.verdict is Verdict.JE)
        return Result(
            problem=suite.problem.id,
            submission=printable(name),
            language=source.language.id,
            verdict=verdict,
            score=None if verdict is Verdict.JE else score.points,
            max_score=score.out_of,
            limits=(limits or suite.problem.limits).granting(source.language.allowance),
            message=hints.for_compile_error(error) if error else next(faults, Text()),
            compiler_output=error or "",
            notes=(*source.notes, *_notes(suite, tests)),
            tests=tests,
            groups=() if verdict is Verdict.JE else score.groups,
            site=self.build.site if self.build else Site(),
        )

    @property
    def _is_built(self) -> bool:
        return isinstance(self.build, BuildReport) and self.build.error is None

    @property
    def _wanted(self) -> int:
        """How many tests count. What ran in parallel beyond a fail-fast failure does not."""
        return min(self._first_failure + 1, len(self.entry.suite.tests))

    def _is_final(self, result: TestResult) -> bool:
        timed_out = self.entry.stop_at_timeout and result.verdict is Verdict.TLE
        return timed_out or (self._fail_fast and result.failed)


def _notes(suite: Suite, tests: tuple[TestResult, ...]) -> list[Text]:
    notes = list(suite.problem.notes)
    if suite.partial:
        notes.append(
            Text(
                "only the chosen tests were run and scored", "선택한 테스트만 실행하고 채점했습니다"
            )
        )
    elif suite.problem.groups and any(test.sample and test.failed for test in tests):
        notes.append(
            Text(
                "a failed sample costs no points: only subtasks are scored",
                "예제는 틀려도 감점되지 않습니다. 서브태스크만 점수에 반영됩니다",
            )
        )
    if repeated := [test.name for test in tests if test.runs > 1]:
        names = ", ".join(repeated[:3]) + (", …" if len(repeated) > 3 else "")
        notes.append(
            Text(
                f"over time and run again alone, with the best time counted: {names}",
                f"시간을 넘겨 단독으로 다시 실행하고 가장 빠른 시간을 반영했습니다: {names}",
            )
        )
    for site in dict.fromkeys(test.site for test in tests if test.site):
        count, place = sum(test.site == site for test in tests), f"{site.host}, {site.toolchain}"
        notes.append(
            Text(
                f"{count} of the tests ran on another worker: {place}",
                f"테스트 {count}개는 다른 워커에서 실행했습니다: {place}",
            )
        )
    return notes
