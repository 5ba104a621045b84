"""How checkers and interactors are called, and how they answer: plain, Kattis and testlib."""

import math
import re
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from judge.grading.jobs.running import Files, Launch, Ran
from judge.grading.jobs.worker import Worker
from judge.languages.source import Source
from judge.model.errors import JudgeFault
from judge.model.limits import MB
from judge.model.problem import Protocol
from judge.model.result import Difference
from judge.model.text import Text, printable_bytes
from judge.sandbox.spec import Ending, Run, RunLimits

NEXT_PASS = "nextpass.in"
FEEDBACK_FOLDER = "./"  # the program's working folder, which is kept
ACCEPTING: dict[Protocol, tuple[int, ...]] = {"plain": (0,), "kattis": (42,), "testlib": (0, 7)}

_LONGEST_REASON = 1000
_LONGEST_JUDGE_MESSAGE = MB // 16
_TESTLIB_REJECTING = (1, 2, 4, 8)
_TESTLIB_POINTS = 7
_REJECTED = Text("the checker rejected the output", "채점 프로그램이 오답으로 판정했습니다")


class CheckerSource(Struct, frozen=True):
    """A checker or an interactor, set up for one test."""

    source: Source
    role: str
    protocol: Protocol
    limits: RunLimits
    args: tuple[str, ...] = ()
    max_score: float | None = None
    must_score: bool = False
    passes_left: int | None = None  # after this one, if the problem has several
    feedback: Files = ()  # what it wrote in earlier passes


class Ruling(Struct, frozen=True):
    accepted: bool
    message: Text = Text()
    difference: Difference | None = None
    share: float | None = None  # of the test's points, if not simply all or none
    score: float | None = None
    team_message: str = ""
    judge_message: str = ""
    feedback: dict[str, bytes] = {}  # its files, if it asks for another pass

    @property
    def hint(self) -> Text:
        return self.difference.hint if self.difference else Text()

    @property
    def credit(self) -> float:
        return float(self.accepted) if self.share is None else self.share


def launch_of(
    worker: Worker, judge: CheckerSource, files: tuple[Path, str, Path], hidden: tuple[str, ...]
) -> Launch:
    """`files` are the input, the output and the answer. An empty output is left out."""
    input, output, answer = map(str, files)
    if judge.protocol == "kattis":
        arguments: tuple[str, ...] = (input, answer, FEEDBACK_FOLDER)
    else:
        arguments = (input, output, answer) if output else (input, answer)
    program = worker.built(judge.source, judge.role)
    return Launch(program, judge.limits, hidden, arguments + judge.args, judge.feedback)


def with_access(run: Run, files: tuple[Path, ...], feedback: Path) -> Run:
    return replace(run, readable=(*run.readable, *map(str, files)), keep=str(feedback))


def crashed(judge: CheckerSource, ran: Ran) -> bool:
    """An uncaught exception exits 1 like a rejection, and shows only in what it prints."""
    if ran.outcome.ending is not Ending.EXITED:
        return True
    crash, ruled = judge.source.language.crash, ran.outcome.status in (0, 42, 43)
    return bool(not ruled and crash and re.search(crash, ran.stderr))


def choked_on_text(judge: CheckerSource, ran: Ran) -> bool:
    """Python fails on reading bytes that are not UTF-8, or else on quoting them."""
    return crashed(judge, ran) and bool(re.search("Unicode(?:De|En)codeError", ran.stderr))


def ruling_of(judge: CheckerSource, ran: Ran, said: str, feedback: Path) -> Ruling:
    """`said` is a checker's stdout. Raises JudgeFault if the program gave no ruling."""
    status, ruling = ran.outcome.status, None
    if not crashed(judge, ran):
        reason = (said or ran.stderr).strip()[:_LONGEST_REASON]
        if judge.protocol == "kattis":
            ruling = _kattis(judge, status, feedback)
        elif judge.protocol == "testlib":
            ruling = _testlib(judge, status, ran.stderr)
        elif status in (0, 1):
            ruling = Ruling(False, Text(reason)) if status else Ruling(True)
    if ruling is None:
        raise JudgeFault(f"{judge.role} failed: {failure_of(judge, ran, feedback)}")
    return ruling if ruling.accepted else replace(ruling, message=ruling.message or _REJECTED)


def failure_of(judge: CheckerSource, ran: Ran, feedback: Path) -> str:
    cause = ran.failure.message.en if ran.failure else "exited with status 0"
    if judge.protocol == "plain" or crashed(judge, ran):
        return cause
    if judge.protocol == "kattis":
        cause += ", where the Kattis protocol needs 42 or 43"
    said = start_of(feedback / "judgeerror.txt") or ran.stderr.strip()[-_LONGEST_REASON:]
    return f"{cause}\n{said}".rstrip()


def start_of(path: Path, length: int = _LONGEST_REASON) -> str:
    if not path.is_file():
        return ""
    with path.open("rb") as file:
        return printable_bytes(file.read(length).replace(b"\r\n", b"\n")).strip()


def _kattis(judge: CheckerSource, status: int, feedback: Path) -> Ruling | None:
    if status not in (42, 43):
        return None
    team = start_of(feedback / "teammessage.txt")
    staff = start_of(feedback / "judgemessage.txt", _LONGEST_JUDGE_MESSAGE)
    message = "\n".join(dict.fromkeys(filter(None, (team, staff[:_LONGEST_REASON]))))
    ruling = Ruling(status == 42, Text(message), team_message=team, judge_message=staff)
    if judge.passes_left is not None and (feedback / NEXT_PASS).is_file():
        if not ruling.accepted:
            raise JudgeFault(f"{judge.role} rejected the output, yet wrote {NEXT_PASS}")
        files = (path for path in feedback.rglob("*") if path.is_file())
        kept = {path.relative_to(feedback).as_posix(): path.read_bytes() for path in files}
        return replace(ruling, feedback=kept)
    return _with_kattis_score(judge, ruling, feedback) if ruling.accepted else ruling


def _with_kattis_score(judge: CheckerSource, ruling: Ruling, feedback: Path) -> Ruling:
    score, multiplier = feedback / "score.txt", feedback / "score_multiplier.txt"
    if score.is_file() and multiplier.is_file():
        raise JudgeFault(f"{judge.role} wrote both {score.name} and {multiplier.name}")
    if score.is_file():
        return _scored(judge, ruling, start_of(score), judge.max_score or 1)
    if judge.must_score:
        raise JudgeFault(f"{judge.role} wrote no {score.name}, which an unbounded score needs")
    if multiplier.is_file():
        return replace(_scored(judge, ruling, start_of(multiplier), 1), score=None)
    return ruling


def _testlib(judge: CheckerSource, status: int, stderr: str) -> Ruling | None:
    reason = Text(stderr.strip()[:_LONGEST_REASON])
    # _pc(n) exits with n, or 50 + n, so only its words tell it from the other results.
    partly = re.search(r"(?m)^partially correct \((\d{1,3})\)", stderr)
    points = re.search(r"(?m)^points (\S+)", stderr)
    if partly and status in (int(partly[1]), int(partly[1]) + 50):
        ruling = _scored(judge, Ruling(False, reason), partly[1], judge.max_score or 100)
    elif points and status == _TESTLIB_POINTS:
        ruling = _scored(judge, Ruling(False, reason), points[1], judge.max_score or 1)
    elif status in _TESTLIB_REJECTING:
        return Ruling(False, reason)
    else:
        return None if status else Ruling(True)
    return replace(ruling, accepted=ruling.credit == 1)


def _scored(judge: CheckerSource, ruling: Ruling, written: str, most: float) -> Ruling:
    is_number = re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,3})?", written)
    if not is_number or not math.isfinite(score := float(written)):
        raise JudgeFault(f"{judge.role} gave the score '{written[:40]}', which is not a number")
    if most == math.inf:
        return replace(ruling, score=score)
    if not 0 <= score <= most * (1 + 1e-5):  # six digits of a repeating decimal may round up
        raise JudgeFault(
            f"{judge.role} gave the score {score:g}, outside 0 to {most:g}; check its max_score"
        )
    return replace(ruling, share=min(score / most, 1), score=min(score, most))
