"""A download named in the user's own way."""

import re
import unicodedata

from judge.classroom.intake.download import Item, is_hidden
from judge.classroom.intake.layouts.model import Listing, Parcel, Sender
from judge.classroom.intake.words import ProblemNames, split_extension
from judge.model.errors import InputError
from judge.model.text import Text, printable

_FIELDS = {
    "id": r"[^/]+?",
    "name": r"[^/]+?",
    "problem": r"[^/]+?",
    "file": r".+",
    "ext": r"[^/.]+",
}
_NO_FIT = Text("its name does not fit the pattern", "이름이 패턴과 맞지 않습니다")


def read_by_pattern(listing: Listing, pattern: str, problems: ProblemNames) -> list[Parcel]:
    expressions = _compile(unicodedata.normalize("NFC", pattern), problems)
    paths = [path for path, _ in listing]
    readings = [[_parcel(path, item, expressions) for path, item in listing]]
    while all("/" in path for path in paths) and len({it.split("/")[0] for it in paths}) == 1:
        paths = [path.partition("/")[2] for path in paths]
        readings.append(
            [_parcel(p, it[1], expressions) for p, it in zip(paths, listing, strict=True)]
        )
    # A wrapping folder may fit the pattern too, but only as one student.
    parcels = max(readings, key=lambda parcels: len({it.senders for it in parcels if it.senders}))
    if listing and not any(parcel.senders for parcel in parcels):
        example = next((path for path in paths if not is_hidden(path)), paths[0])
        raise InputError(printable(f"no file fits the pattern {pattern}; one is called {example}"))
    return parcels


def _parcel(path: str, item: Item, expressions: list[re.Pattern[str]]) -> Parcel:
    """The pattern may describe the file, with or without its extension, or a folder above it."""
    folders = [path[: slash.start()] for slash in re.finditer("/", path)]
    for text in (*folders, split_extension(path)[0], path):
        is_whole = text == path
        usable = (it for it in expressions if is_whole or not {"ext", "file"} & set(it.groupindex))
        if match := next(filter(None, (it.fullmatch(text) for it in usable)), None):
            fields = {key: value.strip() for key, value in match.groupdict("").items()}
            sender = Sender(id=fields.get("id", ""), name=fields.get("name", ""))
            if sender != Sender():
                return Parcel(item, (sender,), _inner_name(path, match, fields))
    return Parcel(item, refusal=_NO_FIT)


def _inner_name(path: str, match: re.Match[str], fields: dict[str, str]) -> str:
    rest, problem = path[match.end() :], fields.get("problem", "")
    name = fields.get("file") or (rest[1:] if rest.startswith("/") else "")
    if name and fields.get("ext") and not name.endswith("." + fields["ext"]):
        name += "." + fields["ext"]
    if not name and problem and "/" not in path[match.end("problem") :]:
        return problem + split_extension(path)[1]
    name = name or path.rpartition("/")[2]
    return f"{problem}/{name}" if problem else name


def _compile(pattern: str, problems: ProblemNames) -> list[re.Pattern[str]]:
    if "(?P<" in pattern:
        sources = [pattern]
    else:
        # Known problems come first, so that `Ann_Smith_hide_and_seek` is cut in the right place.
        words = (re.findall(r"[^\W_]+", spelling) for spelling in problems.spellings)
        known = "|".join(sorted(("[-_ ]?".join(each) for each in words), key=len, reverse=True))
        choices = ({**_FIELDS, "problem": known}, _FIELDS)
        sources = [_from_template(pattern.rstrip("/"), fields) for fields in choices]
    try:
        expressions = [re.compile(source) for source in sources]
    except re.error as error:
        raise InputError(f"the pattern is not a regular expression: {error}") from None
    _check_fields(set(expressions[0].groupindex))
    return expressions


def _from_template(template: str, fields: dict[str, str]) -> str:
    _check_fields(set(re.findall(r"\{([^{}]*)\}", template)))
    source, seen = "(?i)", set()
    for piece in re.split(r"(\{[^{}]*\}|\*+)", template):
        field = piece[1:-1]
        if piece == f"{{{field}}}":
            source += f"(?P={field})" if field in seen else f"(?P<{field}>{fields[field]})"
            seen.add(field)
        else:
            source += "[^/]*" if piece.startswith("*") else re.escape(piece)
    return source


def _check_fields(used: set[str]) -> None:
    if unknown := sorted(used - _FIELDS.keys()):
        known = ", ".join(f"{{{field}}}" for field in _FIELDS)
        raise InputError(f"a pattern has no field {{{printable(unknown[0])}}}; use {known}")
    if not used & {"id", "name"}:
        raise InputError("a pattern needs {id} or {name}, as in {id}_{name}_{problem}.{ext}")
