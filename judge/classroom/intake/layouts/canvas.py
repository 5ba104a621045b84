"""Canvas: `<name>[_LATE]_<user id>_<attachment id>_<file>`."""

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
    r"(?:(?P<name>[^/]*?)_)??(?P<late>(?:LATE|late)_)?(?P<user>\d+|anon_[A-Za-z0-9]+)_"
    r"(?:(?P<attachment>\d+)_(?P<file>.+)|(?P<typed>(?:text|link)\.html))",
    re.DOTALL,
)


def read(listing: Listing) -> list[Parcel] | None:
    matches = [_match(path) for path, _ in listing]
    found = [match for match in matches if match]
    if not is_mostly({match.string.partition("/")[0] for match in found}, listing):
        return None
    # Every upload has a number of its own. In `ann_2026001_1697_a.py` it is the problem's.
    uploads = {(match["user"], match["attachment"]) for match in found if match["attachment"]}
    if len({attachment for _, attachment in uploads}) * 3 < len(uploads) * 2:
        return None
    return [
        Parcel(
            item,
            (Sender(lms_id=match["user"], name=match["name"] or ""),),
            match["file"] or match["typed"],
            late=bool(match["late"]),
            refusal=TYPED_ENTRY if match["typed"] else Text(),
        )
        if match
        else stray(item, "Canvas")
        for match, (_, item) in zip(matches, listing, strict=True)
    ]


def _match(path: str) -> re.Match[str] | None:
    match = _NAME.fullmatch(path)
    is_named = match and (match["name"] is not None or match["user"].startswith("anon"))
    return match if is_named else None
