"""Reading adjustments.yaml. docs/class.md describes it."""

import re
import unicodedata
from collections.abc import Sequence
from datetime import UTC, datetime, tzinfo
from pathlib import Path

from judge.classroom.adjustments import Extension, Override, Penalty, Place, Policy
from judge.classroom.model import Intake, Student
from judge.files.writing import write_whole
from judge.files.yaml_document import read_yaml
from judge.files.yaml_fields import Field, check_format, closest, quote, suggest
from judge.grading.scoring import max_score
from judge.model.problem import Problem
from judge.model.text import printable

FORMAT = 1

_TEMPLATE = """\
# Late penalties, extensions and overrides. Remove the # from the lines that you need, then run
# `judge class` again: nothing is regraded, and this file is never overwritten.
format: 1

# due: 2030-03-09 23:59       # for downloads that say when work came in
# timezone: Asia/Seoul        # of every time that has no offset such as +09:00

# late:                       # in per cent of a problem's points
#   flat: 10%                 # once
#   per_day: 10%              # for each day begun; a LATE marker with no time counts as one
#   cap: 50%                  # the most that is taken off

# extensions:
#   - student: example-a
#     until: 2030-03-12 23:59 # without it, any lateness is forgiven
#     reason: Illness         # the student sees it

# overrides:
#   - student: example-b
#     problem: hide-and-seek
#     score: 80               # in the problem's points; no late penalty is taken from it
#     reason: Right but for the output format
"""
_MOMENT = re.compile(
    r"(\d{4})[-/.] ?(\d\d?)[-/.] ?(\d\d?)\.?"
    r"(?:(?:T|\s+)(\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)?\s*(Z|UTC|[+-]\d\d(?::?\d\d)?)?)?"
)


def write_template(path: Path) -> None:
    if not path.exists() and not path.is_symlink():
        write_whole(path, _TEMPLATE.encode())


def read_policy(path: Path, intake: Intake, problems: Sequence[Problem]) -> Policy:
    """Raises FileMistakes, with everything that is wrong or names nobody in the class."""
    top = Field.root(read_yaml(path), str(path))
    check_format(top["format"], FORMAT)
    top.mapping(("format", "due", "timezone", "late", "extensions", "overrides"))
    due = top["due"].parsed(_moment, None)
    zone = top["timezone"].parsed(_zone, None) or (due.tzinfo if due else None)
    policy = Policy(
        due=due,
        zone=zone or UTC,
        penalty=_penalty(top["late"]),
        extensions=_extensions(top["extensions"], intake.students, problems),
        overrides=_overrides(top["overrides"], intake.students, problems),
    )
    handed_in = [handin.submitted for handin in intake.handins if handin.submitted]
    if top["late"] and handed_in and not top.mentions("due"):
        top["late"].complain("the download says when work came in; add a deadline with 'due'")
    deadlines = [it for it in (due, *(it.until for it in policy.extensions.values())) if it]
    zoned = {moment.tzinfo is not None for moment in (*handed_in, *deadlines)}
    if handed_in and deadlines and len(zoned) > 1 and not zone and not top.mentions("timezone"):
        (top["due"] or top["extensions"]).complain(
            "some times here or in the download have a time zone and some have none; "
            "say where the others are, like timezone: Asia/Seoul"
        )
    top.raise_mistakes()
    return policy


def _penalty(field: Field) -> Penalty:
    field.mapping(("flat", "per_day", "cap"))
    return Penalty(
        flat=field["flat"].parsed(_percent, 0.0),
        per_day=field["per_day"].parsed(_percent, 0.0),
        cap=field["cap"].parsed(_percent, 100.0),
    )


def _extensions(
    field: Field, students: Sequence[Student], problems: Sequence[Problem]
) -> dict[Place, Extension]:
    extensions: dict[Place, Extension] = {}
    for item in field.one_or_more():
        item.mapping(("student", "problem", "until", "reason"))
        student = _student(item.require("student", "example-a"), students)
        extension = Extension(item["until"].parsed(_moment, None), _reason(item["reason"]))
        for problem in _problems(item["problem"], problems) if student else ():
            if extensions.setdefault((student, problem.id), extension) is not extension:
                item.complain(f"{student} already has an extension for {problem.id}; keep one")
    return extensions


def _overrides(
    field: Field, students: Sequence[Student], problems: Sequence[Problem]
) -> dict[Place, Override]:
    overrides: dict[Place, Override] = {}
    for item in field.one_or_more():
        item.mapping(("student", "problem", "score", "reason"))
        student = _student(item.require("student", "example-a"), students)
        score = item.require("score", "80")
        reason = _reason(item.require("reason", "Right but for the output format"))
        if item["reason"] and not reason:
            item["reason"].complain("'reason' is empty; say why the score was set by hand")
        if len(problems) > 1 and not item.require("problem", problems[0].id):
            continue
        for problem in _problems(item["problem"], problems):
            override = Override(score.number(low=0, high=max_score(problem)), reason)
            if student and overrides.setdefault((student, problem.id), override) is not override:
                item.complain(f"{student} already has an override for {problem.id}; keep one")
    return overrides


def _student(field: Field, students: Sequence[Student]) -> str:
    """The id of the one student with this id, or else this other id, or else this name."""
    if not field:
        return ""
    wanted = _typed(field)
    found = (
        [it.id for it in students if it.id == wanted]
        or [it.id for it in students if wanted in it.other_ids]
        or [it.id for it in students if it.name == wanted]
    )
    if len(found) == 1:
        return found[0]
    if found:
        field.complain(f"{quote(wanted)} could be {' or '.join(found)}; write the id")
    else:
        near = closest(wanted, (it.id for it in students))
        advice = f"did you mean {quote(near[0])}?" if near else "grades.csv lists the ids"
        field.complain(f"no student is called {quote(wanted)}; {advice}")
    return ""


def _problems(field: Field, problems: Sequence[Problem]) -> Sequence[Problem]:
    """The one that is named, or with no name, all."""
    if not field:
        return problems
    wanted = _typed(field)
    found = [it for it in problems if it.id == wanted]
    found = found or [it for it in problems if wanted in it.aliases]
    if not found:
        advice = suggest(wanted, [it.id for it in problems])
        field.complain(f"the assignment has no problem {quote(wanted)}; {advice}")
    return found[:1]


def _typed(field: Field) -> str:
    return unicodedata.normalize("NFC", field.text()).strip()


def _reason(field: Field) -> str:
    return printable(" ".join(_typed(field).split()))


def _percent(text: str) -> float:
    """The sign is required, since a bare 10 could be points and a bare 0.1 a share."""
    match = re.fullmatch(r"(\d{1,3}(?:\.\d+)?)\s*%", text)
    if not match or float(match[1]) > 100:
        raise ValueError(f"{quote(text)} is not a share from 0% to 100%; write it like 10%")
    return float(match[1])


def _moment(text: str) -> datetime:
    """A deadline lasts to the end of the day or the minute that is written."""
    advice = (
        f"{quote(text)} is not a time; write it like 2030-03-09 23:59 or 2030-03-09 23:59 +09:00"
    )
    match = _MOMENT.fullmatch(text)
    if not match or not 1970 < int(match[1]) < 9999:
        raise ValueError(advice)
    year, month, day, hour, minute, second, offset = match.groups()
    date, clock = f"{year}-{month:0>2}-{day:0>2}", f"{hour or 23:0>2}:{minute or 59}:{second or 59}"
    try:
        return datetime.fromisoformat(f"{date}T{clock}{'Z' if offset == 'UTC' else offset or ''}")
    except ValueError:
        raise ValueError(advice) from None


def _zone(text: str) -> tzinfo | None:
    from zoneinfo import ZoneInfo

    try:
        if text[:1] in ("+", "-") or text == "UTC":
            return _moment(f"2000-01-01 00:00 {text}").tzinfo
        return ZoneInfo(text)
    except (KeyError, ValueError, OSError):
        raise ValueError(
            f"{quote(text)} is no time zone known here; write it like Asia/Seoul or +09:00"
        ) from None
