"""A problem in a ZIP, unpacked into the cache once for each content."""

import posixpath
import sys
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path

from judge.cache import Cache, key_of
from judge.cache.hashing import digest_of_file
from judge.files import archive_names
from judge.files.archives import (
    LINK,
    USUAL_LIMITS,
    Archive,
    ArchiveError,
    Member,
    about,
    open_archive,
)
from judge.model.text import Text

_MOST_HOPS = 8
_LONGEST_TARGET = 4096
_ASTRAY = Text(
    "it is a link that leads to no file in the archive",
    "압축 파일 안에 없는 곳을 가리키는 링크입니다",
)


def unpacked(archive: Path, cache_dir: Path) -> Path:
    """The folder that was zipped. Raises ArchiveError."""
    # With no cap, closing the cache cannot remove what is about to be used.
    with closing(Cache(cache_dir, cap=sys.maxsize)) as cache:
        try:
            key = key_of("problem", digest_of_file(archive))
            if not (folder := cache.find_folder(key)):
                _unpack(archive, (draft := cache.draft()) / "files")
                folder = cache.keep_folder(key, draft)
        except OSError as error:
            raise ArchiveError(archive, Text(f"it cannot be unpacked: {error.strerror}")) from error
    inside = list((folder / "files").iterdir())
    wrapped = len(inside) == 1 and inside[0].is_dir() and inside[0].name != "data"
    return inside[0] if wrapped else folder / "files"


def _unpack(path: Path, target: Path) -> None:
    with open_archive(path) as archive:
        found = _Links(archive).followed()
        members = list(islice(found, USUAL_LIMITS.files + 1))
        archive.check(members, USUAL_LIMITS)
        target.mkdir(parents=True)
        for member in members:
            file = target / archive_names.portable_path(member.name)
            file.parent.mkdir(parents=True, exist_ok=True)
            with file.open("xb") as stream:
                stream.writelines(archive.read(member))


class _Links:
    """Packages share tests through links. Each becomes a copy, so none can lead outside."""

    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._by_name = {member.name: member for member in archive.members}

    def followed(self) -> Iterator[Member]:
        for member in self._archive.members:
            yield from self._copies(member.name, member, _MOST_HOPS)

    def _copies(self, name: str, member: Member, hops: int) -> Iterator[Member]:
        if member.flaw != LINK:
            yield Member(name, member.info, member.flaw)
            return
        written = next(self._archive.read(member), b"")[:_LONGEST_TARGET].decode(errors="replace")
        target = posixpath.normpath(posixpath.join(posixpath.dirname(member.name), written))
        if target in self._by_name:
            reached = [self._by_name[target]]
        else:
            reached = [it for it in self._archive.members if it.name.startswith(f"{target}/")]
        if not reached or not hops:
            raise ArchiveError(self._archive.path, about(member.name, _ASTRAY))
        for each in reached:
            yield from self._copies(name + each.name.removeprefix(target), each, hops - 1)
