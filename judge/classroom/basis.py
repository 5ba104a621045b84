"""What a result rests on. While none of it changes, the result stands."""

from msgspec import Struct

from judge.cache import Digest, key_of
from judge.grading.jobs.programs import run_limits
from judge.grading.suite import Suite
from judge.grading.workshop import Workshop
from judge.languages.source import Source


class Basis(Struct, frozen=True):
    """Hashes, which are empty where there was nothing to hash."""

    problem: str
    source: Digest = ""
    tests: Digest = ""  # with the checker and the scoring
    limits: Digest = ""
    commands: Digest = ""  # how the language is built and run


def basis_of(workshop: Workshop, source: Source, tests: Digest) -> Basis:
    """``tests`` is the `tests_digest`, or empty if the problem's own programs failed."""
    language, granted = source.language, run_limits(workshop.problem.limits, source)
    return Basis(
        workshop.problem.id,
        # Messages quote the files' names, so students share a result only if they share those.
        source=key_of(source.files, source.entry, source.passive, source.original_names),
        tests=tests and key_of(tests, workshop.included(language)),
        limits=key_of(float(granted.cpu), float(granted.idle), granted.memory, granted.output),
        commands=key_of(
            language.id, language.tool, language.compile, language.run, language.environment
        ),
    )


def tests_digest(suite: Suite) -> Digest:
    problem, workshop = suite.problem, suite.workshop
    groups = [(group.name, float(group.points), group.scoring) for group in problem.groups]
    included = [workshop.included(language) for language in workshop.session.languages]
    judging = workshop.checker, workshop.interactor, problem.io, [*filter(None, included)]
    return key_of(suite.tests, judging, problem.scoring, groups, problem.score_tree)
