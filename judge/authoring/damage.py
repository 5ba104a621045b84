"""Trying a problem's checker on damaged answers.

Where many outputs are right, one damaged answer may be right too. So a checker is blamed only if
it accepts a kind of damage in every form and on every test tried.
"""

import re
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from typing import NamedTuple

from judge.authoring.findings import Finding, Severity, error, some_of
from judge.cache import Digest
from judge.grading.jobs.checking import Check, Ruling, for_test
from judge.grading.jobs.trial import Test
from judge.grading.suite import Suite
from judge.model.errors import JudgeFault
from judge.model.limits import MB
from judge.model.text import Text, printable

MOST_TESTS = 4
LARGEST_ANSWER = MB

_JUNK = b"?#damaged#?"
_NUMBER = re.compile(rb"(?<!\S)[-+]?(\d+(?:\.\d*)?(?:[eE][-+]?\d+)?)(?!\S)")


class Damage(NamedTuple):
    name: Text
    forms: Callable[[bytes], list[bytes]]
    if_accepted: Severity


def _cut_short(answer: bytes) -> list[bytes]:
    words = list(re.finditer(rb"\S+", answer))
    return [answer[: words[len(words) // 2 - 1].end()] + b"\n"] if len(words) > 1 else []


DAMAGES = (
    Damage(Text("an empty output", "빈 출력"), lambda it: [b""] if it.strip() else [], "error"),
    Damage(
        Text("nonsense", "의미 없는 출력"),
        lambda it: [_JUNK + b"\n", re.sub(rb"\S+", _JUNK, it), b"\xff\xfe\0\n"],
        "error",
    ),
    Damage(
        Text("nan in place of numbers", "수를 nan으로 바꾼 출력"),
        lambda it: [_NUMBER.sub(b"nan", it)],
        "error",
    ),
    Damage(
        Text("numbers that are far off", "수를 크게 바꾼 출력"),
        lambda it: [_NUMBER.sub(rb"71\1", it), _NUMBER.sub(rb"-71\1", it)],
        "warning",
    ),
    Damage(Text("half of the answer", "절반만 남긴 정답"), _cut_short, "warning"),
    Damage(
        Text("nonsense after the answer", "정답 뒤에 덧붙인 출력"),
        lambda it: [it + _JUNK + b"\n"],
        "warning",
    ),
)
_ANOTHER_ANSWER = Text("another test's answer", "다른 테스트의 정답")

_Asked = list[tuple[Test, Future[Ruling]]]


def check_checker(suite: Suite) -> Iterator[Finding]:
    if suite.problem.is_dialogue:
        return  # there is no one output to damage
    answers = _chosen_answers(suite)
    for test, future in _ask(suite, list(answers.items())):
        if not (ruling := future.result()).accepted:
            if suite.problem.is_package:
                return  # its .ans files need not be outputs
            yield error(
                "checker",
                f"the checker rejects the answer of {test.name} itself: {ruling.message.en}",
                f"채점 프로그램이 {test.name}의 정답을 거부합니다: {ruling.message.pick('ko')}",
            )
            return

    trials: list[tuple[Text, Severity, _Asked]] = []
    for name, forms, severity in DAMAGES:
        outputs = [(t, form) for t, whole in answers.items() for form in forms(whole)]
        changed = [(test, form) for test, form in outputs if form != answers[test]]
        trials.append((name, severity, _ask(suite, changed)))
    swapped = [(one, answers[other]) for one in answers for other in answers if one != other]
    trials.append((_ANOTHER_ANSWER, "warning", _ask(suite, swapped)))

    yield from _crashes([(name, asked) for name, _, asked in trials])
    for name, severity, asked in trials:
        if asked and all(not it.exception() and it.result().accepted for _, it in asked):
            tests = printable(some_of(list(dict.fromkeys(test.name for test, _ in asked))))
            message = Text(
                f"the checker accepts {name.en}, on every test tried: {tests}",
                f"채점 프로그램이 {name.ko}에 정답 판정을 내립니다. 시도한 테스트: {tests}",
            )
            yield Finding(severity, "checker", message)


def _chosen_answers(suite: Suite) -> dict[Test, bytes]:
    """A few tests with different answers, from all along the suite."""
    cache = suite.workshop.session.cache
    distinct: dict[Digest, Test] = {}
    for test in suite.tests:
        distinct.setdefault(test.answer, test)
    sizes = {test: cache.path(test.answer).stat().st_size for test in distinct.values()}
    largest = max(LARGEST_ANSWER, min(sizes.values()))
    tests = [test for test, size in sizes.items() if size <= largest]
    spread = (tests[n * (len(tests) - 1) // (MOST_TESTS - 1)] for n in range(MOST_TESTS))
    return {test: cache.path(test.answer).read_bytes() for test in spread}


def _ask(suite: Suite, outputs: list[tuple[Test, bytes]]) -> _Asked:
    workshop, session = suite.workshop, suite.workshop.session

    def job(test: Test, output: bytes) -> Check:
        checker = for_test(workshop.checker, test.setup)
        return Check(checker, test.input, session.cache.hold(output), test.answer, workshop.hidden)

    return [(test, session.pool.submit(job(test, output))) for test, output in outputs]


def _crashes(trials: list[tuple[Text, _Asked]]) -> Iterator[Finding]:
    faults: dict[Text, str] = {}
    for name, asked in trials:
        for test, future in asked:
            try:
                future.result()
            except JudgeFault as fault:
                faults.setdefault(name, f"{test.name}: {fault}")
    if faults:
        first = next(iter(faults.values()))
        en, ko = ", ".join(it.en for it in faults), ", ".join(it.ko for it in faults)
        yield error(
            "checker",
            f"the checker crashes, which gives a student JE instead of WA, on {en}\n{first}",
            f"채점 프로그램이 비정상 종료하여 WA 대신 JE가 나옵니다: {ko}\n{first}",
        )
