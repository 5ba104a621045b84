"""judge export"""

from pathlib import Path

import click

from judge.authoring.export.destination import check_destination, is_zip, write_bundle
from judge.authoring.export.gradescope import autograder
from judge.authoring.export.kattis.names import short_name
from judge.authoring.export.kattis.package import kattis_package
from judge.authoring.export.student import student_copy
from judge.cli import options
from judge.formats.catalog import find_problem
from judge.model.errors import InputError
from judge.model.problem import Problem
from judge.model.text import Text, printable
from judge.reports.layout import dim
from judge.reports.terminal import NOTE


@click.command()
@options.problem_argument
@click.option(
    "--to",
    "target",
    required=True,
    type=click.Choice(["kattis", "gradescope", "student"]),
    help="What to write.",
)
@click.option("--out", type=click.Path(path_type=Path), help="A folder, or a name ending in .zip.")
@click.option("--force", is_flag=True, help="Replace an earlier export.")
@click.option(
    "--with-checker", is_flag=True, help="Let students have the checker program or interactor."
)
@options.running_options
def command(
    invocation: options.Invocation,
    problem_name: str,
    target: str,
    out: Path | None,
    force: bool,
    with_checker: bool,
) -> None:
    """Write PROBLEM in another format.

    \b
    kattis      a package for DOMjudge or Kattis
    gradescope  an autograder ZIP
    student     the statement and samples, and nothing secret
    """
    settings, console = invocation.start()
    if with_checker and target != "student":
        raise InputError("--with-checker is for --to student; the others always have the checker")
    problem = find_problem(problem_name, settings)
    out = out or _default_name(problem, target)
    if target == "gradescope" and not is_zip(out):
        raise InputError("Gradescope takes a ZIP, so --out must end in .zip")
    in_use = (problem.folder, Path(problem_name).expanduser(), Path.cwd())
    check_destination(out, force, in_use)
    with options.open_session(settings, console) as session:
        if target == "kattis":
            name = out.stem if is_zip(out) else out.name
            bundle = kattis_package(session, problem, console.progress, name)
        elif target == "gradescope":
            bundle = autograder(session, problem, console.progress)
        else:
            bundle = student_copy(session, problem, console.progress, with_checker)
        check_destination(out, force, in_use)  # again, as that may have taken minutes
        write_bundle(bundle, out)

    shown, count = printable(str(out)), bundle.tests
    done = Text(
        f"wrote {shown}, with {count} test{'s' * (count != 1)}",
        f"{shown} 저장 완료 (테스트 {count}개)",
    )
    notes = [note.pick(console.locale) for note in bundle.notes]
    label = dim(f"{NOTE.pick(console.locale)}:")
    console.lines([done.pick(console.locale), *(f"  {label} {note}" for note in notes)])
    console.json(
        {"problem": problem.id, "to": target, "path": shown, "tests": count, "notes": notes}
    )


def _default_name(problem: Problem, target: str) -> Path:
    if target == "kattis":
        name = short_name(problem)
        # A path wins over an id, so a folder of this name would be graded in the problem's place.
        shadows = name in (it.lower() for it in (problem.id, *problem.aliases))
        return Path(name + ".zip" * shadows)
    return Path(f"{problem.id}-{target}{'.zip' * (target == 'gradescope')}")
