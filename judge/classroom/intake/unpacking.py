"""Writing one student's files into an empty folder, and opening the ZIPs among them."""

import re
import shutil
from collections.abc import Iterable, Sequence
from itertools import count
from pathlib import Path

from msgspec import Struct

from judge.classroom.intake.download import Item, Unreadable, archive_items, is_hidden
from judge.classroom.intake.layouts.model import Parcel
from judge.classroom.intake.words import split_extension
from judge.files import archive_names
from judge.files.archives import ArchiveError, ArchiveLimits, about, open_archive, past_limits
from judge.model.limits import MB
from judge.model.text import Text

STUDENT_LIMITS = ArchiveLimits(size=256 * MB, files=5000)
DEEPEST_NESTING = 3  # ZIPs within ZIPs, not counting the download
_MOST_ENTRIES = 50_000  # in a student's ZIP, with the likes of .git and node_modules
_TOO_NESTED = Text(
    f"ZIP files are nested more than {DEEPEST_NESTING} deep",
    f"ZIP 파일이 {DEEPEST_NESTING}겹보다 많이 중첩되어 있습니다",
)
_VENV_MARKER = "pyvenv.cfg"
# Only its own parts, since an environment may share a folder with the student's files.
_VENV_PART = re.compile(r"(?<![^/])((bin|Scripts|[Ll]ib|lib64|[Ii]nclude|share)(/|$)|pyvenv\.cfg$)")


class File(Struct, frozen=True):
    name: str  # its path in the student's folder, if it was written
    shown: str  # what the student called it
    parcel: Parcel
    refusal: Text = Text()  # why it was not written


def unpack_work(parcels: Sequence[Parcel], folder: Path, encoding: str | None) -> list[File]:
    """A ZIP becomes a folder of the same name, or is refused as a whole."""
    unpacker = _Unpacker(folder, encoding)
    wanted = _wanted(parcel.name for parcel in parcels)
    visible = [parcel for parcel in parcels if parcel.name in wanted]
    if excess := past_limits(len(visible), 0, STUDENT_LIMITS):
        return [File("", visible[0].item.name.partition("/")[0], visible[0], excess)]
    files = []
    # The smallest first, so that a video cannot use up the room that the program needs.
    for parcel in sorted(visible, key=lambda it: (_is_zip(it.name), it.item.size, it.name)):
        try:
            if parcel.refusal:
                raise Unreadable(parcel.refusal)
            files += unpacker.place(parcel.item, parcel.name, parcel.name, parcel, 0)
        except Unreadable as error:
            files.append(File("", parcel.name, parcel, error.reason))
    return sorted(files, key=lambda file: file.shown)


def _wanted(names: Iterable[str]) -> set[str]:
    """Without hidden files, or Python's virtual environments, whatever those are called."""
    visible = {name for name in names if not is_hidden(name)}
    roots = {
        name.removesuffix(_VENV_MARKER)
        for name in visible
        if name.rpartition("/")[2] == _VENV_MARKER
    }

    def is_installed(name: str) -> bool:
        return any(name[: part.start()] in roots for part in _VENV_PART.finditer(name))

    return (
        {name for name in visible if archive_names.escapes(name) or not is_installed(name)}
        if roots
        else visible
    )


def _is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


class _Unpacker:
    def __init__(self, folder: Path, encoding: str | None) -> None:
        self._folder, self._encoding = folder, encoding
        self._taken = archive_names.TakenNames()
        self._files = self._size = 0

    def place(self, item: Item, name: str, shown: str, parcel: Parcel, depth: int) -> list[File]:
        flaw = item.flaw or archive_names.escapes(name) or archive_names.too_long(name)
        if flaw := flaw or past_limits(self._files + 1, self._size + item.size, STUDENT_LIMITS):
            raise Unreadable(flaw)
        self._files += 1
        self._size += item.size
        if not _is_zip(name):
            name = self._free_name(name)
            self._write(item, self._folder / name)
            return [File(name, shown, parcel)]
        if depth == DEEPEST_NESTING:
            raise Unreadable(_TOO_NESTED)
        packed = self._folder / f".{depth}.zip"
        inside = self._free_name(name[:-4], is_folder=True)
        try:
            self._write(item, packed)
            return self._open(packed, inside, shown, parcel, depth + 1)
        except Unreadable:
            shutil.rmtree(self._folder / inside, ignore_errors=True)
            raise
        finally:
            packed.unlink(missing_ok=True)

    def _open(
        self, packed: Path, inside: str, shown: str, parcel: Parcel, depth: int
    ) -> list[File]:
        files = []
        try:
            with open_archive(packed, _MOST_ENTRIES, self._encoding) as archive:
                wanted = _wanted(it.name for it in archive.members)
                archive.check([it for it in archive.members if it.name in wanted], STUDENT_LIMITS)
                for item in archive_items(archive):
                    if item.name not in wanted:
                        continue
                    names = f"{inside}/{item.name}", f"{shown}/{item.name}"
                    try:
                        files += self.place(item, *names, parcel, depth)
                    except Unreadable as error:
                        if not _is_zip(item.name):
                            raise Unreadable(about(item.name, error.reason)) from error
                        files.append(File("", names[1], parcel, error.reason))
        except ArchiveError as error:
            raise Unreadable(error.reason) from error
        if not files:
            raise Unreadable(Text("it holds no files", "안에 파일이 없습니다"))
        return files

    def _free_name(self, name: str, is_folder: bool = False) -> str:
        """Two uploads may share a name, and both are kept."""
        name = archive_names.portable_path(name)
        stem, extension = (name, "") if is_folder else split_extension(name)
        for number in count(2):
            if self._taken.is_free(name) and (is_folder or self._taken.take(name)):
                return name
            name = f"{stem} ({number}){extension}"
            if number > 99 or archive_names.too_long(name):
                break
        raise Unreadable(Text("other files have the same name", "이름이 같은 파일이 있습니다"))

    def _write(self, item: Item, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with path.open("wb") as file:
                file.writelines(item.chunks())
        except Unreadable:
            path.unlink()
            raise
