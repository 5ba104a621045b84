"""judge list"""

import click

from judge.cli import options
from judge.formats.catalog import Listing, list_problems
from judge.model.limits import format_duration, format_size
from judge.model.text import Locale, Text, printable
from judge.reports.json_report import Json
from judge.reports.layout import bold, dim, table
from judge.reports.statement import summary_json

_HEADINGS = Text("id|title|aliases|time|memory|", "id|제목|별칭|시간|메모리|")
_MEASURED = Text("measured", "측정")
_BUNDLED = Text("bundled", "기본 제공")
_BROKEN = Text("has mistakes; `judge show` lists them", "오류가 있습니다 (`judge show`로 확인)")


@click.command()
@options.common_options
def command(invocation: options.Invocation) -> None:
    """List the workspace's problems, and the bundled ones."""
    settings, console = invocation.start()
    listings, locale = list_problems(settings), console.locale
    headings = [dim(heading) for heading in _HEADINGS.pick(locale).split("|")]
    console.lines(table([headings, *(_row(it, locale) for it in listings)], right=[3, 4]))
    console.json({"problems": [_json(listing, locale) for listing in listings]})


def _row(listing: Listing, locale: Locale) -> list[str]:
    name, problem = bold(printable(listing.id)), listing.problem
    if not problem:
        return [name, "", "", "", "", _BROKEN.pick(locale)]
    return [
        name,
        printable(problem.title.pick(locale)),
        printable(", ".join(problem.aliases)),
        _MEASURED.pick(locale) if problem.time_rule else format_duration(problem.limits.time),
        format_size(problem.limits.memory),
        dim(_BUNDLED.pick(locale)) if listing.bundled else "",
    ]


def _json(listing: Listing, locale: Locale) -> Json:
    summary = summary_json(listing.problem, locale) if listing.problem else {"id": listing.id}
    place = {"folder": printable(str(listing.folder)), "bundled": listing.bundled}
    return summary | place | {"error": listing.error or None}
