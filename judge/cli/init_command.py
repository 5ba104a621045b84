"""judge init"""

from pathlib import Path

import click

from judge.cli import options
from judge.cli.console import Console
from judge.files.writing import write_whole
from judge.model.text import printable
from judge.settings import FILE_NAME

_SETTINGS = """\
# Settings for this workspace. Every key is optional.
format: 1
locale: {locale}
problems: problems          # problems/<id>/problem.yaml
submissions: submissions    # submissions/<student>/<problem id>.<extension>

# For problems that state no limits of their own.
limits: {{time: 2s, memory: 256MB, output: 64MB}}
"""


@click.command()
@click.argument("folder", type=options.FOLDER, default=".")
@options.common_options
def command(invocation: options.Invocation, folder: Path) -> None:
    """Make FOLDER a workspace, with judge.yaml, problems/ and submissions/.

    Whatever is already there stays as it is.
    """
    console = Console(invocation.locale or "en", invocation.as_json)
    created = [p for name in ("problems", "submissions") if not (p := folder / name).is_dir()]
    for path in created:
        path.mkdir(parents=True)
    if not (settings := folder / FILE_NAME).exists():
        write_whole(settings, _SETTINGS.format(locale=console.locale).encode())
        created.append(settings)
    names = [printable(str(path)) for path in created]
    console.lines([f"created {name}" for name in names] or ["this is a workspace already"])
    console.json({"created": names})
