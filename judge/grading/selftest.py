"""Trying each language's toolchain on a small program, as `judge doctor` does."""

from concurrent.futures import Future

from msgspec import Struct

from judge.grading.jobs.programs import Execute, Execution, generous_limits
from judge.grading.session import Session
from judge.languages.toolchain import NotInstalled
from judge.model.errors import JudgeFault
from judge.model.language import Language
from judge.model.limits import Limits


class Health(Struct, frozen=True):
    id: str
    name: str
    status: str  # ok, failed, missing, or untested where the language has no self-test
    tool: str = ""
    version: str = ""
    message: str = ""


def examine_languages(session: Session) -> list[Health]:
    question = session.cache.hold(b"20 22\n")
    runs = {
        language.id: session.pool.submit(
            Execute(
                source=session.sources.from_text(language.self_test, language.id),
                role="the self-test",
                limits=generous_limits(Limits()),
                input=question,
            )
        )
        for language in session.languages
        if language.self_test
    }
    return [_health(session, language, runs.get(language.id)) for language in session.languages]


def _health(session: Session, language: Language, run: Future[Execution] | None) -> Health:
    tool = version = ""
    try:
        toolchain = session.builder.toolchain(language)
        tool, version = toolchain.tool, toolchain.version
        if run is None:
            return Health(language.id, language.name, "untested", tool, version)
        execution = run.result()
        if execution.failure:
            raise JudgeFault(execution.complaint("the self-test"))
        if session.cache.path(execution.output).read_bytes().split() != [b"42"]:
            raise JudgeFault("the self-test did not print the sum of its input")
    except JudgeFault as fault:
        status = "missing" if isinstance(fault, NotInstalled) else "failed"
        return Health(language.id, language.name, status, tool, version, str(fault))
    return Health(language.id, language.name, "ok", tool, version)
