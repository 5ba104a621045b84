"""The options and arguments that commands share."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, get_args

import click
from msgspec.structs import replace

from judge.cli.console import Console
from judge.cli.status import Status
from judge.model.errors import InputError
from judge.model.limits import parse_duration, parse_size
from judge.model.text import Locale
from judge.model.verdict import Verdict
from judge.settings import MOST_JOBS, Runner, Settings, load_settings

if TYPE_CHECKING:
    from judge.grading.session import Session
    from judge.grading.workshop import Workshop
    from judge.model.problem import Problem

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]

EXISTING_PATH = click.Path(exists=True, path_type=Path)
EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
NEW_FILE = click.Path(dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)


class Invocation(NamedTuple):
    """What the shared options said. Commands get it as their first argument."""

    config: Path | None = None
    as_json: bool = False
    locale: Locale | None = None
    jobs: int | None = None
    no_sandbox: bool = False
    runner: Runner = "auto"

    def start(self, graded: Iterable[Path] = ()) -> tuple[Settings, Console]:
        found = load_settings(self.config, graded)
        settings = replace(
            found,
            locale=self.locale or found.locale,
            jobs=self.jobs or found.jobs,
            sandbox=not self.no_sandbox,
            runner=self.runner,
        )
        return settings, Console(settings.locale, self.as_json)


@contextmanager
def open_session(
    settings: Settings, console: Console, private: Iterable[Path] = ()
) -> Iterator["Session"]:
    """A session whose user has been told of any gap in its confinement."""
    from judge.grading.session import Session

    try:
        with Session(settings, private, click.get_current_context().obj) as session:
            if session.confinement.gaps:
                console.warn(session.confinement.warning)
            yield session
    finally:
        console.end_progress()


def open_workshop(
    session: "Session", problem: "Problem", console: Console, time_limit: float | None
) -> "Workshop":
    """An exact limit spares a package the measuring of its own."""
    from judge.grading.workshop import Workshop

    timed = replace(problem, time_rule=None) if time_limit else problem
    return Workshop(session, timed, console.progress)


def status_of(verdicts: Iterable[Verdict]) -> Status:
    found = set(verdicts)
    if Verdict.JE in found:
        return Status.JUDGE_ERROR
    return Status.OK if found <= {Verdict.AC} else Status.FAILED


def parsed_with(parse: Callable[[str], object]) -> Callable[..., object]:
    def convert(context: click.Context, parameter: click.Parameter, text: str | None) -> object:
        try:
            return None if text is None else parse(text)
        except ValueError as error:
            raise click.BadParameter(str(error)) from error

    return convert


def complete_problem(context: click.Context, parameter: click.Parameter, start: str) -> list[str]:
    from judge.formats.catalog import list_problems

    try:
        return [it.id for it in list_problems(load_settings()) if it.id.startswith(start)]
    except InputError:
        return []


def _stacked(*decorators: Decorator) -> Decorator:
    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def _with_invocation(command: Command) -> Command:
    @wraps(command)
    def gather(**values: Any) -> Any:
        shared = {name: values.pop(name) for name in Invocation._fields if name in values}
        return command(Invocation(**shared), **values)

    return gather


problem_argument = click.argument(
    "problem_name", metavar="PROBLEM", shell_complete=complete_problem
)
files_argument = click.argument(
    "files", metavar="FILE...", nargs=-1, required=True, type=EXISTING_PATH
)
language_option = click.option(
    "--language", metavar="ID", help="The language, where the file's name does not tell it."
)
limit_options = _stacked(
    click.option(
        "--time-limit",
        metavar="TIME",
        callback=parsed_with(parse_duration),
        help="An exact CPU time limit, such as 1s or 500ms.",
    ),
    click.option(
        "--memory-limit",
        metavar="SIZE",
        callback=parsed_with(parse_size),
        help="An exact memory limit, such as 128MB.",
    ),
)
# For every command. It goes last, just above the function.
common_options = _stacked(
    click.option("--json", "as_json", is_flag=True, help="Print one JSON document."),
    click.option(
        "--locale",
        type=click.Choice(get_args(Locale)),
        help="The language of statements, verdicts and hints.",
    ),
    click.option("--config", type=EXISTING_FILE, help="Settings, in place of judge.yaml."),
    _with_invocation,
)
# In place of common_options, for commands that run programs.
running_options = _stacked(
    click.option(
        "-j",
        "--jobs",
        metavar="N",
        type=click.IntRange(1, MOST_JOBS),
        help="How many programs run at once.",
    ),
    click.option("--no-sandbox", is_flag=True, help="Run programs without confinement."),
    click.option(
        "--runner",
        type=click.Choice(get_args(Runner)),
        default="auto",
        help="portable uses psutil alone, and confines nothing.",
    ),
    common_options,
)
