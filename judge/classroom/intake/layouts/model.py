"""What a layout makes of a download."""

from datetime import datetime

from msgspec import Struct

from judge.classroom.intake.download import Item
from judge.model.text import Text


class Sender(Struct, frozen=True, kw_only=True):
    """Somebody as the download names them. Equal senders are one person."""

    id: str = ""  # a student number or a login
    name: str = ""
    lms_id: str = ""  # the LMS's own number, which says nothing outside it
    email: str = ""
    label: str = ""  # a file's or folder's name, which may hold an id or a name anywhere


class Parcel(Struct, frozen=True):
    """One file, and what the download says about it."""

    item: Item
    senders: tuple[Sender, ...] = ()
    name: str = ""  # its path within the student's work
    late: bool = False
    submitted: datetime | None = None
    refusal: Text = Text()  # why it is not to be graded
    superseded: bool = False  # a later attempt takes its place
    doubtful: bool = False  # too little to go on for a student whom nothing else shows


# The files by their paths below any wrapping folders.
Listing = list[tuple[str, Item]]

TYPED_ENTRY = Text(
    "it is a typed entry or a link, not a file", "파일이 아니라 직접 입력한 글이나 링크입니다"
)


def stray(item: Item, layout: str) -> Parcel:
    reason = Text(
        f"it is not named as {layout} names a student's file",
        f"{layout}의 제출 파일 이름 형식이 아닙니다",
    )
    return Parcel(item, refusal=reason)


def is_mostly(recognised: set[str], listing: Listing) -> bool:
    """Whether these are at least half of the top names; the rest may be the instructor's own."""
    tops = {path.partition("/")[0] for path, _ in listing}
    return bool(recognised) and len(recognised) * 2 >= len(tops)
