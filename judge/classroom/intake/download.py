"""The files of a download, whether it is a ZIP or a folder."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from msgspec import Struct

from judge.files import archive_names
from judge.files.archives import (
    LINK,
    Archive,
    ArchiveError,
    ArchiveLimits,
    Member,
    open_archive,
    past_limits,
)
from judge.languages.selection import is_tool_folder
from judge.model.errors import InputError
from judge.model.limits import GB, MB
from judge.model.text import Text

DOWNLOAD_LIMITS = ArchiveLimits(size=16 * GB, files=200_000)
_PLACEHOLDER = ".folder"  # a hidden file, which lets an empty folder stand for a student


class Unreadable(Exception):
    def __init__(self, reason: Text) -> None:
        self.reason = reason


class Item(Struct, frozen=True):
    name: str  # its path in the download
    size: int = 0
    version: str = ""  # changes when its content does
    flaw: Text = Text()  # why it must not be read
    origin: str | tuple[Archive, Member] = ""

    def chunks(self) -> Iterator[bytes]:
        if self.flaw:
            raise Unreadable(self.flaw)
        try:
            if isinstance(self.origin, tuple):
                archive, member = self.origin
                yield from archive.read(member)
                return
            with open(self.origin, "rb") as file:
                while chunk := file.read(MB):
                    yield chunk
        except ArchiveError as error:
            raise Unreadable(Text("its data is damaged", "데이터가 손상되었습니다")) from error
        except OSError as error:
            raise Unreadable(_cannot_read(error)) from error


def is_hidden(name: str) -> bool:
    """What editors and build tools leave in a student's work. A path that escapes is not that."""
    *folders, file = name.split("/")
    return not archive_names.escapes(name) and (
        file.startswith(".") or any(map(is_tool_folder, folders))
    )


@contextmanager
def open_download(
    source: Path, encoding: str | None, ignore: Sequence[Path]
) -> Iterator[list[Item]]:
    if encoding:
        archive_names.check_encoding(encoding)
    if source.is_dir():
        yield _folder_items(source, encoding, ignore)
        return
    if not source.is_file():
        raise InputError(f"{source}: no such file or folder")
    with open_archive(source, DOWNLOAD_LIMITS.files, encoding) as archive:
        items = archive_items(archive)
        items += (
            Item(f"{folder}/{_PLACEHOLDER}")
            for folder in archive.folders
            if not archive_names.escapes(folder)
        )
        yield sorted(items, key=lambda item: item.name)


def archive_items(archive: Archive) -> list[Item]:
    return [
        Item(it.name, it.info.file_size, f"{it.info.CRC:x}", it.flaw, (archive, it))
        for it in archive.members
    ]


def _folder_items(source: Path, encoding: str | None, ignore: Sequence[Path]) -> list[Item]:
    root = source.resolve()
    skipped = {str(path.resolve()) for path in ignore}
    found: list[Item] = []
    try:
        for item in _walk(str(root), "", skipped):
            found.append(item)
            if excess := past_limits(len(found), 0, DOWNLOAD_LIMITS):
                raise InputError(f"{source}: {excess.en}")
    except OSError as error:
        raise InputError(f"{source}: {error.strerror}") from error

    # `unzip` leaves the names from a Korean Windows as they were, in CP949.
    raw = {it.name: os.fsencode(it.name) for it in found if not _is_unicode(it.name)}
    encoding = encoding or archive_names.choose_encoding(list(raw.values()))
    items = []
    for item in found:
        name = item.name
        if name in raw:
            parts = raw[name].split(b"/")
            codecs = ("utf-8" if _is_unicode(part) else encoding for part in name.split("/"))
            name = "/".join(map(archive_names.decode_name, parts, codecs))
        name = archive_names.tidy(name)
        if not archive_names.is_junk(name):
            flaw = archive_names.escapes(name) or item.flaw
            items.append(Item(name, item.size, item.version, flaw, item.origin))
    return sorted(items, key=lambda item: item.name)


def _walk(folder: str, prefix: str, skipped: set[str]) -> Iterator[Item]:
    with os.scandir(folder) as listing:
        entries = [entry for entry in listing if entry.path not in skipped]
    if prefix and not entries:
        yield Item(prefix + _PLACEHOLDER)
    for entry in entries:
        name = prefix + entry.name
        try:
            if entry.is_symlink():
                yield Item(name, flaw=LINK)
            elif entry.is_file():
                stat = entry.stat()
                version = f"{stat.st_mtime_ns:x}-{stat.st_ctime_ns:x}"
                yield Item(name, stat.st_size, version, origin=entry.path)
            elif not entry.is_dir():
                yield Item(name, flaw=Text("it is not an ordinary file", "일반 파일이 아닙니다"))
            elif entry.name.startswith(".") or (prefix and is_tool_folder(entry.name)):
                yield Item(prefix + _PLACEHOLDER)
            elif flaw := archive_names.too_long(os.fsencode(name).decode(errors="replace")):
                yield Item(name, flaw=flaw)
            else:
                yield from _walk(entry.path, name + "/", skipped)
        except OSError as error:
            yield Item(name, flaw=_cannot_read(error))


def _is_unicode(name: str) -> bool:
    return not any("\udc80" <= c <= "\udcff" for c in name)


def _cannot_read(error: OSError) -> Text:
    return Text(f"it cannot be read ({error.strerror})", f"읽을 수 없습니다({error.strerror})")
