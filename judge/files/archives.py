"""Reading ZIP files that nobody vouches for."""

import re
import stat
import struct
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from msgspec import Struct

from judge.files import archive_names as names
from judge.model.errors import InputError
from judge.model.limits import MB, format_size
from judge.model.text import Text, printable

_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_UNICODE_PATH_FIELD = 0x7075
_INDEX_BYTES_PER_FILE = 512
_DAMAGE = (zipfile.BadZipFile, zlib.error, struct.error, EOFError, ValueError, NotImplementedError)
_DAMAGED = Text("it is damaged, or not a ZIP file", "손상되었거나 ZIP 파일이 아닙니다")
LINK = Text("it is a link, not a file", "파일이 아니라 링크입니다")
NEEDS_UTF8 = Text("its names cannot be written in this locale; set PYTHONUTF8=1")
_SAME_NAME = Text(
    "another file has the same name, apart from case", "대소문자를 빼면 이름이 같은 파일이 있습니다"
)


class ArchiveLimits(Struct, frozen=True):
    size: int = 4096 * MB  # of all files, unpacked
    files: int = 100_000


USUAL_LIMITS = ArchiveLimits()


class ArchiveError(InputError):
    def __init__(self, archive: Path, reason: Text) -> None:
        self.reason = reason
        super().__init__(f"{printable(str(archive))}: {reason.en}")


class Member(Struct, frozen=True):
    name: str  # tidy, but not yet known to be safe
    info: zipfile.ZipInfo
    flaw: Text  # why it must not be unpacked


class Archive:
    """An open ZIP file. The litter of macOS and Windows is left out."""

    def __init__(self, path: Path, file: zipfile.ZipFile, encoding: str | None) -> None:
        self.path, self._file = path, file
        entries = file.infolist()
        unmarked = [_name_bytes(info) for info in entries if not info.flag_bits & _UTF8_NAME]
        encoding = encoding or names.choose_encoding(unmarked)
        self.members: list[Member] = []
        self.folders: list[str] = []
        for info in entries:
            written = _name_of(info, encoding)
            name = names.tidy(written)
            if names.is_junk(name):
                continue
            if written.endswith(("/", "\\")):
                self.folders.append(name)
            else:
                self.members.append(Member(name, info, names.escapes(name) or _flaw_of(info)))

    def read(self, member: Member) -> Iterator[bytes]:
        """Never more than the member declares: zipfile stops there, and the checksum fails."""
        try:
            with self._file.open(member.info) as stream:
                while chunk := stream.read(MB):
                    yield chunk
        except (*_DAMAGE, OSError, OverflowError) as error:
            damaged = Text("its data is damaged", "데이터가 손상되었습니다")
            raise ArchiveError(self.path, about(member.name, damaged)) from error

    def check(self, members: Sequence[Member], limits: ArchiveLimits) -> None:
        """Refuse, before anything is written, members that cannot all be unpacked."""
        if excess := past_limits(len(members), sum(m.info.file_size for m in members), limits):
            raise ArchiveError(self.path, excess)
        taken = names.TakenNames()
        for member in members:
            flaw = member.flaw or names.too_long(member.name)
            if flaw or not taken.take(member.name):
                raise ArchiveError(self.path, about(member.name, flaw or _SAME_NAME))


@contextmanager
def open_archive(
    path: Path, most_files: int = USUAL_LIMITS.files, encoding: str | None = None
) -> Iterator[Archive]:
    if encoding:
        names.check_encoding(encoding)
    try:
        stream = path.open("rb")
    except OSError as error:
        raise ArchiveError(path, Text(error.strerror or str(error))) from error
    with stream:
        try:
            # zipfile loads the whole index, so its size is checked first.
            if _index_size(stream) > most_files * _INDEX_BYTES_PER_FILE + MB:
                raise ArchiveError(path, _too_many(most_files))
            archive = Archive(path, zipfile.ZipFile(stream), encoding)
        except (*_DAMAGE, OSError, OverflowError) as error:
            raise ArchiveError(path, _DAMAGED) from error
        if len(archive.members) > most_files:
            raise ArchiveError(path, _too_many(most_files))
        yield archive


def unpack(
    archive: Path, target: Path, limits: ArchiveLimits = USUAL_LIMITS, encoding: str | None = None
) -> list[str]:
    """Unpack into a new or empty folder, and list the files. Archives inside stay packed.

    Raises ArchiveError, and then leaves none of the files behind.
    """
    written: list[Path] = []
    with open_archive(archive, limits.files, encoding) as opened:
        opened.check(opened.members, limits)
        try:
            target.mkdir(parents=True, exist_ok=True)
            for member in opened.members:
                path = target / names.portable_path(member.name)
                path.parent.mkdir(parents=True, exist_ok=True)
                with path.open("xb") as file:
                    written.append(path)
                    file.writelines(opened.read(member))
        except (ArchiveError, OSError, UnicodeEncodeError) as error:
            for path in written:
                path.unlink()
            if isinstance(error, ArchiveError):
                raise
            if isinstance(error, UnicodeEncodeError):
                raise ArchiveError(archive, NEEDS_UTF8) from error
            cause = Text(f"it cannot be unpacked to {target}: {error.strerror}")
            raise ArchiveError(archive, cause) from error
    return [path.relative_to(target).as_posix() for path in written]


def past_limits(files: int, size: int, limits: ArchiveLimits) -> Text:
    if files > limits.files:
        return _too_many(limits.files)
    if size > limits.size:
        most = format_size(limits.size)
        return Text(f"it holds more than {most}", f"크기가 한도({most})를 넘습니다")
    return Text()


def about(name: str, reason: Text) -> Text:
    return Text(printable(name if len(name) <= 120 else name[:119] + "…") + ": ") + reason


def _too_many(most: int) -> Text:
    return Text(f"it holds more than {most:,} files", f"파일이 {most:,}개를 넘습니다")


def _flaw_of(info: zipfile.ZipInfo) -> Text:
    if stat.S_ISLNK(info.external_attr >> 16):
        return LINK
    if info.flag_bits & _ENCRYPTED:
        return Text("it is locked with a password", "암호가 걸려 있습니다")
    # zipfile expands bzip2 and LZMA in memory with no bound.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return Text(
            "it is not compressed with Deflate; make an ordinary ZIP",
            "Deflate 방식이 아닙니다. 일반 ZIP으로 다시 압축하세요",
        )
    return Text()


def _name_bytes(info: zipfile.ZipInfo) -> bytes:
    return info.orig_filename.encode("cp437")


def _name_of(info: zipfile.ZipInfo, encoding: str) -> str:
    if info.flag_bits & _UTF8_NAME:
        return info.orig_filename
    raw, extra = _name_bytes(info), info.extra
    # Some archivers add the name in UTF-8, after a version and the plain name's checksum.
    while len(extra) >= 4:
        kind, length = struct.unpack_from("<HH", extra)
        field, extra = extra[4 : 4 + length], extra[4 + length :]
        if kind == _UNICODE_PATH_FIELD and field[:5] == struct.pack("<BI", 1, zlib.crc32(raw)):
            return field[5:].decode("utf-8", "replace")
    return names.decode_name(raw, encoding)


def _index_size(stream: BinaryIO) -> int:
    """The central directory's size, from the end record and its ZIP64 twin."""
    stream.seek(max(0, stream.seek(0, 2) - 66_000))
    tail = stream.read()
    ends = [match.start() for match in re.finditer(b"(?=PK\x05\x06.{18})", tail, re.DOTALL)]
    if not ends:
        return 0
    end = ends[-1]
    if end >= 76 and tail.startswith(b"PK\x06\x06", end - 76):
        return int(struct.unpack_from("<Q", tail, end - 76 + 40)[0])
    return int(struct.unpack_from("<I", tail, end + 12)[0])
