"""Blackboard: `<assignment>_<user>_attempt_<time>_<file>`, and a receipt for each attempt."""

import re
import unicodedata
from collections.abc import Iterator
from datetime import datetime
from itertools import takewhile

from judge.classroom.intake.download import Item, Unreadable
from judge.classroom.intake.layouts.model import Listing, Parcel, Sender, is_mostly, stray
from judge.files.archive_names import tidy
from judge.files.encoding import decode
from judge.model.text import Text

# The word "attempt" is translated, so any word is taken.
_NAME = re.compile(
    r"(?P<who>[^/]+_[^/]+?)_(?P<word>[^\W\d_]+)_(?P<time>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.+))",
    re.DOTALL,
)
_SUPERSEDED = Text("a later attempt was graded instead", "나중에 제출한 것을 대신 채점했습니다")
_NO_FILE = Text("the latest attempt has no file attached", "마지막 제출에 첨부 파일이 없습니다")

_Attempt = list[tuple[re.Match[str], Item]]


def read(listing: Listing) -> list[Parcel] | None:
    attempts: dict[str, dict[datetime, _Attempt]] = {}
    parcels, recognised, is_sure = [], set(), False
    for path, item in listing:
        if (match := _NAME.fullmatch(path)) and (time := _time(match["time"])):
            attempts.setdefault(match["who"], {}).setdefault(time, []).append((match, item))
            recognised.add(path.partition("/")[0])
            is_sure |= match["word"] == "attempt" or not match["file"]
        else:
            parcels.append(stray(item, "Blackboard"))
    if not is_sure or not is_mostly(recognised, listing):
        return None
    # Titles and user names may both hold underscores; the title is what all names share.
    columns = zip(*(who.split("_")[:-1] for who in attempts), strict=False)
    title = "_".join(words[0] for words in takewhile(lambda it: len(set(it)) == 1, columns))
    for who, by_time in attempts.items():
        parcels += _parcels(who, who.removeprefix(title + "_") if title else "", by_time)
    return parcels


def _parcels(who: str, user: str, attempts: dict[datetime, _Attempt]) -> Iterator[Parcel]:
    receipts = {
        time: "".join(_text(item) for match, item in files if not match["file"])
        for time, files in attempts.items()
    }
    latest = max(attempts)
    sender = Sender(id=user or who.rpartition("_")[2])
    for receipt in receipts.values():
        named = re.match(r"[^:\n]*: *(.*) \((\S+)\)\s*$", receipt.partition("\n")[0][:500])
        if named and who.endswith("_" + named[2]):
            sender = Sender(id=named[2], name=named[1])
    for time, files in attempts.items():
        originals = _original_names(receipts[time])
        attached = [(match, item) for match, item in files if match["file"]]
        for match, item in attached:
            name = originals.get(match.string, match["file"])
            refusal = Text() if time == latest else _SUPERSEDED
            yield Parcel(item, (sender,), name, False, time, refusal, superseded=time != latest)
        if not attached and time == latest:
            yield Parcel(files[0][1], (sender,), "receipt.txt", False, time, _NO_FILE)


def _original_names(receipt: str) -> dict[str, str]:
    """Stored names can be mangled. The labels are translated, so the pairs go by their shape."""
    pairs = re.findall(r"(?m)^\t[^:\n]+: (.+?)\r?\n(?=\t[^:\n]+: (.+?)\r?$)", receipt)
    names = {stored: tidy(original).rpartition("/")[2] for original, stored in pairs}
    return {stored: name for stored, name in names.items() if name.strip(".")}


def _text(item: Item) -> str:
    try:
        return unicodedata.normalize("NFC", decode(next(item.chunks(), b""))[0])
    except (Unreadable, ValueError):
        return ""  # the files' own names say enough


def _time(text: str) -> datetime | None:
    try:
        return datetime.strptime(text, "%Y-%m-%d-%H-%M-%S")
    except ValueError:
        return None
