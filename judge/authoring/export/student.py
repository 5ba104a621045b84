"""A copy for students to check themselves with. It is built from what is public, never filtered."""

from judge.authoring.export.bundle import Bundle, refusal
from judge.authoring.export.kattis.statement import note_pictures
from judge.authoring.export.kattis.validators import portable_source
from judge.authoring.export.native import Fields, NativeCopy
from judge.authoring.solutions import solutions_of
from judge.grading.progress import Progress
from judge.grading.session import Session
from judge.grading.suite import Selection, prepare_suite
from judge.grading.workshop import Workshop
from judge.model.problem import CheckerProgram, Comparison, Problem


def student_copy(
    session: Session, problem: Problem, progress: Progress, with_checker: bool
) -> Bundle:
    workshop, bundle = Workshop(session, problem, progress), Bundle()
    if not problem.samples:
        raise refusal(problem, "it has no samples, so a student would have nothing to run")
    _check_package(problem)
    for role, judge in (("interactor", problem.interactor), ("checker", problem.checker)):
        if isinstance(judge, CheckerProgram):
            _check_publishable(workshop, judge, role, with_checker)
            names = ", ".join(f"{role}/{name}" for name in workshop.source(judge.program).files)
            bundle.note(f"students can read {names}", f"학생이 읽을 수 있는 파일: {names}")

    samples = prepare_suite(workshop, Selection(samples=True), progress).tests
    copy = NativeCopy(workshop, bundle)
    fields = copy.basics() | {"source": problem.source, "statement": _statement(problem, bundle)}
    fields |= copy.judging() | _default_validator(problem, bundle) | {"input": problem.input}
    bundle.add_yaml("problem.yaml", fields | {"samples": copy.tests(samples, "samples")})
    if changed := [it for it in session.settings.languages if _allows(workshop, it)]:
        names = ", ".join(changed)
        bundle.note(
            f"your settings for {names} are not part of the copy",
            f"언어 설정({names})은 사본에 들어가지 않습니다",
        )
    return bundle


def _allows(workshop: Workshop, language: str) -> bool:
    allowed = {workshop.session.languages.named(it).id for it in workshop.problem.languages}
    return not allowed or language in allowed


def _check_package(problem: Problem) -> None:
    judge = problem.interactor or problem.checker
    program = judge if isinstance(judge, CheckerProgram) else None
    setups = [sample.setup for sample in problem.samples]
    obstacles = {
        "included files": problem.included,
        "arguments or files for samples": any(it.setup.args or it.files for it in problem.samples),
        "validator flags that differ for samples": any(
            it.checker_args not in (None, judge.args) for it in setups
        ),
        "several passes": program and program.passes > 1,
        "a validator with build scripts": program and program.program.scripted,
    }
    if found := [name for name, present in obstacles.items() if present]:
        raise refusal(problem, f"a student's copy cannot have {' or '.join(found)}")


def _check_publishable(workshop: Workshop, judge: CheckerProgram, role: str, allowed: bool) -> None:
    problem, name = workshop.problem, judge.program.name
    if not allowed:
        raise refusal(
            problem,
            f"its {role} ({name}) may give the solution away, and the samples cannot be judged "
            "without it. If students may read it, add --with-checker",
        )
    if problem.is_package:
        return  # a package keeps its solutions in a folder apart
    published = set(workshop.source(judge.program).files.values())
    for solution in solutions_of(problem):
        source = workshop.source(solution.program)
        if set(source.files.values()) <= published:
            raise refusal(
                problem, f"its {role} ({name}) uses {solution.program.name}, which is a solution"
            )


def _statement(problem: Problem, bundle: Bundle) -> Fields:
    files = {}
    for locale, text in (("en", problem.statement.en), ("ko", problem.statement.ko)):
        if text:
            bundle.add(f"statement.{locale}.md", text)
            files[locale] = {"file": f"statement.{locale}.md"}
    note_pictures(problem, bundle)
    return files


def _default_validator(problem: Problem, bundle: Bundle) -> Fields:
    """problem.yaml has no word for a Kattis package's default validator."""
    checker = problem.checker
    if problem.interactor or not isinstance(checker, Comparison) or checker.kind != "kattis":
        return {}
    if checker.args == ("case_sensitive",):
        return {"checker": "tokens"}
    bundle.add("compare.py", portable_source("compare"))
    return {"checker": {"program": "compare.py", "protocol": "kattis", "args": checker.args}}
