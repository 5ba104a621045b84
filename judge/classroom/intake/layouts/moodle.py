"""Moodle: `<name>_<participant>_assignsubmission_<plugin>`, as a folder or as a prefix."""

import re

from judge.classroom.intake.layouts.model import (
    TYPED_ENTRY,
    Listing,
    Parcel,
    Sender,
    is_mostly,
    stray,
)
from judge.model.text import Text

_NAME = re.compile(
    r"(?P<name>[^/]*?)_(?P<number>\d+)_assignsubmission_(?P<plugin>[a-z]+)(?:_?/|_)(?P<file>.+)",
    re.DOTALL,
)


def read(listing: Listing) -> list[Parcel] | None:
    matches = [_NAME.fullmatch(path) for path, _ in listing]
    if not is_mostly({match.string.partition("/")[0] for match in matches if match}, listing):
        return None
    return [
        Parcel(
            item,
            (Sender(lms_id=match["number"], name=match["name"]),),
            match["file"],
            refusal=Text() if match["plugin"] == "file" else TYPED_ENTRY,
        )
        if match
        else stray(item, "Moodle")
        for match, (_, item) in zip(matches, listing, strict=True)
    ]
