"""The `judge` command: finds the subcommand, and turns every failure into an exit status."""

import io
import os
import signal
import sys
from importlib import import_module
from types import FrameType

import click

from judge import __version__
from judge.cli.status import Status

# The summaries live here so that --help imports none of the commands.
COMMANDS = {
    "grade": "Grade submissions on a problem's tests.",
    "run": "Run a program on one input, beside the reference.",
    "list": "List the problems.",
    "show": "Show a problem's statement.",
    "init": "Start a workspace.",
    "doctor": "Check the toolchains and the confinement.",
    "cache": "Show or clear the cache.",
}
_STOP_SIGNALS = [s for s in signal.Signals if s.name in ("SIGINT", "SIGTERM", "SIGHUP")]


class Interrupted(BaseException):
    """Unlike KeyboardInterrupt, click lets this pass."""


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"judge.cli.{cmd_name}_command").command
        command.name, command.short_help = cmd_name, COMMANDS[cmd_name]
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="classjudge %(version)s")
def judge() -> None:
    """Grade programs as an online judge does, on your own machine.

    Try: judge grade hide-and-seek solution.py
    """


def main() -> None:
    for number in _STOP_SIGNALS:
        if number.name != "SIGHUP" or signal.getsignal(number) != signal.SIG_IGN:  # as nohup asks
            signal.signal(number, _interrupt)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        status = _dispatch()
        _ignore_stop_signals()
    except Interrupted:
        click.echo("\ninterrupted", err=True)
        status = Status.INTERRUPTED
    sys.exit(status)


def _dispatch() -> int:
    try:
        return int(judge.main(prog_name="judge", standalone_mode=False) or Status.OK)
    except click.ClickException as error:
        error.show()
        return Status.BAD_INPUT
    except Exception as error:
        if os.environ.get("JUDGE_DEBUG"):
            raise
        from judge.cli.console import report_error

        return report_error(error)


def _interrupt(number: int, frame: FrameType | None) -> None:
    _ignore_stop_signals()  # a second Ctrl-C must not cut the tidying up short
    raise Interrupted


def _ignore_stop_signals() -> None:
    for number in _STOP_SIGNALS:
        signal.signal(number, lambda *_: None)
