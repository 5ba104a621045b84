"""The `judge` process: what must happen before the slow imports, and after everything."""

import gc
import io
import signal
import sys
from contextlib import ExitStack
from types import FrameType

from judge.cli.status import Status

_STOP_SIGNALS = [s for s in signal.Signals if s.name in ("SIGINT", "SIGTERM", "SIGHUP")]
_RUN_PROGRAMS = {"grade", "run", "class", "gen", "stress", "time", "verify"}
_FORGO_HEAD_START = {"--no-sandbox", "--runner", "--help", "-h"}


class Interrupted(BaseException):
    """Unlike KeyboardInterrupt, click lets this pass."""


def main() -> None:
    for number in _STOP_SIGNALS:
        if number.name != "SIGHUP" or signal.getsignal(number) != signal.SIG_IGN:  # as nohup asks
            signal.signal(number, _interrupt)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    gc.set_threshold(50_000)  # importing makes many objects and no garbage
    try:
        status = _run_command()
        _ignore_stop_signals()
    except Interrupted:
        print("\ninterrupted", file=sys.stderr)
        status = Status.INTERRUPTED
    gc.freeze()  # spares the interpreter a last collection
    sys.exit(status)


def _run_command() -> int:
    with ExitStack() as cleanup:
        head_start = None
        words = [argument.partition("=")[0] for argument in sys.argv[1:]]
        if _RUN_PROGRAMS.intersection(words[:1]) and _FORGO_HEAD_START.isdisjoint(words):
            from judge.sandbox.startup import HeadStart

            head_start = HeadStart()
            cleanup.callback(head_start.discard)
        from judge.cli.commands import dispatch

        return dispatch(head_start)


def _interrupt(number: int, frame: FrameType | None) -> None:
    _ignore_stop_signals()  # a second Ctrl-C must not cut the tidying up short
    raise Interrupted


def _ignore_stop_signals() -> None:
    for number in _STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)
