"""Finding the subcommand, and turning its every failure into an exit status."""

import os
from importlib import import_module

import click

from judge import __version__
from judge.cli.status import Status

# The summaries live here so that --help imports none of the commands.
COMMANDS = {
    "grade": "Grade submissions on a problem's tests.",
    "run": "Run a program on one input, beside the reference.",
    "class": "Grade a whole class from a folder or an LMS download.",
    "gen": "Generate random test data.",
    "stress": "Find a small input on which a submission fails.",
    "time": "Check time-limit compliance.",
    "verify": "Check a problem's own tests and solutions.",
    "list": "List the problems.",
    "show": "Show a problem's statement.",
    "new": "Start a problem.",
    "init": "Start a workspace.",
    "export": "Write a problem in another format.",
    "doctor": "Check the toolchains and the confinement.",
    "cache": "Show or clear the cache.",
}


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


def dispatch(head_start: object) -> int:
    try:
        status = judge.main(prog_name="judge", standalone_mode=False, obj=head_start)
        return int(status or Status.OK)
    except click.ClickException as error:
        error.show()
        return Status.BAD_INPUT
    except Exception as error:
        if os.environ.get("JUDGE_DEBUG"):
            raise
        from judge.cli.console import report_error

        return report_error(error)
