"""Recognising the kind of a download, and reading from it who sent each file."""

from collections.abc import Callable

from judge.classroom.intake.download import Item, is_hidden
from judge.classroom.intake.layouts import blackboard, canvas, gradescope, moodle
from judge.classroom.intake.layouts.model import Listing, Parcel
from judge.classroom.intake.layouts.pattern import read_by_pattern
from judge.classroom.intake.layouts.plain import PlainLayout
from judge.files.archive_names import escapes

# Each gives None for a download that is not of its kind. The loosest comes last.
_LMS_LAYOUTS: dict[str, Callable[[Listing], list[Parcel] | None]] = {
    "gradescope": gradescope.read,
    "moodle": moodle.read,
    "blackboard": blackboard.read,
    "canvas": canvas.read,
}


def recognise(
    items: list[Item], plain: PlainLayout, pattern: str | None
) -> tuple[str, list[Parcel]]:
    outside = [Parcel(item, refusal=item.flaw) for item in items if _is_outside(item.name)]
    listing = _visible([(item.name, item) for item in items if not _is_outside(item.name)])
    if pattern is not None:
        return "pattern", read_by_pattern(listing, pattern, plain.problems) + outside
    while True:
        for name, read in _LMS_LAYOUTS.items():
            if (parcels := read(listing)) is not None:
                return name, parcels + outside
        wrapper = plain.wrapper(listing)
        if wrapper is None:
            name, parcels = plain.read(listing)
            return name, parcels + outside
        outside += (plain.ownerless(item) for path, item in listing if "/" not in path)
        listing = _visible([(path.partition("/")[2], it) for path, it in listing if "/" in path])


def _is_outside(name: str) -> bool:
    return bool(escapes(name.partition("/")[0])) or name[1:3] == ":/"


def _visible(listing: Listing) -> Listing:
    def is_litter(path: str) -> bool:
        return is_hidden(path.partition("/")[0]) or path.startswith(("__pycache__/", "~$"))

    return [(path, item) for path, item in listing if not is_litter(path)]
