"""judge doctor"""

import click

from judge.cli import options
from judge.cli.status import Status
from judge.grading.selftest import examine_languages
from judge.grading.session import Session
from judge.reports.health import doctor_lines
from judge.reports.json_report import confinement_json


@click.command()
@options.running_options
def command(invocation: options.Invocation) -> Status:
    """Build and run a self-test in each installed language, and show the confinement.

    Exits 1 if an installed language fails its self-test.
    """
    settings, console = invocation.start()
    with Session(settings) as session:
        languages, confinement = examine_languages(session), session.confinement
    console.lines(doctor_lines(languages, confinement, console.locale))
    console.json({"languages": languages, "confinement": confinement_json(confinement)})
    return Status.FAILED if any(it.status == "failed" for it in languages) else Status.OK
