"""What a result rests on. While none of it changes, the result stands."""

from msgspec import Struct

from judge.cache import Digest, key_of
from judge.grading.checking import checker_sources
from judge.grading.jobs import run_limits
from judge.grading.suite import Suite
from judge.languages.source import Source
from judge.model.limits import Limits
from judge.model.problem import Comparison


class Basis(Struct, frozen=True):
    """Hashes, which are empty where there was nothing to hash."""

    problem: str
    source: Digest = ""
    tests: Digest = ""  # with the checker and the scoring
    limits: Digest = ""
    commands: Digest = ""  # how the language is built and run


def basis_of(problem: str, source: Source, tests: Digest, limits: Limits) -> Basis:
    language, granted = source.language, run_limits(limits, source)
    return Basis(
        problem,
        # Messages quote the files' names, so students share a result only if they share those.
        source=key_of(source.files, source.entry, source.original_names),
        tests=tests,
        limits=key_of(float(granted.cpu), float(granted.idle), granted.memory, granted.output),
        commands=key_of(
            language.id, language.tool, language.compile, language.run, language.environment
        ),
    )


def tests_digest(suite: Suite) -> Digest:
    problem, checker = suite.problem, suite.problem.checker
    return key_of(
        [(it.name, it.input, it.answer, it.sample, it.group) for it in suite.tests],
        (checker.kind, checker.tolerance) if isinstance(checker, Comparison) else checker.protocol,
        [(it.language.id, it.files, it.entry) for it in checker_sources(suite.workshop.checker)],
        problem.scoring,
        [(group.name, float(group.points), group.scoring) for group in problem.groups],
    )
