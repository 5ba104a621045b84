"""From how a run ended to a verdict, and the reason in words."""

import re
import signal

from msgspec import Struct

from judge.grading.jobs import hints
from judge.model.language import Language
from judge.model.limits import format_duration, format_size
from judge.model.text import Text
from judge.model.verdict import Verdict
from judge.sandbox.spec import Ending, Outcome, RunLimits

_LONGEST_ERROR = 200
_SIGNALS = {
    "SIGSEGV": Text("segmentation fault", "잘못된 메모리 접근"),
    "SIGBUS": Text("bad memory access", "잘못된 메모리 접근"),
    "SIGFPE": Text("arithmetic error", "산술 오류"),
    "SIGABRT": Text("aborted", "실행 중단"),
    "SIGILL": Text("illegal instruction", "잘못된 명령어"),
    "SIGTRAP": Text("illegal instruction", "잘못된 명령어"),
}
_WINDOWS_CRASHES = {0xC0000005: "SIGSEGV", 0xC00000FD: "SIGSEGV", 0xC0000094: "SIGFPE"}


class Failure(Struct, frozen=True):
    verdict: Verdict
    message: Text
    hint: Text = Text()


def diagnose(
    outcome: Outcome, limits: RunLimits, language: Language, stderr: str
) -> Failure | None:
    """None if the program ended well and within its limits."""
    if outcome.ending not in (Ending.EXITED, Ending.SIGNALLED):
        return _overrun(outcome.ending, limits)
    if outcome.cpu > limits.cpu:  # it was let run a little longer, and finished
        return _overrun(Ending.CPU, limits)
    if outcome.succeeded:
        return None
    if language.out_of_memory and re.search(language.out_of_memory, stderr):
        return _overrun(Ending.MEMORY, limits)
    crash = named_crash(language, stderr) or _how_it_died(outcome.status)
    explains_itself = outcome.status > 0 and stderr and not named_crash(language, stderr)
    return Failure(Verdict.RE, crash, Text() if explains_itself else hints.for_crash(crash.en))


def _overrun(ending: Ending, limits: RunLimits) -> Failure:
    cpu, idle, wall = map(format_duration, (limits.cpu, limits.idle, limits.wall))
    memory, output, scratch = map(format_size, (limits.memory, limits.output, limits.scratch))
    return {
        Ending.CPU: Failure(
            Verdict.TLE,
            Text(f"used more than {cpu} of CPU time", f"CPU 시간을 {cpu}보다 많이 썼습니다"),
        ),
        Ending.IDLE: Failure(
            Verdict.TLE,
            Text(f"idle for more than {idle}", f"{idle} 넘게 아무 일도 하지 않고 기다렸습니다"),
            hints.IDLE,
        ),
        Ending.WALL: Failure(
            Verdict.TLE,
            Text(f"still running after {wall}", f"{wall} 뒤에도 끝나지 않았습니다"),
        ),
        Ending.MEMORY: Failure(
            Verdict.MLE,
            Text(
                f"needed more than {memory} of memory", f"메모리가 {memory}보다 많이 필요했습니다"
            ),
            hints.MEMORY,
        ),
        Ending.OUTPUT: Failure(
            Verdict.OLE,
            Text(f"printed more than {output}", f"{output}보다 많이 출력했습니다"),
            hints.OUTPUT,
        ),
        Ending.SCRATCH: Failure(
            Verdict.OLE,
            Text(f"wrote more than {scratch} of files", f"파일을 {scratch}보다 많이 썼습니다"),
        ),
        Ending.DISMISSED: Failure(
            Verdict.RE, Text("stopped by the judge", "채점기가 중단시켰습니다")
        ),
        Ending.TASKS: Failure(
            Verdict.RE,
            Text(
                f"started more than {limits.tasks} processes and threads",
                f"프로세스와 스레드를 {limits.tasks}개보다 많이 만들었습니다",
            ),
        ),
    }[ending]


def named_crash(language: Language, stderr: str) -> Text:
    """The error and its place, if stderr shows one."""
    error = re.search(language.crash, stderr) if language.crash else None
    if not error:
        return Text()
    what = error[error.lastindex or 0].strip()
    what = what if len(what) <= _LONGEST_ERROR else what[:_LONGEST_ERROR] + "…"
    place = re.search(language.crash_line, stderr) if language.crash_line else None
    if not place or place.lastindex != 2:
        return Text(what)
    return Text(f"{what} ({place[1]}, line {place[2]})", f"{what} ({place[1]} {place[2]}번째 줄)")


def _how_it_died(status: int) -> Text:
    if status > 0 and status not in _WINDOWS_CRASHES:
        return Text(f"exited with status {status}", f"종료 코드가 {status}입니다")
    names = {number.value: number.name for number in signal.Signals}
    name = _WINDOWS_CRASHES.get(status) or names.get(-status, f"signal {-status}")
    return _SIGNALS.get(name, Text("killed", "시그널로 종료")) + Text(f" ({name})")
