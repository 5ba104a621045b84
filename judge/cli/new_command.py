"""judge new"""

import os
from pathlib import Path

import click

from judge.authoring.creating import copy_problem, start_problem
from judge.cli import options
from judge.formats.catalog import find_problem
from judge.model.text import Text, printable
from judge.reports.layout import indented

_MOST_LISTED = 8


@click.command()
@click.argument("id", required=False)
@click.option(
    "--from",
    "original",
    metavar="PROBLEM",
    shell_complete=options.complete_problem,
    help="Copy this problem. ID may then be left out.",
)
@options.common_options
def command(invocation: options.Invocation, id: str | None, original: str | None) -> None:
    """Write a small working problem called ID in the workspace's problems folder.

    Nothing is ever overwritten.
    """
    settings, console = invocation.start()
    if original is not None:
        problem = find_problem(original, settings)
        folder = copy_problem(problem, problem.id if id is None else id, settings)
    elif id is not None:
        folder = start_problem(id, settings)
    else:
        raise click.UsageError("name the new problem, like: judge new two-sum")

    paths = sorted(path for path in folder.rglob("*") if not path.is_dir())
    files = [printable(path.relative_to(folder).as_posix()) for path in paths]
    place = printable(os.path.relpath(folder) if Path.cwd() in folder.parents else str(folder))
    heading = Text(f"created {place}", f"{place} 폴더를 만들었습니다")
    advice = Text(
        f"Edit problem.yaml, then run: judge verify {folder.name}",
        f"problem.yaml을 고친 뒤 실행하세요: judge verify {folder.name}",
    )
    listed = indented(files) if len(files) <= _MOST_LISTED else []
    console.lines([heading.pick(console.locale), *listed, advice.pick(console.locale)])
    console.json({"problem": folder.name, "folder": printable(str(folder)), "files": files})
