"""A whole package: problem.yaml, and the tests with their scoring."""

import math
import uuid
from collections.abc import Sequence

from judge.authoring.export.bundle import Bundle, number, refusal
from judge.authoring.export.kattis.limits import note_limits, settle_limits
from judge.authoring.export.kattis.names import numbered, short_name
from judge.authoring.export.kattis.statement import add_statement
from judge.authoring.export.kattis.submissions import add_submissions
from judge.authoring.export.kattis.validators import add_input_validators, add_output_validator
from judge.grading.jobs.trial import Test
from judge.grading.progress import Progress
from judge.grading.scoring import max_score
from judge.grading.session import Session
from judge.grading.suite import Suite, prepare_suite
from judge.grading.workshop import Workshop
from judge.model.limits import MB
from judge.model.problem import Group, Problem


def kattis_package(session: Session, problem: Problem, progress: Progress, name: str) -> Bundle:
    workshop, bundle = Workshop(session, problem), Bundle()
    if problem.is_package:
        raise refusal(problem, "it is a Kattis package already")
    if problem.io.input or problem.io.output:
        raise refusal(problem, "it uses files (`io`), and a package has only stdin and stdout")
    validation = add_output_validator(workshop, bundle)
    add_input_validators(workshop, bundle)
    suite = prepare_suite(workshop, progress=progress)
    limits, graded = settle_limits(suite, progress)
    note_limits(problem, limits, bundle)
    add_statement(problem, bundle)
    _add_data(suite, bundle)
    add_submissions(workshop, graded, bundle)
    fields = {
        "name": " ".join(problem.title.pick("en").split()),
        "uuid": str(uuid.uuid5(uuid.NAMESPACE_URL, f"classjudge:{problem.id}:{problem.source}")),
        "source": problem.source,
        "type": "scoring" if problem.groups else None,
        "grading": {"show_test_data_groups": True} if problem.groups else None,
        "limits": {"memory": limits.memory // MB, "output": math.ceil(limits.output / MB)},
    }
    bundle.add_yaml("problem.yaml", fields | validation)
    bundle.add(".timelimit", f"{number(limits.time)}\n")
    _note_losses(problem, name, bundle)
    return bundle


def _add_data(suite: Suite, bundle: Bundle) -> None:
    samples = [test for test in suite.tests if test.sample]
    secret = [test for test in suite.tests if not test.sample]
    if suite.problem.interactor and samples:
        samples, secret = [], secret if suite.problem.groups else [*samples, *secret]
        bundle.note(
            "the package has no samples, since it would show the interactor's files to teams",
            "인터랙터의 파일이 참가자에게 공개되므로 패키지에 예제를 넣지 않았습니다",
        )
    elif not secret:
        secret = samples
        bundle.note(
            "a package needs secret tests, so the samples stand for those too",
            "패키지에는 비공개 테스트가 필요해서 예제를 비공개 테스트로도 넣었습니다",
        )
    _add_tests(suite, samples, "data/sample", bundle)
    if not (groups := suite.problem.groups):
        _add_tests(suite, secret, "data/secret", bundle)
        return
    whole = {"on_reject": "continue", "range": f"0 {number(max_score(suite.problem))}"}
    bundle.add_yaml("data/testdata.yaml", whole | {"grader_flags": "ignore_sample"})
    bundle.add_yaml(
        "data/secret/testdata.yaml",
        whole | {"grader_flags": "sum first_error accept_if_any_accepted"},
    )
    if samples:
        unscored = {"accept_score": 0, "range": "0 0", "grader_flags": "first_error"}
        bundle.add_yaml("data/sample/testdata.yaml", unscored)
    for group, name in zip(groups, numbered([group.name for group in groups]), strict=True):
        own = [test for test in secret if test.group == group.name]
        _add_tests(suite, own, f"data/secret/{name}", bundle)
        bundle.add_yaml(f"data/secret/{name}/testdata.yaml", _scoring(group))


def _scoring(group: Group) -> dict[str, object]:
    is_shared = group.scoring == "each"
    return {
        "on_reject": "continue" if is_shared else "break",
        "accept_score": number(group.points),
        "range": f"0 {number(group.points)}",
        "grader_flags": "avg first_error accept_if_any_accepted" if is_shared else "min",
    }


def _add_tests(suite: Suite, tests: Sequence[Test], folder: str, bundle: Bundle) -> None:
    cache = suite.workshop.session.cache
    names = numbered([test.name.removeprefix(f"{test.group}/") for test in tests])
    for test, name in zip(tests, names, strict=True):
        bundle.add(f"{folder}/{name}.in", cache.path(test.input))
        bundle.add(f"{folder}/{name}.ans", cache.path(test.answer))
    bundle.tests += len(tests)


def _note_losses(problem: Problem, name: str, bundle: Bundle) -> None:
    if problem.groups:
        bundle.note(
            "scores stay the same, but Kattis calls a program accepted once it earns any points",
            "점수는 같지만, Kattis는 점수를 조금이라도 받으면 정답으로 표시합니다",
        )
    elif problem.scoring == "each":
        bundle.note(
            "the package is pass or fail, with no points for single tests; `groups` keep theirs",
            "패키지는 통과 여부만 가리고 테스트별 점수는 없습니다. `groups`의 점수는 유지됩니다",
        )
    if problem.languages:
        allowed = ", ".join(problem.languages)
        bundle.note(
            f"a package cannot restrict languages; allow only {allowed} in the contest system",
            f"패키지는 언어를 제한할 수 없습니다. 대회 시스템에서 {allowed}만 허용하세요",
        )
    if not (name.isascii() and name.isalnum() and name == name.lower()):
        bundle.note(
            f"Kattis takes only a-z and 0-9 in a package's name, like {short_name(problem)}",
            f"Kattis 패키지 이름에는 a-z와 0-9만 쓸 수 있습니다 (예: {short_name(problem)})",
        )
